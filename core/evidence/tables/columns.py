"""Finds the columns from the gaps between phrases."""

from bisect import bisect
from itertools import pairwise

import numpy as np

from core.evidence.tables.layout import CAP, Block, Line, Rules, joined, level
from core.evidence.tables.masks import runs


def find_dividers(lines: list[Line], rules: Rules) -> list[float]:
    """The fewest vertical cuts that part the neighbours on every line, through as few phrases as possible."""
    shared = [line for line in _with_floating_labels(lines) if len(line) > 1]
    if not shared:
        return []
    width = int(max(line[-1].box.right for line in shared)) + 1
    crossings = _coverage([(block.box.left, block.box.right) for line in shared for block in line], width)
    gaps, dividers = [], []
    for line in shared:
        for left, right in pairwise(line):
            gaps.append((left.box.right, right.box.left))
    for line in shared:
        for left, right in pairwise(line):
            ruled = rules.beside(left.box.right, right.box.left, level(line))
            if len(ruled) == 1 and all(abs(ruled[0].left - x) > CAP for x in dividers):
                dividers.append(ruled[0].centre[0])
    while gaps := [(left, right) for left, right in gaps if not any(left <= x <= right for x in dividers)]:
        support = _coverage(gaps, width)
        # Wide spaces inside cells do not line up: the other lines' text runs across them.
        usable = (support > 0) & (support >= crossings)
        if not usable.any():
            break
        merit = np.where(usable, support - crossings * len(gaps), -np.inf)
        start, stop = max(runs(merit == merit.max()), key=lambda run: run[1] - run[0])
        dividers.append((start + stop) / 2)
    return sorted(dividers)


def _with_floating_labels(lines: list[Line]) -> list[Line]:
    """A label centred between two lines has no neighbours of its own, so it borrows those of the line above."""
    merged = lines[:1]
    for line in lines[1:]:
        both = sorted(merged[-1] + line, key=lambda block: block.box.left)
        apart = all(right.box.left - left.box.right > CAP / 2 for left, right in pairwise(both))
        if apart and level(line) - level(merged[-1]) < 1.6 * CAP:
            merged[-1] = both
        else:
            merged.append(line)
    return merged


def into_columns(line: Line, dividers: list[float]) -> Line:
    """Gives each phrase the columns that it touches, and joins phrases that share one."""
    cells: list[Block] = []
    for phrase in line:
        slack = min(0.3 * CAP, phrase.box.width / 2)
        phrase.columns = range(
            bisect(dividers, phrase.box.left + slack), bisect(dividers, phrase.box.right - slack) + 1
        )
        if cells and cells[-1].columns.stop > phrase.columns.start:
            last = cells[-1]
            if phrase.box.left - last.box.right > 1.5 * CAP and len(phrase.columns) > 1:
                phrase.columns = range(last.columns.stop, phrase.columns.stop)
            elif phrase.box.left - last.box.right > 1.5 * CAP and len(last.columns) > 1:
                last.columns = range(last.columns.start, phrase.columns.start)
            else:
                phrase = joined([cells.pop(), phrase])
        cells.append(phrase)
    return cells


def column_extents(lines: list[Line], header_lines: int, dividers: list[float]) -> list[tuple[float, float]]:
    """The left and right of each column's own text. Upper header lines and lone phrases may be titles, so they don't count."""
    own = [block for line in lines[max(header_lines - 1, 0) :] if len(line) > 1 for block in line]
    edges = [min(line[0].box.left for line in lines), *dividers, max(line[-1].box.right for line in lines)]
    extents = []
    for column, between_dividers in enumerate(pairwise(edges)):
        boxes = [block.box for block in own if block.columns == range(column, column + 1)]
        extents.append((min(box.left for box in boxes), max(box.right for box in boxes)) if boxes else between_dividers)
    return extents


def _coverage(intervals: list[tuple[float, float]], width: int) -> np.ndarray:
    counts = np.zeros(width)
    for left, right in intervals:
        counts[int(left) : int(right)] += 1
    return counts
