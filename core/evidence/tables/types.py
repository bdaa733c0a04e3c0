"""A parsed table. Rows and columns count from 0 here; the tools count from 1."""

from functools import cached_property

from core.evidence.geometry import Box
from core.record import Record


class Cell(Record):
    row: int
    column: int
    row_span: int = 1
    column_span: int = 1
    text: str
    box: Box
    confidence: float
    number: float | None = None
    """The leading value: 76.1 for "76.1 ± 0.3", 12 for "12 (4.5%)"."""
    header: tuple[str, ...] = ()
    """The column headers above this cell, outermost first."""


class Table(Record):
    cells: tuple[Cell, ...]
    """The non-empty cells, in reading order. A merged cell appears once."""
    header_rows: int
    label_columns: int = 1
    """How many columns on the left name the rows."""
    section_rows: tuple[int, ...] = ()
    """Rows that only title the rows below them."""
    caption: str = ""
    footnote: str = ""

    @cached_property
    def slots(self) -> list[list[Cell | None]]:
        """The rectangular layout, with a merged cell in every slot that it covers."""
        height = max(cell.row + cell.row_span for cell in self.cells)
        width = max(cell.column + cell.column_span for cell in self.cells)
        slots: list[list[Cell | None]] = [[None] * width for _ in range(height)]
        for cell in self.cells:
            for row in slots[cell.row : cell.row + cell.row_span]:
                row[cell.column : cell.column + cell.column_span] = [cell] * cell.column_span
        return slots

    @property
    def grid(self) -> list[list[str]]:
        return [[cell.text if cell else "" for cell in row] for row in self.slots]
