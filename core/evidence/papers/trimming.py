"""Sheds what a region took in past the end of its exhibit: headings, equations, footnotes and stray rules."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from core.evidence.geometry import Box, enclosing
from core.evidence.papers.boxes import gap_across, gap_down, inside
from core.evidence.papers.ink import is_rule
from core.evidence.papers.layout import Anchor, Layout

# Distances are in ems of the running text.
# Floats stand further than this from the text around them; their own titles and notes stand nearer.
FLOAT_GAP = 1.15
# Some plotting programs set a title or an axis label this far off.
LABEL_GAP = 4
# A double-spaced table has wide gaps throughout: its first few tell how wide, give or take this factor.
SAMPLE_GAPS, GAP_SPREAD = 5, 1.3
LEAST_HEIGHT, LEAST_WIDTH = 1.8, 4
# Larger than the bars and roots of an equation.
DRAWING_HEIGHT, DRAWING_WIDTH = 2.5, 8
ROW_CELLS = 3
# A rule that runs along this much of an exhibit is as wide as it.
FULL_WIDTH = 0.85


def trimmed(region: Box, caption: Anchor, layout: Layout) -> Box | None:
    """The exhibit within a region, or None where what is left is too small to be one."""
    em, is_figure = layout.em, caption.kind == "figure"
    graphics = inside(region, layout.graphics)
    # From the caption outwards.
    bands = _bands(graphics + inside(region, layout.text))[:: -1 if region.centre[1] < caption.box.top else 1]
    gaps = [gap_down(first, second) for first, second in pairwise(bands)]
    apart = max(FLOAT_GAP * em, GAP_SPREAD * median(gaps[:SAMPLE_GAPS]) if gaps[1:] and not is_figure else 0)
    core = _figure_core(bands, graphics, layout) if is_figure else _table_core(bands, graphics, apart, layout)

    def fringe(edge: Box, beyond: Sequence[Box]) -> list[Box]:
        """The titles, labels and notes that stand close by."""
        close = []
        for last, band in pairwise([edge, *beyond]):
            is_label = is_figure and inside(band, layout.lettering)
            if gap_down(last, band) > (LABEL_GAP * em if is_label else apart):
                break
            close.append(band)
        # Over a figure on the first page, the authors' addresses stand as close as its own title would.
        is_byline = is_figure and len(close) > 2 and inside(enclosing(close), layout.display)
        return [] if is_byline else close

    # Beside its caption, an exhibit has two far ends.
    first, last = core[0] if gap_down(region, caption.box) < -em / 2 else 0, core[-1]
    kept = fringe(bands[first], bands[:first][::-1]) + bands[first : last + 1] + fringe(bands[last], bands[last + 1 :])
    if is_figure:
        fences = [mark for mark in graphics if is_rule(mark) and mark.width > FULL_WIDTH * region.width]
        kept = [band for band in kept if band not in fences] or kept
    # Of a sparse diagram, the trimming may leave a single row.
    boxes = [enclosing(kept), *([region] if is_figure and not all(map(is_rule, graphics)) else [])]
    return next((box for box in boxes if box.height > LEAST_HEIGHT * em and box.width > LEAST_WIDTH * em), None)


def _figure_core(bands: Sequence[Box], graphics: Sequence[Box], layout: Layout) -> list[int]:
    """The bands that are surely the figure's."""
    drawn = {
        index: marks for index, band in enumerate(bands) if (marks := inside(band, graphics)) and not is_rule(band)
    }
    large = [
        index
        for index, marks in drawn.items()
        if enclosing(marks).height > DRAWING_HEIGHT * layout.em
        or any(mark.width > DRAWING_WIDTH * layout.em or mark.height > layout.em for mark in marks)
    ]
    # A diagram may have nothing larger than the boxes around its words, or be all text.
    return large or list(drawn) or [0]


def _table_core(bands: Sequence[Box], graphics: Sequence[Box], apart: float, layout: Layout) -> list[int]:
    """The bands that are surely the table's: its first, its rules, its pictures and its rows of several cells."""
    core, table = [0], bands[0]
    for index, band in enumerate(bands[1:], start=1):
        marks, space = inside(band, graphics), gap_down(table, band)
        is_picture = bool(marks) and enclosing(marks).height > DRAWING_HEIGHT * layout.em
        is_ruled = space < 2 * apart and any(-gap_across(mark, table) > FULL_WIDTH * table.width for mark in marks)
        is_row = space < apart and band.height < 2 * layout.em and len(inside(band, layout.text)) >= ROW_CELLS
        core += [index] if is_picture or is_ruled or is_row else []
        table = enclosing([table, band])
    return core


def _bands(pieces: Sequence[Box]) -> list[Box]:
    """The pieces merged into horizontal bands with clear space between, from the top down."""
    bands: list[Box] = []
    for piece in sorted(pieces, key=lambda piece: piece.top):
        if bands and piece.top < bands[-1].bottom:
            bands[-1] = enclosing([bands[-1], piece])
        else:
            bands.append(piece)
    return bands
