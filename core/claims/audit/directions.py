"""A starter's expression must point the way that the claim does. These are the slips that words alone can show."""

import re
from collections.abc import Iterator

from core.claims.audit.seen import Condition, Seen
from core.evidence.numbers import parse_number

_AMOUNT = r"(?:[$€£]?\d|twice|double|half|a (?:third|quarter)|two|three|four|five|ten)"
_BOUND = re.compile(rf"\b(?:(?:more|less|fewer) than|at least|at most) (?={_AMOUNT})")
_PEAK = re.compile(r"\b(?:peak(?:s|ed)|(?:bottom|top)\w* out)\b")
_AFTER, _BEFORE = r"after|since|beyond|past|from", r"before|until|till|up to|through"


def wrong_ways(seen: Seen) -> Iterator[str]:
    claim, condition = seen.trace.item.text.casefold(), seen.conditions[-1]
    expression = condition.expression
    if (bound := _BOUND.search(claim)) and not expression.has_inequality:
        yield f'it tested for equality where the claim says "{bound[0].strip()}"'
    for first, last in expression.names_given_to("span", count=2):
        wrong = _BEFORE if first else _AFTER
        if not (first and last) and re.search(
            rf"\b(?:{wrong})(?: \w+)? {re.escape((first or last).casefold())}", claim
        ):
            yield f"it looked on the wrong side of {first or last}"
    if peak := _PEAK.search(claim):
        later = claim[peak.end() :]
        for ranked, other in expression.names_given_to("rank", count=2):
            if ranked.casefold() not in later and other.casefold() in later:
                yield f'it ranked "{ranked}" against its rivals, and not "{other}"'
    if _is_off_by_sign(condition):
        yield "the two values differ by that much the other way round, and it may have swapped them"


def _is_off_by_sign(condition: Condition) -> bool:
    values = [parse_number(reading.text) for reading in condition.computation.readings]
    match values, condition.expression.numbers:
        case [float(first), float(second)], [stated] if not condition.expression.has_inequality:
            return not condition.computation.value and abs(abs(first - second) - stated.value) <= stated.rounding
    return False
