"""Decides which lines continue the cell above them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from core.evidence.tables.layout import CAP, Block, Extents, Line, Rules, is_value, level, occupied

WIDEST_LEADING = 2.6 * CAP  # lines of one cell are never further apart
TIGHT = 0.88  # of the distance between rows: closer lines are wrapped text
_UNFINISHED = re.compile(r"(\w[-–/]|[,;±&=]|\b(of|and|or|the|in|for|with|to|per|by|at))$")
_BULLETS = ("•", "·")


@dataclass
class Stack:
    """The phrases of one line that have a phrase right under them on another, with no rule between."""

    pairs: list[tuple[Block, Block]]
    upper: Line
    between: list[Line]
    lower: Line

    @property
    def distance(self) -> float:
        return median(under.middle - above.middle for above, under in self.pairs)


def row_pitch(body: list[Line]) -> float:
    """The usual distance from the last line of a row to the first line of the next."""
    fullest = max(map(len, body))
    steps = []
    for index, line in enumerate(body):
        above = next((other for other in body[index - 1 :: -1][:index] if occupied(other) & occupied(line)), None)
        if above and len(line) >= 0.7 * fullest:
            steps.append(level(line) - level(above))
    return median(steps) if steps else 2 * CAP


def continuations(header: list[Line], body: list[Line], rules: Rules, extents: Extents) -> dict[Block, Block]:
    """Maps each phrase that wraps to the phrase that carries it on."""
    pitch, boxed = row_pitch(body), _is_boxed(body, rules)
    wrapped = [stack for stack in _stacks(header, rules) if _header_wraps(stack, pitch)]
    stacks = _stacks(body, rules)
    row_starts = {id(stack.lower) for stack in stacks if _has_separate_values(stack)}
    top_aligned = body[0][0].columns.start == 0
    for stack in stacks:
        if stack.distance > WIDEST_LEADING or _has_separate_values(stack):
            continue
        if _reads_on(stack, pitch, extents, top_aligned) or (
            id(stack.lower) not in row_starts and _is_set_as_one(stack, pitch, boxed)
        ):
            wrapped.append(stack)
    return {above: under for stack in wrapped for above, under in stack.pairs}


def _stacks(lines: list[Line], rules: Rules) -> list[Stack]:
    pairs = defaultdict(list)
    latest: dict[int, tuple[int, Block]] = {}
    for index, line in enumerate(lines):
        for block in line:
            if block.columns.start in latest:
                upper, above = latest[block.columns.start]
                pairs[upper, index].append((above, block))
            latest |= dict.fromkeys(block.columns, (index, block))
    return [
        Stack(stacked, lines[upper], lines[upper + 1 : lower], lines[lower])
        for (upper, lower), stacked in pairs.items()
        if len({above for above, _ in stacked}) == len(stacked)
        and not any(rules.between(above.middle, under.middle, under.x) for above, under in stacked)
    ]


def _is_boxed(body: list[Line], rules: Rules) -> bool:
    """Whether rules part every row from the next."""
    bands = [[body[0]]]
    for above, line in pairwise(body):
        if rules.between(level(above), level(line)):
            bands.append([])
        bands[-1].append(line)
    several_rows = [band for band in bands if sum(len(line) == max(map(len, band)) > 1 for line in band) > 1]
    return len(bands) > 2 and len(several_rows) < 0.34 * len(bands)


def _has_separate_values(stack: Stack) -> bool:
    whole_lines = len(stack.pairs) == len(stack.upper) == len(stack.lower) > 1
    return any(
        is_value(under) and (is_value(above) or whole_lines) and not _runs_on(above, under)
        for above, under in stack.pairs
    )


def _runs_on(above: Block, under: Block) -> bool:
    opens = under.text[0] in "([±" and above.text[0] != under.text[0]
    return opens or bool(_UNFINISHED.search(above.text)) or above.text.count("(") > above.text.count(")")


def _header_wraps(stack: Stack, pitch: float) -> bool:
    if stack.distance > WIDEST_LEADING or any(above.columns != under.columns for above, under in stack.pairs):
        return False
    mid_sentence = any(under.text[0].islower() or _UNFINISHED.search(above.text) for above, under in stack.pairs)
    return bool(stack.between) or stack.distance < TIGHT * pitch or mid_sentence


def _is_set_as_one(stack: Stack, pitch: float, boxed: bool) -> bool:
    """Whether the layout alone shows one row: a box around it, close leading, or neighbours centred on it."""
    if any(under.text.startswith(_BULLETS) and not boxed for _, under in stack.pairs):
        return False
    if len(stack.lower) > len(stack.upper) == 1 and not boxed:
        return False  # a section title, however close to its first row
    centred = [block for line in stack.between for block in line]
    return (
        boxed or stack.distance < TIGHT * pitch or len(centred) >= len(stack.pairs) + (not any(map(is_value, centred)))
    )


def _reads_on(stack: Stack, pitch: float, extents: Extents, top_aligned: bool) -> bool:
    """Whether the text shows it, where the lines of a cell are as far apart as rows are."""

    def overflowed(above: Block, under: Block) -> bool:
        room = extents[above.columns[-1]][1] - extents[above.columns.start][0]
        first_word = under.box.width * len(under.text.split()[0]) / len(under.text)
        return " " in above.text and above.box.width + first_word + CAP > room

    if stack.distance > 1.1 * pitch:
        return False
    only_below, only_above = len(stack.pairs) == len(stack.lower), len(stack.pairs) == len(stack.upper)
    if only_below and all(_runs_on(*pair) for pair in stack.pairs):
        return True
    in_first_column = stack.pairs[0][0].columns.start == 0
    if len(stack.pairs) == len(extents) or not (only_below or (only_above and not in_first_column)):
        return False
    # With its label and values missing, the line cannot be a row of its own.
    stranded = (
        top_aligned
        and only_below
        and not in_first_column
        and any(map(is_value, stack.upper))
        and not any(map(is_value, stack.lower))
    )
    return all(
        _runs_on(above, under) or (overflowed(above, under) and (stranded or not under.text[0].isupper()))
        for above, under in stack.pairs
    )
