"""Each value that the starter quotes must be the one that a tool returned under that name."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from core.claims.audit.comparisons import NUMBER, numbers_in, value_of
from core.trace import Observation

_RETURNED = re.compile(rf"(?:: | \| )([^|\n]+?) = [^|\n0-9−-]*({NUMBER})")
_EXTREME = re.compile(rf"The (highest|lowest) is [^|]+? = ({NUMBER})")
_SEEN_IN_CROP = re.compile(rf"\breads ({NUMBER})")


def misquotes(reasoning: str, claim: str, seen: Sequence[Observation]) -> Iterator[str]:
    lines = [line for observation in seen for line in returned_lines(observation)]
    returned: dict[str, set[Decimal]] = {}
    for name, value in (pair for line in lines for pair in line):
        returned.setdefault(name, set()).add(value)
    for name, values in returned.items():
        for quoted in re.findall(rf"(?:^|[.,] |\bis |\bsays ){re.escape(name)} = ({NUMBER})", reasoning):
            if value_of(quoted) not in values:
                yield f"it wrote {name} = {quoted}, which no tool returned"
    known = set(map(abs, numbers_in(" ".join([claim, *(observation.text for observation in seen)]))))
    for number in re.findall(NUMBER, reasoning):
        if "." in number and abs(value_of(number)) not in known:
            yield f"it used {number}, which is in neither the claim nor a tool's result"
    for extreme, number in _EXTREME.findall(reasoning):
        pick = max if extreme == "highest" else min
        if value_of(number) not in (pick(value for _, value in line) for line in lines):
            yield f"it called {number} the {extreme} value"
    for number in _SEEN_IN_CROP.findall(reasoning):
        if value_of(number) not in _numbers_in_crops(seen):
            yield f"it read {number} in the enlarged region, and OCR finds no such number there"


def returned_lines(observation: Observation) -> list[list[tuple[str, Decimal]]]:
    """The named values of each row, column or series, as the policy was shown them."""
    lines = (_RETURNED.findall(line) for line in observation.text.splitlines())
    return [[(name, value_of(number)) for name, number in line] for line in lines if line]


def _numbers_in_crops(seen: Sequence[Observation]) -> list[Decimal]:
    from core.evidence.ocr import read_words

    crops = [observation.crop.pixels for observation in seen if observation.crop]
    return [number for crop in crops for word in read_words(crop) for number in numbers_in(word.text)]
