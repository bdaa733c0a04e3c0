"""Checks a policy's reasoning against arithmetic and against what the tools returned. It uses no language model."""

import operator
import re
from collections.abc import Iterator
from decimal import Decimal

from core.trace import Trace

NUMBER = r"(?<![\w.,])(?<!\w-)[-−]?[0-9]+(?:\.[0-9]+)?(?![0-9]|[.,][0-9])"
RELATIONS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}
MOVES = {"up": operator.lt, "down": operator.gt, "level": operator.eq}
# A number inside an expression, or with a unit of its own, is not what is being compared.
_COMPARISON = re.compile(rf"(?<![-+±×*/^−] )(?<![+±×*/^])({NUMBER})(?= ?([<>≤≥]) ?({NUMBER})\s*(?:$|[<>≤≥.,;)]))")
_MOVE = re.compile(rf"({NUMBER})(?: (?:up|down|level))?(?=, ({NUMBER}) (up|down|level)[,.])")
_NOT_ASSERTED = re.compile(r"\?|\b(claims?|false|not|whether|if|would|wrong|incorrect)\b", re.IGNORECASE)


def faults(trace: Trace) -> Iterator[str]:
    """A sentence for each statement that fails."""
    for count, turn in enumerate(trace.turns):
        yield from _false_comparisons(turn.reasoning)
        # Other models read pictures unaided and do sums, so their numbers need not come from a tool.
        if trace.model.starter:
            yield from _misquoted(turn.reasoning, trace, count)


def _false_comparisons(reasoning: str) -> Iterator[str]:
    for sentence in re.split(r"(?<=[.?!])\s+|\n", reasoning):
        if _NOT_ASSERTED.search(sentence):
            continue
        for first, relation, second in _COMPARISON.findall(sentence):
            if not RELATIONS[relation](_value(first), _value(second)):
                yield f"it wrote {first} {relation} {second}"
        for first, second, move in _MOVE.findall(sentence):
            if not MOVES[move](_value(first), _value(second)):
                yield f'it called the step from {first} to {second} "{move}"'


def _misquoted(reasoning: str, trace: Trace, turns_seen: int) -> Iterator[str]:
    observations = [turn.observation for turn in trace.turns[:turns_seen] if turn.observation and not turn.error]
    returned: dict[str, set[Decimal]] = {}
    for observation in observations:
        for name, value in re.findall(rf"(?:: | \| )([^|\n]+?) = [^|\n0-9−-]*({NUMBER})", observation.text):
            returned.setdefault(name, set()).add(_value(value))
    for name, values in returned.items():
        for value in re.findall(rf"(?:^|[.,] |\bis ){re.escape(name)} = ({NUMBER})", reasoning):
            if _value(value) not in values:
                yield f"it wrote {name} = {value}, which no tool returned"
    if not any(observation.crop for observation in observations):
        given = [trace.item.text, *(observation.text for observation in observations)]
        known = {abs(_value(number)) for text in given for number in re.findall(r"[0-9]+(?:\.[0-9]+)?", text)}
        for number in re.findall(NUMBER, reasoning):
            if "." in number and abs(_value(number)) not in known:
                yield f"it used {number}, which is in neither the claim nor a tool's result"


def _value(number: str) -> Decimal:
    return Decimal(number.replace("−", "-"))
