"""Refuses pictures that have text but no table: charts, photographs and prose."""

import re
from itertools import pairwise
from statistics import fmean, median

import numpy as np

from core.evidence.geometry import enclosing
from core.evidence.tables.layout import CAP, Block, NoTable, Rules
from core.evidence.tables.masks import window
from core.evidence.tables.rows import Row

# For each sign, the value that is normal in a table and the value that is typical of a chart.
SIGNS = {
    "drawn": (0.05, 0.4),
    "specks": (0.01, 0.15),
    "confidence": (0.97, 0.8),
    "filled": (0.75, 0.4),
    "shared_rows": (0.7, 0.3),
    "aligned": (0.97, 0.7),
    "row_gap": (4.5, 8),
}
MOST_DOUBT = 1.1  # each sign adds at most 1, so none refuses a table alone
PROSE_WORDS = 5
_LIST_MARKER = re.compile(r"[•·*–-]|[(\[]?\w{1,2}[.)\]]")


def doubt_from_marks(phrases: list[Block], mask: np.ndarray) -> float:
    """Refuses drawings and textures before any time goes into reading them."""
    drawings = [phrase.box for phrase in phrases if phrase.box.height > 2.3 * CAP and not phrase.turned]
    return _doubt(
        0,
        drawn=sum(int(window(mask, box).sum()) for box in drawings) / max(int(mask.sum()), 1),
        specks=fmean(p.box.height < 0.55 * CAP and p.box.width < 1.4 * p.box.height for p in phrases),
    )


def check_shape(rows: list[Row], columns: list[list[Block]]) -> None:
    """`columns` holds the cells of the body."""
    if sum(map(bool, columns)) < 2 or len(rows) < 2:
        raise NoTable


def check_grid(rows: list[Row], columns: list[list[Block]], rules: Rules, doubt: float) -> None:
    columns_in_use = [column for column in columns if column]
    if _is_prose(columns, rules):
        raise NoTable
    _doubt(
        doubt,
        confidence=fmean(cell.confidence for column in columns for cell in column),
        filled=sum(len(cell.columns) for row in rows for cell in row.cells) / len(rows) / len(columns),
        shared_rows=fmean(len(row.cells) > 1 for row in rows),
        aligned=fmean(flush for column in columns_in_use[1:] for flush in _flush(column)),
        row_gap=median(below.top - above.bottom for above, below in pairwise(rows)) / CAP,
    )


def _doubt(earlier: float, **values: float) -> float:
    doubt = earlier
    for sign, value in values.items():
        table, chart = SIGNS[sign]
        doubt += min(max((value - table) / (chart - table), 0), 1)
    if doubt > MOST_DOUBT:
        raise NoTable
    return doubt


def _flush(column: list[Block]) -> list[bool]:
    """For each cell, whether another shares its left edge, centre or right edge."""
    marks = np.array([(cell.box.left, cell.x, cell.box.right) for cell in column])
    return [len(column) == 1 or bool(((abs(marks - own) < 0.3 * CAP).sum(axis=0) > 1).any()) for own in marks]


def _is_prose(columns: list[list[Block]], rules: Rules) -> bool:
    """Paragraphs side by side, or a list: long text in every well-filled column, and no rules across it."""
    cells = [cell for column in columns for cell in column]
    width = enclosing(cell.box for cell in cells).width
    fullest = max(map(len, columns))
    return sum(rule.width > 0.8 * width for rule in rules.horizontal) < 2 and all(
        all(_LIST_MARKER.fullmatch(cell.text) for cell in column)
        or fmean(len(cell.text.split()) for cell in column) >= PROSE_WORDS
        for column in columns
        if len(column) > 0.4 * fullest
    )
