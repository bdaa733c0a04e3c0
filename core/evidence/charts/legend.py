"""Finds the legend: a row or column of names, each with a key just to its left."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.evidence.charts.looks import Look, look_of
from core.evidence.charts.pixels import (
    STRONG,
    VISIBLE,
    bounds,
    chosen,
    chroma,
    closed,
    clusters,
    commonest,
    components,
    contrast,
    difference,
    dilated,
    linked,
    opened,
    runs,
    window,
)
from core.evidence.charts.scale import tick_value
from core.evidence.charts.sheet import Label, Sheet, in_reading_order
from core.evidence.geometry import Box, enclosing

# Lengths are in letter heights.
WIDEST_KEY = 6.5
TALLEST_KEY = 2.8
KEY_TO_NAME = 3.5
LINE_SPACING = 1.1
MOST_LINES = 6


@dataclass(frozen=True, eq=False)
class Entry:
    lines: tuple[Label, ...]
    key: Box
    look: Look
    """The key taken as a filled patch."""
    stroke: np.ndarray
    """The colour of the key taken as a line or a marker."""
    ink: np.ndarray
    """The key's contrast with the page."""

    @property
    def name(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def box(self) -> Box:
        return enclosing([self.key, *(line.box for line in self.lines)])

    @property
    def is_patch(self) -> bool:
        solid = self.ink > VISIBLE
        return bool(
            self.key.width < 2 * self.key.height
            or (solid[:, [1, -2]].mean() > 0.7 and self.key.height > self.lines[0].size / 2.5)
        )


def find_legend(sheet: Sheet, wanted: Box | None = None) -> list[Entry]:
    """The entries in reading order, or none. A legend inside `wanted` is preferred to a neighbouring panel's."""
    taken = np.zeros(sheet.ink.shape, bool)
    for label in sheet.labels:
        if label.is_writing or _is_letter(sheet, label):
            taken[window(label.box, 1)] = True
    words = [
        label
        for label in sheet.labels
        if label.angle == 0 and (label.is_writing or (label.text.isalnum() and label.text.isascii()))
    ]
    candidates = [entry for label in words if (entry := _entry(sheet, taken, label))]
    keys = [entry.key for entry in candidates if entry.lines[0].is_writing]
    candidates = [entry for entry in candidates if not any(key.contains(*entry.lines[0].box.centre) for key in keys)]
    groups = [_one_per_key(group) for group in linked(candidates, _in_line)]
    groups = [group for group in groups if _is_legend(group, alone=len(groups) <= 3)]
    groups = [group for group in groups if wanted and wanted.contains(*group[0].key.centre)] or groups
    entries = max(groups, key=lambda group: (len(group), sum(len(entry.name) for entry in group)), default=[])
    rows = clusters(entries, lambda entry: entry.key.centre[1], sheet.unit / 2)
    return _with_wrapped_lines(
        [entry for row in rows for entry in sorted(row, key=lambda entry: entry.key.left)], words
    )


def _is_letter(sheet: Sheet, label: Label) -> bool:
    """A lone character that is no marker: black, and narrower or thinner than a marker is."""
    crop = sheet.pixels[window(label.box)]
    thin = not opened(sheet.ink[window(label.box, 1)] > VISIBLE * 4, label.size / 2, label.size / 2).any()
    shapely = (
        (label.text in "OoXx" and label.box.width > 0.93 * label.box.height)
        or label.box.width > 1.3 * label.box.height
        or (label.text in "0ADV" and label.box.width > label.box.height)
    )
    return (
        label.text.isalnum()
        and label.text.isascii()
        and label.confidence > 0.8
        and thin
        and not shapely
        and chroma(crop.mean(axis=(0, 1))) < VISIBLE
    )


def _entry(sheet: Sheet, taken: np.ndarray, label: Label) -> Entry | None:
    size = max(min(label.size, 1.3 * sheet.unit), 0.8 * sheet.unit)
    area = window(
        Box(
            label.box.left - (WIDEST_KEY + KEY_TO_NAME) * size,
            label.y - 3 * size,
            label.box.left - 1,
            label.y + 3 * size,
        )
    )
    crop = sheet.pixels[area]
    if min(crop.shape[:2]) < 4:
        return None
    ink = contrast(crop, commonest(sheet.pixels[window(label.box, 3)]))
    found = _key(_key_ink(crop, ink, taken[area], size), label.y - area[0].start, size)
    if found is None:
        return None
    own = window(found)
    strongest = crop[own][ink[own] >= 0.8 * ink[own].max()]
    coloured = crop[own][
        (np.ptp(crop[own], axis=2) > 60) & (np.ptp(crop[own], axis=2) >= 0.8 * np.ptp(crop[own], axis=2).max())
    ]
    stroke = commonest(coloured if len(coloured) > len(strongest) / 2 else strongest)
    key = found.shifted(area[1].start, area[0].start)
    return Entry((label,), key, look_of(crop[own], sheet.stroke - 1), stroke, ink[own])


def _key_ink(crop: np.ndarray, ink: np.ndarray, taken: np.ndarray, size: float) -> np.ndarray:
    """The ink of a window, less its text and the grid lines or frame that pass through it."""
    mask = ink > VISIBLE
    grey = mask & (np.ptp(crop, axis=2) < 3 * VISIBLE)
    dotted = closed(grey & (ink < 5 * VISIBLE) & ~taken, 5, 1), closed(grey & (ink < 5 * VISIBLE) & ~taken, 1, 5)
    rules = opened(mask | dotted[0], (WIDEST_KEY + 0.5) * size, 1) | opened(
        mask | dotted[1], 1, (TALLEST_KEY + 0.5) * size
    )
    rules &= mask & ~opened(mask, 5, 5)
    if rules.any():
        mask &= ~dilated(rules, 3, 3) | opened(mask, 5, 5) | (ink > np.percentile(ink[rules], 90) + 2 * VISIBLE)
    # What is left of a dotted grid line is fainter than any thin key.
    return mask & ~taken & ((ink > STRONG) | opened(mask, 5, 5) | (opened(mask, size, 1) & ~grey))


def _key(mask: np.ndarray, middle: float, size: float) -> Box | None:
    """The free-standing mark nearest the right edge of a window, level with the name."""
    numbers, stats = components(mask)
    left, top, right, bottom, area = stats.T
    small = (
        (right - left <= WIDEST_KEY * size) & (bottom - top <= TALLEST_KEY * size) & (top > 0) & (bottom < len(mask))
    )
    level = (np.abs((top + bottom) / 2 - middle) < 1.1 * size) & (area > 1)
    marks = chosen(numbers, small & level)
    stretches = [(start, end) for start, end in runs(marks.any(axis=0), 0.6 * size) if end - start > 0.3 * size]
    if not stretches:
        return None
    start, end = stretches[-1]
    if mask.shape[1] - end > KEY_TO_NAME * size or end - start > WIDEST_KEY * size:
        return None
    if chosen(numbers, ~small)[int(middle), end:].sum() > size / 3:
        return None
    marks[:, :start], marks[:, end:] = False, False
    # Keys in a tight column are level with two names; the nearer one is meant.
    top, bottom = min(runs(marks.any(axis=1)), key=lambda run: abs(sum(run) / 2 - middle))
    marks[:top], marks[bottom:] = False, False
    key = bounds(marks)
    return key if key.width > 0.3 * size and (key.height > 0.3 * size or key.width > size) else None


def _in_line(first: Entry, second: Entry) -> bool:
    size = max(first.lines[0].size, second.lines[0].size)
    (x, y), (other_x, other_y) = first.key.centre, second.key.centre
    alike = abs(first.key.width - second.key.width) < max(0.9 * size, 0.3 * first.key.width)
    aligned = abs(first.lines[0].box.left - second.lines[0].box.left) < 0.5 * size
    column = aligned and abs(x - other_x) < (1 if alike else 0.4) * size and abs(y - other_y) < 8 * size
    between = max(first.box.left - second.box.right, second.box.left - first.box.right)
    return (
        column
        or (alike and abs(y - other_y) < 0.5 * size and between < 14 * size)
        or (
            alike
            and abs(y - other_y) < 3.5 * size
            and 0 < between < 5 * size
            and abs(first.key.height - second.key.height) < 3
        )
    )


def _one_per_key(group: Sequence[Entry]) -> list[Entry]:
    """Two lines of a wrapped name may both be level with its key."""
    shared = linked(
        group, lambda first, second: first.key.contains(*second.key.centre) or second.key.contains(*first.key.centre)
    )
    return [min(entries, key=lambda entry: abs(entry.lines[0].y - entry.key.centre[1])) for entries in shared]


def _is_legend(group: Sequence[Entry], *, alone: bool) -> bool:
    """Tick marks and short bars also stand to the left of text, but they are all alike and the text is a number."""
    numeric = all(tick_value(entry.name) is not None or len(entry.name) < 2 for entry in group)
    if len(group) == 1:
        (entry,) = group
        level = abs(entry.key.centre[1] - entry.lines[0].y) < entry.lines[0].size / 2
        return (
            alone
            and level
            and not numeric
            and entry.key.width > 0.6 * entry.lines[0].size
            and (
                chroma(entry.stroke) > VISIBLE
                or entry.key.width > 2 * entry.key.height
                or (entry.ink > VISIBLE).mean() > 0.75
            )
        )
    first = group[0]
    if (
        numeric
        and all(
            entry.look.colour.min() < 255 - VISIBLE
            and entry.ink.min() > 0
            and entry.key.height > entry.lines[0].size * 0.7
            for entry in group
        )
        and np.ptp([entry.key.width for entry in group]) > 1.5
    ):
        return False

    same_colour = all(
        difference(first.stroke, entry.stroke) < 40 and difference(first.look.mean, entry.look.mean) < 25
        for entry in group
    )
    same_shape = all(
        np.abs(np.subtract(first.ink.shape, entry.ink.shape)).max() <= 2 and first.look.distance(entry.look) < 14
        for entry in group
    )
    short = sum(entry.lines[0].is_writing for entry in group) <= len(group) / 2
    return not (
        same_colour
        and (
            short
            or (
                same_shape
                and (
                    numeric or (first.key.width < 2 * first.key.height and first.is_patch and first.ink.min() > VISIBLE)
                )
            )
        )
    )


def _with_wrapped_lines(entries: Sequence[Entry], words: Sequence[Label]) -> list[Entry]:
    """Adds to each name the lines that continue it, below or above."""
    lines = {entry: list(entry.lines) for entry in entries}
    free = [
        word
        for word in words
        if not any(word in entry.lines or entry.key.contains(*word.box.centre) for entry in entries)
    ]

    def continues(word: Label, line: Label) -> bool:
        size = max(word.size, line.size)
        gap = max(word.box.top - line.box.bottom, line.box.top - word.box.bottom)
        if gap < -0.5 * min(word.size, line.size):
            return 0 <= word.box.left - line.box.right < 1.2 * size
        # A line that begins with a dash seems indented.
        return (
            abs(word.box.left - line.box.left) < (1.8 if gap < 0.8 * size else 0.5) * size and gap < LINE_SPACING * size
        )

    def imbalance(entry: Entry, word: Label) -> float:
        return abs(word.y - entry.key.centre[1]) * (1.05 if word.y < entry.key.centre[1] else 1)

    while joins := [
        (entry, word)
        for word in free
        for entry in entries
        if len(lines[entry]) < MOST_LINES and any(continues(word, line) for line in lines[entry])
    ]:
        entry, word = min(joins, key=lambda join: imbalance(*join))
        lines[entry].append(word)
        free.remove(word)
    return [replace(entry, lines=_without_heading(entry, in_reading_order(lines[entry]))) for entry in entries]


def _without_heading(entry: Entry, lines: Sequence[Label]) -> tuple[Label, ...]:
    """A key is level with a name's first line or with its middle, so a surplus line above is the legend's title."""
    middle, size = entry.key.centre[1], entry.lines[0].size
    return tuple(line for line in lines if middle - line.y <= lines[-1].y - middle + 0.9 * size or line in entry.lines)
