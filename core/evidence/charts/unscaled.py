"""Calibrates a bar chart that has no value axis from the numbers printed on its bars."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from core.evidence.charts.bars import bars_in
from core.evidence.charts.columns import Column
from core.evidence.charts.frames import Frame
from core.evidence.charts.keys import Entry
from core.evidence.charts.marks import isolate
from core.evidence.charts.pixels import VISIBLE, closed, components, gap_between, opened
from core.evidence.charts.printed import MARK_TO_NUMBER, number_in
from core.evidence.charts.scale import Scale, magnitude
from core.evidence.charts.sheet import Sheet
from core.evidence.geometry import Box, enclosing

CONFIRMED = 0.6  # of the bars must be as long as their numbers say
SLACK = 2.0  # pixels
MOST_PAIRS = 400


def frame_from_printed(sheet: Sheet, legend: Sequence[Entry]) -> Frame | None:
    """A frame whose scale makes the bars as long as their printed numbers, if there is one."""
    for turned in (False, True):
        view = sheet.view(turned=turned, mirrored=False)
        if plot := _standing_shapes(view):
            in_pixels = Frame(view, plot, Scale(-1, plot.bottom, False, (), (), (), 0), ruled=False)
            if scale := _fitted(view, bars_in(in_pixels, isolate(in_pixels, legend), legend), plot.bottom):
                return Frame(view, plot, scale, ruled=False)
    return None


def _standing_shapes(sheet: Sheet) -> Box | None:
    """The area of the solid shapes that stand on the row on which the most of them do."""
    solid = opened(closed(sheet.drawn > VISIBLE, 1, 3), 0.6 * sheet.unit, sheet.stroke + 2)
    _, stats = components(solid)
    if not len(stats):
        return None
    level = np.abs(np.subtract.outer(stats[:, 3], stats[:, 3])) <= 2
    standing = stats[level[(level @ np.sqrt(stats[:, 4])).argmax()]]
    shapes = enclosing(Box(*row[:4]) for row in standing.tolist())
    # Bars too short to see may stand beside the rest, under labels of their own.
    row = [label.box for label in sheet.labels if 0 < label.box.top - shapes.bottom < 2 * sheet.unit]
    pitch = shapes.width / len(standing)
    beside = enclosing([shapes, *(box for box in row if gap_between(box, shapes) < 3 * pitch)])
    return Box(
        max(beside.left - sheet.unit, 0),
        max(shapes.top - sheet.unit, 0),
        min(beside.right + sheet.unit, sheet.width),
        float(np.median(standing[:, 3])),
    )


def _fitted(sheet: Sheet, columns: Sequence[Column], baseline: float) -> Scale | None:
    segments = [segment for column in columns for segment in column]
    numbers = [(label, number) for label in sheet.labels if label.y < baseline and (number := number_in(label))]
    offers = [
        (index, segment.box.height, number[0] * magnitude(label.text)[1], number[1] * magnitude(label.text)[1])
        for index, segment in enumerate(segments)
        for label, number in numbers
        if segment.left < label.x < segment.right and gap_between(label.box, segment.box) < MARK_TO_NUMBER * sheet.unit
    ]
    if len(offers) < 2:
        return None
    owners, lengths, values, roundings = np.array(offers).T
    lines = [(value / length, 0.0) for length, value in zip(lengths, values, strict=True) if value > 0]
    # Bars that do not start at zero take a third number to confirm, and cannot be stacked.
    if len(segments) == len(columns) > 2:
        pairs = [
            pair for pair in combinations(range(len(offers)), 2) if abs(lengths[pair[0]] - lengths[pair[1]]) > 5 * SLACK
        ]
        slopes = [((values[a] - values[b]) / (lengths[a] - lengths[b]), a) for a, b in pairs[:MOST_PAIRS]]
        lines += [(slope, values[a] - slope * lengths[a]) for slope, a in slopes if slope > 0]

    def agreeing(line: tuple[float, float]) -> np.ndarray:
        return np.abs(line[0] * lengths + line[1] - values) <= line[0] * SLACK + np.minimum(
            roundings, line[0] * 2 * SLACK
        )

    best = max(lines, key=lambda line: len(set(owners[agreeing(line)])) - 1.5 * (line[1] != 0), default=None)
    if best is None or len(set(owners[agreeing(best)])) < max(CONFIRMED * len(segments), 3 if best[1] else 2):
        return None
    lengths, values = lengths[agreeing(best)], values[agreeing(best)]
    slope, start = np.polyfit(lengths, values, 1) if best[1] else (lengths @ values / (lengths @ lengths), 0)
    error = float(np.abs((values - start) / slope - lengths).max())
    return Scale(-float(slope), float(start + slope * baseline), False, (), (), (), error)
