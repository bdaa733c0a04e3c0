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
TURN = 0.02  # of the plot's height: a smaller departure from a straight piece is not worth a point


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
    pitch = float(min(np.diff(xs), default=frame.box.width))
    points = []
    for x in xs:
        y, doubt = curve.height_at(x, (0.9 * pitch, 0.45 * pitch, 2 * unit))
        spot = Box(x, y, x, y)
        beyond = max(curve.xs[0] - x, x - curve.xs[-1])
        # Past its visible end a line may go on under another, but only where something is drawn.
        reach = min(0.8 * unit, pitch / 2) if beyond < min(unit, pitch / 2) else 1
        if beyond > max(pitch / 2, 1) or not (marks.ink[window(spot, reach)] > VISIBLE).any():
            continue
        points.append(_point(frame, x, y, doubt, grown(spot, unit / 3), categories, scale))
    return [point for point in points if point][:: -1 if frame.sheet.mirrored else 1]


def marker_points(
    frame: Frame, markers: Sequence[Box], categories: Sequence[Category], scale: Scale | None
) -> list[Point]:
    inside = sorted(
        (box for box in markers if grown(frame.box, 2).contains(*box.centre)),
        key=lambda box: box.centre,
        reverse=frame.sheet.mirrored,
    )
    points = [_point(frame, *box.centre, box.height / 10, box, categories, scale) for box in inside]
    return [point for point in points if point]


def _numeric_places(frame: Frame, curve: Curve, markers: Sequence[Box], ticks: Sequence[float]) -> list[float]:
    unit = frame.sheet.unit
    centres = sorted(box.centre[0] for box in markers)
    slack = TURN * frame.box.height
    if 2 < len(centres) <= MOST_POINTS and _describe(curve, centres, unit, slack):
        wanted = [*centres, *curve.corners(slack)]
        return _spread(
            [*(tick for tick in ticks if np.abs(np.subtract(wanted, tick)).min() < unit / 3), *wanted],
            0.8 * unit,
            keep=len(centres),
        )
    extremes = [curve.xs[curve.ys.argmin()], curve.xs[curve.ys.argmax()]] if np.ptp(curve.ys) > slack else []
    while len(corners := curve.corners(slack)) > MOST_POINTS / 2:
        slack *= 1.3
    return _spread(
        [
            *ticks[:: len(ticks) // MOST_POINTS + 1],
            *_off_line(curve, ticks, [*extremes, *corners], TURN * frame.box.height / 2),
        ],
        0.5 * unit,
    )


def _describe(curve: Curve, centres: Sequence[float], unit: float, slack: float) -> bool:
    """Whether these markers run the length of the curve."""
    return centres[-1] - centres[0] > 0.6 * np.ptp(curve.xs)


def _off_line(curve: Curve, ticks: Sequence[float], xs: Sequence[float], slack: float) -> list[float]:
    """Those places at which the curve is not already given by straight lines between its values at the ticks."""
    covered = [tick for tick in ticks if curve.xs[0] - 3 <= tick <= curve.xs[-1] + 3]
    if not covered:
        return list(xs)
    outline = np.interp(xs, covered, np.interp(covered, curve.xs, curve.ys), left=np.inf, right=np.inf)
    return [x for x, y in zip(xs, outline, strict=True) if abs(np.interp(x, curve.xs, curve.ys) - y) > slack]


def _spread(xs: Sequence[float], gap: float, keep: int = 0) -> list[float]:
    """Drops each place that is too near an earlier one."""
    kept: list[float] = []
    for x in xs:
        if all(abs(x - other) > gap for other in kept):
            kept.append(float(x))
    return sorted(kept)


def _point(
    frame: Frame, x: float, y: float, doubt: float, box: Box, categories: Sequence[Category], scale: Scale | None
) -> Point | None:
    nearest = min(categories, key=lambda category: abs(category.position - x))
    if scale is None:
        pitch = np.median(np.diff([category.position for category in categories]))
        label, position = nearest.name, None
        if abs(nearest.position - x) > pitch / 2:
            return None
    else:
        label, position = place_on(scale, x)
        if abs(nearest.position - x) <= 1.5 and nearest.lines[0] in scale.ticks:
            position = scale.values[scale.ticks.index(nearest.lines[0])]
            label = nearest.name if tick_value(nearest.name) == position else f"{position:.12g}"
    return measured(label, position, frame.scale.value(y), frame.scale.tolerance(y, doubt), box)
