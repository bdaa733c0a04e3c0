"""Finds the text around a page's content: running heads and feet, page numbers and line numbers."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise

from core.evidence.geometry import Box
from core.evidence.papers.body import EDGE_TOLERANCE, Body
from core.evidence.papers.boxes import turned, turned_size
from core.evidence.papers.labels import leading_label
from core.evidence.papers.text import Line, Page

Placed = tuple[Page, Line]

# Running heads lie in this share of the page at its top or bottom, on this share of the pages: left and right differ.
MARGIN_SHARE, REPEAT_SHARE = 0.16, 0.3
INTEGER = re.compile("[0-9]{1,6}")
# A ruler of line numbers counts up at least this often, by no more than this at a time.
RULER_STEPS, RULER_STRIDE = 8, 5


def running_strips(pages: Sequence[Page], body: Body) -> list[list[Box]]:
    """For each page, unturned, the strips from its edges to its running heads, feet and page number."""
    outer = [(page, line) for page in pages for line in page.lines if _is_outer(page, line, body)]
    running = _repeated(outer, _wording, REPEAT_SHARE * len(pages))
    # Floats at the tops of pages repeat words too, but they keep to the area of the text.
    baselines = [
        line.baseline
        for page in pages[1:]
        for line in page.lines
        if line.turn == body.turn and (page, line) not in running and body.fills_column(line)
    ]
    top, bottom = min(baselines, default=math.inf) - body.size, max(baselines, default=0) + body.size

    if baselines:
        # A head that names the current section keeps only its place.
        heads = [
            (page, line) for page, line in outer if not top < line.baseline < bottom and not body.fills_column(line)
        ]
        running |= _repeated(heads, lambda _, line: _level(line), max(3, 2 * REPEAT_SHARE * len(pages)))

    strips: list[list[Box]] = [[] for _ in pages]
    for page, line in running:
        if not top < line.baseline < bottom:
            frame = page.frame(line.turn)
            at_top = line.baseline < frame.height / 2
            strip = frame._replace(bottom=line.box.bottom) if at_top else frame._replace(top=line.box.top)
            strips[page.index].append(turned(strip, turned_size(page.size, line.turn), -line.turn))
    return strips


def _is_outer(page: Page, line: Line, body: Body) -> bool:
    """Whether a line lies where running heads do."""
    depth = line.baseline / page.frame(line.turn).height
    return line.turn == body.turn and min(depth, 1 - depth) < MARGIN_SHARE and not leading_label(line.text)


def _repeated(lines: Sequence[Placed], key: Callable[[Page, Line], Hashable], least_pages: float) -> set[Placed]:
    groups: dict[Hashable, list[Placed]] = defaultdict(list)
    for page, line in lines:
        groups[key(page, line)].append((page, line))
    common = (group for group in groups.values() if len({page for page, _ in group}) >= max(2, least_pages))
    return {placed for group in common for placed in group}


def _level(line: Line) -> int:
    return round(line.baseline / EDGE_TOLERANCE)


def _wording(page: Page, line: Line) -> Hashable:
    """What a running line shares with its repeats: its words, or a number that keeps step with the pages."""
    if INTEGER.fullmatch(line.text):
        return int(line.text) - page.index, _level(line)
    return (re.sub(r"\d+", "", line.text), _level(line)) if any(map(str.isalpha, line.text)) else line


def line_numbers(pages: Sequence[Page], body: Body) -> set[Line]:
    """The numbers that count the lines of a manuscript, in the margins to the left and right of its text."""
    left, right = min(body.lefts, default=0), max(body.rights, default=math.inf)
    rulers: dict[tuple[int, object], list[Line]] = defaultdict(list)
    for page in pages:
        for line in page.lines:
            if INTEGER.fullmatch(line.text) and not left <= line.box.centre[0] <= right:
                rulers[line.box.left < left, line.font].append(line)
    return {
        line
        for ruler in rulers.values()
        if sum(0 < int(lower.text) - int(upper.text) <= RULER_STRIDE for upper, lower in pairwise(ruler)) >= RULER_STEPS
        for line in ruler
    }
