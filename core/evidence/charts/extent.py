"""Finds the four sides of the plot beside a column of tick labels. Spines are used where they are drawn."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

import numpy as np

from core.evidence.charts.pixels import FAINT, STRONG, clusters, opened, runs, window
from core.evidence.charts.scale import Scale
from core.evidence.charts.sheet import Label, Sheet
from core.evidence.geometry import Box, enclosing

# Lengths are in letter heights.
LABEL_TO_SPINE = 3.5
AXIS_TO_LABEL = 5
LONGEST_TICK = 1.2
SHORTEST_RULE = 4
SHORTEST_TITLE = 8

Stretch = tuple[float, float]


def find_spine(sheet: Sheet, scale: Scale) -> Box | None:
    """The nearest line, or edge of a shaded plot, that runs past all the ticks."""
    first, last = min(scale.positions), max(scale.positions)
    start = max(label.box.right for label in scale.ticks)
    rows, columns = window(Box(start, first + 1, start + LABEL_TO_SPINE * sheet.unit, last - 1))
    strip = sheet.drawn[rows, columns]
    solid = runs((strip > FAINT).mean(axis=0) > 0.85) if strip.size else []
    if not solid:
        return None
    left, right = (columns.start + side for side in solid[0])
    edge = sheet.drawn[:, left : min(right, left + sheet.stroke)].max(axis=1)
    top, bottom = max(runs(edge > FAINT, sheet.stroke), key=lambda run: min(run[1], last) - max(run[0], first))
    is_bar = right - left > 2 * sheet.stroke and np.median(sheet.drawn[rows, left:right]) > STRONG and top > first + 2
    return None if is_bar else Box(left, min(top, first), right, max(bottom, last))


def find_plots(sheet: Sheet, scale: Scale, spine: Box | None, others: Sequence[Scale]) -> list[Box]:
    """The plot beside the scale, then any further panels that share it. `others` are the sheet's other scales."""
    unit, last = sheet.unit, max(scale.positions)
    column = enclosing(label.box for label in scale.ticks)
    left = spine.left + min(spine.width, sheet.stroke) / 2 if spine else column.right + 1
    row = _labels_below(sheet, scale, left, max(last + 0.3 * unit, spine.bottom - 1.2 * unit if spine else 0))
    # The lowest tick may have no label, or one that was missed.
    lowest = max(last + scale.step, spine.bottom + unit) if spine else last + 2.2 * scale.step
    floor = min([lowest, sheet.height, *(label.box.top - 1 for label in row)])
    bottom, stretches = _baseline(sheet, column, left, last - 0.6 * unit, floor)
    # A grid line passes for the baseline where the plot has no frame, but the other lines run on past it.
    if spine and LONGEST_TICK * unit < min(spine.bottom, floor) - bottom:
        bottom = min(spine.bottom, floor)
    if stretches and column.right <= stretches[0][0] < left - LONGEST_TICK * unit:
        left = stretches[0][0]
    row = [label for label in row if label.box.top < bottom + AXIS_TO_LABEL * unit]
    axes = [enclosing(label.box for label in other.ticks) for other in others]
    neighbours = [axis.left for axis in axes if axis.left > left and axis.top < bottom and axis.bottom > column.top]
    spans = _along_line(sheet, bottom, stretches, row, left, neighbours) or _along_labels(sheet, stretches, row, left)
    return [Box(start, _top(sheet, scale, spine, spans[0]), end, bottom) for start, end in spans]


def _labels_below(sheet: Sheet, scale: Scale, left: float, top: float) -> list[Label]:
    """The first row of text under the ticks that is clear of the plot: no bar or shading passes beside it."""
    unit = sheet.unit
    below = [label for label in sheet.labels if label.box.top > top and label.box.right > left]
    below = sorted((label for label in below if label not in scale.ticks), key=lambda label: label.x)
    for nearest in sorted(below, key=lambda label: label.box.top + 0.02 * label.x):
        row = [label for label in below if label.box.top < nearest.box.bottom and label.box.bottom > nearest.box.top]
        level = min(nearest.y, nearest.box.top + unit)
        band = Box(left, level - unit, max(_chain(row, unit)[-1].box.right, left + 12 * unit), level + unit)
        if not opened(sheet.drawn[window(band)] > 2 * FAINT, 0.7 * unit, 1.5 * unit).any():
            return row
    return []


def _baseline(sheet: Sheet, column: Box, left: float, top: float, floor: float) -> tuple[float, Sequence[Stretch]]:
    """The lowest of the long lines that start at the axis, or else the foot of the bars, and the ink along it."""
    unit, first = sheet.unit, max(int(top), 0)
    rows = [runs(row > FAINT, sheet.stroke) for row in sheet.drawn[first : max(int(floor), 0)]]
    rows = [[run for run in row if run[1] > left + unit / 2] for row in rows]
    # A border around the whole figure starts further out than the labels do.
    rows = [row if row and row[0][0] > column.left - 3 * unit else [] for row in rows]
    lengths = np.array([row[0][1] - left if row and row[0][0] < left + LABEL_TO_SPINE * unit else 0 for row in rows])
    reach = left + lengths.max() + unit if lengths.max(initial=0) > 0.3 * sheet.width else np.inf
    inked = np.array(
        [sum(end - start for start, end in row if start < reach and end - start > unit / 2) for row in rows]
    )
    if not inked.any():
        return top + 0.6 * unit, []
    foot = int(np.flatnonzero(inked > 0.25 * inked.max())[-1]) + 1
    if lengths.max() > SHORTEST_RULE * unit:
        start, end = runs(lengths > 0.85 * lengths.max())[-1]
        bars_go_on = foot - end >= unit and (inked[end:foot] > 0).all()
        if not bars_go_on:
            middle = (start + end) / 2 if end - start <= 2 * sheet.stroke else end - 0.5
            return first + middle, rows[start + int(lengths[start:end].argmax())]
    return first + foot, rows[foot - 1]


def _along_line(
    sheet: Sheet, bottom: float, stretches: Sequence[Stretch], row: Sequence[Label], left: float, axes: Sequence[float]
) -> list[Stretch]:
    """The left and right of each panel, from a drawn baseline. `axes` are where other panels' tick labels begin."""
    unit = sheet.unit
    lines = [run for run in stretches if run[1] - run[0] > SHORTEST_RULE * unit]
    if not lines or lines[0] != stretches[0]:
        return []
    start, end = lines[0]
    # The foot of a bar is no baseline: a line has open plot above some of it.
    if np.mean(sheet.drawn[max(int(bottom) - 2 * sheet.stroke, 0), int(start) : int(end)] < STRONG / 2) < 0.08:
        return []
    start = start if start < left - 2 * unit else left
    further = list(takewhile(lambda run: not any(lines[0][1] - unit < axis < run[0] for axis in axes), lines[1:]))
    if further and all(_is_panel(run, (start, end), row) for run in further):
        return [(start, end), *further]
    for run in further:
        end = run[1] if run[0] - end < 3 * unit else end
    widths = [(label.box.width, label.x < end + unit) for label in _chain(row, unit)]
    holds_labels = sum(width for width, held in widths if held) >= 0.6 * sum(width for width, _ in widths)
    return [(start, end)] if holds_labels or len(further) < len(lines) - 1 else []


def _along_labels(sheet: Sheet, stretches: Sequence[Stretch], row: Sequence[Label], left: float) -> list[Stretch]:
    chain = _chain(row, sheet.unit)
    if not chain or not stretches:
        return []
    pitch = (chain[-1].x - chain[0].x) / max(len(chain) - 1, 1)
    right = max([chain[-1].x + pitch / 2, *(end for start, end in stretches if start < chain[-1].box.right)])
    # Bars go on at their usual spacing, whether or not their labels were found.
    gap = max((after[0] - before[1] for before, after in pairwise(stretches) if after[1] <= right), default=0)
    for start, end in stretches:
        right = max(right, end) if start - right < 1.1 * gap < 3 * sheet.unit else right
    return [(left, min(right, sheet.width))] if right > left + SHORTEST_RULE * sheet.unit else []


def _is_panel(line: Stretch, first: Stretch, row: Sequence[Label]) -> bool:
    """Whether a further stretch of baseline is a panel like the first, rather than the rest of a broken line."""
    counts = [sum(start - 5 <= label.x <= end + 5 for label in row) for start, end in (first, line)]
    return (
        0.85 < (line[1] - line[0]) / (first[1] - first[0]) < 1.18 and min(counts) > 1 and sum(counts) > 0.3 * len(row)
    )


def _chain(row: Sequence[Label], unit: float) -> Sequence[Label]:
    """The labels of a row, as far as they keep their spacing."""
    if len(row) < 2:
        return row
    pitch = float(np.median(np.diff([label.x for label in row])))
    return clusters(row, lambda label: label.x, max(3 * pitch, 4 * unit))[0]


def _top(sheet: Sheet, scale: Scale, spine: Box | None, span: Stretch) -> float:
    """The end of the spine. If that is the last tick and the plot is open, marks may rise a step more."""
    first, (left, right) = min(scale.positions), span
    lid = sheet.drawn[window(Box(left, first - sheet.stroke, right, first + sheet.stroke))]
    if spine and (spine.top < first - sheet.unit / 2 or (lid.size and (lid > STRONG).mean(axis=1).max() > 0.9)):
        return spine.top
    above = [label.box for label in sheet.labels if label.box.bottom < first and label.box.left < right]
    titles = [box.bottom + 1 for box in above if box.width > SHORTEST_TITLE * sheet.unit and box.right > left]
    return max([first - 1.05 * scale.step, 0, *titles])
