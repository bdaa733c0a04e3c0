"""Checks doubtful readings against the form that the rest of their column has."""

import re
from collections import Counter
from itertools import product

from core.evidence.tables.layout import Block

SURE = 0.995  # a reading this confident stands, however unusual
FEWEST_EXAMPLES = 3
REPAIRED_CONFIDENCE = 0.8
# What small print is mistaken for, and what was printed.
_SLIPS = (
    (r"%?9[6b]?(?=[)\]}]?$)|%[6b]", "%"),
    (r"[OoQD]|^a$", "0"),
    (r"[lIif]", "1"),
    (r"B(?=[\d.])|^B$|(?<=[.=])B", "8"),  # 7B is a model's size
    (r"[\]}]", ")"),
    (r"[\[{]", "("),
    (r"(?<=\d),(?=\d)", "."),
    (r"(?<![\d.,])0(?=\d)", "0."),
    (r"(?<=\d) ?\+ ?(?=\d)", " ± "),
)


def proofread(column: list[Block]) -> None:
    """Where a doubtful cell breaks its column's form, takes another reading of it that keeps to the form."""
    forms = Counter(_form(cell.text) for cell in column)
    for cell in column:
        own = forms[_form(cell.text)]
        if cell.confidence >= SURE or not cell.readings:
            continue
        repairs = [
            re.sub(slip, printed, text) for text, (slip, printed) in product([cell.text, *cell.readings], _SLIPS)
        ]
        for text in cell.readings + repairs:
            if "9" in _form(text) and forms[_form(text)] >= max(FEWEST_EXAMPLES, 2 * own):
                cell.text, cell.confidence = text, min(cell.confidence, REPAIRED_CONFIDENCE)
                break


def _form(text: str) -> str:
    """The text with its values, signs and stars left out: "9.99(9%)" for "−12.50* (7%)"."""
    text = re.sub(r"[\s*]|^[-−+]", "", text)
    return re.sub(r"(?<![.9])9+", "9", re.sub("[0-9]", "9", text))
