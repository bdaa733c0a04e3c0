"""Reads line charts and scatter plots: a layer for each colour, then the line or the markers in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.evidence.charts.categories import numeric_scale, read_categories
from core.evidence.charts.colours import layers, series_colours
from core.evidence.charts.curves import Curve, follow
from core.evidence.charts.frames import Frame
from core.evidence.charts.keys import Entry
from core.evidence.charts.markers import free_markers, strung_markers
from core.evidence.charts.marks import Marks
from core.evidence.charts.naming import names_beside
from core.evidence.charts.pixels import (
    GREY,
    SAME_COLOUR,
    STRONG,
    VISIBLE,
    chroma,
    closed,
    difference,
    dilated,
    linked,
    opened,
    runs,
    window,
)
from core.evidence.charts.reading import Reading, Trace, unreadable
from core.evidence.charts.sampling import curve_points, marker_points
from core.evidence.charts.shapes import has_line, markers_by_shape
from core.evidence.geometry import Box

# Lengths are in letter heights.
LONGEST_DASH_GAP = 1.2
SHORTEST_LINE = 3
EXPLAINED = 0.5  # of a layer's ink must be in the line or the markers that are reported for it
ONE_COLOUR = "several of its lines have one colour, and cannot be told apart"


@dataclass(frozen=True, eq=False)
class Drawn:
    name: str
    colour: np.ndarray
    curve: Curve | None
    markers: Sequence[Box]
    joined: bool = False
    """Whether a line joins the markers, though it was not followed."""


def read_lines(frame: Frame, marks: Marks, legend: Sequence[Entry]) -> Reading:
    categories = read_categories(frame.sheet, frame.box, frame.other_labels)
    if len(categories) < 2:
        raise unreadable("no labels were found on its horizontal axis")
    if _stands_on_baseline(frame, marks):
        raise unreadable("it shows bars or filled areas that cannot be told apart")
    scale = numeric_scale(frame.sheet, frame.box, categories)
    drawn = _keyed_series(frame, marks, legend) if len(legend) > 1 else _unkeyed_series(frame, marks)
    lines = [series for series in drawn if series.curve or series.joined]
    dots = [series for series in drawn if series not in lines]
    is_scatter = not lines or sum(len(series.markers) for series in dots) > 8 * len(lines)
    if (is_scatter or len(frame.scale.ticks) < 3) and _is_mostly_text(frame):
        raise unreadable("it holds text, not lines or points")
    reading = Reading("scatter" if is_scatter else "line", [], categories, scale)
    if len(legend) < 2:
        if is_scatter and lines:
            reading.notes.append("A line drawn among the points is left out.")
        drawn = _named(frame, reading, dots if is_scatter else lines, legend)
    for series in drawn:
        if series.curve:
            points = curve_points(frame, marks, series.curve, series.markers, categories, scale)
        else:
            points = marker_points(frame, series.markers, categories, scale)
        reading.traces.append(Trace(series.name, series.colour, points))
    return reading


def _stands_on_baseline(frame: Frame, marks: Marks) -> bool:
    """Whether most ink rises unbroken from the foot of the plot. A line through such ink would be made up."""
    inked = (marks.ink[window(frame.box)] > 2 * VISIBLE)[: -frame.sheet.stroke - 1]
    standing = np.logical_and.accumulate(inked[::-1]).sum(axis=0)
    return bool(standing[standing > 2 * frame.sheet.unit].sum() > 0.5 * inked.sum())


def _is_mostly_text(frame: Frame) -> bool:
    """A table's columns can pass for an axis, and its stray glyphs for markers."""
    sheet, area = frame.sheet, window(frame.box, -frame.sheet.stroke)
    inked = sheet.ink[area] > STRONG
    inked &= ~opened(inked, 4 * sheet.unit, 1) & ~opened(inked, 1, 4 * sheet.unit)
    lettered = sheet.mask_of([label for label in sheet.labels if label.is_writing], 1)[area]
    crowded = sum(frame.box.contains(*label.box.centre) for label in sheet.labels if label.is_writing) > 3
    return bool(crowded and (inked & lettered).sum() > 0.75 * inked.sum())


def _keyed_series(frame: Frame, marks: Marks, legend: Sequence[Entry]) -> list[Drawn]:
    groups = linked(legend, lambda first, second: bool(difference(first.stroke, second.stroke) < SAME_COLOUR))
    drawn = {}
    for group, layer in zip(groups, layers(marks, [group[0].stroke for group in groups]), strict=True):
        if len(group) == 1:
            drawn[group[0]] = replace(_in_layer(frame, marks, layer, group[0].stroke), name=group[0].name)
            continue
        markers = markers_by_shape(layer, [entry.ink for entry in group], frame.sheet.unit)
        if markers is None:
            raise unreadable(ONE_COLOUR)
        for entry, boxes in zip(group, markers, strict=True):
            drawn[entry] = Drawn(entry.name, entry.stroke, None, boxes, joined=has_line(entry.ink))
    return [drawn[entry] for entry in legend]


def _unkeyed_series(frame: Frame, marks: Marks) -> list[Drawn]:
    colours = series_colours(marks, frame.sheet.unit)
    drawn = [
        _in_layer(frame, marks, layer, colour)
        for colour, layer in zip(colours, layers(marks, colours), strict=True)
        if not _is_grid(layer > 0, colour, frame.sheet.unit)
    ]
    size = max((np.median([box.width for box in series.markers]) for series in drawn if series.markers), default=0)
    drawn = [series for series in drawn if not any(_outlines(series, other) for other in drawn)]
    # Stubs of other lines come out as a short line, or as a few undersized markers, of a colour of their own.
    return [
        series
        for series in drawn
        if (
            np.ptp(series.curve.xs) > 0.12 * frame.box.width
            if series.curve
            else series.markers and np.median([box.width for box in series.markers]) > 0.6 * size
        )
    ]


def _outlines(series: Drawn, other: Drawn) -> bool:
    """Whether these markers are only the edges of the other's, drawn in another colour."""
    if series.curve or not series.markers or chroma(series.colour) >= chroma(other.colour):
        return False
    filled = [any(box.contains(*inner.centre) for inner in other.markers) for box in series.markers]
    return sum(filled) > len(filled) / 2


def _is_grid(mask: np.ndarray, colour: np.ndarray, unit: float) -> bool:
    """Whether a layer is only what is left of grey grid lines."""
    ruled = opened(closed(mask, 5, 1), 4 * unit, 1) | opened(closed(mask, 1, 5), 1, 4 * unit)
    several = max(len(runs(ruled.mean(axis=axis) > 0.2, 2)) for axis in (0, 1)) > 2
    return bool(chroma(colour) < GREY and several and (ruled & mask).sum() > 0.8 * mask.sum())


def _in_layer(frame: Frame, marks: Marks, layer: np.ndarray, colour: np.ndarray) -> Drawn:
    """A layer is a line, with or without markers on it, or else a cloud of markers."""
    unit, mask = frame.sheet.unit, layer > 0
    if opened(mask, 3 * unit, 3 * unit).sum() > 0.3 * mask.sum():
        if difference(colour, marks.paper) > 1.5 * STRONG:
            raise unreadable("it shows filled areas, not bars, lines or points")
        return Drawn("", colour, None, [])
    anything = dilated(marks.ink > VISIBLE, 5, 5)
    curve = follow(layer)
    if curve is None or not _is_line(curve, anything, unit):
        return _cloud(layer, colour, unit, frame.box)
    rest = layer * ~dilated(curve.mask(layer.shape), 0.8 * unit, 0.8 * unit)
    if np.count_nonzero(rest) > 0.25 * mask.sum():
        second, cloud = follow(rest), _cloud(rest, colour, unit, None)
        # A dense cloud has paths through it too, but they hold little of its ink.
        if (
            second
            and _is_line(second, anything, unit)
            and np.ptp(second.xs) > 0.3 * np.ptp(curve.xs)
            and (second.mask(rest.shape).sum() > 0.3 * np.count_nonzero(rest) or not cloud.markers)
        ):
            raise unreadable(ONE_COLOUR)
        if len(cloud.markers) > 5:
            return replace(cloud, markers=free_markers(layer, unit))
    markers = strung_markers(layer, curve.thickness, unit)
    on_line = [
        box for box in markers if np.hypot(curve.xs - box.centre[0], curve.ys - box.centre[1]).min() < box.height
    ]
    return Drawn("", colour, curve.uncovered((marks.ink > 2 * VISIBLE) & ~mask), on_line)


def _cloud(layer: np.ndarray, colour: np.ndarray, unit: float, plot: Box | None) -> Drawn:
    """The markers of a layer, unless most of its ink is something else; a large such remainder is a fault."""
    markers = free_markers(layer, unit)
    rest = layer > 0
    # Error bars are thin, upright or level, and belong to their markers.
    rest &= ~opened(rest, 1, unit) & ~opened(rest, unit, 1)
    total = rest.sum()
    for box in markers:
        rest[window(box, 2)] = False
    if rest.sum() <= (1 - EXPLAINED) * total:
        return Drawn("", colour, None, markers)
    if plot and rest.sum() > 2 * plot.width:
        raise unreadable("its marks are neither plain lines nor separate points")
    return Drawn("", colour, None, [])


def _is_line(curve: Curve, anything: np.ndarray, unit: float) -> bool:
    """Whether the path is mostly unbroken, counting the stretches where other marks hide it."""
    lengths = np.hypot(np.diff(curve.xs), np.diff(curve.ys))
    jumps = np.maximum(np.maximum(curve.tops[1:] - curve.bottoms[:-1], curve.tops[:-1] - curve.bottoms[1:]), 0)
    broken = 0.0
    for gap in np.flatnonzero(np.hypot(np.diff(curve.xs), jumps) > LONGEST_DASH_GAP * unit):
        xs, ys = (np.linspace(values[gap], values[gap + 1], 20).astype(int) for values in (curve.xs, curve.ys))
        broken += lengths[gap] * (anything[ys, xs].mean() < 0.8)
    return bool(np.ptp(curve.xs) > SHORTEST_LINE * unit and broken < 0.25 * lengths.sum())


def _named(frame: Frame, reading: Reading, drawn: Sequence[Drawn], legend: Sequence[Entry]) -> list[Drawn]:
    lines = [(series.curve, series.colour) for series in drawn if series.curve]
    names = names_beside(frame, lines, reading.unclaimed(frame)) if lines else [""] * len(drawn)
    if legend and drawn:
        names[int(np.argmin([difference(series.colour, legend[0].stroke) for series in drawn]))] = legend[0].name
    return [replace(series, name=name) for series, name in zip(drawn, names, strict=True)]
