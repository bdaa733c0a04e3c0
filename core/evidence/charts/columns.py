"""Finds the bars that stand on a baseline, and the stacked segments of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.evidence.charts.looks import Look, look_of
from core.evidence.charts.marks import Marks
from core.evidence.charts.pixels import (
    STRONG,
    VISIBLE,
    chosen,
    chroma,
    closed,
    components,
    difference,
    opened,
    runs,
    window,
)
from core.evidence.charts.sheet import Sheet
from core.evidence.charts.skyline import NEW_FILL, bar_spans, lengths_from_baseline
from core.evidence.geometry import Box


@dataclass(frozen=True, eq=False)
class Segment:
    left: float
    right: float
    start: float
    """The row at the end nearer the baseline."""
    end: float
    look: Look

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def box(self) -> Box:
        return Box(self.left, min(self.start, self.end), self.right, max(self.start, self.end))


Column = list[Segment]


def silhouette(sheet: Sheet, marks: Marks, plot: Box, baseline: float | None = None) -> np.ndarray:
    """The marks as solid shapes: outlines filled in, and text on them covered."""
    outline = marks.ink > STRONG
    if baseline is not None:
        outline[
            window(Box(plot.left, baseline - sheet.stroke / 2 - 1, plot.right, baseline + sheet.stroke / 2 + 1))
        ] = True
        # The first and last bars may have a spine for a side.
        for side in (plot.left, plot.right):
            outline[window(Box(side - sheet.stroke / 2, plot.top, side + sheet.stroke / 2, baseline))] = True
    numbers, stats = components(~outline, connectivity=4)
    enclosed = (
        (stats[:, :2] > 0).all(axis=1) & (stats[:, 2] - stats[:, 0] < 0.45 * plot.width) & (stats[:, 2] < sheet.width)
    )
    solid = (marks.ink > VISIBLE) | chosen(numbers, enclosed)
    for label in sheet.labels:
        rows, columns = window(label.box, 2)
        if rows.start > 0 and rows.stop < sheet.height:
            solid[rows, columns] |= solid[rows.start - 1, columns] & solid[rows.stop, columns]
    return solid


def find_columns(sheet: Sheet, marks: Marks, plot: Box, baseline: float, fills: Sequence[np.ndarray]) -> list[Column]:
    """The bars from left to right, or none unless they account for most of what is drawn. `fills` are the legend's."""
    solid = silhouette(sheet, marks, plot, baseline)
    writing = sheet.mask_of([label for label in sheet.labels if label.is_writing], 2)
    # Stacked segments may be parted by a hairline of the background, and a fill by pale hatching.
    joined = closed(solid, 1, 3) | closed(opened(solid, 3, 3), 1, sheet.stroke + 3)
    base, columns = round(baseline), []
    for direction, reach in (
        (-1, base - max(int(plot.top) - 2, 0)),
        (1, min(int(plot.bottom) + 1, sheet.height) - base),
    ):
        if reach <= sheet.stroke + 1:
            continue
        rows = base + direction * np.arange(reach) - (direction < 0)
        rows = rows[rows < sheet.height]
        lengths = lengths_from_baseline(joined[rows], sheet.stroke)
        lengths[: int(plot.left)], lengths[int(plot.right) + 1 :] = 0, 0
        pixels, hidden = marks.pixels[rows], writing[rows]
        for left, right, length in bar_spans(pixels, hidden, lengths, sheet):
            inner = slice(left, right)
            edges = _segment_edges(pixels[:, inner], hidden[:, inner], round(length), marks.paper, fills, sheet.stroke)
            rows_at = [baseline, *(base + direction * edge for edge in edges[1:])]
            columns.append(
                [
                    _segment(marks, left, right, start, end, sheet.stroke)
                    for start, end in pairwise(rows_at)
                    if direction * (end - start) > 0
                ]
            )
    columns = _of_usual_width([column for column in columns if column])
    return sorted(columns, key=lambda column: column[0].x) if _explains(columns, solid, sheet, plot) else []


def _segment(marks: Marks, left: int, right: int, start: float, end: float, stroke: int) -> Segment:
    patch = marks.pixels[window(Box(left, min(start, end), right, max(start, end)))]
    return Segment(left, right, start, end, look_of(patch, stroke))


def _segment_edges(
    pixels: np.ndarray, hidden: np.ndarray, length: int, paper: np.ndarray, fills: Sequence[np.ndarray], stroke: int
) -> list[float]:
    """Distances from the baseline at which one bar's fill changes, from zero to its end."""
    colours = _row_colours(pixels[: length + 1], hidden[: length + 1], fills)
    sharp = difference(colours[: length - 1], colours[1:length]) > NEW_FILL / 2
    stretches: list[tuple[int, int, np.ndarray]] = []
    for start, last in runs(~sharp):
        colour = np.median(colours[start : last + 1], axis=0)
        named = any(difference(colour, fill) < NEW_FILL for fill in fills)
        thin, under_text = last + 1 - start <= stroke, hidden[start : last + 1].any(axis=1).mean() > 0.7
        if (thin and (not named or colour.max() < STRONG or difference(colour, paper) < NEW_FILL)) or (
            under_text and not named and stretches
        ):
            continue
        # A fill that comes back was only interrupted, by hatching or text.
        earlier = next((i for i, other in enumerate(stretches) if difference(other[2], colour) < NEW_FILL), None)
        if earlier is not None:
            start, stretches = stretches[earlier][0], stretches[:earlier]
        stretches.append((start, last + 1, colour))
    joins = [(below[1] + above[0]) / 2 for below, above in pairwise(stretches)]
    fill = stretches[-1][2] if stretches else colours[max(length - 1, 0) // 2]
    return [0, *joins, _exact_end(colours, length, fill, paper, stroke)]


def _row_colours(pixels: np.ndarray, hidden: np.ndarray, fills: Sequence[np.ndarray]) -> np.ndarray:
    """The median colour of each row; under text, the legend's fill that shows between the letters, or the sides."""
    sample = np.unique(np.linspace(0, pixels.shape[1] - 1, 31).astype(int))
    colours = np.median(pixels[:, sample], axis=1)
    fills = [fill for fill in fills if chroma(fill) > VISIBLE]
    for row in np.flatnonzero(hidden.any(axis=1)):
        beside = pixels[row, ~hidden[row]]
        counts = [np.count_nonzero(difference(pixels[row], fill) < NEW_FILL / 2) for fill in fills]
        if len(beside) <= 2 and max(counts, default=0) > 0:
            colours[row] = fills[int(np.argmax(counts))]
        else:
            colours[row] = np.median(beside if len(beside) > 2 else pixels[row, [0, len(pixels[row]) // 8, -1]], axis=0)
    return colours


def _exact_end(colours: np.ndarray, length: int, fill: np.ndarray, paper: np.ndarray, stroke: int) -> float:
    """The value lies along the middle of an outline; without one, the last row is inked in proportion."""
    first = max(length - stroke - 1, 0)
    tip = colours[first:length]
    full = max(float(difference(fill, paper)), 1)
    dark = (tip.sum(axis=1) < fill.sum() - STRONG) * np.maximum(fill.sum() - tip.sum(axis=1), 0)
    if dark[-2:].any():
        return first + float(np.average(np.arange(len(tip)), weights=dark)) + 0.5
    return length - float(np.clip(1 - difference(tip[-2:], paper) / full, 0, 1).sum()) * (full > VISIBLE)


def _of_usual_width(columns: Sequence[Column]) -> list[Column]:
    if not columns:
        return []
    widths = np.array([column[0].right - column[0].left for column in columns])
    areas = widths * np.array([abs(column[-1].end - column[0].start) for column in columns])
    order = np.argsort(widths)
    usual = widths[order][np.searchsorted(np.cumsum(areas[order]), areas.sum() / 2)]
    return [column for column, width in zip(columns, widths, strict=True) if width > 0.45 * usual]


def _explains(columns: Sequence[Column], solid: np.ndarray, sheet: Sheet, plot: Box) -> bool:
    """Whether these are bars: several, of one width, and holding most of the ink."""
    if len(columns) < 2 and sum(map(len, columns)) < 2:
        return False
    widths = np.array([column[0].box.width for column in columns])
    alike = np.abs(widths - np.median(widths)) <= 3 + 0.25 * np.median(widths)
    if (
        alike.mean() < 0.7
        or widths.max() > 0.85 * plot.width
        or max(abs(column[-1].end - column[0].start) for column in columns) < 2 * sheet.unit
    ):
        return False
    bars = np.zeros(solid.shape, bool)
    for segment in (segment for column in columns for segment in column):
        bars[window(segment.box, 2)] = True
    thick = opened(solid, sheet.stroke + 2, sheet.stroke + 2)
    return bool((thick & bars).sum() >= 0.7 * thick.sum() and (solid & bars).sum() > 0.5 * solid.sum())
