"""Finds the legend: a row or column of names, each with a key just to its left."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.evidence.charts.keys import Entry, entry_beside, entry_in_column
from core.evidence.charts.pixels import STRONG, VISIBLE, chroma, clusters, difference, linked, opened, window
from core.evidence.charts.scale import tick_value
from core.evidence.charts.sheet import Label, Sheet, in_reading_order
from core.evidence.geometry import Box

# Lengths are in letter heights.
LINE_GAP = 1.1
COLUMN_PITCH = 8  # the most from one key to the next, with a wrapped name between
ROW_GAP = 14
MOST_LINES = 6
MOST_STRAYS = 3  # with more keyed labels than this scattered about, they annotate points


def find_legend(sheet: Sheet, wanted: Box | None = None) -> list[Entry]:
    """The entries in reading order, or none. A legend inside `wanted` is preferred to a neighbouring panel's."""
    text = sheet.mask_of([label for label in sheet.labels if label.is_writing or _is_letter(sheet, label)], 1)
    words = [label for label in sheet.labels if not label.angle and (label.is_writing or label.is_plain)]
    candidates = [entry for label in words if (entry := entry_beside(sheet, text, label))]
    keys = [entry.key for entry in candidates if entry.lines[0].is_writing]
    candidates = [entry for entry in candidates if not any(key.contains(*entry.lines[0].box.centre) for key in keys)]
    groups = [_one_per_key(group) for group in linked(candidates, _in_line)]
    groups = [
        group
        for group in groups
        if (_stands_alone(group[0]) and len(groups) <= MOST_STRAYS if len(group) == 1 else _differ(group))
    ]
    groups = [group for group in groups if wanted and wanted.contains(*group[0].key.centre)] or groups
    entries = max(groups, key=lambda group: (len(group), sum(len(entry.name) for entry in group)), default=[])
    rows = clusters(_completed(sheet, entries), lambda entry: entry.key.centre[1], sheet.unit / 2)
    return _with_wrapped_lines([entry for row in rows for entry in sorted(row, key=lambda entry: entry.key)], words)


def _is_letter(sheet: Sheet, label: Label) -> bool:
    """A lone character that is no marker: black, and narrower or thinner than a marker is."""
    aspect = label.box.width / label.box.height
    solid = opened(sheet.ink[window(label.box, 1)] > STRONG, label.size / 2, label.size / 2).any()
    shapely = aspect > (0.93 if label.text in "OoXx0ADV" else 1.3)
    black = chroma(sheet.pixels[window(label.box)].mean(axis=(0, 1))) < VISIBLE
    return bool(label.is_plain and black and not solid and not shapely)


def _in_line(first: Entry, second: Entry) -> bool:
    size = max(first.lines[0].size, second.lines[0].size)
    across, down = np.abs(np.subtract(first.key.centre, second.key.centre)) / size
    alike = abs(first.key.width - second.key.width) < max(0.9 * size, 0.3 * first.key.width)
    if abs(first.lines[0].box.left - second.lines[0].box.left) < size / 2:
        return bool(across < (1 if alike else 0.4) and down < COLUMN_PITCH)
    between = max(first.box.left - second.box.right, second.box.left - first.box.right) / size
    # Columns of wrapped names need not be level with each other.
    next_column = down < 3.5 and 0 < between < 5 and abs(first.key.height - second.key.height) < 3
    return bool(alike and ((down < 0.5 and between < ROW_GAP) or next_column))


def _one_per_key(group: Sequence[Entry]) -> list[Entry]:
    """Two lines of a wrapped name may both be level with its key."""
    shared = linked(
        group, lambda one, other: one.key.contains(*other.key.centre) or other.key.contains(*one.key.centre)
    )
    return [min(entries, key=lambda entry: abs(entry.lines[0].y - entry.key.centre[1])) for entries in shared]


def _stands_alone(entry: Entry) -> bool:
    """One entry has no fellows to vouch for it, so it must be a worded name beside an unmistakable key."""
    name, key = entry.lines[0], entry.key
    plain_key = chroma(entry.stroke) > VISIBLE or key.width > 2 * key.height or (entry.ink > VISIBLE).mean() > 0.75
    level = abs(key.centre[1] - name.y) < name.size / 2
    return bool(
        level and plain_key and key.width > 0.6 * name.size and len(name.text) > 1 and tick_value(name.text) is None
    )


def _differ(group: Sequence[Entry]) -> bool:
    """Tick marks, bullets and short bars also stand left of text, but they do not differ as keys do."""
    first = group[0]
    numeric = sum(tick_value(entry.name) is not None or len(entry.name) < 2 for entry in group) > 0.7 * len(group)
    solid = all(entry.ink.min() > 0 and entry.key.height > 0.6 * entry.lines[0].size for entry in group)
    if numeric and solid and _grow_with_their_numbers(group):
        return False
    if any(
        difference(first.stroke, entry.stroke) > 40 or difference(first.look.mean, entry.look.mean) > 25
        for entry in group
    ):
        return sum(entry.lines[0].is_writing for entry in group) > len(group) / 2 or any(
            chroma(entry.stroke) > VISIBLE or solid for entry in group
        )
    same_shape = all(
        np.abs(np.subtract(first.ink.shape, entry.ink.shape)).max() <= 2 and first.look.distance(entry.look) < 14
        for entry in group
    )
    worded = sum(entry.lines[0].is_writing for entry in group) > len(group) / 2
    return worded and not (same_shape and (numeric or solid))


def _grow_with_their_numbers(group: Sequence[Entry]) -> bool:
    widths = [entry.key.width for entry in sorted(group, key=lambda entry: tick_value(entry.name) or 0)]
    return bool(np.ptp(widths) > 1.5 + 0.1 * min(widths) or (np.ptp(widths) > 1.5 and min(np.diff(widths)) >= 0))


def _completed(sheet: Sheet, entries: Sequence[Entry]) -> list[Entry]:
    """Looks again for a key beside each name that lines up with a found one."""
    entries = list(entries)
    for word in (label for label in sheet.labels if not label.angle and (label.is_plain or label.text[1:])):
        # A small key close to its name is boxed with it.
        keyed = [entry for entry in entries if entry.key.left - 2 < word.box.left < entry.key.right]
        if keyed and keyed[0].lines[0].box.left < word.x:
            word = replace(word, box=word.box._replace(left=keyed[0].lines[0].box.left))
        column = [entry for entry in entries if abs(entry.lines[0].box.left - word.box.left) < word.size / 2]
        nearest = min(column, key=lambda entry: abs(entry.key.centre[1] - word.y), default=None)
        if nearest and 0.6 * word.size + nearest.key.height / 2 < abs(nearest.key.centre[1] - word.y) < 5 * word.size:
            entries += filter(None, [entry_in_column(sheet, word, nearest)])
    return entries


def _with_wrapped_lines(entries: Sequence[Entry], words: Sequence[Label]) -> list[Entry]:
    """Adds to each name the lines that continue it, nearest its key first."""
    lines = {entry: list(entry.lines) for entry in entries}
    free = [word for word in words if not any(entry.holds(word) for entry in entries)]
    while joins := [
        (entry, word)
        for word in free
        for entry in entries
        if len(lines[entry]) < MOST_LINES and any(_continues(word, line) for line in lines[entry])
    ]:
        # A line midway between two keys goes with the upper one.
        entry, word = min(joins, key=lambda join: abs(join[1].y - 1 - join[0].key.centre[1]))
        lines[entry].append(word)
        free.remove(word)
    return [replace(entry, lines=_without_heading(entry, in_reading_order(lines[entry]))) for entry in entries]


def _continues(word: Label, line: Label) -> bool:
    size = max(word.size, line.size)
    gap = max(word.box.top - line.box.bottom, line.box.top - word.box.bottom)
    if gap < -0.5 * min(word.size, line.size):
        return 0 <= word.box.left - line.box.right < 1.2 * size
    # A line that begins with a dash seems indented.
    return abs(word.box.left - line.box.left) < (1.8 if gap < 0.8 * size else 0.5) * size and gap < LINE_GAP * size


def _without_heading(entry: Entry, lines: Sequence[Label]) -> tuple[Label, ...]:
    """A key is level with a name's first line or with its middle, so a surplus line above is the legend's title."""
    middle, size = entry.key.centre[1], entry.lines[0].size
    return tuple(line for line in lines if middle - line.y <= lines[-1].y - middle + 0.9 * size or line in entry.lines)
