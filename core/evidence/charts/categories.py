"""Reads the labels under a plot as categories: wrapped lines joined, crowded ones cut apart, each with its place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from core.evidence.charts.extent import AXIS_TO_LABEL
from core.evidence.charts.labels import read_boxes
from core.evidence.charts.pixels import STRONG, bounds, clusters, runs, window
from core.evidence.charts.scale import Scale, best_snap, fit_scale, multiplied, tick_value
from core.evidence.charts.sheet import Label, Sheet
from core.evidence.charts.ticks import tick_marks
from core.evidence.geometry import Box, enclosing

# Lengths are in letter heights.

TITLE_PITCH = 1.6  # a title stands further below the labels than a wrapped line does
LINE_PITCH = 2.1
MOST_LINES = 6


@dataclass(frozen=True)
class Category:
    name: str
    position: float
    lines: tuple[Label, ...] = ()


def read_categories(sheet: Sheet, plot: Box, labels: Sequence[Label], marks: Sequence[float] = ()) -> list[Category]:
    """The categories from left to right. `marks` are the centres of the bars or boxes, where there are any."""
    row = _first_row(sheet, plot, labels)
    if not row:
        return []
    ticks = [[x for x in found if plot.left - 2 <= x <= plot.right + 2] for found in _ticks(sheet, plot)]
    if sheet.turned or np.median([abs(label.angle) for label in row]) > 0:
        groups = _side_by_side(sheet, row)
    else:
        row = _cut_apart(sheet, row, marks if len(marks) else next(filter(None, ticks), []))
        groups = _one_under_another(sheet, plot, row, labels)
    places = _places(groups, [*ticks, marks], sheet.unit)
    return [
        Category(" ".join(line.text for line in lines), place, tuple(lines))
        for place, lines in sorted(zip(places, groups, strict=True), key=lambda pair: pair[0])
    ]


def numeric_scale(sheet: Sheet, plot: Box, categories: Sequence[Category]) -> Scale | None:
    """The scale of the category axis, if its labels are numbers placed by their values."""
    labels = [category.lines[0] for category in categories if tick_value(category.name) is not None]
    places = [category.position for category in categories if tick_value(category.name) is not None]
    scale = fit_scale(labels, places, sheet.unit)
    if scale is None or len(scale.ticks) < max(0.8 * len(categories), min(len(categories), 3)):
        return None
    # A slanted label may be centred under its tick or point at it, so only the tick says where its value lies.
    doubt = max(label.box.width / 2 if label.tip else 0 for label in labels)
    scale = best_snap(scale, _ticks(sheet, plot), sheet.unit / 2 + 1.5 * doubt) or replace(
        scale, error=scale.error + doubt
    )
    for label in sheet.labels:
        if (
            label not in scale.ticks
            and abs(label.box.right - plot.right) < 4 * sheet.unit
            and 0 < label.y - plot.bottom < 5 * sheet.unit
        ):
            scale = multiplied(scale, label.text) or scale
    return scale


def _ticks(sheet: Sheet, plot: Box) -> list[list[float]]:
    return tick_marks(sheet.unlettered.transpose(1, 0, 2), plot.bottom, plot.top, sheet.stroke)


def _first_row(sheet: Sheet, plot: Box, labels: Sequence[Label]) -> list[Label]:
    margin = 0.6 * sheet.unit if sheet.turned else 3 * sheet.unit
    below = [
        label
        for label in labels
        if label.y > plot.bottom
        and label.box.top > plot.bottom - sheet.unit
        and plot.left - margin < (label.tip or label.box).centre[0] < plot.right + margin
        and not (sheet.turned and abs(label.angle) > 80)
    ]
    near = [label for label in below if label.box.top < plot.bottom + AXIS_TO_LABEL * sheet.unit]

    def beside(seed: Label) -> list[Label]:
        return [
            label
            for label in below
            if min(label.box.bottom, seed.box.bottom) - max(label.box.top, seed.box.top)
            > 0.3 * min(label.box.height, seed.box.height)
            and (abs(label.angle - seed.angle) < 20 or len(label.text) < 3 or _read_askew(label, sheet.unit))
        ]

    rows = [beside(seed) for seed in near]
    # A stray blob may be nearer the axis than the labels are, but it has no row beside it.
    most = max(map(len, rows), default=0)
    row = min(
        (row for row in rows if len(row) > most / 2), key=lambda row: min(label.box.top for label in row), default=[]
    )
    return (
        sorted(
            {label for seed in row if len(seed.text) > 2 or not seed.angle for label in beside(seed)} | set(row),
            key=lambda label: label.x,
        )
        if sheet.turned or any(label.angle for label in row)
        else sorted(row, key=lambda label: label.x)
    )


def _read_askew(label: Label, unit: float) -> bool:
    """The recogniser can read a short slanted word as it stands."""
    return not label.angle and label.box.height > max(1.8 * unit, 0.7 * label.box.width)


def _side_by_side(sheet: Sheet, row: Sequence[Label]) -> list[list[Label]]:
    """Groups lines that run away from the axis. They are one wrapped label where that spaces the labels evenly."""
    angle = 90 if sheet.turned else float(np.median([label.angle for label in row]))
    sine, cosine = np.sin(np.radians(angle)), np.cos(np.radians(angle))

    def place(label: Label) -> float:
        x, y = (label.tip or label.box).centre
        return x if sheet.turned else x + (y - row[0].box.top) * cosine / sine

    def unevenness(groups: Sequence[Sequence[Label]]) -> float:
        gaps = np.diff([(place(group[0]) + place(group[-1])) / 2 for group in groups])
        if not len(gaps) or max(map(len, groups)) > MOST_LINES:
            return np.inf
        steps = gaps / np.median(gaps)
        return float(np.mean(np.abs(steps - np.maximum(steps.round(), 1)) + 0.1 * (steps > 1.5)))

    size = np.median([label.size for label in row]) / max(abs(sine), 0.2)
    groupings = [clusters(row, place, gap * size) for gap in (0.5, 1.2, 1.5, 1.8, LINE_PITCH)]
    groups = min(enumerate(groupings), key=lambda item: unevenness(item[1]) + 0.004 * item[0])[1]
    if sheet.turned:
        return [sorted(group, key=lambda line: _reading_order(sheet, line)) for group in groups]
    return [
        sorted(group, key=lambda line: (round((place(line) - place(group[0])) / size) * angle, -line.y * angle))
        for group in groups
    ]


def _reading_order(sheet: Sheet, line: Label) -> tuple[int, float]:
    box = sheet.to_upright(line.box)
    return round(box.centre[1] / sheet.unit), box.left


def _cut_apart(sheet: Sheet, row: Sequence[Label], centres: Sequence[float]) -> list[Label]:
    """Cuts labels that were read as one because they nearly touch."""
    held = [[x for x in centres if label.box.left - 2 < x < label.box.right + 2] for label in row]
    # Where only some marks are labelled, a label is wider than the space between marks.
    if sum(map(len, held)) < 0.9 * len(centres):
        return list(row)
    # Numbers that already form a scale are whole, however many minor ticks stand over them.
    scale = fit_scale(row, [label.x for label in row], sheet.unit)
    if scale and len(scale.ticks) == len(row) > 2:
        return list(row)
    return [
        piece
        for label, inside in zip(row, held, strict=True)
        for piece in (_pieces(sheet, label, inside) if inside[1:] else [label])
    ]


def _pieces(sheet: Sheet, label: Label, centres: Sequence[float]) -> list[Label]:
    """One label for each centre, cut at the gaps between them; the label itself if they would not be centred."""
    left, top, right, bottom = label.box
    gaps = np.array(runs(sheet.ink[window(label.box)].max(axis=0) <= STRONG), int).reshape(-1, 2) + int(left)
    if len(letters := label.text.replace(" ", "")) == len(centres) > 4:
        return [
            replace(label, text=letter, box=Box(x - label.size / 2, top, x + label.size / 2, bottom))
            for letter, x in zip(letters, centres, strict=True)
        ]
    if len(gaps) < len(centres) - 1:
        return [label]
    middles, widths = gaps.mean(axis=1), np.ptp(gaps, axis=1)
    cuts = [middles[np.argmin(np.abs(middles - (a + b) / 2) - widths)] for a, b in pairwise(centres)]
    boxes = [Box(int(start), top, int(end), bottom) for start, end in pairwise([left, *cuts, right])]
    if any(
        box.width < 2 or abs(box.centre[0] - x) > max(0.5 * sheet.unit, 0.1 * box.width)
        for box, x in zip(boxes, centres, strict=True)
    ):
        return [label]
    return read_boxes(sheet, [bounds(sheet.ink[window(box)] > STRONG).shifted(box.left, int(top)) for box in boxes])


def _one_under_another(sheet: Sheet, plot: Box, row: Sequence[Label], labels: Sequence[Label]) -> list[list[Label]]:
    """Adds to each label of the first row the lines that continue it, short of the axis title."""
    groups = [[label] for label in row]
    level = max(label.y for label in row) + sheet.unit / 2
    rest = [label for label in labels if label.y > level and not label.angle and plot.left < label.x < plot.right]
    pitch = min(np.diff([label.x for label in row]), default=plot.width)
    size = min(float(np.median([label.size for label in row])), 1.1 * sheet.unit)
    for lines in clusters(rest, lambda label: label.y, sheet.unit / 2):
        for line in lines:
            group = min(groups, key=lambda group: abs(group[0].x - line.x))
            spacing = (line.box.top - group[-1].box.top) / size
            lone = len(lines) == 1 and abs(line.x - plot.centre[0]) < 1.5 * size
            may_be_title = lone and (not line.text[0].islower() or len(group) == 1)
            furthest = TITLE_PITCH if may_be_title else 3 if len(lines) == len(row) > 1 else 2.4
            if spacing < furthest and abs(group[0].x - line.x) < 1.2 * size and line.box.width < 1.2 * pitch:
                group.append(line)
    return groups


def _places(groups: Sequence[Sequence[Label]], marks: Sequence[Sequence[float]], unit: float) -> list[float]:
    """Slanted labels either point at their marks or are centred under them: the marks tell which."""
    tips = np.array([np.mean([(line.tip or line.box).centre[0] for line in group]) for group in groups])
    centres = np.array([enclosing(line.box for line in group).centre[0] for group in groups])
    slanted = any(line.tip for group in groups for line in group)
    pitch = min(np.diff(np.sort(tips)), default=np.inf)
    reach = min(0.4 * pitch, unit * (2.5 if slanted else 0.6))
    best, least = tips, np.inf
    for found in map(np.array, filter(len, marks)):
        for places in (tips, centres):
            shift = float(np.median(_nearest(found, places) - places))
            nearest = _nearest(found, places + shift)
            close = np.abs(nearest - places - shift) < reach
            miss = abs(shift) + float(np.mean(np.abs(nearest - places - shift)[close])) if close.any() else np.inf
            if close.mean() >= 0.7 and abs(shift) < reach and miss < least - 2:
                best, least = np.where(close, nearest, places + shift), miss
    if least == np.inf and not slanted and len(groups) > 2:
        # Level labels may end at their ticks, or start there.
        boxes = np.array([enclosing(line.box for line in group) for group in groups])
        for found, edges in product(map(np.array, filter(len, marks)), (boxes[:, 2], boxes[:, 0])):
            own_ticks = len(found) <= len(groups) + 2 and np.ptp(boxes[:, ::2], axis=1).max() < 0.8 * pitch
            if own_ticks and np.abs(_nearest(found, edges) - edges).max() < unit / 3:
                return _nearest(found, edges).tolist()
    return best.tolist()


def _nearest(marks: np.ndarray, places: np.ndarray) -> np.ndarray:
    return marks[np.abs(np.subtract.outer(marks, places)).argmin(axis=0)]
