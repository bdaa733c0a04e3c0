"""Ties the numbers in a turn's text to the places in the evidence where they were read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from core.claims.audit.comparisons import NUMBER, numbers_in, value_of
from core.compute.values import EPSILON, rounding_of
from core.evidence.geometry import Box
from core.tools.focus import entries
from core.trace import Observation

MOST_NUMBERS = 500


class Spot(NamedTuple):
    evidence: int
    box: Box


Piece = tuple[str, list[Spot]]
"""A run of the text, and where it was read. A text's pieces join up to the text."""
Value = tuple[str, Spot]


def in_result(seen: Observation) -> list[Piece]:
    """A result lists its values in order, so two equal ones each get their own cell."""
    pieces: list[Piece] = []
    done = 0
    for text, spot in _returned(seen):
        if found := re.compile(rf"(?<== ){re.escape(text)}(?= \||\n|\Z| and \d)").search(seen.text, done):
            pieces += [(seen.text[done : found.start()], []), (text, [spot])]
            done = found.end()
    return [*pieces, (seen.text[done:], [])]


def in_reasoning(reasoning: str, earlier: Sequence[Observation]) -> list[Piece]:
    """A number is looked for among the values that the model was given, and then in the rest of their tables."""
    given = _by_number(value for seen in earlier for value in _returned(seen))
    rest = _by_number(value for seen in earlier for value in _in_table(seen))
    pieces = re.split(f"({NUMBER})", reasoning, maxsplit=MOST_NUMBERS)
    spots = {text: _showing(text, given) or _showing(text, rest) for text in set(pieces[1::2])}
    return [(text, spots[text] if index % 2 else []) for index, text in enumerate(pieces)]


def _by_number(values: Iterable[Value]) -> dict[float, list[Spot]]:
    """Without the spreads and tolerances."""
    spots = defaultdict(list)
    for text, spot in dict.fromkeys(values):
        for number in set(numbers_in(text.partition("±")[0])):
            spots[float(number)].append(spot)
    return dict(spots)


def _showing(written: str, spots: dict[float, list[Spot]]) -> list[Spot]:
    """A whole number must be exact, since reasoning also counts rows and steps."""
    number = float(value_of(written))
    slack = rounding_of(value_of(written)) * ("." in written) + EPSILON
    return spots.get(number) or [spot for own in spots if abs(own - number) <= slack for spot in spots[own]]


def _returned(seen: Observation) -> Iterator[Value]:
    if seen.computation:
        yield from ((each.text, Spot(each.evidence, each.box)) for each in seen.computation.readings if each.box)
    elif seen.evidence is not None and seen.table and seen.focus:
        lines = (entries(seen.table, seen.focus.axis, index) for index in seen.focus.indices)
        yield from ((cell.text, Spot(seen.evidence, cell.box)) for line in lines for _, cell in line if cell)
    elif seen.evidence is not None and seen.chart:
        points = (point for series in seen.chart.series for point in series.points)
        yield from ((f"{point.value:.12g}", Spot(seen.evidence, point.box)) for point in points if point.box)


def _in_table(seen: Observation) -> Iterator[Value]:
    if seen.evidence is not None and seen.table:
        yield from ((cell.text, Spot(seen.evidence, cell.box)) for cell in seen.table.cells if cell.number is not None)
