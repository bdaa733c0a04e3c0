"""A starter's expression must say what the claim says: the same names and numbers, and none left out."""

import re
from collections.abc import Iterator
from itertools import chain

from core.claims.audit.seen import Seen
from core.names.words import claim_words, matches, words_of

# What a claim may put in words: a place, a count, "twice", "a third", "the majority", "significant".
UNWRITTEN = {*range(13), 20, 25, 33, 50, 66, 67, 75, 100, 0.05, 0.5}
PLACES = {2: r"(?<!per )\bsecond\b|runner.up", 3: r"(?<!a )\bthird\b", 4: r"\bfourth\b"}
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d\b")


def mistranslations(seen: Seen) -> Iterator[str]:
    expression, readings = seen.conditions[-1].expression, seen.conditions[-1].computation.readings
    claim = claim_words(seen.trace.item.text)
    stated = {abs(float(word.meaning)) for word in claim if word.meaning[-1].isdecimal()}
    for number in expression.numbers:
        if number.value not in stated | UNWRITTEN:
            yield f"the claim does not say {number.digits}"
    for place, wording in PLACES.items():
        if re.search(wording, seen.trace.item.text, re.IGNORECASE) and "rank" in expression.functions:
            named = re.search(wording, " ".join(expression.names), re.IGNORECASE)
            if not named and place not in (number.value for number in expression.numbers):
                yield f"it did not check for place {place}"
    for name in expression.names:
        words = words_of(name)
        found = matches(words, words_of(seen.trace.item.text))[0]
        telling = any(word.is_telling for word in words)
        wanted = [bool(each) for word, each in zip(words, found, strict=True) if word.is_telling or not telling]
        if 2 * sum(wanted) < len(wanted):
            yield f'it looked up "{name}", which the claim does not name'

    headers = [level for sheet in seen.sheets for axis in (0, 1) for level in chain(*sheet.headers(axis).values())]
    # A year only sets the scene where the evidence gives none.
    dated = _YEAR.search(" ".join([seen.context, *headers]))
    for word in seen.unexplained:
        if word.is_number and (dated or not _YEAR.fullmatch(word.text)):
            yield f"it did not check the {word.text} in the claim"
    used = words_of(" ".join([*expression.names, *(reading.name for reading in readings), seen.context]))
    for header in dict.fromkeys(headers):
        words = tuple(word for word in words_of(header) if word.is_telling)
        is_named = words and min(matches(words, claim)[0]) == 1 and not all(word.is_number for word in words)
        if is_named and len(header) > 2 and not all(matches(words, used)[0]):
            yield f'it did not look at "{header}", which the claim names'
