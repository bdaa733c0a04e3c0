"""Joins wrapped lines into cells, and sorts the cells into rows."""

from dataclasses import dataclass

from core.evidence.tables.layout import CAP, Block, Extents, Line, Rules, joined, level, occupied, overlap
from core.evidence.tables.wraps import continuations, row_pitch


@dataclass
class Row:
    top: float
    bottom: float
    """The levels of its first and last lines."""
    cells: list[Block]

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def find_rows(header: list[Line], body: list[Line], rules: Rules, extents: Extents) -> list[Row]:
    below = continuations(header, body, rules, extents)
    continued = set(below.values())
    levels = {block: height for line in header + body for height in [level(line)] for block in line}
    cells = []
    for first in (block for block in levels if block not in continued):
        parts = [first]
        while parts[-1] in below:
            parts.append(below[parts[-1]])
        cells.append(Row(levels[first], levels[parts[-1]], [joined(parts)]))
    return _aligned(cells, row_pitch(body), level(header[-1]))


def blocks_of(rows: list[Row]) -> list[Block]:
    """Each cell once, though it may be in several rows."""
    return list(dict.fromkeys(block for row in rows for block in row.cells))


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
