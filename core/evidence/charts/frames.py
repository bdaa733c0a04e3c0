"""Finds each plot that has a value axis on its left: the column of tick labels, then the area beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from core.evidence.charts.pixels import FAINT, clusters, gap_between, runs, window
from core.evidence.charts.scale import Scale, fit_scale, multiplied, snapped, tick_value
from core.evidence.charts.sheet import Label, Sheet
from core.evidence.geometry import Box, enclosing

# Lengths are in letter heights.
LABEL_TO_SPINE = 3.5
SHORTEST_RULE = 4
SHORTEST_AXIS = 3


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


def find_frames(sheet: Sheet) -> list[Frame]:
    drawn = sheet.ink > FAINT
    for label in sheet.labels:
        if len(label.text) > 1:
            drawn[window(label.box, 1)] = False
    return [frame for scale in _scales(sheet) for frame in _frames_beside(sheet, drawn, scale)]


def line_centres(strip: np.ndarray, stroke: int) -> list[float]:
    """The rows at which a thin line, darker or lighter than its surroundings, crosses most of a strip of pixels."""
    if not strip.size:
        return []
    shade = strip[:, :: strip.shape[1] // 100 + 1].mean(axis=2)
    ridge = np.abs(shade - ndimage.median_filter(shade, size=(4 * stroke + 1, 1), mode="nearest"))
    # A dashed line, or one that bars hide, still shows in a good share of the columns.
    strength = np.percentile(ridge, 70, axis=1)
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


def _frames_beside(sheet: Sheet, drawn: np.ndarray, scale: Scale) -> Iterator[Frame]:
    unit, column = sheet.unit, enclosing(label.box for label in scale.ticks)
    first, last = min(scale.positions), max(scale.positions)
    spine = _spine(sheet, drawn, column.right, first, last)
    left = spine.left + min(spine.width, sheet.stroke) / 2 if spine else column.right + 1
    row = _labels_below(sheet, scale, left, max(last + 0.3 * unit, spine.bottom - 1.2 * unit if spine else 0))
    lowest = max(last + 2.2 * scale.step if not spine else last + scale.step, spine.bottom + unit if spine else 0)
    floor = min([lowest, sheet.height, *(label.box.top for label in row)])
    bottom, stretches = _baseline(sheet, drawn, column, left, last - 0.6 * unit, floor)
    row = [label for label in row if label.box.top < bottom + 5 * unit]
    spans = _spans(sheet, drawn, bottom, stretches, row, left, joined=spine is not None)
    if not spans or (len(scale.ticks) < 3 and not spine):
        return
    ruled = spine is not None
    for marks in tick_marks(sheet.pixels, left, spans[0][1], sheet.stroke):
        if exact := snapped(scale, marks, 1.6 * unit):
            scale, ruled = exact, True
            break
    else:
        if len(scale.ticks) < 3:
            return
        scale = replace(scale, error=scale.error + 0.15 * unit)
    top = _top(sheet, scale, spine, spans[0])
    for label in sheet.labels:
        if (
            label not in scale.ticks
            and gap_between(label.box, Box(column.left, min(top, first), left, first)) < 2.5 * unit
        ):
            scale = multiplied(scale, label.text) or scale
    for start, end in spans:
        yield Frame(sheet, Box(start, top, end, bottom), scale, ruled)


def _spine(sheet: Sheet, drawn: np.ndarray, start: float, first: float, last: float) -> Box | None:
    """The nearest line, or edge of a shaded plot, that runs past all the ticks."""
    rows, columns = window(Box(start, first + 1, start + LABEL_TO_SPINE * sheet.unit, last - 1))
    solid = runs(drawn[rows, columns].mean(axis=0) > 0.85) if drawn[rows, columns].size else []
    if not solid:
        return None
    left, right = (columns.start + side for side in solid[0])
    line = drawn[:, left : min(right, left + sheet.stroke)].any(axis=1)
    top, bottom = max(runs(line, sheet.stroke), key=lambda run: min(run[1], last) - max(run[0], first))
    return Box(left, min(top, first), right, max(bottom, last))


def _labels_below(sheet: Sheet, scale: Scale, left: float, top: float) -> list[Label]:
    below = [
        label for label in sheet.labels if label.box.top > top and label.box.right > left and label not in scale.ticks
    ]
    nearest = min(below, key=lambda label: label.box.top + 0.02 * label.x, default=None)
    row = [label for label in below if nearest and label.box.top < nearest.box.bottom + 0.2 * sheet.unit]
    return sorted(row, key=lambda label: label.x)


def _baseline(
    sheet: Sheet, drawn: np.ndarray, column: Box, left: float, top: float, floor: float
) -> tuple[float, list[tuple[int, int]]]:
    """The lowest of the longest lines that start at the axis, and the stretches of ink along it."""
    unit, lengths, stretches = sheet.unit, {}, {}
    for y in range(max(int(top), 0), int(floor)):
        stretches[y] = [run for run in runs(drawn[y], sheet.stroke) if run[1] > left + unit / 2]
        start, end = stretches[y][0] if stretches[y] else (0, 0)
        # A border around the whole figure starts further out than the labels do.
        starts_here = column.left - unit < start < left + LABEL_TO_SPINE * unit or (
            start < 2 and column.left < 3 * unit and y < floor - 2 and not drawn[y:, 0].all()
        )
        lengths[y] = end - max(start, left) if starts_here else 0
    longest = max(lengths.values(), default=0)
    if longest < SHORTEST_RULE * unit:
        inked = {y: sum(end - start for start, end in found) for y, found in stretches.items()}
        rows = [y for y, amount in inked.items() if amount > max(0.6 * max(inked.values()), unit)]
        return (rows[-1] + 1, stretches[rows[-1]]) if rows else (top + 0.6 * unit, [])
    start, end = runs(np.array([length > 0.85 * longest for length in lengths.values()]))[-1]
    first = min(lengths)
    return first + ((start + end) / 2 if end - start <= 2 * sheet.stroke else end - 0.5), stretches[first + end - 1]


def _spans(
    sheet: Sheet,
    drawn: np.ndarray,
    bottom: float,
    stretches: Sequence[tuple[int, int]],
    row: Sequence[Label],
    left: float,
    *,
    joined: bool,
) -> list[tuple[float, float]]:
    """The left and right of the plot, and of any further panels that share its axis."""
    if stretches:
        start, end = stretches[0]
        bare = 1 - drawn[max(int(bottom) - 2 * sheet.stroke, 0), start:end].mean()
        held = sum(start - sheet.unit < label.x < end + sheet.unit for label in row)
        if (
            end - start > SHORTEST_RULE * sheet.unit
            and (bare > 0.15 or joined)
            and (held > 1 or held == len(row) or (joined and start <= left))
        ):
            twins = [run for run in stretches[1:] if 0.8 < (run[1] - run[0]) / (end - left) < 1.25]
            shared = [run for run in twins if not _has_own_axis(sheet, run[0], bottom)] if held > 1 else []
            inset = start < left - 2 * sheet.unit
            return [(start if inset else left, end), *shared]
    if len(row) < 2:
        return []
    pitch = float(np.median(np.diff([label.x for label in row])))
    chain = clusters(row, lambda label: label.x, max(3 * pitch, 4 * sheet.unit))[0]
    return [(left, min(max(chain[-1].x + pitch * 0.55, left + sheet.unit), sheet.width))] if len(chain) > 1 else []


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
