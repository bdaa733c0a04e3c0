"""Reads line charts and scatter plots: a layer for each series, then the points that describe it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment

from core.evidence.charts.categories import numeric_scale, read_categories
from core.evidence.charts.colours import layers, series_colours
from core.evidence.charts.curves import Curve, follow
from core.evidence.charts.frames import Frame
from core.evidence.charts.legend import Entry
from core.evidence.charts.markers import free_markers, strung_markers
from core.evidence.charts.marks import Marks
from core.evidence.charts.pixels import SAME_COLOUR, VISIBLE, difference, dilated, opened, window
from core.evidence.charts.reading import Reading, Trace, unreadable
from core.evidence.charts.sampling import curve_points, marker_points
from core.evidence.charts.scale import tick_value
from core.evidence.charts.sheet import Label, Sheet
from core.evidence.geometry import Box

# Lengths are in letter heights.
LONGEST_DASH_GAP = 1.2
SHORTEST_LINE = 3
NAME_TO_LINE = 3


@dataclass(frozen=True, eq=False)
class Drawn:
    name: str
    colour: np.ndarray
    curve: Curve | None
    markers: Sequence[Box]


def read_lines(frame: Frame, marks: Marks, legend: Sequence[Entry], labels: Sequence[Label]) -> Reading:
    sheet = frame.sheet
    categories = read_categories(sheet, frame.box, labels)
    if len(categories) < 2:
        raise unreadable("no labels were found on its horizontal axis")
    scale = numeric_scale(sheet, frame.box, categories)
    drawn = _drawn_series(frame, marks, legend)
    dots = [series for series in drawn if not series.curve and len(series.markers) > 0]
    lines = [series for series in drawn if series.curve]
    reading = Reading("line", [], categories, scale)
    if not lines or sum(len(series.markers) for series in dots) > 8 * len(lines):
        reading.kind = "scatter"
    if not legend:
        if reading.kind == "scatter" and lines:
            reading.notes.append("A line drawn through the points is left out.")
        drawn = _named_directly(sheet, dots if reading.kind == "scatter" else lines, labels, frame.box)
    for series in drawn:
        if series.curve:
            points = curve_points(frame, marks, series.curve, series.markers, categories, scale)
        else:
            points = marker_points(frame, series.markers, categories, scale)
        reading.traces.append(Trace(series.name, series.colour, points))
    return reading


def _drawn_series(frame: Frame, marks: Marks, legend: Sequence[Entry]) -> list[Drawn]:
    unit = frame.sheet.unit
    colours = [entry.stroke for entry in legend] if len(legend) > 1 else series_colours(marks, unit)
    if not colours:
        raise unreadable("no bars, lines or points were found in it")
    if any(difference(first, second) < SAME_COLOUR for first, second in combinations(colours, 2)):
        raise unreadable("its series are drawn in one colour, and cannot be told apart")
    names = [entry.name for entry in legend] if len(legend) > 1 else [""] * len(colours)
    if len(legend) == 1:
        names[int(np.argmin(difference(np.array(colours), legend[0].stroke)))] = legend[0].name
    anything = dilated(marks.ink > VISIBLE, 5, 5)
    drawn = []
    for name, colour, layer in zip(names, colours, layers(marks, colours), strict=True):
        mask = layer > 0
        if opened(mask, 3 * unit, 3 * unit).sum() > 0.3 * mask.sum():
            if name or difference(colour, marks.paper) > 100:
                raise unreadable("it shows filled areas, not bars, lines or points")
            continue
        drawn += _split(name, colour, layer, anything, unit, frame.box)
    return [series for series in drawn if series.name or len(legend) != 1 or not series.curve or len(drawn) < 3]


def _split(
    name: str, colour: np.ndarray, layer: np.ndarray, anything: np.ndarray, unit: float, plot: Box
) -> list[Drawn]:
    """A layer is a line, with or without markers on it, or else a cloud of markers."""
    curve = follow(layer)
    if curve is None or not _is_line(curve, anything, unit) or (not name and np.ptp(curve.xs) < 0.12 * plot.width):
        return [Drawn(name, colour, None, free_markers(layer, unit))]
    rest = layer * ~dilated(curve.mask(layer.shape), 0.8 * unit, 0.8 * unit)
    if (rest > 0).sum() < 0.3 * (layer > 0).sum():
        return [Drawn(name, colour, curve, _on(curve, strung_markers(layer, curve.thickness, unit)))]
    second = follow(rest)
    if (
        second
        and _is_line(second, anything, unit)
        and np.ptp(second.xs) > 0.3 * np.ptp(curve.xs)
        and len(free_markers(rest, unit)) < 30
    ):
        raise unreadable("several of its lines have one colour, and cannot be told apart")
    cloud = free_markers(layer, unit)
    if len(cloud) - len(_on(curve, cloud)) > 5:
        return [Drawn(name, colour, None, cloud)]
    return [Drawn(name, colour, curve, _on(curve, strung_markers(layer, curve.thickness, unit)))]


def _is_line(curve: Curve, anything: np.ndarray, unit: float) -> bool:
    """Whether the path is mostly unbroken, counting the stretches where other marks hide it."""
    lengths = np.hypot(np.diff(curve.xs), np.diff(curve.ys))
    jumps = np.maximum(np.maximum(curve.tops[1:] - curve.bottoms[:-1], curve.tops[:-1] - curve.bottoms[1:]), 0)
    broken = 0.0
    for gap in np.flatnonzero(np.hypot(np.diff(curve.xs), jumps) > LONGEST_DASH_GAP * unit):
        xs, ys = (np.linspace(values[gap], values[gap + 1], 20).astype(int) for values in (curve.xs, curve.ys))
        broken += lengths[gap] * (anything[ys, xs].mean() < 0.8)
    return bool(np.ptp(curve.xs) > SHORTEST_LINE * unit and broken < 0.25 * lengths.sum())


def _on(curve: Curve, markers: Sequence[Box]) -> list[Box]:
    return [box for box in markers if np.hypot(curve.xs - box.centre[0], curve.ys - box.centre[1]).min() < box.height]


def _named_directly(sheet: Sheet, drawn: Sequence[Drawn], labels: Sequence[Label], plot: Box) -> list[Drawn]:
    """Names lines from text that stands beside them: in their own colour, or at their ends."""
    reach = NAME_TO_LINE * sheet.unit
    names = [
        label
        for label in labels
        if label.is_writing
        and not label.angle
        and tick_value(label.text) is None
        and plot.top - sheet.unit < label.y < plot.bottom + sheet.unit / 2
        and label.box.left > plot.left
        and label.box.width < plot.width / 2
    ]
    costs = np.full((len(drawn), len(names)), 1e6)
    for column, label in enumerate(names):
        crop = sheet.pixels[window(label.box)].reshape(-1, 3) - sheet.page
        hue = crop[np.abs(crop).max(axis=1) > VISIBLE].sum(axis=0)
        for row, series in enumerate(drawn):
            own = series.colour - sheet.page
            likeness = hue @ own / max(np.linalg.norm(hue) * np.linalg.norm(own), 1)
            coloured = likeness > 0.99 and np.ptp(own) > VISIBLE
            distance = _distance(series, label.box, anywhere=coloured)
            if distance < reach or (coloured and np.ptp(own) > 3 * VISIBLE):
                costs[row, column] = distance + 20 * reach * (1 - likeness) * (np.ptp(hue) > 0.15 * np.abs(hue).max())
    named = {
        row: names[column].text
        for row, column in zip(*linear_sum_assignment(costs), strict=True)
        if costs[row, column] < 1e6
    }
    return [replace(series, name=named.get(row, "")) for row, series in enumerate(drawn)]


def _distance(series: Drawn, box: Box, *, anywhere: bool) -> float:
    if series.curve is None:
        return 1e3
    xs, ys = series.curve.xs, series.curve.ys
    near = np.ones(len(xs), bool) if anywhere else xs >= xs[-1] - box.height * 4
    across = np.maximum(np.maximum(box.left - xs, xs - box.right), 0)
    return float(np.hypot(across, ys - box.centre[1])[near].min())
