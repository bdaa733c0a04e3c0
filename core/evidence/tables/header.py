"""Decides where the header ends."""

from itertools import pairwise

from core.evidence.tables.layout import Block, Line, Rules, is_value, level, occupied

MOST_HEADER_LINES = 8


def count_header_lines(lines: list[Line], rules: Rules) -> int:
    width = max(occupied(block for line in lines for block in line)) + 1
    left, right = min(line[0].x for line in lines), max(line[-1].x for line in lines)
    named: set[int] = set()
    unruled = 0
    for count, (line, below) in enumerate(pairwise(lines[: MOST_HEADER_LINES + 1]), 1):
        if unruled and _holds_data(line):
            break
        named |= occupied(block for block in line if len(block.columns) == 1 and len(line) > 1)
        complete = len(named - {0}) >= 0.75 * (width - 1)
        between = rules.between(level(line), level(below))
        ruled = sum(rule.width for rule in between) > 0.8 * (right - left) and any(r.left < left for r in between)
        if complete and (ruled or (between and _holds_data(below))):
            return count
        if complete and not unruled and (_holds_data(below) or len(below) == 1):
            unruled = count
    return unruled or 1


def _holds_data(line: Line) -> bool:
    values = [block for block in line if block.columns.start and is_value(block) and block.text[0] not in "(["]
    return line[0].columns.start == 0 and 2 * len(values) >= max(len(line) - 1, 1)


def count_label_columns(columns: list[list[Block]]) -> int:
    """Those before the first column of values; only the first, in a table of text."""
    holds_values = [2 * sum(map(is_value, column)) >= len(column) > 0 for column in columns]
    return holds_values.index(True, 1) if any(holds_values[1:]) else 1
