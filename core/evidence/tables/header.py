"""Decides where the header ends."""

from itertools import pairwise

from core.evidence.tables.layout import Block, Line, Rules, is_value, level, occupied
from core.evidence.tables.rows import Row

MOST_HEADER_LINES = 8


def count_header_lines(lines: list[Line], rules: Rules) -> int:
    """The header runs until the columns have names, and then to the next long rule or to the first line of data."""
    width = max(occupied(block for line in lines for block in line)) + 1
    left, right = min(line[0].x for line in lines), max(line[-1].x for line in lines)
    named: set[int] = set()
    without_rule = 0
    for count, (line, below) in enumerate(pairwise(lines[: MOST_HEADER_LINES + 1]), 1):
        if without_rule and _holds_data(line) and len(line) > 0.6 * width:
            break
        named |= occupied(block for block in line if len(block.columns) == 1 and len(line) > 1)
        if len(named - {0}) < 0.75 * (width - 1):
            continue
        between = rules.between(level(line), level(below))
        crosses_all = any(rule.left < left and right < rule.right for rule in between)
        under_names = sum(rule.width for rule in between) > 0.7 * (right - left) and below[0].columns.start == 0
        if crosses_all or under_names or (between and _holds_data(below)):
            return count
        if not without_rule and (_holds_data(below) or len(below) == 1):
            without_rule = count
    return without_rule or 1


def first_section(header: list[Row]) -> int | None:
    """Where later rows have section titles and the first have none, theirs was taken for a part of the header."""
    lone = (index for index, row in enumerate(header) if [cell.columns for cell in row.cells] == [range(1)])
    return next((index for index in lone if index), None)


def _holds_data(line: Line) -> bool:
    values = [block for block in line if block.columns.start and is_value(block) and block.text[0] not in "(["]
    has_label = line[0].columns.start == 0 or not is_value(line[0])
    return has_label and 2 * len(values) >= max(len(line) - 1, 1)


def count_label_columns(columns: list[list[Block]]) -> int:
    """Those before the first column of values; only the first, in a table of text."""
    holds_values = [2 * sum(map(is_value, column)) >= len(column) > 0 for column in columns]
    return holds_values.index(True, 1) if any(holds_values[1:]) else 1
