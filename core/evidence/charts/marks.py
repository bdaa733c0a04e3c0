"""Clears a plot of everything that is not data: grid lines, spines, ticks, text and the legend."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.evidence.charts.extent import LONGEST_TICK
from core.evidence.charts.frames import Frame
from core.evidence.charts.keys import Entry
from core.evidence.charts.pixels import (
    FAINT,
    FILLED,
    GREY,
    VISIBLE,
    at_border,
    chosen,
    chroma,
    commonest,
    components,
    contrast,
    difference,
    dilated,
    grown,
    shared_area,
    surroundings,
    window,
)
from core.evidence.charts.rules import erase_rules
from core.evidence.charts.sheet import Sheet
from core.evidence.geometry import Box, enclosing

# Lengths are in letter heights.
OVERHANG = 0.6  # markers that sit on a spine reach beyond it

LEGEND_PADDING = 3.5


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
    area = window(plot, OVERHANG * sheet.unit)
    pixels = np.tile(paper.astype(np.uint8), (sheet.height, sheet.width, 1))
    pixels[area] = sheet.pixels[area]
    if difference(paper, sheet.page) > FAINT:
        # The page around a shaded plot is not a mark, though a white bar inside it is.
        numbers, stats = components(contrast(pixels[area], sheet.page) <= FAINT, connectivity=4)
        pixels[area][dilated(chosen(numbers, at_border(numbers, stats)), 3, 3)] = paper
    texts = [label.box for label in sheet.labels if label.is_writing or not grown(plot, 2).contains(*label.box.centre)]
    _erase_text(pixels, paper, texts)
    erase_rules(pixels, paper, plot, sheet.stroke, [entry.stroke for entry in legend], frame.scale.positions)
    # Letters that touched a grid line stand free now.
    _erase_text(pixels, paper, texts)
    _erase_legend(sheet, pixels, paper, legend)
    _erase_ticks(sheet, pixels, paper, plot)
    return Marks(pixels, paper)


def _paper(sheet: Sheet, plot: Box) -> np.ndarray:
    """The plot's own background: the page if that shows, otherwise the colour at the top and sides."""
    inner = sheet.pixels[window(plot, -sheet.stroke)][::2, ::2]
    if not inner.size:
        return sheet.page
    rows, columns = inner.shape[0] // 12 + 1, inner.shape[1] // 60 + 1
    rim = np.concatenate([part.reshape(-1, 3) for part in (inner[:rows], inner[:, :columns], inner[:, -columns:])])

    def share(colour: np.ndarray) -> float:
        return float(np.mean(contrast(inner, colour) <= FAINT))

    if share(sheet.page) > 0.2 and np.mean(difference(rim, sheet.page) <= FAINT) > 0.15:
        return sheet.page
    return commonest(rim if share(commonest(rim)) > 0.1 else inner)


def _erase_text(pixels: np.ndarray, paper: np.ndarray, boxes: Sequence[Box]) -> None:
    """Erases the blobs that lie within each box; a line that leads out of it stays, and so does text on a bar."""
    for box in boxes:
        crop = pixels[window(box, 3)]
        ink = contrast(crop, paper)
        if ink.max(initial=0) > VISIBLE and difference(surroundings(pixels, box, 1), paper) <= FILLED:
            numbers, stats = components(ink > max(VISIBLE, 0.3 * ink.max()))
            leads_out = at_border(numbers, stats)
            crop[dilated(chosen(numbers, ~leads_out), 5, 5) & ~dilated(chosen(numbers, leads_out), 3, 3)] = paper


def _erase_legend(sheet: Sheet, pixels: np.ndarray, paper: np.ndarray, legend: Sequence[Entry]) -> None:
    """Erases the keys, the names and the frame one by one, since data may show between them."""
    if not legend:
        return
    for entry in legend:
        for box in map(sheet.from_upright, (entry.key, *(line.box for line in entry.lines))):
            pixels[window(box, 2)] = surroundings(pixels, box, 4)
    whole = sheet.from_upright(enclosing(entry.box for entry in legend))
    area = window(whole, LEGEND_PADDING * sheet.unit)
    inner, crop = whole.shifted(-area[1].start, -area[0].start), pixels[area]
    numbers, stats = components(contrast(crop, paper) > FAINT)
    for number, row in enumerate(stats.tolist(), start=1):
        around = Box(*row[:4])
        hollow = row[4] < (around.width + around.height) * 2.5 * sheet.stroke
        if hollow and shared_area(around, inner) > 0.85 * inner.width * inner.height:
            own, side = numbers == number, 0.7 * min(inner.width, inner.height)
            border = own & ((own.sum(axis=1) > side)[:, None] | (own.sum(axis=0) > side))
            crop[dilated(border, 3, 3) & (chroma(crop) < GREY)] = paper


def _erase_ticks(sheet: Sheet, pixels: np.ndarray, paper: np.ndarray, plot: Box) -> None:
    """Erases what lies wholly outside the plot, and thin grey stubs that stand on its edges."""
    area = window(plot, sheet.unit)
    crop, plot = pixels[area], plot.shifted(-area[1].start, -area[0].start)
    numbers, stats = components(contrast(crop, paper) > VISIBLE)
    left, top, right, bottom, _ = stats.T
    thin, long = sheet.stroke + 1, LONGEST_TICK * sheet.unit
    at_side = (left < plot.left + thin) | (right > plot.right - thin)
    at_end = (top < plot.top + thin) | (bottom > plot.bottom - thin)
    widths, heights = right - left, bottom - top
    stub = (at_side & (heights <= thin) & (widths < long)) | (at_end & (widths <= thin) & (heights < long))
    outside = (right <= plot.left) | (left >= plot.right) | (bottom <= plot.top) | (top >= plot.bottom)
    for number in np.flatnonzero(stub | outside):
        own = window(Box(*stats[number, :4]))
        blob = numbers[own] == number + 1
        if outside[number] or chroma(crop[own][blob].mean(axis=0)) < GREY:
            crop[own][blob] = paper
