"""Clears a plot of everything that is not data: grid lines, spines, ticks, text and the legend."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from core.evidence.charts.frames import Frame
from core.evidence.charts.legend import Entry
from core.evidence.charts.pixels import (
    FAINT,
    SAME_COLOUR,
    VISIBLE,
    chosen,
    chroma,
    commonest,
    components,
    contrast,
    difference,
    dilated,
    grown,
    opened,
    runs,
    shared_area,
    surroundings,
    window,
)
from core.evidence.charts.sheet import Sheet
from core.evidence.geometry import Box, enclosing

GREY = 25  # the most chroma that a colourless line has
RULE_COVER = 0.3  # of the open background along a row; a dotted line covers about this much


@dataclass(frozen=True, eq=False)
class Marks:
    """An image the size of the sheet that holds only the plot's data."""

    pixels: np.ndarray
    paper: np.ndarray

    @cached_property
    def ink(self) -> np.ndarray:
        return contrast(self.pixels, self.paper)


def isolate(frame: Frame, legend: Sequence[Entry]) -> Marks:
    sheet, plot = frame.sheet, frame.box
    paper = _paper(sheet, plot)
    # Markers that sit on a spine reach beyond it.
    area = window(plot, 0.6 * sheet.unit)
    pixels = np.empty_like(sheet.pixels)
    pixels[:] = paper
    pixels[area] = sheet.pixels[area]
    if difference(paper, sheet.page) > FAINT:
        margin = contrast(pixels, sheet.page) <= VISIBLE
        margin[window(plot, -2)] = False
        pixels[margin] = paper
    strokes = [entry.stroke for entry in legend]
    texts = [
        label.box
        for label in sheet.labels
        if label.is_writing or label in frame.scale.ticks or not grown(plot, 2).contains(*label.box.centre)
    ]
    for box in texts:
        _erase_text(pixels, paper, box)
    # Twice, because a grid line that lies against a spine shows only once that is gone.
    for view, box in 2 * [
        (pixels, plot),
        (pixels.transpose(1, 0, 2), Box(plot.top, plot.left, plot.bottom, plot.right)),
    ]:
        _erase_rules(view, paper, box, sheet.stroke, strokes)
    _erase_legend(sheet, pixels, paper, legend)
    # Letters that touched a grid line stand free now.
    for box in texts:
        _erase_text(pixels, paper, box)
    _erase_ticks(sheet, pixels, paper, plot)
    return Marks(pixels, paper)


def _paper(sheet: Sheet, plot: Box) -> np.ndarray:
    """The plot's own background, from the top and sides, where marks are fewest."""
    inner = sheet.pixels[window(plot, -sheet.stroke)]
    if not inner.size:
        return sheet.page
    rows, columns = inner.shape[0] // 12 + 1, inner.shape[1] // 60 + 1
    rim = np.concatenate([part.reshape(-1, 3) for part in (inner[:rows], inner[:, :columns], inner[:, -columns:])])
    blank = np.mean(contrast(inner[::3, ::3], sheet.page) <= FAINT)
    return (
        sheet.page
        if blank > 0.2 and np.mean(difference(rim, sheet.page) <= FAINT) > 0.15
        else commonest(
            rim if blank > 0.2 or np.mean(difference(inner[::3, ::3], commonest(rim)) <= FAINT) > 0.1 else inner
        )
    )


def _erase_rules(pixels: np.ndarray, paper: np.ndarray, plot: Box, stroke: int, series: Sequence[np.ndarray]) -> None:
    """Paints out horizontal lines that cross the whole plot, and keeps whatever crosses them."""
    view = pixels[:, window(plot, stroke)[1]]
    rules = list(_rules(view, paper, plot, stroke))
    for start, stop, colour in rules:
        repeated = sum(_same_hue(colour, other, paper) for _, _, other in rules) > 2
        named = chroma(colour) > GREY and any(difference(colour, other) < SAME_COLOUR for other in series)
        if (
            chroma(colour) < GREY
            or repeated
            or min(abs(start - plot.top), abs(stop - plot.bottom)) <= 2 * stroke
            or difference(colour, paper) < 3 * VISIBLE
        ) and not named:
            _paint_out(view, paper, max(start - 1, 0), stop + 1, colour)


def _rules(view: np.ndarray, paper: np.ndarray, plot: Box, stroke: int) -> Iterator[tuple[int, int, np.ndarray]]:
    """The rows and colour of each thin line that is faint, or is a spine, or runs dead level from side to side."""
    ink = contrast(view, paper)
    free = ~opened(ink > FAINT, 1, stroke + 3)
    thin = (ink > FAINT) & free
    cover = thin.sum(axis=1) / np.maximum(free.sum(axis=1), 0.08 * ink.shape[1])
    for start, stop in runs(cover > RULE_COVER):
        weights = (ink[start:stop] * thin[start:stop]).astype(np.float32)
        # The colour of the line's own dots, not of a whisker or a series that runs along it.
        peaks = ndimage.maximum_filter1d(weights.max(axis=0), 3 * stroke)
        usual = np.percentile(peaks[peaks > 0], 25, method="nearest")
        colour = np.median(view[start:stop][weights == usual], axis=0)
        band = slice(max(start - 3, 0), stop + 3)
        weights = (ink[band] * (thin[band] & (ink[band] > usual / 2))).astype(np.float32)
        middles = (np.arange(len(weights)) @ weights)[weights.any(axis=0)] / weights.sum(axis=0)[weights.any(axis=0)]
        level = np.mean(np.abs(middles - np.median(middles)) < 0.3) > 0.75 and stop - start <= stroke + 3
        ends = (ink[start:stop] > FAINT).any(axis=0)[stroke + 2 : -stroke - 2]
        end = max(len(ends) // 40, stroke + 4)
        spans = ends[:end].any() and ends[-end:].any()
        on_spine = (spans or chroma(colour) < GREY) and min(
            abs((start + stop) / 2 - side) for side in (plot.top, plot.bottom)
        ) <= stroke
        if (
            difference(colour, paper) < 2 * VISIBLE
            or (on_spine and cover[start:stop].max() > 0.8)
            or (level and (on_spine or spans))
        ):
            yield start, stop, colour


def _same_hue(first: np.ndarray, second: np.ndarray, paper: np.ndarray) -> bool:
    first, second = first - paper, second - paper
    return bool(first @ second > 0.98 * np.linalg.norm(first) * np.linalg.norm(second))


def _paint_out(view: np.ndarray, paper: np.ndarray, start: int, stop: int, colour: np.ndarray) -> None:
    band = view[start:stop]
    above, below = view[max(start - 1, 0)], view[min(stop, len(view) - 1)]
    fainter = np.where((difference(above, paper) < difference(below, paper))[:, None], above, below)
    direction = (colour - paper).astype(np.float32)
    offset = band - paper.astype(np.float32)
    share = np.clip(offset @ direction / max(direction @ direction, 1), 0, 1.3)
    of_line = difference(offset, share[..., None] * direction) < VISIBLE
    # The row on either side is repainted only where it is the line's own blur, not the end of a bar.
    for edge, outside in ((0, above), (-1, below)):
        of_line[edge] &= difference(band[edge], outside) > FAINT
    band[of_line] = np.broadcast_to(fainter, band.shape)[of_line]


def _erase_legend(sheet: Sheet, pixels: np.ndarray, paper: np.ndarray, legend: Sequence[Entry]) -> None:
    if not legend:
        return
    for entry in legend:
        for part in (entry.key, *(line.box for line in entry.lines)):
            box = sheet.from_upright(part)
            pixels[window(box, 2)] = surroundings(pixels, box, 4)
    whole = sheet.from_upright(enclosing(entry.box for entry in legend))
    area = window(whole, 3.5 * sheet.unit)
    numbers, stats = components(contrast(pixels[area], paper) > FAINT)
    inner = whole.shifted(-area[1].start, -area[0].start)
    for number, row in enumerate(stats.tolist(), start=1):
        around = Box(*row[:4])
        hollow = row[4] < (around.width + around.height) * 2.5 * sheet.stroke
        if hollow and shared_area(around, inner) > 0.85 * inner.width * inner.height:
            border = (numbers == number) & _straight(numbers == number, 0.7 * min(inner.width, inner.height))
            pixels[area][dilated(border, 3, 3) & (chroma(pixels[area]) < GREY)] = paper


def _straight(mask: np.ndarray, length: float) -> np.ndarray:
    """The rows and columns in which a mask has at least this many pixels."""
    return (mask.sum(axis=1) > length)[:, None] | (mask.sum(axis=0) > length)


def _erase_text(pixels: np.ndarray, paper: np.ndarray, box: Box) -> None:
    """Erases the blobs that lie within a label's box; a line or a bar that leads out of it stays."""
    crop = pixels[window(box, 3)]
    if min(crop.shape[:2]) < 3:
        return
    ink = contrast(crop, paper)
    if ink.max() <= VISIBLE:
        return
    numbers, stats = components(ink > max(VISIBLE, 0.3 * ink.max()))
    leads_out = (stats[:, :2] == 0).any(axis=1) | (stats[:, 2:4] == crop.shape[1::-1]).any(axis=1)
    kept = dilated(chosen(numbers, leads_out), 3, 3)
    glyphs = dilated(chosen(numbers, ~leads_out), 5, 5)
    crop[glyphs & ~kept] = paper


def _erase_ticks(sheet: Sheet, pixels: np.ndarray, paper: np.ndarray, plot: Box) -> None:
    """Erases what lies wholly outside the plot, and thin stubs that stand on its edges."""
    area = window(plot, sheet.unit)
    crop, plot = pixels[area], plot.shifted(-area[1].start, -area[0].start)
    numbers, stats = components(contrast(crop, paper) > VISIBLE)
    left, top, right, bottom, _ = stats.T
    near, long, thin = sheet.stroke + 1, 1.2 * sheet.unit, sheet.stroke + 1
    at_side = (left < plot.left + near) | (right > plot.right - near)
    at_end = (top < plot.top + near) | (bottom > plot.bottom - near)
    stub = (at_side & (bottom - top <= thin) & (right - left < long)) | (
        at_end & (right - left <= thin) & (bottom - top < long)
    )
    outside = (right <= plot.left) | (left >= plot.right) | (bottom <= plot.top) | (top >= plot.bottom)
    crop[chosen(numbers, stub | outside) & (chroma(crop) < 2 * GREY) | chosen(numbers, outside)] = paper
