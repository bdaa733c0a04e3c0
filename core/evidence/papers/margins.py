"""Finds the text around a page's content: running heads and feet, page numbers and line numbers."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from core.evidence.geometry import Box
from core.evidence.papers.body import EDGE_TOLERANCE, Body
from core.evidence.papers.boxes import turned, turned_size
from core.evidence.papers.labels import leading_label
from core.evidence.papers.text import Line, Page

# Running heads lie in this share of the page at its top or bottom, on this share of the pages: left and right differ.
MARGIN_SHARE, REPEAT_SHARE = 0.16, 0.3
INTEGER = re.compile("[0-9]{1,6}")
# A ruler of line numbers counts up at least this often on some page.
RULER_STEPS = 8


def running_strips(pages: Sequence[Page], body: Body) -> list[list[Box]]:
    """For each page, unturned, the strips from its edges to its running heads, feet and page number."""
    repeats: dict[tuple[str, int], list[tuple[Page, Line]]] = defaultdict(list)
    for page in pages:
        for line in page.lines:
            if key := _running_key(page, line):
                repeats[key].append((page, line))
    least = max(2, REPEAT_SHARE * len(pages))
    running = {place for found in repeats.values() if len({page for page, _ in found}) >= least for place in found}
    # Floats at the tops of pages repeat words too, but they keep to the area of the text.
    baselines = [
        line.baseline
        for page in pages[1:]
        for line in page.lines
        if line.turn == body.turn and (page, line) not in running and body.fills_column(line)
    ]
    top, bottom = min(baselines, default=math.inf) - body.size, max(baselines, default=0) + body.size

    strips: list[list[Box]] = [[] for _ in pages]
    for page, line in running:
        if line.turn == body.turn and not top < line.baseline < bottom:
            frame = page.frame(line.turn)
            at_top = line.baseline < frame.height / 2
            strip = frame._replace(bottom=line.box.bottom) if at_top else frame._replace(top=line.box.top)
            strips[page.index].append(turned(strip, turned_size(page.size, line.turn), -line.turn))
    return strips


def _running_key(page: Page, line: Line) -> tuple[str, int] | None:
    """What a line would share with its repeats on other pages, if it lies where running heads do."""
    height = page.frame(line.turn).height
    if MARGIN_SHARE * height < line.baseline < (1 - MARGIN_SHARE) * height or leading_label(line.text):
        return None
    place = round(line.baseline / EDGE_TOLERANCE)
    if INTEGER.fullmatch(line.text):
        return str(int(line.text) - page.index), place
    return (re.sub(r"\d+", "", line.text), place) if any(map(str.isalpha, line.text)) else None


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
        if sum(0 < int(lower.text) - int(upper.text) <= 5 for upper, lower in pairwise(ruler)) >= RULER_STEPS
        for line in ruler
    }
