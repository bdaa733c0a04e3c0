"""How well a grid that was read agrees with the true one, from 0 to 1."""

import math
import unicodedata
from collections.abc import Sequence
from itertools import product, zip_longest
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cdist
from scipy.optimize import linear_sum_assignment

Grid = Sequence[Sequence[str]]

DASHES = "−–—‐‑‒"
NO_VALUE = ("", "-", "nan")
# The thresholds of Liu et al. (DePlot, 2023): beyond them a name or a value earns nothing.
NAME_DISTANCE, VALUE_ERROR = 0.5, 0.1


def cell_f1(truth: Grid, read: Grid) -> float:
    """The F1 of filled cells whose text is exact, once rows and columns are lined up in order.

    A missed or extra row costs its own cells, and does not put those after it out of place.
    """
    truth, read = _normalised(truth), _normalised(read)
    slots = product(_line_up(truth, read), _line_up(_flipped(truth), _flipped(read)))
    exact = sum("" != truth[row][column] == read[at][under] for (row, at), (column, under) in slots)
    return _f1(exact, sum(len(_filled(row)) for row in [*truth, *read]))


def rms_f1(truth: Grid, read: Grid) -> float:
    """Relative mapping similarity: values are paired by name, and each pair earns how alike both are.

    Order does not count, nor whether series run down or across.
    """
    wanted, read = _entries(_normalised(truth)), _normalised(read)
    return max(_mapping_f1(wanted, _entries(grid)) for grid in (read, _flipped(read)))


def _f1(matched: float, total: int) -> float:
    return 2 * matched / total if total else 0.0


def _normalised(grid: Grid) -> Grid:
    """Short rows are padded, and case, spacing, superscripts and the kind of dash are ignored."""

    def plain(text: str) -> str:
        letters = unicodedata.normalize("NFKC", text).casefold()
        return "".join("-" if letter in DASHES else letter for letter in letters if not letter.isspace())

    return _flipped(_flipped([[plain(cell) for cell in row] for row in grid]))


def _flipped(grid: Grid) -> Grid:
    return list(zip_longest(*grid, fillvalue=""))


def _filled(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if cell]


class _Pairing(NamedTuple):
    shared: int = 0
    pairs: tuple[tuple[int, int], ...] = ()


def _line_up(truth: Grid, read: Grid) -> tuple[tuple[int, int], ...]:
    """The pairing of rows, in order, under which they have the most cells in common."""
    previous = [_Pairing()] * (len(read) + 1)
    for row, wanted in enumerate(map(_filled, truth)):
        current = [_Pairing()]
        for at, found in enumerate(map(_filled, read)):
            shared, pairs = previous[at]
            paired = _Pairing(shared + LCSseq.similarity(wanted, found), (*pairs, (row, at)))
            current.append(max(previous[at + 1], current[at], paired, key=lambda pairing: pairing.shared))
        previous = current
    return previous[-1].pairs


class _Entry(NamedTuple):
    name: str
    value: str


def _entries(grid: Grid) -> list[_Entry]:
    """Each value under its category and series. A chart seldom prints the name of a lone series, so none is asked."""
    if len(grid) == 2 and len(grid[0]) > 2:
        grid = _flipped(grid)
    if not grid:
        return []
    series = grid[0][1:] if len(grid[0]) > 2 else [""]
    cells = ((category, *cell) for category, *values in grid[1:] for cell in zip(series, values, strict=False))
    return [_Entry(category + name, value) for category, name, value in cells if value not in NO_VALUE]


def _mapping_f1(wanted: Sequence[_Entry], found: Sequence[_Entry]) -> float:
    names = [entry.name for entry in wanted], [entry.name for entry in found]
    distance = cdist(*names, scorer=Levenshtein.normalized_distance, dtype=np.float64)
    likeness = np.where(distance < NAME_DISTANCE, 1 - distance, 0)
    pairs = zip(*linear_sum_assignment(likeness, maximize=True), strict=True)
    earned = sum(likeness[one, other] * _agreement(wanted[one].value, found[other].value) for one, other in pairs)
    return _f1(float(earned), len(wanted) + len(found))


def _agreement(wanted: str, found: str) -> float:
    try:
        true, value = (float(text.translate(str.maketrans("", "", ",%$"))) for text in (wanted, found))
    except ValueError:
        return float(wanted == found)
    error = abs(value / true - 1) if true else math.inf if value else 0
    return 1 - error if error < VALUE_ERROR else 0.0
