"""Picks the titles of a chart and of its axes from the text that nothing else has claimed."""

from collections.abc import Sequence

from core.evidence.charts.pixels import clusters, gap_between, linked
from core.evidence.charts.scale import tick_value
from core.evidence.charts.sheet import Label, in_reading_order
from core.evidence.geometry import Box, enclosing

# Lengths are in letter heights.
AXIS_TO_TITLE = 5
PLOT_TO_TITLE = 9


def chart_title(labels: Sequence[Label], plot: Box, unit: float) -> str:
    """The largest text above the plot, with the lines that continue it."""
    above = [
        label
        for label in _worded(labels)
        if not label.angle and label.y < plot.top + unit / 2 and label.box.left < plot.right and len(label.text) > 2
    ]
    blocks = clusters(above, lambda label: label.y, PLOT_TO_TITLE * unit / 2)
    if not blocks or plot.top - blocks[-1][-1].y > PLOT_TO_TITLE * unit:
        return ""
    main = max(blocks[-1], key=lambda label: label.size * min(len(label.text), 12) ** 0.5)
    lines = [
        label
        for label in blocks[-1]
        if label.size > 0.75 * main.size
        and gap_between(label.box, main.box) < 2.5 * main.size
        and label.box.left < main.box.right
    ]
    return " ".join(line.text for line in in_reading_order(lines))


def bottom_title(labels: Sequence[Label], plot: Box, floor: float, unit: float) -> str:
    """The line centred under the tick labels, which end at `floor`."""
    below = [label for label in _worded(labels) if not label.angle and floor < label.y < floor + AXIS_TO_TITLE * unit]
    for row in clusters(below, lambda label: label.y, unit / 2):
        for line in linked(row, lambda one, other: gap_between(one.box, other.box) < 1.5 * unit):
            if abs(enclosing(label.box for label in line).centre[0] - plot.centre[0]) < plot.width / 6:
                return " ".join(label.text for label in sorted(line, key=lambda label: label.x))
    return ""


def side_title(labels: Sequence[Label], plot: Box, ticks: Box, unit: float) -> str:
    """The upright lines beside the tick labels."""
    beside = Box(ticks.left, plot.top, ticks.right, plot.bottom)
    lines = [
        label
        for label in _worded(labels)
        if abs(label.angle) == 90
        and not plot.contains(*label.box.centre)
        and plot.top < label.y < plot.bottom
        and gap_between(label.box, beside) < AXIS_TO_TITLE * unit
    ]
    columns = clusters(lines, lambda label: label.x, unit / 1.5)
    return " ".join(
        label.text for column in columns for label in sorted(column, key=lambda label: -label.y * label.angle)
    )


def _worded(labels: Sequence[Label]) -> list[Label]:
    return [
        label for label in labels if label.confidence > 0.75 and (tick_value(label.text) is None or len(label.text) > 8)
    ]
