"""Sheds what a region took in past the end of its exhibit: headings, equations, footnotes and stray rules."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from core.evidence.geometry import Box, enclosing
from core.evidence.papers.boxes import gap_across, gap_down, inside
from core.evidence.papers.ink import is_rule

# Distances are in ems of the running text.
# Floats stand further than this from the text around them; their own titles and notes stand nearer.
FLOAT_GAP = 1.15
# A double-spaced table has wide gaps throughout: its first few tell how wide, give or take this factor.
SAMPLE_GAPS, GAP_SPREAD = 5, 1.3
LEAST_HEIGHT, LEAST_WIDTH = 1.8, 4
# Larger than the bars and roots of an equation.
DRAWING_HEIGHT, DRAWING_WIDTH = 2.5, 8
ROW_CELLS = 3
# A rule that runs along this much of an exhibit is as wide as it.
FULL_WIDTH = 0.85


def trimmed(
    region: Box, caption: Box, kind: str, graphics: Sequence[Box], text: Sequence[Box], em: float
) -> Box | None:
    """The exhibit within a region, or None where what is left is too small to be one."""
    graphics, text = inside(region, graphics), inside(region, text)
    bands = _bands([*graphics, *text])[:: -1 if region.centre[1] < caption.top else 1]
    gaps = [gap_down(first, second) for first, second in pairwise(bands)]
    apart = FLOAT_GAP * em
    if kind == "table" and gaps[1:]:
        apart = max(apart, GAP_SPREAD * median(gaps[:SAMPLE_GAPS]))

    def is_core(index: int) -> bool:
        band, drawn = bands[index], inside(bands[index], graphics)
        if drawn and (enclosing(drawn).height > DRAWING_HEIGHT * em):
            return True
        if kind == "figure":
            return any(box.width > DRAWING_WIDTH * em or box.height > em for box in drawn) and not is_rule(band)
        if index == 0:
            return True
        table, near = enclosing(bands[:index]), gaps[index - 1] < 2 * apart
        spans = any(-gap_across(box, table) > FULL_WIDTH * table.width for box in drawn)
        return near and (
            spans or (len(inside(band, text)) >= ROW_CELLS and band.height < 2 * em and gaps[index - 1] < apart)
        )

    core = [index for index in range(len(bands)) if is_core(index)]
    # A diagram may have nothing larger than the boxes around its words, or be all text.
    core = core or [index for index, band in enumerate(bands) if inside(band, graphics) and not is_rule(band)] or [0]
    # Beside its caption, an exhibit has two far ends.
    first, last = core[0] if gap_down(region, caption) < -em / 2 else 0, core[-1]
    while last < len(gaps) and gaps[last] < apart:
        last += 1
    while first and gaps[first - 1] < apart:
        first -= 1
    kept = bands[first : last + 1]
    if kind == "figure":
        kept = [band for band in kept if not (is_rule(band) and band.width > FULL_WIDTH * region.width)] or kept
    # Of a sparse diagram, the trimming may leave a single row.
    sparse = [region] if kind == "figure" and not all(map(is_rule, graphics)) else []
    boxes = [enclosing(kept), *sparse]
    return next((box for box in boxes if box.height > LEAST_HEIGHT * em and box.width > LEAST_WIDTH * em), None)


def _bands(pieces: Sequence[Box]) -> list[Box]:
    """The pieces merged into horizontal bands with clear space between, from the top down."""
    bands: list[Box] = []
    for piece in sorted(pieces, key=lambda piece: piece.top):
        if bands and piece.top < bands[-1].bottom:
            bands[-1] = enclosing([bands[-1], piece])
        else:
            bands.append(piece)
    return bands
