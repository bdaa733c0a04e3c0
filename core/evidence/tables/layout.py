"""What the stages of the table reader hand to one another. Lengths are pixels of the rescaled page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from core.errors import Unreadable
from core.evidence.geometry import Box, enclosing
from core.evidence.numbers import parse_number

CAP = 20
"""The height of a capital or a digit. Every page is rescaled to it, so it is the unit of every threshold."""

FLAT = 0.36 * CAP
"""The height of a dash, with its blur."""
_MARKS = frozenset("–-−—✓✗×")
_WORD = re.compile(r"[^\W\d_]{3}")


class NoTable(Unreadable):
    def __init__(self) -> None:
        super().__init__("no table found")


class Rules(NamedTuple):
    horizontal: list[Box]
    vertical: list[Box]

    def between(self, top: float, bottom: float, x: float | None = None) -> list[Box]:
        """The horizontal rules between two heights; with `x`, only those that pass over it."""
        return [
            rule for rule in self.horizontal if top < rule.top < bottom and (x is None or rule.left <= x <= rule.right)
        ]

    def beside(self, left: float, right: float, y: float | None = None) -> list[Box]:
        """The vertical rules between two offsets; with `y`, only those that pass it."""
        return [
            rule
            for rule in self.vertical
            if left < rule.centre[0] < right and (y is None or rule.top <= y <= rule.bottom)
        ]


@dataclass(eq=False)
class Block:
    """Text that belongs together. It starts as a phrase on one line and grows into a cell."""

    box: Box
    middle: float
    """Half a capital above the baseline, so that descenders and superscripts do not move it."""
    words: list[Box]
    turned: bool = False
    """Printed upwards."""
    text: str = ""
    confidence: float = 0.0
    readings: list[str] = field(default_factory=list)
    """Every text that the recogniser offered."""
    columns: range = range(0)
    rows: range = range(0)

    @property
    def x(self) -> float:
        return self.box.centre[0]


Line = list[Block]
"""Phrases on one baseline, from left to right."""


Extents = list[tuple[float, float]]
"""The left and right of each column's text."""


def is_value(block: Block) -> bool:
    """A measurement or a mark that stands for one, rather than a name that starts with a digit."""
    return block.text in _MARKS or (parse_number(block.text) is not None and not _WORD.search(block.text))


def level(line: Line) -> float:
    return sum(block.middle for block in line) / len(line)


def overlap(first: range, second: range) -> bool:
    return first.start < second.stop and second.start < first.stop


def occupied(blocks: Iterable[Block]) -> set[int]:
    return {column for block in blocks for column in block.columns}


def joined(blocks: list[Block]) -> Block:
    """One block from several, given in reading order."""
    if len(blocks) == 1:
        return blocks[0]
    text = blocks[0].text
    for block in blocks[1:]:
        broken_word = text.endswith(("-", "–", "/")) and text[-2:-1].isalnum()
        text += block.text if broken_word else f" {block.text}"
    return Block(
        box=enclosing(block.box for block in blocks),
        middle=(blocks[0].middle + blocks[-1].middle) / 2,
        words=[word for block in blocks for word in block.words],
        turned=blocks[0].turned,
        text=text,
        confidence=min(block.confidence for block in blocks),
        columns=range(min(block.columns.start for block in blocks), max(block.columns.stop for block in blocks)),
    )


def lines_of(phrases: Iterable[Block]) -> list[Line]:
    """Leaves out phrases in which nothing was read."""
    lines: list[Line] = []
    for phrase in sorted((phrase for phrase in phrases if phrase.text), key=lambda phrase: phrase.middle):
        if lines and phrase.middle - level(lines[-1]) < 0.45 * CAP:
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=lambda phrase: phrase.box.left) for line in lines]
