"""Where a lookup fits several rows or columns, finds the one that the claim itself names."""

from collections.abc import Sequence
from itertools import chain

from core.compute.lookup import Found
from core.names.headers import Header
from core.names.words import Words, matches, words_of

# How much of what sets a header apart the claim must say.
LEAST_SAID = 0.75
# In a whole sentence, some run of words has the initials of almost any header.
FIRM = 0.9


def spare_words(claim: Words, names: Sequence[str]) -> Words:
    """Each name accounts for its words once: "cases" twice in a claim may be two headers."""
    spare = list(claim)
    for word in chain(*map(words_of, names)):
        if used := next((each for each in spare if each.meaning == word.meaning), None):
            spare.remove(used)
    return tuple(spare)


def named_levels(candidates: Sequence[Found], axis: int, claim: Words) -> list[str]:
    """The levels of their headers that the claim names. Two that rule each other out are both left out."""
    first = candidates[0]
    headers = list(dict.fromkeys(each.sheet.headers(axis)[each.place[axis]] for each in candidates))
    # Names that picked nothing at all would be replaced by the claim's, and not completed.
    if not any(first.search.is_named(side, first.place[side]) for side in (0, 1)):
        return []
    levels = [level for level in dict.fromkeys(chain(*headers)) if not all(level in header for header in headers)]
    shared = set.intersection(*({word.meaning for word in words_of(" ".join(header))} for header in headers))
    for least in (FIRM, 0.0):
        said = {level: words for level in levels if (words := _said(level, shared, claim, least)) is not None}
        # "BERT-large" in a claim says "BERT" as well.
        if fullest := [level for level in said if not any(said[level] < other for other in said.values())]:
            return [level for level in fullest if all(_go_together(level, other, headers) for other in fullest)]
    return []


def _said(level: str, shared: set[str], claim: Words, least: float) -> set[str] | None:
    """What the claim says of the words that set a level apart. "With X" has none, beside "Without X"."""
    words = words_of(level)
    found = {word: strength > least for word, strength in zip(words, matches(words, claim)[0], strict=True)}
    own = [word for word in words if word.weight and word.meaning not in shared]
    own = [word for word in own if word.is_telling] or own
    if not own:
        return set() if words and all(found[word] for word in words if word.weight) else None
    said = [word for word in own if found[word]]
    # The number before a statement in a questionnaire is no part of it.
    denied = any(word.is_in("negating") or word.is_number for word in own[len(own) > 4 :] if not found[word])
    return {word.meaning for word in said} if len(said) >= LEAST_SAID * len(own) and not denied else None


def _go_together(first: str, second: str, headers: Sequence[Header]) -> bool:
    return any(first in header and second in header for header in headers)
