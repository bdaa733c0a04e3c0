"""Each comparison between two numbers that the reasoning states must be true."""

import operator
import re
from collections.abc import Iterator
from decimal import Decimal

NUMBER = r"(?<![\w.,])(?<!\w-)[-−]?[0-9]+(?:\.[0-9]+)?(?![0-9]|[.,][0-9])"
RELATIONS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}
MOVES = {"up": operator.lt, "down": operator.gt, "level": operator.eq}
# A number inside an expression, or with a unit of its own, is not what is being compared.
_COMPARISON = re.compile(rf"(?<![-+±×*/^−] )(?<![+±×*/^])({NUMBER})(?= ?([<>≤≥]) ?({NUMBER})\s*(?:$|[<>≤≥.,;)]))")
_MOVE = re.compile(rf"({NUMBER})(?: (?:up|down|level))?(?=, ({NUMBER}) (up|down|level)[,.])")
_NOT_ASSERTED = re.compile(r"\?|\b(claims?|false|not|whether|if|would|wrong|incorrect)\b", re.IGNORECASE)


def false_comparisons(reasoning: str) -> Iterator[str]:
    for sentence in re.split(r"(?<=[.?!])\s+|\n", reasoning):
        if _NOT_ASSERTED.search(sentence):
            continue
        for first, relation, second in _COMPARISON.findall(sentence):
            if not RELATIONS[relation](value_of(first), value_of(second)):
                yield f"it wrote {first} {relation} {second}"
        for first, second, move in _MOVE.findall(sentence):
            if not MOVES[move](value_of(first), value_of(second)):
                yield f'it called the step from {first} to {second} "{move}"'


def value_of(number: str) -> Decimal:
    return Decimal(number.replace("−", "-"))


def numbers_in(text: str) -> list[Decimal]:
    return list(map(value_of, re.findall(NUMBER, text)))
