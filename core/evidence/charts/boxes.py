"""Reads box plots: a floating body with a line across it, and a whisker at each end."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.evidence.charts.categories import read_categories
from core.evidence.charts.columns import silhouette
from core.evidence.charts.frames import Frame
from core.evidence.charts.keys import Entry
from core.evidence.charts.looks import Look, look_of
from core.evidence.charts.marks import Marks
from core.evidence.charts.pixels import VISIBLE, commonest, components, contrast, opened, runs, window
from core.evidence.charts.reading import Reading, Trace, measured, unreadable
from core.evidence.geometry import Box

STATISTICS = ("minimum", "lower quartile", "median", "upper quartile", "maximum")
DASH_GAP = 0.9  # letter heights


@dataclass(frozen=True, eq=False)
class Whiskered:
    body: Box
    median: float | None
    low: float
    high: float
    look: Look

    @property
    def rows(self) -> tuple[float | None, ...]:
        return self.low, self.body.bottom, self.median, self.body.top, self.high


def boxes_in(frame: Frame, marks: Marks) -> list[Whiskered]:
    """The boxes from left to right, or none unless most have a median and both whiskers."""
    sheet = frame.sheet
    solid = silhouette(sheet, marks, frame.box)
    _, stats = components(opened(solid, max(0.6 * sheet.unit, 7), sheet.stroke + 1))
    blobs = [Box(*row[:4]) for row in stats.tolist() if row[4] > 0.78 * (row[2] - row[0]) * (row[3] - row[1])]
    if not blobs:
        return []
    # Outliers are small and may be many, so the width is the one that holds most of the area.
    usual = np.median(
        np.repeat([blob.width for blob in blobs], [int(blob.width * blob.height / 20) + 1 for blob in blobs])
    )
    boxes = [
        _measure(frame, marks, solid, blob)
        for blob in sorted(blobs)
        if 0.75 < blob.width / usual < 1.3 and blob.width < 0.6 * frame.box.width
    ]
    whole = [box for box in boxes if box.median and box.low > box.body.bottom and box.high < box.body.top]
    covered = sum(box.body.width * box.body.height for box in boxes)
    return (
        boxes
        if len(whole) >= max(0.4 * len(boxes), 1) and covered > max(0.7 * stats[:, 4].sum(), 0.3 * solid.sum())
        else []
    )


def read_box_plot(frame: Frame, boxes: Sequence[Whiskered], legend: Sequence[Entry]) -> Reading:
    categories = read_categories(frame.sheet, frame.box, frame.other_labels, [box.body.centre[0] for box in boxes])
    if not categories:
        raise unreadable("no labels were found for its boxes")
    owners = [min(categories, key=lambda category: abs(category.position - box.body.centre[0])) for box in boxes]
    names = [category.name for category in owners]
    if len(set(owners)) < len(boxes):
        keys = [min(legend, key=lambda entry: entry.look.distance(box.look), default=None) for box in boxes]
        if len(set(zip(owners, keys, strict=True))) < len(boxes):
            raise unreadable("its boxes cannot be matched to their labels")
        names = [f"{name}, {key.name}" for name, key in zip(names, keys, strict=True) if key]
    # With a median missing, boxes of one name could not be told apart.
    seen: Counter[str] = Counter()
    reading = Reading("box", [Trace(name, None) for name in STATISTICS], categories)
    for name, box in frame.in_reading_order(list(zip(names, boxes, strict=True))):
        seen[name] += 1
        name = f"{name} ({seen[name]})" if seen[name] > 1 else name
        for trace, row in zip(reading.traces, box.rows, strict=True):
            if row is None:
                reading.notes.append(f'The median of "{name}" cannot be seen.')
                continue
            place = Box(box.body.left, row - 1, box.body.right, row + 1)
            trace.points.append(measured(name, None, frame.scale.value(row), frame.scale.tolerance(row), place))
    return reading


def _measure(frame: Frame, marks: Marks, solid: np.ndarray, blob: Box) -> Whiskered:
    stroke = frame.sheet.stroke
    # A marker of the mean may poke out of the body, but not at its sides.
    sides = solid[window(blob)][:, [2, -3]].max(axis=1)
    rows = np.flatnonzero(sides) if sides.any() else np.arange(len(sides))
    body = Box(blob.left, blob.top + int(rows[0]), blob.right, blob.top + int(rows[-1]) + 1)
    patch = marks.pixels[window(body)]
    look = look_of(patch, stroke)
    inner = patch[:, min(stroke, patch.shape[1] // 4) : patch.shape[1] - min(stroke, patch.shape[1] // 4)]
    strength = np.percentile(contrast(inner, commonest(inner)), 45, axis=1)
    lines = [
        (start, end, body.top + float(np.average(np.arange(start, end), weights=strength[start:end])) + 0.5)
        for start, end in runs(strength > max(1.5 * VISIBLE, 0.25 * strength.max()))
    ]
    upper = lines.pop(0) if lines and lines[0][0] <= 1 else (0, 0, body.top)
    lower = lines.pop() if lines and lines[-1][1] >= len(patch) - 1 else (0, 0, body.bottom)
    median = max(lines, key=lambda line: strength[line[0] : line[1]].sum())[2] if lines else None
    thin, thick = sorted((upper, lower), key=lambda line: line[1] - line[0])
    if median is None and thin[1] > thin[0] and thick[1] - thick[0] > thin[1] - thin[0] + 1:
        median = thick[2]
    high, low = (_whisker(frame, marks, body, direction) for direction in (-1, 1))
    return Whiskered(Box(body.left, upper[2], body.right, lower[2]), median, low or lower[2], high or upper[2], look)


def _whisker(frame: Frame, marks: Marks, body: Box, direction: int) -> float | None:
    """The row of a whisker's cap, or of its end if it has none."""
    unit, stroke = frame.sheet.unit, frame.sheet.stroke
    rows = np.arange(int(body.top) - 1, -1, -1) if direction < 0 else np.arange(int(body.bottom), frame.sheet.height)
    drawn = marks.ink[rows, int(body.left) : int(body.right)] > 2 * VISIBLE
    middle, reach = drawn.shape[1] // 2, int(max(stroke / 2 + 1, 0.12 * body.width))
    across = drawn[:, max(middle - reach, 0) : middle + reach + 1].all(axis=1)
    caps = [(start + end) / 2 for start, end in runs(across) if start > 0 and end - start <= stroke + 1]
    stems = runs(drawn[:, max(middle - 2, 0) : middle + 3].any(axis=1), DASH_GAP * unit)
    length = stems[0][1] if stems and stems[0][0] <= DASH_GAP * unit and stems[0][1] > 1 else 0
    # A stem that ran along a grid line of its own colour was erased with it, and only its cap is left.
    bare_cap = caps and not drawn[int(caps[0])].all() and drawn[int(caps[0])].mean() > 0.3
    end = caps[0] if caps and (caps[0] <= length or (bare_cap and length <= stroke)) else length
    return float(rows[0] + (direction < 0) + direction * end) if end else None
