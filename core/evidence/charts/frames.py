"""Finds each plot that has a value axis on its left: the column of tick labels, then the area beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
from scipy import ndimage

from core.evidence.charts.pixels import FAINT, STRONG, T, clusters, contrast, gap_between, runs, window
from core.evidence.charts.scale import Scale, best_snap, fit_scale, multiplied, tick_value
from core.evidence.charts.sheet import Label, Sheet
from core.evidence.geometry import Box, enclosing

# Lengths are in letter heights.
LABEL_TO_SPINE = 3.5
SHORTEST_RULE = 4
SHORTEST_AXIS = 3

Stretch = tuple[int, int]


@dataclass(frozen=True)
class Frame:
    sheet: Sheet
    box: Box
    scale: Scale
    ruled: bool
    """Whether a spine, tick marks or grid lines confirm that the numbers are an axis."""

    @property
    def upright_box(self) -> Box:
        return self.sheet.to_upright(self.box)

    @property
    def other_labels(self) -> list[Label]:
        """All the text but the value axis's."""
        return [label for label in self.sheet.labels if label not in self.scale.ticks]

    def in_reading_order(self, items: list[T]) -> list[T]:
        """Things ordered from left to right on this view of the sheet, as the picture orders them."""
        return items[::-1] if self.sheet.turned != self.sheet.mirrored else items


def find_frames(sheet: Sheet) -> list[Frame]:
    scales = _scales(sheet)
    ink = contrast(sheet.unlettered, sheet.page) if scales else sheet.ink
    return [frame for scale in scales for frame in _frames_beside(sheet, ink, scale)]


def line_centres(strip: np.ndarray, stroke: int) -> list[float]:
    """The rows at which a thin line, darker or lighter than its surroundings, crosses most of a strip of pixels."""
    if not strip.size:
        return []
    shade = strip[:, :: strip.shape[1] // 100 + 1].mean(axis=2)
    ridge = np.abs(shade - ndimage.median_filter(shade, size=(4 * stroke + 1, 1), mode="nearest"))
    # A dashed line, or one that bars hide, still shows in a good share of the columns.
    strength = np.percentile(ridge, 85, axis=1)
    return [
        float(np.average(np.arange(start, end), weights=strength[start:end]) + 0.5)
        for start, end in runs(strength > np.maximum(FAINT / 2, ndimage.maximum_filter1d(strength, 2 * stroke + 1) / 5))
        if end - start <= 2 * stroke
    ]


def tick_marks(pixels: np.ndarray, spine: float, far: float, stroke: int) -> Iterator[list[float]]:
    """The rows of the ticks outside a vertical spine, of those inside it, then of the grid lines out to `far`."""
    edge, side = round(spine), 1 if far > spine else -1
    near = stroke // 2 + 1
    for start, end in ((-near - 2, -near), (near, near + 2), (near, abs(round(far) - edge))):
        first, last = sorted((edge + side * start, edge + side * end))
        yield line_centres(pixels[:, max(first, 0) : max(last, 0)], stroke)


def _scales(sheet: Sheet) -> list[Scale]:
    numbers = [label for label in sheet.labels if tick_value(label.text) is not None]
    found = []
    for edge in (lambda label: label.box.right, lambda label: label.x, lambda label: label.box.left):
        for column in clusters(numbers, edge, 0.45 * sheet.unit):
            while len(column) > 1 and (scale := _fit_column(column, sheet.unit)):
                low, high = min(label.y for label in scale.ticks), max(label.y for label in scale.ticks)
                between = [label for label in column if low <= label.y <= high]
                if len(scale.ticks) > 0.55 * len(between) and high - low > SHORTEST_AXIS * sheet.unit:
                    found.append(scale)
                column = [label for label in column if label not in between]
    distinct: list[Scale] = []
    for scale in sorted(found, key=lambda scale: -len(scale.ticks)):
        if not any(set(scale.ticks) & set(other.ticks) for other in distinct):
            distinct.append(scale)
    return distinct


def _fit_column(column: Sequence[Label], unit: float) -> Scale | None:
    tips = [(label.tip or label.box).centre[1] for label in column]
    fits = [fit_scale(column, places, max(2.5, 0.3 * unit)) for places in (tips, [label.y for label in column])]
    return max(filter(None, fits), key=lambda fit: len(fit.ticks), default=None)


def _frames_beside(sheet: Sheet, ink: np.ndarray, scale: Scale) -> Iterator[Frame]:
    unit, column = sheet.unit, enclosing(label.box for label in scale.ticks)
    first, last = min(scale.positions), max(scale.positions)
    spine = _spine(sheet, ink, column.right, first, last)
    left = spine.left + min(spine.width, sheet.stroke) / 2 if spine else column.right + 1
    row = _labels_below(sheet, ink, scale, left, max(last + 0.3 * unit, spine.bottom - 1.2 * unit if spine else 0))
    # The label of the lowest tick may have been missed.
    lowest = max(last + scale.step, spine.bottom + unit) if spine else last + 2.2 * scale.step
    floor = min([lowest, sheet.height, *(label.box.top - 1 for label in row)])
    bottom, stretches = _baseline(sheet, ink, column, left, last - 0.6 * unit, floor)
    spans = _spans(sheet, ink, bottom, stretches, [label for label in row if label.box.top < bottom + 5 * unit], left)
    if not spans:
        return
    exact = best_snap(scale, tick_marks(sheet.unlettered, left, spans[0][1], sheet.stroke), 1.6 * unit)
    if len(scale.ticks) < 3 and not (spine and exact):
        return
    scale = exact or _from_baseline(scale, bottom, unit)
    top = _top(sheet, scale, spine, spans[0])
    corner = Box(column.left, min(top, first), left, first)
    for label in sheet.labels:
        if label not in scale.ticks and gap_between(label.box, corner) < 2.5 * unit:
            scale = multiplied(scale, label.text) or scale
    for start, end in spans:
        yield Frame(sheet, Box(start, top, end, bottom), scale, ruled=bool(spine or exact))


def _from_baseline(scale: Scale, bottom: float, unit: float) -> Scale:
    """With no tick marks, labels are placed only roughly; a baseline beside the lowest one corrects them all."""
    shift = bottom - max(scale.positions)
    if abs(shift) > unit / 2:
        return replace(scale, error=scale.error + 0.15 * unit)
    return replace(scale, offset=scale.offset - scale.slope * shift, error=scale.error + 0.05 * unit)


def _spine(sheet: Sheet, ink: np.ndarray, start: float, first: float, last: float) -> Box | None:
    """The nearest line, or edge of a shaded plot, that runs past all the ticks."""
    rows, columns = window(Box(start, first + 1, start + LABEL_TO_SPINE * sheet.unit, last - 1))
    solid = runs((ink[rows, columns] > FAINT).mean(axis=0) > 0.85) if ink[rows, columns].size else []
    if not solid:
        return None
    left, right = (columns.start + side for side in solid[0])
    edge = ink[:, left : min(right, left + sheet.stroke)].max(axis=1)
    top, bottom = max(runs(edge > FAINT, sheet.stroke), key=lambda run: min(run[1], last) - max(run[0], first))
    is_bar = right - left > 2 * sheet.stroke and np.median(ink[rows, left:right]) > STRONG and top > first - sheet.unit
    return None if is_bar and top > first + 2 else Box(left, min(top, first), right, max(bottom, last))


def _labels_below(sheet: Sheet, ink: np.ndarray, scale: Scale, left: float, top: float) -> list[Label]:
    """The first row of text under the ticks that is clear of the plot: no bar or shading passes beside it."""
    below = [
        label for label in sheet.labels if label.box.top > top and label.box.right > left and label not in scale.ticks
    ]
    for nearest in sorted(below, key=lambda label: label.box.top + 0.02 * label.x):
        level = min(nearest.y, nearest.box.top + sheet.unit)
        beside = ink[window(Box(left, level, max(nearest.box.right, left + 12 * sheet.unit), level + 1))] > 2 * FAINT
        if not any(end - start > sheet.unit for start, end in runs(beside.any(axis=0))):
            row = [
                label for label in below if label.box.top < nearest.box.bottom and label.box.bottom > nearest.box.top
            ]
            return sorted(row, key=lambda label: label.x)
    return []


def _baseline(
    sheet: Sheet, ink: np.ndarray, column: Box, left: float, top: float, floor: float
) -> tuple[float, list[Stretch]]:
    """The lowest of the long lines that start at the axis, or else the foot of the bars, and the ink along it."""
    unit, first = sheet.unit, max(int(top), 0)
    rows = [
        [run for run in runs(row > FAINT, sheet.stroke) if run[1] > left + unit / 2] for row in ink[first : int(floor)]
    ]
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
        if foot - end < unit or not (inked[end:foot] > 0).all():
            return first + ((start + end) / 2 if end - start <= 2 * sheet.stroke else end - 0.5), rows[
                start + int(lengths[start:end].argmax())
            ]
    return first + foot, rows[foot - 1]


def _spans(
    sheet: Sheet, ink: np.ndarray, bottom: float, stretches: Sequence[Stretch], row: Sequence[Label], left: float
) -> list[tuple[float, float]]:
    """The left and right of the plot, and of any further panels that share its axis."""
    unit, chain = sheet.unit, _chain(row, sheet.unit)
    lines = [run for run in stretches if run[1] - run[0] > SHORTEST_RULE * unit]
    # The foot of a bar is no baseline: a line has open plot above some of it.
    if (
        lines
        and lines[0] == stretches[0]
        and np.mean(ink[max(int(bottom) - 2 * sheet.stroke, 0), slice(*lines[0])] < STRONG / 2) > 0.08
    ):
        (start, end), further = (
            lines[0],
            list(takewhile(lambda run: not _has_own_axis(sheet, run[0], bottom), lines[1:])),
        )
        start = start if start < left - 2 * unit else left
        if further and all(_is_panel(run, (start, end), row) for run in further):
            return [(start, end), *further]
        for run in further:
            end = run[1] if run[0] - end < 3 * unit else end
        held = sum(label.box.width for label in chain if label.x < end + unit)
        if len(further) < len(lines) - 1 or held >= 0.6 * sum(label.box.width for label in chain):
            return [(start, end)]
    if not chain or not stretches:
        return []
    pitch = (chain[-1].x - chain[0].x) / max(len(chain) - 1, 1)
    right = max([chain[-1].x + pitch / 2, *(end for start, end in stretches if start < chain[-1].box.right)])
    return [(left, min(right, sheet.width))] if right > left + SHORTEST_RULE * unit else []


def _is_panel(line: Stretch, first: tuple[float, float], row: Sequence[Label]) -> bool:
    """Whether a further stretch of baseline is a panel like the first, rather than the rest of a broken line."""
    labels = [[label.x for label in row if start - 5 <= label.x <= end + 5] for start, end in (first, line)]
    return (
        0.85 < (line[1] - line[0]) / (first[1] - first[0]) < 1.18
        and min(map(len, labels)) > 1
        and sum(map(len, labels)) > 0.4 * len(row)
    )


def _chain(row: Sequence[Label], unit: float) -> Sequence[Label]:
    """The labels of a row, as far as they keep their spacing."""
    if len(row) < 2:
        return row
    pitch = float(np.median(np.diff([label.x for label in row])))
    return clusters(row, lambda label: label.x, max(3 * pitch, 4 * unit))[0]


def _has_own_axis(sheet: Sheet, left: float, bottom: float) -> bool:
    beside = Box(left - 5 * sheet.unit, 0, left, bottom)
    return sum(beside.contains(*label.box.centre) for label in sheet.labels) > 1


def _top(sheet: Sheet, scale: Scale, spine: Box | None, span: tuple[float, float]) -> float:
    """The end of the spine; where that stops at the last tick, marks may rise up to a step higher, short of the title."""
    first, (left, right) = min(scale.positions), span
    if spine and spine.top < first - sheet.unit / 2:
        return spine.top
    lid = sheet.ink[window(Box(left, first - sheet.stroke, right, first + sheet.stroke))]
    if spine and lid.size and (lid > 100).mean(axis=1).max() > 0.9:
        return spine.top
    titles = [
        label.box.bottom + 1
        for label in sheet.labels
        if label.box.bottom < first
        and label.box.width > 8 * sheet.unit
        and label.box.left < right
        and label.box.right > left
    ]
    return max([first - 1.05 * scale.step, 0, *titles])
