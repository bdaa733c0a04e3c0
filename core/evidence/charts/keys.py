"""Finds the key that stands to the left of a name: a patch, a marker or a stretch of line."""

from dataclasses import dataclass

import numpy as np

from core.evidence.charts.looks import Look, look_of
from core.evidence.charts.pixels import (
    STRONG,
    VISIBLE,
    bounds,
    chosen,
    chroma,
    closed,
    commonest,
    components,
    contrast,
    difference,
    dilated,
    opened,
    runs,
    window,
)
from core.evidence.charts.sheet import Label, Sheet
from core.evidence.geometry import Box, enclosing

# Lengths are in letter heights.
WIDEST_KEY = 7.5
TALLEST_KEY = 2.8
SMALLEST_KEY = 0.3
KEY_TO_NAME = 3.5
DASH_GAP = 0.6


@dataclass(frozen=True, eq=False)
class Entry:
    lines: tuple[Label, ...]
    key: Box
    look: Look
    """The key taken as a filled patch."""
    stroke: np.ndarray
    """The colour of the key taken as a line or a marker."""
    ink: np.ndarray
    """The key's contrast with its background."""

    @property
    def name(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def box(self) -> Box:
        return enclosing([self.key, *(line.box for line in self.lines)])

    def holds(self, label: Label) -> bool:
        """Whether a label is part of the name, or is the key misread as text."""
        return any(box.contains(*label.box.centre) for box in (self.key, *(line.box for line in self.lines)))

    @property
    def is_patch(self) -> bool:
        """Whether this could stand for bars: a line, with or without a marker, is thin at its ends."""
        ends = (self.ink[:, [0, -1]] > VISIBLE).sum(axis=0).max()
        square = (self.ink[[0, -1]] > VISIBLE).mean() > 0.5
        thick = self.key.height > self.lines[0].size / 2.5
        return bool(self.key.width < 2 * self.key.height or (thick and (ends > 0.7 * self.key.height or square)))


def entry_beside(sheet: Sheet, text: np.ndarray, label: Label) -> Entry | None:
    """The entry that this label would name. `text` masks the sheet's writing."""
    size = float(np.clip(label.size, 0.8 * sheet.unit, 1.3 * sheet.unit))
    reach = (WIDEST_KEY + KEY_TO_NAME) * size
    area = window(Box(label.box.left - reach, label.y - 3 * size, label.box.left - 1, label.y + 3 * size))
    crop = sheet.pixels[area]
    if min(crop.shape[:2]) < 4:
        return None
    mask = _without_rules(crop, contrast(crop, _background(sheet, label)), text[area], size)
    key = _nearest_mark(mask, label.y - area[0].start, size)
    return key and _described(sheet, label, key.shifted(area[1].start, area[0].start))


def entry_in_column(sheet: Sheet, label: Label, like: Entry) -> Entry | None:
    """The entry for a label that lines up with another, whose key a grid line or a frame runs into."""
    rows, columns = window(Box(like.key.left, label.y - 0.6 * label.size, like.key.right, label.y + 0.6 * label.size))
    crop, beyond = sheet.pixels[rows, columns], sheet.pixels[rows, max(columns.start - 3, 0)]
    mask = np.minimum(difference(crop, beyond[:, None]), contrast(crop, _background(sheet, label))) > 2 * VISIBLE
    mask &= mask.mean(axis=1, keepdims=True) > 0.15
    if mask.any(axis=0).mean() <= 0.5:
        return None
    return _described(sheet, label, bounds(mask).shifted(columns.start, rows.start))


def _background(sheet: Sheet, label: Label) -> np.ndarray:
    return commonest(sheet.pixels[window(label.box, 3)])


def _described(sheet: Sheet, label: Label, key: Box) -> Entry | None:
    """The entry for a key, unless the key is a word that went unread."""
    crop, background = sheet.pixels[window(key)], _background(sheet, label)
    ink, tints = contrast(crop, background), chroma(crop)
    _, blobs = components(ink > ink.max() / 2)
    if tints.mean() < VISIBLE and np.count_nonzero(blobs[:, 3] - blobs[:, 1] > label.size / 2) > 2:
        return None
    # A coloured marker may have a black edge.
    strongest, coloured = crop[ink >= 0.8 * ink.max()], crop[tints >= max(0.8 * tints.max(), 3 * VISIBLE)]
    stroke = commonest(coloured if len(coloured) > len(strongest) / 2 else strongest)
    # The end of a line that is named beside it is no key: the line goes on.
    before = sheet.pixels[window(Box(key.left - 6, key.top - 2, key.left - 2, key.bottom + 2))]
    goes_on = before.size and (difference(before, stroke) < difference(stroke, background) / 2).any(axis=0).all()
    if chroma(stroke) > 2 * VISIBLE and goes_on:
        return None
    return Entry((label,), key, look_of(crop, sheet.stroke - 1), stroke, ink)


def _without_rules(crop: np.ndarray, ink: np.ndarray, text: np.ndarray, size: float) -> np.ndarray:
    """The ink of a window, less its text and the grid lines or frame that pass through it."""
    mask = ink > VISIBLE
    thick = opened(mask, 5, 5)
    grey = mask & (chroma(crop) < 3 * VISIBLE)
    dots = grey & (ink < 1.5 * STRONG) & ~text
    level = opened(mask | closed(dots, 5, 1), (WIDEST_KEY + 0.5) * size, 1)
    upright = opened(mask | closed(dots, 1, 5), 1, (TALLEST_KEY + 0.5) * size)
    rules = (level | upright) & mask & ~thick
    if rules.any():
        mask &= ~dilated(rules, 3, 3) | thick | (ink > np.percentile(ink[rules], 90) + 2 * VISIBLE)
    # What is left of a dotted grid line is fainter than any thin key.
    return mask & ~text & ((ink > STRONG) | thick | (opened(mask, size, 1) & ~grey))


def _nearest_mark(mask: np.ndarray, middle: float, size: float) -> Box | None:
    """The free-standing mark nearest the right edge of a window, level with the name."""
    numbers, stats = components(mask)
    left, top, right, bottom, area = stats.T
    small = (
        (right - left <= WIDEST_KEY * size) & (bottom - top <= TALLEST_KEY * size) & (top > 0) & (bottom < len(mask))
    )
    # The side of the legend's frame may stand as near to the first key as the dashes of a line do to each other.
    frame = (bottom - top > 1.5 * size) & (area < 0.3 * size * (bottom - top))
    marks = chosen(numbers, small & ~frame & (np.abs((top + bottom) / 2 - middle) < 1.1 * size) & (area > 1))
    stretches = [run for run in runs(marks.any(axis=0), DASH_GAP * size) if run[1] - run[0] > SMALLEST_KEY * size]
    if not stretches:
        return None
    start, end = stretches[-1]
    parted = chosen(numbers, ~small)[int(middle), end:].sum() > size / 3
    if parted or mask.shape[1] - end > KEY_TO_NAME * size or end - start > WIDEST_KEY * size:
        return None
    marks[:, :start], marks[:, end:] = False, False
    # Keys in a tight column are level with two names; the nearer one is meant.
    first, last = min(runs(marks.any(axis=1)), key=lambda run: abs(sum(run) / 2 - middle))
    marks[:first], marks[last:] = False, False
    key = bounds(marks)
    return key if key.width > SMALLEST_KEY * size and (key.height > SMALLEST_KEY * size or key.width > size) else None
