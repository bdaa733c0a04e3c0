"""Gives each bar its series, its category and its value."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from core.evidence.charts.categories import Category, numeric_scale, read_categories
from core.evidence.charts.columns import Column, Segment, find_columns
from core.evidence.charts.frames import Frame
from core.evidence.charts.keys import Entry
from core.evidence.charts.looks import Look
from core.evidence.charts.marks import Marks
from core.evidence.charts.pixels import clusters
from core.evidence.charts.reading import Reading, Trace, measured, place_on, unreadable
from core.evidence.charts.scale import Scale, tick_value
from core.evidence.charts.types import Point
from core.evidence.geometry import Box

UNLIKE_KEY = 75  # a bar this far from every key belongs to none
SAME_SERIES = 26
END_DOUBT = 0.7  # pixels: an outline or a hatch line blurs where a bar ends

Group = tuple[Category, list[Column]]


def bars_in(frame: Frame, marks: Marks, legend: Sequence[Entry]) -> list[Column]:
    fills = [entry.look.colour for entry in legend]
    baseline = _baseline(frame)
    columns = find_columns(frame.sheet, marks, frame.box, baseline, fills)
    if min(frame.scale.values, default=-1) < 0:
        return columns
    # Where the axis has no negative side, a sliver there is the outline of a bar, or its tick.
    return [column for column in columns if not 0 < column[-1].end - baseline < 2 * frame.sheet.stroke]


def read_bars(frame: Frame, columns: Sequence[Column], legend: Sequence[Entry]) -> Reading:
    legend = [entry for entry in legend if entry.is_patch]
    categories = read_categories(frame.sheet, frame.box, frame.other_labels, _group_centres(columns, legend))
    scale = numeric_scale(frame.sheet, frame.box, categories)
    stacked = sum(len(column) > 1 for column in columns) > len(columns) / 4 or (
        len(legend) > 1 and any(len(column) > 1 for column in columns) and len(columns) <= len(categories)
    )
    if not stacked:
        columns = [[_whole(column)] for column in columns]
    if not categories:
        return _named_by_legend(frame, columns, legend)
    groups = _grouped(columns, categories, scale, legend, frame)
    keys = [entry.look for entry in legend] if len(legend) > 1 else _distinct_looks(frame, groups)
    names = [entry.name for entry in legend] if len(legend) == len(keys) else [""] * len(keys)
    traces = [Trace(name, key.colour) for name, key in zip(names, keys, strict=True)]
    for category, members in frame.in_reading_order(groups):
        position = tick_value(category.name) if scale else None
        for series, segment in _attributed(category, members, keys):
            traces[series].points.append(_point(frame, category.name, position, segment))
    found, drawn = sum(len(trace.points) for trace in traces), sum(map(len, columns))
    if (
        (found < 0.6 * drawn and len(groups) < 4)
        or (not scale and sum(bool(members) for _, members in groups) < len(groups) / 4)
        or not found
    ):
        raise unreadable("its bars cannot be matched to their labels")
    reading = Reading("bar", traces, categories, scale, stacked)
    if found < drawn:
        reading.notes.append(f"{drawn - found} of {drawn} bars have no label or legend key, and are left out.")
    _add_empty_slots(frame, reading, groups)
    return reading


def _baseline(frame: Frame) -> float:
    scale, plot = frame.scale, frame.box
    zero = plot.bottom if scale.log else scale.position(0)
    return zero if plot.top - 2 <= zero <= plot.bottom + frame.sheet.stroke else plot.bottom


def _group_centres(columns: Sequence[Column], legend: Sequence[Entry]) -> list[float]:
    """The middles of the runs of bars that stand together. With no wider gaps, a run ends where a fill repeats."""
    xs = np.array([column[0].x for column in columns])
    gaps = np.diff(xs)
    if len(legend) > 1 and len(xs) > len(legend) and all(len(column) == 1 for column in columns):
        keys = [min(legend, key=lambda entry: entry.look.distance(column[0].look)) for column in columns]
        count = len(legend)
        full = [i for i in range(len(xs) - count + 1) if keys[i] is keys[0] and len(set(keys[i : i + count])) == count]
        if len(full) * count > 0.7 * len(xs):
            return [float(xs[i] + xs[i + count - 1]) / 2 for i in full]
    even = not len(gaps) or gaps.max() < 1.2 * gaps.min() + 2
    return [(group[0] + group[-1]) / 2 for group in clusters(xs.tolist(), float, 1 if even else 1.2 * gaps.min() + 2)]


def _whole(column: Column) -> Segment:
    longest = max(column, key=lambda segment: segment.box.height)
    return Segment(longest.left, longest.right, column[0].start, column[-1].end, longest.look)


def _grouped(
    columns: Sequence[Column],
    categories: Sequence[Category],
    scale: Scale | None,
    legend: Sequence[Entry],
    frame: Frame,
) -> list[Group]:
    places = np.array([category.position for category in categories])
    pitch = float(np.median(np.diff(places))) if len(places) > 1 else frame.box.width
    members = defaultdict(list)
    for column in columns:
        nearest = int(np.abs(places - column[0].x).argmin())
        if abs(places[nearest] - column[0].x) < 0.55 * pitch:
            members[nearest].append(column)
    groups = [(category, members[index]) for index, category in enumerate(categories)]
    if scale is None or (len(legend) > 1 and all(len(group) == len(legend) for _, group in groups)):
        return groups
    # On a numeric axis, as in a histogram, bars stand between the labels too.
    repeats = sum(len(_distinct([column[0].look for column in group])) < len(group) for _, group in groups)
    off_centre = sum(
        len(group) == 1 and abs(group[0][0].x - category.position) > 0.3 * group[0][0].box.width + 2
        for category, group in groups
    )
    if max(repeats, off_centre * (len(legend) < 2)) <= len(groups) / 4 and sum(map(len, members.values())) == len(
        columns
    ):
        return groups
    side_by_side = len(legend) > 1 and all(len(column) == 1 for column in columns)
    centres = _group_centres(columns, legend) if side_by_side else sorted({column[0].x for column in columns})
    doubt = side_by_side * columns[0][0].box.width / 2
    return _grouped(columns, [Category(place_on(scale, x, doubt)[0], x) for x in centres], None, legend, frame)


def _distinct(looks: Sequence[Look]) -> list[Look]:
    distinct: list[Look] = []
    for look in looks:
        if all(look.distance(other) > SAME_SERIES for other in distinct):
            distinct.append(look)
    return distinct


def _distinct_looks(frame: Frame, groups: Sequence[Group]) -> list[Look]:
    """Without a legend, the series are the fills of the fullest category."""
    fullest = max(
        (members for _, members in groups),
        key=lambda members: (
            sum(map(len, members)),
            min((segment.box.height for column in members for segment in column), default=0),
        ),
    )
    return _distinct([segment.look for column in frame.in_reading_order(fullest) for segment in column])


def _attributed(category: Category, members: Sequence[Column], keys: Sequence[Look]) -> list[tuple[int, Segment]]:
    """Pairs a category's bars with the series, one each."""
    segments = [segment for column in members for segment in column]
    if not segments or not keys:
        return []
    if len(keys) == 1:
        return [(0, min(segments, key=lambda segment: abs(segment.x - category.position)))]
    unlike = np.array([[key.distance(segment.look) for segment in segments] for key in keys])
    # Of two bars with one fill, the label belongs to the nearer.
    remoteness = np.array([abs(segment.x - category.position) / segment.box.width for segment in segments])
    pairs = zip(*linear_sum_assignment(np.minimum(unlike, 2 * UNLIKE_KEY) + remoteness), strict=True)
    # A sliver is mostly outline, so its colour says little.
    return [
        (int(key), segments[index])
        for key, index in pairs
        if unlike[key, index] < UNLIKE_KEY or (len(segments) == len(keys) and segments[index].box.height < 8)
    ]


def _point(frame: Frame, label: str, position: float | None, segment: Segment) -> Point:
    scale = frame.scale
    value, tolerance = scale.value(segment.end), scale.tolerance(segment.end, END_DOUBT)
    if segment.start != _baseline(frame):
        value, tolerance = value - scale.value(segment.start), tolerance + scale.tolerance(segment.start, -scale.error)
    return measured(label, position, value, tolerance, segment.box)


def _named_by_legend(frame: Frame, columns: Sequence[Column], legend: Sequence[Entry]) -> Reading:
    """With no labels on the axis, the legend names the bars."""
    if len(legend) < 2 or sum(map(len, columns)) > len(legend):
        raise unreadable("no labels were found for its bars")
    pairs = _attributed(Category("", frame.box.centre[0]), columns, [entry.look for entry in legend])
    return Reading("bar", [Trace("", None, [_point(frame, legend[key].name, None, segment) for key, segment in pairs])])


def _add_empty_slots(frame: Frame, reading: Reading, groups: Sequence[Group]) -> None:
    """Marks where a bar too short to see would stand. Such a point is kept only if a printed number confirms it."""
    baseline, places = _baseline(frame), {category.name: category.position for category, _ in groups}
    order = frame.in_reading_order(list(places))
    for trace in reading.traces if not reading.stacked else []:
        boxes = {point.label: point.box for point in trace.points if point.box}
        if not boxes:
            continue
        label, box = next(iter(boxes.items()))
        for name in places.keys() - boxes.keys():
            slot = Box(box.left, baseline, box.right, baseline).shifted(places[name] - places[label], 0)
            tolerance = frame.scale.tolerance(baseline, frame.sheet.stroke)
            position = tick_value(name) if reading.category_scale else None
            trace.points.append(measured(name, position, frame.scale.value(baseline), tolerance, slot))
        if len(boxes) < len(places):
            trace.points.sort(key=lambda point: order.index(point.label))
