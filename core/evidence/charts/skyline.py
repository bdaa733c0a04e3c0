"""Cuts the skyline of what stands on a baseline into single bars."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import ndimage

from core.evidence.charts.looks import Look, look_of
from core.evidence.charts.pixels import STRONG, closed, difference, runs
from core.evidence.charts.sheet import Sheet

LEVEL = 1.5  # pixels by which the end of one bar may vary
NEW_FILL = 18
PATTERNED = 0.15  # of the steps along a hatched or dotted bar cross a stroke

Span = tuple[int, int, float]  # left, right and length


def lengths_from_baseline(solid: np.ndarray, stroke: int) -> np.ndarray:
    """How far each pixel column is solid from the baseline, whose own line was erased."""
    reached = np.maximum.accumulate(solid[: stroke + 1], axis=0)
    unbroken = np.vstack([solid[: stroke + 1] | ~reached, solid[stroke + 1 :], np.zeros((1, solid.shape[1]), bool)])
    return np.where(reached[-1], unbroken.argmin(axis=0), 0)


def bar_spans(pixels: np.ndarray, hidden: np.ndarray, lengths: np.ndarray, sheet: Sheet) -> list[Span]:
    """Cuts the skyline into bars at gaps, at changes of fill and at steps."""
    standing = np.minimum(lengths[:-1], lengths[1:]) > 0
    pieces = [(start, end + 1) for start, end in runs(standing & ~_fill_changes(pixels, lengths, sheet.stroke))]
    spans = [step for left, right in pieces for step in _steps(lengths, hidden, left, right, sheet)]

    def fill(span: Span) -> Look:
        return look_of(pixels[: max(int(span[2]), 1), span[0] : span[1]], 1)

    # Upright hatching and error bars cut one bar into strips of the same length.
    wide = np.percentile([right - left for left, right, _ in spans] or 0, 90)
    merged: list[Span] = []
    for span in (span for span in spans if span[1] - span[0] > min(sheet.stroke + 1, wide / 2.5)):
        if (
            merged
            and span[0] - merged[-1][1] <= sheet.stroke + 4
            and lengths[merged[-1][1] - 1 : span[0] + 1].min() >= span[2] - 2 * LEVEL
            and abs(span[2] - merged[-1][2]) <= LEVEL
            and difference(fill(span).colour, fill(merged[-1]).colour) < NEW_FILL
        ):
            merged[-1] = merged[-1][0], span[1], merged[-1][2]
        else:
            merged.append(span)
    return _evenly_divided(merged)


def _fill_changes(pixels: np.ndarray, lengths: np.ndarray, stroke: int) -> np.ndarray:
    """For each pixel column, whether the next has another fill. The strokes of a pattern are no change."""
    shared = np.minimum(lengths[:-1], lengths[1:])
    rows, xs = (np.linspace(0.08, 0.92, 24)[:, None] * shared).astype(int), np.arange(len(shared))
    change = np.percentile(difference(pixels[rows, xs], pixels[rows, xs + 1]), 35, axis=0)
    # A blurred edge is cut once, where it is steepest.
    changes = (change > NEW_FILL / 1.5) & (change >= 0.8 * ndimage.maximum_filter1d(change, 3))
    crossed = (difference(pixels[rows, xs], pixels[np.minimum(rows + 1, len(pixels) - 1), xs]) > STRONG / 2).mean(
        axis=0
    )
    outline = ndimage.maximum_filter1d(np.percentile(pixels[rows, xs].max(axis=2), 90, axis=0) < 2 * STRONG, 3)
    changes &= outline | ~closed((crossed > PATTERNED)[None], 2 * stroke, 1)[0]
    for start, end in runs((shared > 0) & (np.abs(np.diff(lengths)) <= LEVEL)):
        upright_stripes = [last - first for first, last in runs(~changes[start:end])]
        if len(upright_stripes) > 4 and np.percentile(upright_stripes, 75) < 0.6 * stroke:
            changes[start:end] = False
    return changes


def _steps(lengths: np.ndarray, hidden: np.ndarray, left: int, right: int, sheet: Sheet) -> list[Span]:
    """The level stretches of one piece of skyline, if it is a staircase; otherwise the piece as one bar."""
    # The stem of an error bar is a spike on the skyline.
    own = ndimage.grey_opening(lengths[left:right], size=min(sheet.stroke + 3, (right - left) // 3 + 1))
    clear = ~hidden[np.minimum(own, len(hidden) - 1), np.arange(left, right)]
    levels = [(start, end + 1) for start, end in runs(np.abs(np.diff(own)) < 1)]
    levels = [(start, end) for start, end in levels if end - start > sheet.stroke and clear[start:end].all()]
    heights = [float(own[start]) for start, _ in levels]
    # The cap of a short error bar, a star or a digit is a low step in the middle.
    if len(levels) > 1 and abs(heights[0] - heights[-1]) <= LEVEL and np.ptp(heights) < 2.5 * sheet.unit:
        shoulders = levels[0][1] - levels[0][0] + levels[-1][1] - levels[-1][0]
        if shoulders > 0.3 * len(own) and min(heights) >= heights[0] - 2 * sheet.stroke:
            return [(left, right, heights[0])]
    if len(levels) > 1 and sum(end - start for start, end in levels) > 0.75 * len(own):
        if np.ptp(heights) > LEVEL:
            return [(left + start, left + end, height) for (start, end), height in zip(levels, heights, strict=True)]
        return [(left, right, heights[0])]
    seen = own[clear] if clear.sum() > 1 else own
    votes = (np.abs(np.subtract.outer(seen, seen)) <= 1).mean(axis=0)
    if votes.max() < 0.35 and clear.all():
        return []
    return [(left, right, float(np.median(seen[np.abs(seen - seen[votes.argmax()]) <= 1])))]


def _evenly_divided(spans: Sequence[Span]) -> list[Span]:
    """Neighbours of the same length and fill form one span, several bars wide."""
    if not spans:
        return []
    usual = float(np.median([right - left for left, right, _ in spans]))
    regular = np.mean([abs(right - left - usual) <= 2 + 0.1 * usual for left, right, _ in spans]) > 0.5
    divided = []
    for left, right, length in spans:
        count = max(round((right - left) / usual), 1) if regular and (right - left) > 1.8 * usual else 1
        divided += [(int(a), int(b), length) for a, b in pairwise(np.linspace(left, right, count + 1).round())]
    return divided
