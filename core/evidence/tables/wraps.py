"""Decides which lines continue the cell above them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from core.evidence.tables.layout import CAP, Block, Extents, Line, Rules, is_value, level, occupied

WIDEST_LEADING = 2.6 * CAP  # lines of one cell are never further apart
TIGHT = 0.88  # of the distance between rows: closer lines are wrapped text
_UNFINISHED = re.compile(r"(\S ?[-–/]|[,;±&=]|\b(of|and|or|the|in|for|with|to|per|by|at))$")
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
    steps, sure_steps = [], []
    for index, line in enumerate(body):
        above = next((other for other in reversed(body[:index]) if occupied(other) & occupied(line)), None)
        if above and len(line) >= 0.7 * fullest:
            steps.append(level(line) - level(above))
            if _opens_row(line):
                sure_steps.append(steps[-1])
    return median(sure_steps or steps or [2 * CAP])


def _opens_row(line: Line) -> bool:
    """Wrapped lines may be as full as rows, but they seldom hold a whole value or have capitals throughout."""
    whole_values = any(is_value(cell) and cell.text[0] not in "([±" and not _closes_bracket(cell) for cell in line)
    return whole_values or not any(cell.text[0].islower() or cell.text[0] in "([" for cell in line)


def _closes_bracket(block: Block) -> bool:
    return bool(re.match(r"[^(\[]{2,}[)\]]|[A-Z][)\]]$", block.text))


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
        if (_reads_on(stack, pitch, extents, top_aligned) and not (top_aligned and id(stack.lower) in row_starts)) or (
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
    unclosed = bool(re.search(r"[(\[][^)\]]*$", above.text))
    return opens or unclosed or bool(_UNFINISHED.search(above.text)) or under.text in (")", "]")


def _header_wraps(stack: Stack, pitch: float) -> bool:
    if stack.distance > WIDEST_LEADING or any(above.columns != under.columns for above, under in stack.pairs):
        return False
    mid_sentence = any(
        under.text[0].islower() or _closes_bracket(under) or _UNFINISHED.search(above.text)
        for above, under in stack.pairs
    )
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
    pairs = stack.pairs
    only_below, only_above = len(pairs) == len(stack.lower), len(pairs) == len(stack.upper)
    in_first_column = pairs[0][0].columns.start == 0
    if stack.distance > 1.1 * pitch or not (only_below or (only_above and not in_first_column)):
        return False
    if _is_row_of_errors(stack) or any(under.text.startswith(_BULLETS) for _, under in pairs):
        return False

    def overflowed(above: Block, under: Block) -> bool:
        room = extents[above.columns[-1]][1] - extents[above.columns.start][0]
        first_word = under.box.width * len(under.text.split()[0]) / len(under.text)
        return above.box.width + first_word + CAP > room

    def mid_sentence(above: Block, under: Block) -> bool:
        return under.text[0].islower() and (" " in above.text or above.text[0].isupper())

    if not all(_runs_on(*pair) or overflowed(*pair) for pair in pairs):
        return False
    signs = [_runs_on(*pair) or mid_sentence(*pair) for pair in pairs]
    if len(pairs) == len(extents):
        return 2 * sum(signs) > len(signs) and (signs[0] or len(signs) > 2)
    # With its label and values missing, the line cannot be a row of its own.
    stranded = top_aligned and only_below and not in_first_column and any(map(is_value, stack.upper))
    return any(signs) or (stranded and all(" " in above.text for above, _ in pairs))


def _is_row_of_errors(stack: Stack) -> bool:
    """Regression tables give the standard errors a row of their own, in brackets under every estimate."""
    errors = [
        above for above, under in stack.pairs if is_value(above) and re.fullmatch(r"[(\[][-−.\d]+[)\]]\**", under.text)
    ]
    return len(errors) == len(stack.lower) == sum(map(is_value, stack.upper))
