"""Learns how a paper sets its running text, and so tells prose and page margins from exhibits."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from core.evidence.geometry import Box
from core.evidence.papers.boxes import gap_across, turned, turned_size
from core.evidence.papers.labels import leading_label
from core.evidence.papers.text import Line, Page

SENTENCE_WORDS = 5
SIZE_TOLERANCE = 0.04
# Character protrusion moves the ends of justified lines by about this many points.
EDGE_TOLERANCE = 2
# A column's edge is shared by at least this share of the lines of prose, and at least three.
EDGE_SHARE = 0.04
# Of the column's width. Beside a wrapped figure, prose is narrower, and is found from the lines around it.
FULL_LINE = 0.7
LEADING_TOLERANCE = 1.15
INDENT_EMS = 4
# Running heads lie in this share of the page at its top or bottom, on this share of the pages: left and right differ.
MARGIN_SHARE, REPEAT_SHARE = 0.16, 0.3
EQUATION_NUMBER = re.compile(r"\([A-Z]?\.?\d+(\.\d+)?[a-z]?\)$")


@dataclass(frozen=True)
class Body:
    size: float
    leading: float
    """From one baseline to the next."""
    width: float
    lefts: frozenset[int]
    rights: frozenset[int]
    """Where the lines of its columns start and end."""

    def sets(self, line: Line) -> bool:
        return same_size(line.size, self.size)

    def fills_column(self, line: Line) -> bool:
        flush = _near(line.box.left, self.lefts) or _near(line.box.right, self.rights)
        return flush and self.sets(line) and _is_wordy(line) and line.box.width > FULL_LINE * self.width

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


def _near(position: float, edges: Iterable[int]) -> bool:
    return any(abs(position - edge) <= EDGE_TOLERANCE for edge in edges)


def _is_wordy(line: Line) -> bool:
    return len(line.words) >= SENTENCE_WORDS and sum(map(str.isalpha, line.text)) > len(line.text) / 2


def learn_body(pages: Sequence[Page]) -> Body:
    """The pages hold at least one line between them."""
    lines = [line for page in pages for line in page.lines]
    lines = [line for line in lines if _is_wordy(line)] or lines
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
        size=size,
        leading=median([step for step in steps if size / 2 < step < 3 * size] or [1.2 * size]),
        width=median(line.box.width for line in lines),
        lefts=edges(line.box.left for line in lines),
        rights=edges(line.box.right for line in lines),
    )


def prose_lines(lines: Sequence[Line], body: Body) -> set[Line]:
    """The lines that fill a column, the rest of their paragraphs, and the numbers of equations."""
    candidates = [line for line in lines if body.sets(line)]
    prose = {line for line in candidates if body.fills_column(line)}
    unvisited = list(prose)
    while unvisited:
        known = unvisited.pop()
        for line in candidates:
            if line not in prose and (body.runs_on(known, line) or body.runs_on(line, known)):
                prose.add(line)
                # A short line ends its paragraph; going on from it would walk down a table's first column.
                if _is_wordy(line):
                    unvisited.append(line)
    numbers = {line for line in candidates if EQUATION_NUMBER.match(line.text) and _near(line.box.right, body.rights)}
    return prose | numbers


def page_margins(pages: Sequence[Page]) -> list[list[Box]]:
    """For each page, unturned, the strips from its edges to its running heads, feet and page number."""
    repeats: dict[tuple[str, int], list[tuple[Page, Line]]] = defaultdict(list)
    for page in pages:
        for line in page.lines:
            if key := _running_key(page, line):
                repeats[key].append((page, line))
    margins: list[list[Box]] = [[] for _ in pages]
    for found in repeats.values():
        if len({page.index for page, _ in found}) >= max(2, REPEAT_SHARE * len(pages)):
            for page, line in found:
                frame = page.frame(line.turn)
                at_top = line.baseline < frame.height / 2
                strip = frame._replace(bottom=line.box.bottom) if at_top else frame._replace(top=line.box.top)
                margins[page.index].append(turned(strip, turned_size(page.size, line.turn), -line.turn))
    return margins


def _running_key(page: Page, line: Line) -> tuple[str, int] | None:
    """What a line would share with its repeats on other pages, if it lies where running heads do."""
    height = page.frame(line.turn).height
    if MARGIN_SHARE * height < line.baseline < (1 - MARGIN_SHARE) * height or leading_label(line.text):
        return None
    place = round(line.baseline / EDGE_TOLERANCE)
    if re.fullmatch(r"[0-9]{1,6}", line.text):
        return str(int(line.text) - page.index), place
    return (re.sub(r"\d+", "", line.text), place) if any(map(str.isalpha, line.text)) else None
