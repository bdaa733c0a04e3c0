"""Matches a name, as a claim or a policy writes it, against a table's headers."""

import re
import unicodedata
from collections.abc import Sequence

from rapidfuzz import fuzz

Header = Sequence[str]
"""The names that lead to one row or column, outermost first."""

# Signs that tell one name from another ("BERT+", "≤69") are words too.
WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?|[+<>≤≥]")
SHORTEST_ABBREVIATION = 3
LEAST_SIMILARITY = 84
LOOKALIKES = str.maketrans("oil", "011")


def best_matches(name: str, headers: Sequence[Header]) -> list[int]:
    """Every header that fits the name equally well, so that the caller never has to guess between them."""
    fits = [_fit(name, header) for header in headers]
    best = max(fits, default=0)
    return [index for index, fit in enumerate(fits) if fit == best > 0]


def _fit(name: str, header: Header) -> float:
    """Whole numbers are kinds of match, the closest highest. The fraction ranks within a kind."""
    forms = [*header, " ".join(header)]
    if name.strip() and name.strip() in forms:
        return 7
    wanted = _words(name)
    if not wanted:
        return 0
    spelled = "".join(wanted)
    spellings = ["".join(_words(form)) for form in forms]
    if spelled in spellings:
        return 6
    if spelled.translate(LOOKALIKES) in (spelling.translate(LOOKALIKES) for spelling in spellings):
        return 5
    present = _words(forms[-1])
    if set(wanted) <= set(present):
        return 4
    if _covered(wanted, present):
        return 3
    # The name may say more than the header, as in "the ResNet-50 model".
    own = _words(re.sub(r"\(.*?\)", " ", header[-1])) if header else []
    if own and _covered(own, wanted) and set(_digits(name)) <= set(_digits(forms[-1])):
        return 2 + sum(_covered([word], present) for word in wanted) / (len(wanted) + 1)
    # A slip of spelling is forgiven, but ResNet-50 is not ResNet-60.
    alike = [spelling for spelling in spellings if _digits(spelling) == _digits(spelled)]
    similarity = max((fuzz.ratio(spelled, spelling) for spelling in alike), default=0)
    return similarity / 100 if similarity >= LEAST_SIMILARITY else 0


def _words(text: str) -> list[str]:
    unaccented = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return WORD.findall(unaccented.casefold())


def _digits(text: str) -> list[str]:
    return [word for word in _words(text) if word[0].isdigit()]


def _covered(words: list[str], others: list[str]) -> bool:
    return all(any(_same_word(word, other) for other in others) for word in words)


def _same_word(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    return short == long or (short.isalpha() and len(short) >= SHORTEST_ABBREVIATION and long.startswith(short))
