"""Chooses the points that stand for a line or a cloud of markers, and measures them."""

from collections.abc import Sequence

import numpy as np

from core.evidence.charts.categories import Category
from core.evidence.charts.curves import Curve
from core.evidence.charts.frames import Frame
from core.evidence.charts.marks import Marks
from core.evidence.charts.pixels import VISIBLE, grown, window
from core.evidence.charts.reading import measured, place_on
from core.evidence.charts.scale import Scale, tick_value
from core.evidence.charts.types import Point
from core.evidence.geometry import Box

MOST_POINTS = 40  # of one line
TURN = 0.015  # of the plot's height: a smaller departure from a straight piece is not worth a point
AT_TICK = 2.5  # pixels


def curve_points(
    frame: Frame,
    marks: Marks,
    curve: Curve,
    markers: Sequence[Box],
    categories: Sequence[Category],
    scale: Scale | None,
) -> list[Point]:
    """The markers where a line has them; otherwise its value at each label, and its ends, extremes and turns."""
    unit = frame.sheet.unit
    ticks = [category.position for category in categories]
    xs = ticks if scale is None else _numeric_places(frame, curve, markers, ticks)
    points = []
    for x in xs:
        pitch = min((abs(x - other) for other in xs if other != x), default=frame.box.width)
        y, doubt = curve.height_at(x, (0.9 * pitch, 0.45 * pitch, 2 * unit))
        for box in markers:
            if abs(box.centre[0] - x) < AT_TICK and abs(box.centre[1] - y) < box.height:
                doubt = max(doubt, abs(y - box.centre[1]) / 2)
        spot = Box(x, y, x, y)
        beyond = max(curve.xs[0] - x, x - curve.xs[-1])
        # Past its visible end a line may go on under another, but only where something is drawn.
        reach = 0.8 * unit if beyond < min(unit, pitch / 2) else 1
        if beyond <= max(pitch / 2, AT_TICK) and (marks.ink[window(spot, reach)] > VISIBLE).any():
            points.append(_point(frame, grown(spot, unit / 3), doubt + curve.doubt, categories, scale, AT_TICK))
    return frame.in_reading_order([point for point in points if point])


def marker_points(
    frame: Frame, markers: Sequence[Box], categories: Sequence[Category], scale: Scale | None
) -> list[Point]:
    inside = sorted((box for box in markers if grown(frame.box, 2).contains(*box.centre)), key=lambda box: box.centre)
    points = [_point(frame, box, box.height / 8, categories, scale, 1.5) for box in inside]
    return frame.in_reading_order([point for point in points if point])


def _numeric_places(frame: Frame, curve: Curve, markers: Sequence[Box], ticks: Sequence[float]) -> list[float]:
    unit, slack = frame.sheet.unit, TURN * frame.box.height
    centres = sorted(box.centre[0] for box in markers)
    if 2 < len(centres) <= MOST_POINTS and centres[-1] - centres[0] > 0.6 * np.ptp(curve.xs):
        # A marker may be hidden: the line's own corners, and ticks if most have a marker, stand in for it.
        marked = [tick for tick in ticks if np.abs(np.subtract(centres, tick)).min() < AT_TICK + 1]
        regular = len(marked) > 0.6 * len(ticks) and len(centres) >= len(ticks) - 2
        return _spread(
            [*(ticks if regular else marked), *centres, *_off_line(curve, centres, curve.corners(slack), slack)],
            0.8 * unit,
        )
    extremes = [curve.xs[curve.ys.argmin()], curve.xs[curve.ys.argmax()]]
    coarse = slack
    while len(corners := curve.corners(coarse)) > MOST_POINTS / 2:
        coarse *= 1.3
    ticks = ticks[:: 2 * len(ticks) // MOST_POINTS + 1]
    peaks = _off_line(curve, ticks, extremes, slack / 2)
    # A narrow peak beside a tick matters more than the tick does.
    sharp = [
        x
        for x in peaks
        if all(
            abs(np.interp(tick, curve.xs, curve.ys) - np.interp(x, curve.xs, curve.ys)) > 2 * slack
            or abs(tick - x) > 0.5 * unit
            for tick in ticks
        )
        and np.abs(np.subtract(ticks, x)).min() > AT_TICK
    ]
    return sorted(
        {*_spread([*ticks, *peaks, *_off_line(curve, ticks, corners, slack)], 0.5 * unit), *_spread(sharp, 1)}
    )


def _off_line(curve: Curve, known: Sequence[float], xs: Sequence[float] | np.ndarray, slack: float) -> list[float]:
    """Those places at which the curve is not already given by straight lines between its values at known ones."""
    covered = [x for x in known if curve.xs[0] - AT_TICK <= x <= curve.xs[-1] + AT_TICK]
    if not covered:
        return list(xs)
    outline = np.interp(xs, covered, np.interp(covered, curve.xs, curve.ys), left=np.inf, right=np.inf)
    return [float(x) for x, y in zip(xs, outline, strict=True) if abs(np.interp(x, curve.xs, curve.ys) - y) > slack]


def _spread(xs: Sequence[float], gap: float) -> list[float]:
    """Drops each place that is too near an earlier one."""
    kept: list[float] = []
    for x in xs:
        if all(abs(x - other) > gap for other in kept):
            kept.append(float(x))
    return sorted(kept)


def _point(
    frame: Frame, box: Box, doubt: float, categories: Sequence[Category], scale: Scale | None, slack: float
) -> Point | None:
    """The point at the middle of a box, which may be `slack` pixels to one side; None if it is under no category."""
    x, y = box.centre
    nearest = min(categories, key=lambda category: abs(category.position - x))
    if scale is None:
        label, position = nearest.name, None
        if abs(nearest.position - x) > np.median(np.diff([category.position for category in categories])) / 2:
            return None
    elif abs(nearest.position - x) <= slack and nearest.lines[0] in scale.ticks:
        position = scale.values[scale.ticks.index(nearest.lines[0])]
        label = nearest.name if tick_value(nearest.name) == position else f"{position:.12g}"
    else:
        label, position = place_on(scale, x, slack - 1)
    return measured(label, position, frame.scale.value(y), frame.scale.tolerance(y, doubt), box)
