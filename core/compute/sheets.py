"""Tables and charts in one shape: values under the headers of a row and a column."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.compute.values import MULTIPLES, Quantity, scaled
from core.conversation import image_name
from core.evidence.charts.types import Chart
from core.evidence.geometry import Box
from core.evidence.numbers import parse_number
from core.evidence.tables.types import Cell, Table
from core.names.headers import Header

Place = tuple[int, int]

MOST_SETTINGS = 2
_SUFFIX = re.compile(r"[^a-zA-Z(±]*\d ?([kKMBT])\b")
_BRACKETED = re.compile(r"[\d,./ ]+\(\s*([\d.]+)\s*(%?)\s*\)")
_GROUP_SIZE = re.compile(r"\(?[nN] ?= ?[\d,]+\)?")
_HEADED_MULTIPLES = {
    "K": r"(?i:thousand)|\(\$?[kK]\)|'000",
    "M": r"(?i:million)|\(\$?M\)",
    "B": r"(?i:billion|\bbn\b)|\(\$?B\)",
    "T": r"(?i:trillion)",
}


@dataclass(frozen=True)
class Entry:
    text: str
    quantity: Quantity | None
    box: Box | None
    confidence: float = 1


@dataclass(frozen=True, eq=False)
class Sheet:
    evidence: int
    subject: str
    """The caption and the titles, which say what is measured."""
    corner: Header
    """What the rows' labels are: the headings above them, or the title of the category axis."""
    footnote: str
    panel: str
    rows: dict[int, Header]
    columns: dict[int, Header]
    entries: dict[Place, Entry]
    source: Table | Chart

    @property
    def name(self) -> str:
        return f"{image_name(self.evidence)} {self.panel}".strip()

    @property
    def context(self) -> Header:
        """All that is said of every value."""
        return self.subject, *self.corner, self.footnote, self.name

    def headers(self, axis: int) -> dict[int, Header]:
        return self.columns if axis else self.rows


def from_table(table: Table, evidence: int, caption: str) -> Sheet:
    slots = table.slots
    headings = table.headers("column")
    columns = {index: headings[index] for index in range(table.label_columns, len(headings))}
    body = [index for index in range(table.header_rows, len(slots)) if index not in table.section_rows]
    # A column of words, such as a backbone, helps to name its row.
    worded = [column for column in columns if _is_worded([slots[row][column] for row in body])]
    rows = _row_headers(table, body, worded)
    # So does a setting, such as a learning rate, where the rows cannot be told apart without it.
    for column in list(columns)[:-1][:MOST_SETTINGS]:
        if column not in worded and 4 * len(set(rows.values())) <= 3 * len(body):
            worded.append(column)
            rows = _row_headers(table, body, worded)
    entries = {
        (row, column): _cell_entry(cell, " ".join([*rows[row], *columns[column]]))
        for row in rows
        for column in columns
        if (cell := slots[row][column])
    }
    # A second label, such as a trial's country, can be asked for too.
    for column in range(1, table.label_columns):
        columns[column] = headings[column]
        entries |= {(row, column): Entry(cell.text, None, cell.box) for row in rows if (cell := slots[row][column])}
    for (row, column), entry in entries.items():
        share = entries.get((row, column + 1))
        if entry.quantity and share and is_share(columns[column + 1], columns[column]):
            entries[row, column] = replace(entry, quantity=replace(entry.quantity, percent=share.quantity))
    subject = " ".join(filter(None, [caption, table.caption]))
    corner = tuple(text for column in [*range(table.label_columns), *worded] for text in headings[column])
    return Sheet(evidence, subject, corner, table.footnote, "", rows, columns, _with_fractions(entries), table)


def _row_headers(table: Table, body: list[int], worded: list[int]) -> dict[int, Header]:
    """A row with no value but group sizes, or a p-value at its end, heads the rows below it."""
    labels = table.headers("row")
    rows: dict[int, Header] = {}
    lead: Header = ()
    for row in body:
        cells = table.slots[row]
        filled = [bool(cell and not _GROUP_SIZE.fullmatch(cell.text)) for cell in cells[table.label_columns :]]
        own = (*labels[row], *(cell.text for column in worded if (cell := cells[column])))
        heads = not any(filled[:-1] if len(filled) > 2 else filled)
        lead = own if heads else () if row - 1 in table.section_rows else lead
        rows[row] = (*(level for level in lead if level not in own), *own)
    return rows


def is_share(header: Header, before: Header) -> bool:
    """Whether a column gives the one before it as percentages."""
    return header[-1:] in [("%",), ("(%)",)] and header[:-1] == before[:-1]


def from_chart(chart: Chart, evidence: int, caption: str, panel: str = "") -> Sheet:
    header, *body = chart.grid
    places = defaultdict(list)
    for index, (label, *_) in enumerate(body):
        places[label].append(index)
    titles = f"{chart.title} {chart.value_axis.title}"
    multiple = _headed(titles) or 1
    entries = {}
    for column, series in enumerate(chart.series):
        free = {label: iter(rows) for label, rows in places.items()}
        total = sum(point.value for point in series.points)
        for point in series.points:
            doubts = ("the chart's values are a model's estimates",) * (point.source == "estimated")
            quantity = Quantity(point.value, point.tolerance or 0, multiple, doubts=doubts)
            if chart.kind == "pie" and total > 0 and not 90 < total < 110:
                quantity = replace(quantity, percent=scaled(replace(quantity, multiple=1), 100 / total))
            text = f"{point.value:.12g}" + f" ± {quantity.slack:.2g}" * (quantity.slack > 0)
            entries[next(free[point.label]), column] = Entry(text, quantity, point.box)
    return Sheet(
        evidence,
        " ".join(f"{caption} {titles}".split()),
        (chart.category_axis.title,),
        "",
        panel,
        {index: (row[0],) for index, row in enumerate(body)},
        {index: tuple(filter(None, [name or chart.value_axis.title])) for index, name in enumerate(header[1:])},
        entries if re.search(r"%|(?i:percent)", titles) else _with_fractions(entries),
        chart,
    )


def _is_worded(cells: Sequence[Cell | None]) -> bool:
    return 2 * sum(cell.number is None and any(map(str.isalpha, cell.text)) for cell in cells if cell) > len(cells)


def _cell_entry(cell: Cell, headers: str) -> Entry:
    if cell.number is None:
        return Entry(cell.text, None, cell.box, cell.confidence)
    suffix = _SUFFIX.match(cell.text)
    quantity = Quantity(cell.number, multiple=MULTIPLES[suffix[1].upper()] if suffix else _headed(headers) or 1)
    bracketed = _BRACKETED.match(cell.text)
    if bracketed and (bracketed[2] or "%" in headers or cell.number.is_integer()):
        share = parse_number(bracketed[1])
        quantity = replace(quantity, percent=None if share is None else Quantity(share))
    elif "%" in cell.text or "%" in headers:
        quantity = replace(quantity, percent=quantity)
    # "<0.001" is below 0.001, and equal to it as a claim would round it.
    if bound := re.match(r"\s*([<>])", cell.text):
        quantity = replace(quantity, value=quantity.value * (1 - 1e-6 if bound[1] == "<" else 1 + 1e-6))
    return Entry(cell.text, quantity, cell.box, cell.confidence)


def _headed(headers: str) -> float | None:
    return next((MULTIPLES[key] for key, pattern in _HEADED_MULTIPLES.items() if re.search(pattern, headers)), None)


def _with_fractions(entries: dict[Place, Entry]) -> dict[Place, Entry]:
    """A value is a fraction if nothing in its column is above 1."""
    larger = {column for (_, column), entry in entries.items() if entry.quantity and abs(entry.quantity.value) > 1}
    return {
        place: replace(entry, quantity=replace(entry.quantity, percent=scaled(entry.quantity, 100), fraction=True))
        if entry.quantity and not entry.quantity.percent and place[1] not in larger
        else entry
        for place, entry in entries.items()
    }
