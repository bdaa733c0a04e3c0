"""Rows, columns and series: which values stand in line with one, in what order, and which way they go."""

import re
import statistics
from dataclasses import replace
from typing import Any

from core.compute.lookup import Found, main_values, several
from core.compute.operands import number
from core.compute.values import Quantity, Truth, greater
from core.errors import FailedCall
from core.evidence.numbers import parse_number
from core.names.words import words_of

# Below this correlation with its order, a series has no overall direction to speak of.
CLEAR_TREND = 0.5


def is_summary(found: Found, axis: int) -> bool:
    header = found.sheet.headers(axis)[found.place[axis]]
    words = [word for word in words_of(header[-1] if header else "") if word.weight and not word.bracketed]
    plain = len(found.sheet.headers(axis)) > 2 and all(word.weight < 1 for word in words)
    return plain and any(word.is_in("summaries") for word in words)


def peers_of(found: Found) -> list[Found]:
    """What the first name competes with."""
    axis = found.search.axis_of(0, found.place) if found.search.names else 0
    if axis is None:
        raise FailedCall(f"No row, column or series is called '{found.search.names[0]}'.")
    peers = [Found(found.search, place, found) for place in found.search.peers(0, found.place, axis)]
    main = main_values(peers)
    peers = main if any(each.place == found.place for each in main) else peers
    return [each for each in peers if each.place == found.place or not is_summary(each, axis)]


def in_order(line: list[Found]) -> list[Found]:
    """As printed, unless the labels count down, as years in a bar chart often do."""
    axis = int(len({each.place[1] for each in line}) > 1)
    labels = [" ".join(each.sheet.headers(axis)[each.place[axis]][-1:]) for each in line]
    steps = [int(year[0]) if (year := re.search(r"\b[12]\d{3}\b", text)) else parse_number(text) for text in labels]
    known = [step for step in steps if step is not None]
    counts_down = len(known) == len(line) > 1 and known[0] > known[-1] and known == sorted(known, reverse=True)
    return line[::-1] if counts_down else line


def is_block(found: list[Found]) -> bool:
    """Whether they run both down and across."""
    return all(len({each.place[axis] for each in found}) > 1 for axis in (0, 1))


def in_series(given: Any) -> list[Quantity]:
    if not isinstance(given, list) or len(given) < 2:
        raise FailedCall("A trend needs a row, a column or a series: use cells().")
    if all(isinstance(each, Found) and each.search is given[0].search for each in given):
        if is_block(given):
            raise several(given, given[0].search.names)
        given = given if given[0].named else in_order(given)
    return list(map(number, given))


def step_up(before: Quantity, after: Quantity) -> Truth:
    step = greater(after, before)
    level = ("it stays level for a step",) * (after.value == before.value)
    return replace(step, doubts=step.doubts + level)


def rises_overall(series: list[Quantity]) -> Truth:
    ends = greater(series[-1], series[0])
    heights = [each.value * each.multiple for each in series]
    slope = statistics.correlation(range(len(heights)), heights) if len(set(heights)) > 1 else -1
    unclear = slope < CLEAR_TREND if ends.holds else slope > 0
    return replace(ends, doubts=ends.doubts + ("the series has no clear direction",) * unclear)
