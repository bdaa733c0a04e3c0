"""Joins wrapped lines into cells, and sorts the cells into rows."""

import re
from collections import defaultdict
from dataclasses import dataclass
from statistics import median

from core.evidence.tables.header import is_value
from core.evidence.tables.layout import CAP, Block, Line, Rules, joined, level, occupied, overlap

WIDEST_LEADING = 2.6 * CAP  # lines of one cell are never further apart
TIGHT = 0.88  # of the distance between rows: closer lines are wrapped text
_UNFINISHED = re.compile(r"(\S[-–/]|[,;±&+=]|\b(of|and|or|the|in|for|with|to|per|by|at))$")

Stack = list[tuple[Block, Block]]
"""The phrases of one line, each with the phrase right under it on another."""


@dataclass
class Row:
    top: float
    bottom: float
    """The levels of its first and last lines."""
    cells: list[Block]

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def find_rows(lines: list[Line], header_lines: int, rules: Rules, extents: list[tuple[float, float]]) -> list[Row]:
    stacks = _stacks(lines, rules)
    pitch = _row_pitch(lines[header_lines:])
    boxed = _is_boxed(lines[header_lines:], rules)
    below: dict[Block, Block] = {}
    for (upper, lower), stack in stacks.items():
        if lower < header_lines:
            wraps = _header_wraps(stack, lines[upper : lower + 1], pitch)
        else:
            wraps = upper >= header_lines and _body_wraps(stack, lines[upper : lower + 1], pitch, boxed, extents)
        if wraps:
            below.update((above, under) for above, under in stack if above.columns == under.columns)
    continued = set(below.values())
    cells = []
    for first in (block for line in lines for block in line if block not in continued):
        parts = [first]
        while parts[-1] in below:
            parts.append(below[parts[-1]])
        cells.append(Row(first.middle, parts[-1].middle, [joined(parts)]))
    return _aligned(cells, pitch, level(lines[header_lines - 1]))


def _stacks(lines: list[Line], rules: Rules) -> dict[tuple[int, int], Stack]:
    stacks = defaultdict(list)
    latest: dict[int, tuple[int, Block]] = {}
    for index, line in enumerate(lines):
        for block in line:
            if block.columns.start in latest:
                upper, above = latest[block.columns.start]
                stacks[upper, index].append((above, block))
            latest |= dict.fromkeys(block.columns, (index, block))
    return {
        pair: stack
        for pair, stack in stacks.items()
        if not any(rules.between(above.middle, under.middle, under.x) for above, under in stack)
    }


def _distance(stack: Stack) -> float:
    return median(under.middle - above.middle for above, under in stack)


def _separate_values(stack: Stack) -> bool:
    return any(
        is_value(above) and is_value(under) and not _runs_on(above, under) and under.columns == above.columns
        for above, under in stack
    )


def _runs_on(above: Block, under: Block) -> bool:
    opens = under.text[0] in "([±" and above.text[0] != under.text[0]
    return opens or bool(_UNFINISHED.search(above.text)) or above.text.count("(") > above.text.count(")")


def _row_pitch(body: list[Line]) -> float:
    """The usual distance from the last line of a row to the first line of the next."""
    fullest = max(map(len, body))
    steps = []
    for index, line in enumerate(body):
        above = next((other for other in body[:index][::-1] if occupied(other) & occupied(line)), None)
        if above and len(line) >= 0.7 * fullest:
            steps.append(level(line) - level(above))
    return median(steps) if steps else 2 * CAP


def _is_boxed(body: list[Line], rules: Rules) -> bool:
    """Whether rules part every row from the next."""
    bands = [[body[0]]]
    for above, line in zip(body, body[1:], strict=False):
        if rules.between(level(above), level(line)):
            bands.append([])
        bands[-1].append(line)
    several_rows = [band for band in bands if sum(len(line) == max(map(len, band)) for line in band) > 1]
    return len(bands) > 1 and len(several_rows) < 0.34 * len(bands)


def _header_wraps(stack: Stack, lines: list[Line], pitch: float) -> bool:
    if _distance(stack) > WIDEST_LEADING or any(above.columns != under.columns for above, under in stack):
        return False
    return len(lines) > 2 or _distance(stack) < TIGHT * pitch or any(under.text[0].islower() for _, under in stack)


def _body_wraps(stack: Stack, lines: list[Line], pitch: float, boxed: bool, extents: list[tuple[float, float]]) -> bool:
    upper, *between, lower = lines
    if _distance(stack) > WIDEST_LEADING or _separate_values(stack):
        return False
    if any(above.columns != under.columns for above, under in stack) and len(lower) > 1:
        return False
    if boxed or _distance(stack) < TIGHT * pitch:
        return True
    centred = [block for line in between for block in line]
    if centred and len(centred) >= len(stack):
        return True
    if len(stack) < len(lower) or _distance(stack) > 1.1 * pitch:
        return False
    if all(_runs_on(above, under) for above, under in stack):
        return True

    def overflowed(above: Block, under: Block) -> bool:
        left, right = extents[above.columns.start][0], extents[above.columns[-1]][1]
        first_word = under.box.width * len(under.text.split()[0]) / len(under.text)
        return " " in above.text and above.box.width + first_word + CAP > right - left

    partial = len(lower) < len(extents)
    return partial and all(
        _runs_on(above, under) or (under.text[0].islower() and overflowed(above, under)) for above, under in stack
    )


def _aligned(cells: list[Row], pitch: float, header_end: float) -> list[Row]:
    """Short cells found the rows; a taller one joins all that it reaches."""
    rows: list[Row] = []
    for cell in sorted(cells, key=lambda cell: cell.bottom - cell.top):
        reached = [row for row in rows if row.top - 0.5 * CAP < cell.bottom and cell.top < row.bottom + 0.5 * CAP]
        free = [row for row in reached if not any(overlap(cell.cells[0].columns, c.columns) for c in row.cells)]
        for row in free:
            row.cells += cell.cells
        if not free:
            rows.append(cell)
    rows.sort(key=lambda row: row.middle)
    for row in sorted(rows, key=lambda row: len(row.cells)):
        index = rows.index(row)
        hosts = _hosts(row, rows[:index], rows[index + 1 :], pitch, header_end)
        for host in hosts:
            host.cells += [cell for cell in row.cells if cell not in host.cells]
        if hosts:
            rows.remove(row)
    for index, row in enumerate(rows):
        for block in row.cells:
            block.rows = range(block.rows.start if block.rows else index, index + 1)
    return rows


def _hosts(row: Row, above: list[Row], below: list[Row], pitch: float, header_end: float) -> list[Row]:
    """The rows that this one belongs to, if it is only a label set between them."""
    own = occupied(row.cells)
    neighbours = [
        other
        for other in above[-1:] + below[:1]
        if not own & occupied(other.cells) and (other.middle < header_end + CAP) == (row.middle < header_end + CAP)
    ]
    if len(neighbours) == 2 and (
        neighbours[1].top - neighbours[0].bottom < 1.5 * pitch or neighbours[1].middle < header_end + CAP
    ):
        return neighbours
    return [other for other in neighbours if abs(other.middle - row.middle) < 1.1 * CAP]
