"""How figures and tables are named: at the head of a caption, and in a claim."""

import re
from typing import NamedTuple

# "3", "3.1", "S2", "A.1", "B-2", "IV", or the lone letter of an appendix.
NUMBER = r"(?:[A-Z]{1,2}[.-]?)?\d{1,3}(?:\.\d{1,2})?(?!\d)|\b[IVXL]{1,7}\b|\b[A-Z]\b"
SERIES = r"(?P<series>supp(?:l(?:ementa(?:ry|l))?)?\.?|supporting|extended\s+data|appendix)\s+"
# Some journals space the letters of a label out.
_FIGURE, _TABLE = " ?".join("figure") + r"|fig\.?", " ?".join("table") + r"|tab\.?"
# Floats that are not evidence. They are found all the same, so that a neighbour does not take them in.
_OTHER = "algorithm|listing|scheme|box"
_LABEL = re.compile(
    rf"[^\w\s(\[“\"']?\s?(?=[A-Z])(?i:(?:{SERIES})?(?:(?P<figure>{_FIGURE})|(?P<table>{_TABLE})|{_OTHER}))"
    rf"\s*(?P<number>{NUMBER})\s*(?P<mark>[.:|—–]|-(?=\s))?\s*(?P<rest>.*)"
)


class Label(NamedTuple):
    kind: str
    """ "figure", "table" or "other"."""
    number: str
    mark: str
    """The punctuation after the number."""
    rest: str


def in_series(series: str | None, number: str) -> str:
    """The number of "Supplementary Table 1" is S1, which keeps it apart from Table 1."""
    if not series or not number[0].isdigit():
        return number
    return {"s": "S", "e": "ED", "a": "A"}[series[0].lower()] + number


def leading_label(text: str) -> Label | None:
    if not (match := _LABEL.match(text)):
        return None
    kind = "figure" if match["figure"] else "table" if match["table"] else "other"
    return Label(kind, in_series(match["series"], match["number"]), match["mark"] or "", match["rest"])
