"""Learns how a paper sets its running text, and so tells prose from exhibits."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, mode

from core.evidence.papers.boxes import gap_across
from core.evidence.papers.text import Line, Page

SENTENCE_WORDS = 5
SIZE_TOLERANCE = 0.04
# Character protrusion moves the ends of justified lines by about this many points.
EDGE_TOLERANCE = 2
# A column's edge is shared by at least this share of the lines of prose, and at least three.
EDGE_SHARE = 0.04
# Of the column's width.
FULL_LINE = 0.7
LEADING_TOLERANCE = 1.15
INDENT_EMS = 4
# In lines of prose: how far from a paragraph its heading stands.
HEADING_GAP = 1.1
# In ems, with a fraction or the limits of a sum.
EQUATION_HEIGHT = 3
EQUATION_NUMBER = re.compile(r"\([A-Z]?\.?\d+(\.\d+)?[a-z]?\)$")


@dataclass(frozen=True)
class Body:
    turn: int
    size: float
    leading: float
    """From one baseline to the next."""
    width: float
    lefts: frozenset[int]
    rights: frozenset[int]
    """Where the lines of its columns start and end."""

    @property
    def gutters(self) -> list[tuple[float, float]]:
        """For each column but the last, its left edge and the middle of the space to its right."""
        columns = [(left, after) for left, after in pairwise(sorted(self.lefts)) if after - left > self.width / 2]
        starts = [min(edge for edge in self.lefts if left - edge < self.width / 2) for left, _ in columns]
        return [(start, after - self.size / 2) for start, (_, after) in zip(starts, columns, strict=True)]

    def sets(self, line: Line) -> bool:
        return same_size(line.size, self.size)

    def is_flush(self, line: Line) -> bool:
        return _near(line.box.left, self.lefts) or _near(line.box.right, self.rights)

    def fills_column(self, line: Line) -> bool:
        return self.sets(line) and line.box.width > FULL_LINE * self.width and self.is_flush(line) and is_wordy(line)

    def runs_on(self, upper: Line, lower: Line) -> bool:
        """Whether two lines are set as neighbours in a paragraph."""
        return (
            upper.turn == lower.turn
            and self.size / 2 < lower.baseline - upper.baseline < LEADING_TOLERANCE * self.leading
            and same_size(upper.size, lower.size)
            and abs(upper.box.left - lower.box.left) < INDENT_EMS * self.size
            and gap_across(upper.box, lower.box) < 0
        )


def same_size(first: float, second: float) -> bool:
    return abs(first - second) <= SIZE_TOLERANCE * second


def same_row(first: Line, second: Line) -> bool:
    return first.turn == second.turn and abs(first.baseline - second.baseline) < max(first.size, second.size) / 2


def _near(position: float, edges: Iterable[int]) -> bool:
    return any(abs(position - edge) <= EDGE_TOLERANCE for edge in edges)


def is_wordy(line: Line) -> bool:
    return len(line.words) >= SENTENCE_WORDS and sum(map(str.isalpha, line.text)) > len(line.text) / 2


def learn_body(pages: Sequence[Page]) -> Body:
    """The pages hold at least one line between them."""
    lines = [line for page in pages for line in page.lines]
    lines = [line for line in lines if is_wordy(line)] or lines
    # References may outweigh a short paper's text, so the largest of the common sizes is taken.
    weights = Counter[float]()
    for line in lines:
        weights[line.size] += len(line.text)
    most = max(weights.values())
    size = max(size for size, weight in weights.items() if weight > most / 2)
    lines = [line for line in lines if same_size(line.size, size)]
    steps = [lower.baseline - upper.baseline for upper, lower in pairwise(lines)]

    def edges(positions: Iterable[float]) -> frozenset[int]:
        counts = Counter(map(round, positions))
        return frozenset(edge for edge, count in counts.items() if count >= max(3, EDGE_SHARE * len(lines)))

    return Body(
        turn=mode(line.turn for line in lines),
        size=size,
        leading=median([step for step in steps if size / 2 < step < 3 * size] or [1.2 * size]),
        width=median(line.box.width for line in lines),
        lefts=edges(line.box.left for line in lines),
        rights=edges(line.box.right for line in lines),
    )


def prose_lines(lines: Sequence[Line], body: Body) -> set[Line]:
    """The lines of paragraphs, with their headings and numbered equations."""
    text = [line for line in lines if body.sets(line)]
    prose = {line for line in text if body.fills_column(line) or _ends_paragraph(line, lines, body)}
    prose |= {line for upper, line in pairwise(text) if _is_wrapped(upper, line, body)}
    unvisited = list(prose)
    while unvisited:
        known = unvisited.pop()
        for line in text:
            if line not in prose and (body.runs_on(known, line) or body.runs_on(line, known)):
                prose.add(line)
                # A short line ends its paragraph; going on from it would walk down a table's first column.
                if is_wordy(line):
                    unvisited.append(line)
    numbers = [line for line in text if EQUATION_NUMBER.match(line.text) and body.is_flush(line)]
    return prose | {
        line
        for line in set(lines) - prose
        if any(_heads(line, other, lines, body) for other in prose)
        or any(_is_equation(line, number, body) for number in numbers)
    }


def _row_mates(line: Line, lines: Iterable[Line], body: Body) -> int:
    """How many other lines share its row in the column that it starts."""
    column = line.box._replace(right=line.box.left + body.width)
    return sum(same_row(line, other) and gap_across(other.box, column) < 0 for other in lines) - 1


def _ends_paragraph(line: Line, lines: Sequence[Line], body: Body) -> bool:
    """Whether a short line closes a paragraph, perhaps one that began in another column."""
    closes = line.text.endswith((".", ":")) and len(line.words) > 2 and line.text[0].isalpha()
    return closes and _near(line.box.left, body.lefts) and not _row_mates(line, lines, body)


def _is_wrapped(upper: Line, lower: Line, body: Body) -> bool:
    """Whether two lines are justified to a narrower measure, beside a figure."""
    ragged = max(abs(upper.box.left - lower.box.left), abs(upper.box.right - lower.box.right))
    wordy = is_wordy(upper) and is_wordy(lower)
    return wordy and ragged < EDGE_TOLERANCE and body.runs_on(upper, lower) and body.is_flush(lower)


def _is_equation(line: Line, number: Line, body: Body) -> bool:
    """Whether a line lies level with an equation's number, in the same column."""
    right = number.box.right if _near(number.box.right, body.rights) else number.box.left + body.width
    is_level = line.turn == number.turn and abs(line.baseline - number.baseline) < EQUATION_HEIGHT * body.size / 2
    return is_level and right - body.width < line.box.centre[0] < right


def _heads(line: Line, paragraph: Line, lines: Sequence[Line], body: Body) -> bool:
    """Whether a line is the heading of a paragraph: no smaller, in another font, and alone on the row above it."""
    return (
        line.turn == paragraph.turn
        and line.size >= body.size
        and line.font != paragraph.font
        and 0 < paragraph.box.top - line.box.bottom < HEADING_GAP * body.leading
        and _near(line.box.left, body.lefts)
        and gap_across(line.box, paragraph.box) < 0
        and _row_mates(line, lines, body) <= line.text[0].isdigit()
    )
