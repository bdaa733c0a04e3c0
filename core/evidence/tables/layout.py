"""What the stages of the table reader hand to one another. Lengths are pixels of the rescaled page."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from core.errors import Unreadable
from core.evidence.geometry import Box, enclosing

CAP = 20
"""The height of a capital or a digit. Every page is rescaled to it, so it is the unit of every threshold."""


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
    text: str = ""
    confidence: float = 0.0
    columns: range = range(0)
    rows: range = range(0)

    @property
    def x(self) -> float:
        return self.box.centre[0]


Line = list[Block]
"""Phrases on one baseline, from left to right."""


def level(line: Line) -> float:
    return sum(block.middle for block in line) / len(line)


def overlap(first: range, second: range) -> bool:
    return first.start < second.stop and second.start < first.stop


def occupied(blocks: Iterable[Block]) -> set[int]:
    return {column for block in blocks for column in block.columns}


def joined(blocks: list[Block]) -> Block:
    """One block from several, given in reading order."""
    text = blocks[0].text
    for block in blocks[1:]:
        broken_word = text.endswith(("-", "–", "/")) and text[-2:-1].isalnum()
        text += block.text if broken_word else f" {block.text}"
    return Block(
        box=enclosing(block.box for block in blocks),
        middle=(blocks[0].middle + blocks[-1].middle) / 2,
        text=text,
        confidence=min(block.confidence for block in blocks),
        columns=range(min(block.columns.start for block in blocks), max(block.columns.stop for block in blocks)),
    )


def lines_of(phrases: Iterable[Block]) -> list[Line]:
    lines: list[Line] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.middle):
        if lines and phrase.middle - level(lines[-1]) < 0.45 * CAP:
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=lambda phrase: phrase.box.left) for line in lines]
