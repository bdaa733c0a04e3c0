"""Where names leave a row or a column open, tries each. A condition that comes out the same for all needs no choice."""

from collections.abc import Callable, Iterator
from typing import Any

from core.compute.evaluator import Expression
from core.compute.functions import Functions
from core.compute.lookup import Line, Several
from core.compute.values import Truth, doubts_of
from core.errors import FailedCall

MOST_CHOICES = 24

Outcome = tuple[Any, Functions]


def evaluated(expression: Expression, functions: Callable[[tuple[Line, ...]], Functions]) -> Outcome:
    """`functions` makes them for the lines that are assumed. Those returned have read all that any choice did."""
    try:
        return expression.value(own := functions(())), own
    except Several as several:
        outcomes: list[Outcome] = []
        try:
            for outcome in _each_choice(expression, functions, (), several):
                if len(outcomes) == MOST_CHOICES or not isinstance(outcome[0], Truth):
                    raise several from None
                outcomes.append(outcome)
        except FailedCall:
            raise several from None
        if not (settled := _agreed(outcomes) or _by_its_number(expression, outcomes)):
            raise
        return settled


def _each_choice(
    expression: Expression,
    functions: Callable[[tuple[Line, ...]], Functions],
    assumed: tuple[Line, ...],
    several: Several,
) -> Iterator[Outcome]:
    for line in several.lines:
        try:
            yield expression.value(own := functions((*assumed, line))), own
        except Several as further:
            yield from _each_choice(expression, functions, (*assumed, line), further)


def _agreed(outcomes: list[Outcome]) -> Outcome | None:
    truths = [truth for truth, _ in outcomes]
    if len({truth.holds for truth in truths}) != 1:
        return None
    first = outcomes[0][1]
    first.read = [found for _, each in outcomes for found in each.read]
    first.choices = len(outcomes)
    first.notes.append("The names fit several values, and it is the same for each.")
    return Truth(truths[0].holds, doubts_of(truths)), first


def _by_its_number(expression: Expression, outcomes: list[Outcome]) -> Outcome | None:
    """A value that has the claim's very number is probably the one that was meant, but it may be its neighbour's."""
    holding = [(truth, functions) for truth, functions in outcomes if truth.holds]
    if expression.has_inequality or "rank" in expression.functions or not (holding and expression.numbers):
        return None
    truth, functions = holding[0]
    return Truth(True, (*truth.doubts, "the names fit several values, and it is not true of them all")), functions
