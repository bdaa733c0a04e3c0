"""A parsed table or chart as CSV, in which no cell can run as a formula."""

import csv
import io
import re

_PLAIN_NUMBER = re.compile(r"[-+]?[0-9.,]+(?:[eE][-+]?[0-9]+)?%?|-")


def as_csv(grid: list[list[str]]) -> str:
    """The byte order mark tells Excel that this is UTF-8."""
    buffer = io.StringIO()
    # Quoted throughout, so that a program which splits at semicolons finds no new cell inside one.
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(map(_as_text, row) for row in grid)
    return f"\ufeff{buffer.getvalue()}"


def _as_text(cell: str) -> str:
    if _PLAIN_NUMBER.fullmatch(number := cell.replace("−", "-")):
        return number
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
