"""Finds the columns from the gaps between phrases."""

import re
from bisect import bisect
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.evidence.geometry import Box, enclosing
from core.evidence.tables.layout import CAP, Block, Extents, Line, Rules, is_value, joined, level
from core.evidence.tables.masks import runs

PLAIN_GUTTER = 1.6 * CAP  # a gap this wide is no space; LaTeX's default gutter is just over it
LONE_PHRASE = 0.3  # titles and notes cross columns freely, so they say little against a divider
FLUSH = 0.2 * CAP  # edges or centres closer than this are aligned
_FUSED_VALUES = re.compile(r"(?<=\d)\.\d+%?\d+(?=\.\d)")
_OPEN_END = ("±", "×", "=", "/", ",", "+", "<", ">", "→", ":")
_OPEN_START = ("±", "=", "/", "%", "→", "(")


class Gap(NamedTuple):
    left: float
    right: float
    weight: float
    """How strongly it suggests a divider, from 0 to 1."""
    needs_divider: bool


def find_dividers(lines: list[Line], rules: Rules) -> list[float]:
    """The fewest vertical cuts that part the neighbours on every line, through as few words as possible."""
    lines = _with_floating_labels(lines)
    width = int(max((line[-1].box.right for line in lines), default=0)) + 1
    word_crossings, phrase_crossings = np.zeros((2, width))
    dividers: list[float] = []
    for line in lines:
        for phrase in line:
            phrase_crossings[int(phrase.box.left) : int(phrase.box.right)] += 1
            for word in phrase.words:
                word_crossings[int(word.left) : int(word.right)] += 1 if len(line) > 1 else LONE_PHRASE
        for left, right in pairwise(line):
            ruled = rules.beside(left.box.right, right.box.left, level(line))
            if ruled and not any(left.box.right <= x <= right.box.left for x in dividers):
                dividers.append(ruled[0].centre[0])
    gaps = [gap for line in lines for gap in _gaps(line)]
    while gaps := [gap for gap in gaps if not any(gap.left <= x <= gap.right for x in dividers)]:
        support, needed = np.zeros(width), np.zeros(width, bool)
        for gap in gaps:
            support[int(gap.left) : int(gap.right)] += gap.weight
            needed[int(gap.left) : int(gap.right)] |= gap.needs_divider
        # Wide spaces inside cells do not line up: the other lines' words run across them.
        usable = needed & (support >= np.maximum(word_crossings, 0.8))
        if not usable.any():
            break
        merit = np.where(usable, support - 2 * word_crossings - phrase_crossings, -np.inf)
        start, stop = max(runs(merit > merit.max() - 1e-6), key=lambda run: run[1] - run[0])
        dividers.append((start + stop) / 2)
    return _without_straddlers(sorted(dividers), lines)


def _without_straddlers(dividers: list[float], lines: list[Line]) -> list[float]:
    """A value centred between two columns belongs to both, and makes no column of its own."""
    for index, (left, right) in enumerate(pairwise(dividers)):
        inside = [(phrase, line) for line in lines for phrase in line if left < phrase.x < right]
        edges = [0, *dividers, np.inf]
        if not inside and not any(left < phrase.box.right < right for phrase in lines[0]):
            worse = max(left, right, key=lambda x: sum(p.box.left < x < p.box.right for p in lines[0]))
            if any(phrase.box.left < worse < phrase.box.right for phrase in lines[0]):
                return _without_straddlers([x for x in dividers if x != worse], lines)
        if len(inside) == 1 and len(lines) > 3 and inside[0][1] is not lines[0]:
            [(phrase, line)] = inside
            if not any(edges[index] < other.x < edges[index + 3] for other in line if other is not phrase):
                return _without_straddlers([*dividers[:index], phrase.x, *dividers[index + 2 :]], lines)
    return dividers


def _gaps(line: Line) -> list[Gap]:
    def gap(left: Box, right: Box, needs_divider: bool) -> Gap:
        return Gap(left.right, right.left, min((right.left - left.right) / PLAIN_GUTTER, 1) ** 2, needs_divider)

    gaps = []
    for left, right in pairwise(line):
        between = gap(left.box, right.box, needs_divider=True)
        if between.weight > 0.7 or not (left.text.endswith(_OPEN_END) or right.text.startswith(_OPEN_START)):
            gaps.append(between)
    for phrase in line:
        fused = _fused_stretches(phrase)
        for words in pairwise(phrase.words):
            space = gap(*words, needs_divider=False)
            parts_values = any(left < space.left and space.right < right for left, right in fused)
            gaps.append(space._replace(weight=0.5, needs_divider=True) if parts_values else space)
    return gaps


def _fused_stretches(phrase: Block) -> list[tuple[float, float]]:
    """Roughly where two decimal points have nothing but digits between them, as in "76.1 75.2"."""
    text = "".join(phrase.text.split())
    step, left = phrase.box.width / max(len(text), 1), phrase.box.left
    return [(left + step * (m.start() + 0.5), left + step * (m.end() + 0.5)) for m in _FUSED_VALUES.finditer(text)]


def _with_floating_labels(lines: list[Line]) -> list[Line]:
    """A label centred between two lines has no neighbours of its own, so it borrows those of the line above."""
    merged = lines[:1]
    for line in lines[1:]:
        both = sorted(merged[-1] + line, key=lambda block: block.box.left)
        apart = all(right.box.left - left.box.right > 0.4 * CAP for left, right in pairwise(both))
        if apart and level(line) - level(merged[-1]) < 1.6 * CAP:
            merged[-1] = both
        else:
            merged.append(line)
    return merged


def tight_cells(lines: list[Line], dividers: list[float]) -> dict[Block, list[Box]]:
    """The phrases that are really several cells with narrow gutters, and the boxes of those cells.

    A title over several columns may have a space at a divider too, but its parts do not line up with the columns.
    """
    parts = {phrase: _parted(phrase, dividers) for line in lines for phrase in line}
    marks = np.array([(box.left, box.centre[0], box.right) for boxes in parts.values() for box in boxes])
    first_data = next((index for index, line in enumerate(lines) if any(map(is_value, line[1:]))), 0)

    def are_cells(boxes: list[Box], may_be_title: bool) -> bool:
        # For each box: whether another shares its left edge, its centre, its right edge.
        flush = np.array([(abs(marks - (b.left, b.centre[0], b.right)) < FLUSH).sum(axis=0) > 1 for b in boxes])
        if may_be_title:
            return bool(flush[:, 1].all()) and min(b.left - a.right for a, b in pairwise(boxes)) > 0.62 * CAP
        return flush.any(axis=1).sum() >= max(2, len(boxes) - 1)

    return {
        phrase: parts[phrase]
        for index, line in enumerate(lines)
        for phrase in line
        if len(parts[phrase]) > 1
        and are_cells(parts[phrase], index < first_data - 1 or (len(line) == 1 and not re.search(r"\d$", phrase.text)))
    }


def _parted(phrase: Block, dividers: list[float]) -> list[Box]:
    groups = [[word] for word in phrase.words[:1]]
    for left, right in pairwise(phrase.words):
        if any(left.right - 1 <= x <= right.left + 1 for x in dividers):
            groups.append([])
        groups[-1].append(right)
    return [enclosing(group) for group in groups]


def into_columns(line: Line, dividers: list[float]) -> Line:
    """Gives each phrase the columns that it touches, and joins phrases that share one."""
    cells: list[Block] = []
    for phrase in line:
        slack = min(0.3 * CAP, phrase.box.width / 2)
        first, last = bisect(dividers, phrase.box.left + slack), bisect(dividers, phrase.box.right - slack)
        phrase.columns = range(first, last + 1)
        if cells and cells[-1].columns.stop > first:
            before = cells[-1]
            apart = phrase.box.left - before.box.right > PLAIN_GUTTER
            if apart and len(phrase.columns) > 1:
                phrase.columns = phrase.columns[1:]
            elif apart and len(before.columns) > 1:
                before.columns = before.columns[:-1]
            else:
                phrase = joined([cells.pop(), phrase])
        cells.append(phrase)
    return cells


def column_extents(lines: list[Line], header_lines: int, dividers: list[float]) -> Extents:
    """The left and right of each column's own text, leaving out the upper header lines, which may be titles."""
    own = [line for line in _with_floating_labels(lines[header_lines - 1 :]) if len(line) > 1]
    edges = [min(line[0].box.left for line in lines), *dividers, max(line[-1].box.right for line in lines)]
    extents = []
    for column, between_dividers in enumerate(pairwise(edges)):
        boxes = [block.box for line in own for block in line if block.columns == range(column, column + 1)]
        extents.append(enclosing(boxes)[::2] if boxes else between_dividers)
    return extents
