"""Readers that return a person's corrections. The shared parses stay as they were read."""

from collections.abc import Sequence

from core.evidence.charts.types import Chart
from core.evidence.geometry import Box, enclosing
from core.evidence.numbers import parse_number
from core.evidence.pictures import Picture
from core.evidence.readers import Readers
from core.evidence.tables.types import Cell, Table
from core.trace import Correction, Item


class CorrectedReaders(Readers):
    def __init__(self, shared: Readers, item: Item, corrections: Sequence[Correction]) -> None:
        super().__init__(server=shared.server)
        self._shared = shared
        self._corrections = [(item.evidence[each.evidence].picture.digest, each) for each in corrections]

    def table(self, picture: Picture) -> Table:
        table = self._shared.table(picture)
        for correction in self._of(picture, None):
            table = _with_cell(table, correction)
        return table

    def chart(self, picture: Picture, box: Box | None = None) -> Chart:
        return self._corrected(picture, self._shared.chart(picture, box))

    def charts(self, picture: Picture) -> list[tuple[str, Chart]]:
        return [(name, self._corrected(picture, chart)) for name, chart in self._shared.charts(picture)]

    def _corrected(self, picture: Picture, chart: Chart) -> Chart:
        for correction in self._of(picture, chart.box):
            chart = _with_point(chart, correction)
        return chart

    def _of(self, picture: Picture, chart: Box | None) -> list[Correction]:
        """A panel is the same one whatever box was drawn around it."""

        def is_about(box: Box | None) -> bool:
            return chart.contains(*box.centre) if chart and box else chart is box

        return [each for digest, each in self._corrections if digest == picture.digest and is_about(each.chart)]


def value_at(parse: Table | Chart, place: tuple[int, int]) -> tuple[str, str] | None:
    """The name and the text of a cell or a point, if there is such a place."""
    first, second = place
    if isinstance(parse, Chart):
        if first not in range(len(parse.series)) or second not in range(len(parse.series[first].points)):
            return None
        series, point = parse.series[first], parse.series[first].points[second]
        return " / ".join(filter(None, [series.name, point.label])), f"{point.value:.12g}"
    if first not in range(len(parse.slots)) or second not in range(len(parse.slots[0])):
        return None
    is_header = first < parse.header_rows or second < parse.label_columns
    levels = () if is_header else (*parse.headers("row")[first], *parse.headers("column")[second])
    return " / ".join(levels) or f"row {first + 1}, column {second + 1}", parse.grid[first][second]


def _with_cell(table: Table, correction: Correction) -> Table:
    if not _fits(table, correction):
        return table
    row, column = correction.place
    old = table.slots[row][column] or Cell(row=row, column=column, text="", box=_gap(table, row, column), confidence=1)
    new = old.model_copy(update={"text": correction.after, "number": parse_number(correction.after), "confidence": 1.0})
    cells = sorted([*(cell for cell in table.cells if cell is not old), new], key=lambda cell: (cell.row, cell.column))
    # A copy would carry the old table's cached layout along.
    return Table.model_validate({name: getattr(table, name) for name in Table.model_fields} | {"cells": cells})


def _gap(table: Table, row: int, column: int) -> Box:
    """Where a cell that was read as empty must be."""
    across = enclosing(cell.box for cell in [each for each in table.cells if each.row == row] or table.cells)
    down = enclosing(cell.box for cell in [each for each in table.cells if each.column == column] or table.cells)
    return Box(down.left, across.top, down.right, across.bottom)


def _with_point(chart: Chart, correction: Correction) -> Chart:
    if not _fits(chart, correction):
        return chart
    line, index = correction.place
    series, points = list(chart.series), list(chart.series[line].points)
    exact = {"value": parse_number(correction.after), "source": "printed", "tolerance": None}
    points[index] = points[index].model_copy(update=exact)
    series[line] = series[line].model_copy(update={"points": tuple(points)})
    return chart.model_copy(update={"series": tuple(series)})


def _fits(parse: Table | Chart, correction: Correction) -> bool:
    """Another release, or another box, may lay the same picture out differently."""
    found = value_at(parse, correction.place)
    return found is not None and (found[0] == correction.name or found[1] == correction.before != "")
