"""Picks the exhibits that a claim is about: those that it names, or else the one that best matches it."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from core.errors import InputError
from core.evidence.papers.labels import NUMBER, SERIES, in_series
from core.evidence.papers.types import Choice, Exhibit

_PANEL = r"(?:[a-z]\b|\s?\([a-z](?:\s?[-–,]\s?[a-z])*\))?(?:[-–,][a-z]\b)*"
_KIND = re.compile(rf"\b(?:{SERIES})?(?P<kind>fig(?:ure)?|tab(?:le)?)(?P<plural>s)?(?:\.\s*|\s+|(?=\d))", re.I)
# A number with a unit or more decimals is a value, and no part of a list.
_ITEM = re.compile(rf"(?P<number>{NUMBER})(?!\s?%|\.\d){_PANEL}(?!\w)", re.I)
_LINK = re.compile(r"\s*(?:(?P<range>[-–—]+|to\b|through\b)|,?\s*(?:and\b|or\b|&|vs\b\.?)|,)\s*", re.I)
ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a about after all also an and any are as at be been before between both but by can did do does each fig "
        "figure for from had has have how if in into is it its least less more most no not of on only or other our "
        "over shown shows show so such table than that the their there these they this those to under was we were "
        "what when where which while with",
    )
)
# A caption says what an exhibit is about, and a value such as 76.1 rarely recurs by chance.
CAPTION_WEIGHT, VALUE_WEIGHT, SMALL_NUMBER_WEIGHT = 1.3, 2.0, 0.3
# BM25's length normalisation: a long table holds many words by chance.
LENGTH_WEIGHT = 0.2
TERMS_SHOWN, TITLES_SHOWN = 5, 40


def choose(claim: str, exhibits: Sequence[Exhibit]) -> Choice:
    if not exhibits:
        raise InputError("No numbered figure or table was found in the paper.")
    if named := _named(claim, exhibits):
        return Choice(exhibits=tuple(named), reason=f"The claim names {_titles(named)}.")
    return _best_match(claim, exhibits)


def _titles(exhibits: Sequence[Exhibit]) -> str:
    titles = list(dict.fromkeys(exhibit.title for exhibit in exhibits))
    if len(titles) > TITLES_SHOWN:
        titles[TITLES_SHOWN:] = [f"{len(titles) - TITLES_SHOWN} more"]
    return " and ".join(filter(None, [", ".join(titles[:-1]), titles[-1]]))


def _named(claim: str, exhibits: Sequence[Exhibit]) -> list[Exhibit]:
    named: dict[int, Exhibit] = {}
    for mention in _KIND.finditer(claim):
        kind = "figure" if mention["kind"].lower().startswith("fig") else "table"
        of_kind = [exhibit for exhibit in exhibits if exhibit.kind == kind]
        for number, is_certain in _numbers(claim, mention):
            number = in_series(mention["series"], number)
            found = _numbered(number, of_kind)
            if found:
                named[id(found)] = found
            elif is_certain:
                raise InputError(
                    f"The claim names {kind.capitalize()} {number}, but the paper has only {_titles(exhibits)}."
                )
    return list(named.values())


def _numbers(claim: str, mention: re.Match[str]) -> Iterator[tuple[str, bool]]:
    """The numbers listed after "Tables" or "Fig.", and whether each can only be an exhibit's."""
    item = _ITEM.match(claim, mention.end())
    if not item or (item["number"].isalpha() and _is_word(item, claim)):
        return
    yield item["number"].upper(), not item["number"].isalpha() or item["number"].isupper()
    while (link := _LINK.match(claim, item.end())) and (following := _ITEM.match(claim, link.end())):
        first, last = item["number"].upper(), following["number"].upper()
        # In "In Table 2, 3 models fail", the 3 is a count.
        if first.isalpha() != last.isalpha() or (not mention["plural"] and link[0].strip() == ","):
            return
        for number in _span(first, last) if link["range"] else [last]:
            yield number, bool(mention["plural"])
        item = following


def _is_word(item: re.Match[str], claim: str) -> bool:
    """Whether a letter is the article or the pronoun: "in the table a model wins", "the figure I drew"."""
    return item["number"] == "a" or bool(re.search(r"\b(the|this|that) \w+\s+$", claim[: item.start()], re.I))


def _span(first: str, last: str) -> list[str]:
    """The numbers after `first`, up to `last`."""
    start, end = (re.fullmatch(r"(.*?)(\d+)", _arabic(number)) for number in (first, last))
    if not (start and end):
        return [last]
    return [f"{start[1]}{number}" for number in range(int(start[2]) + 1, int(end[2]) + 1)]


def _numbered(number: str, exhibits: Sequence[Exhibit]) -> Exhibit | None:
    """The exhibit with this very number, or else with the same one written another way: 4 for IV, A1 for A.1."""
    exact = [exhibit for exhibit in exhibits if exhibit.number == number]
    alike = [exhibit for exhibit in exhibits if _arabic(exhibit.number) == _arabic(number)]
    return next(iter(exact + alike), None)


def _arabic(number: str) -> str:
    if not set(number) <= ROMAN.keys():
        return re.sub(r"(?<=[A-Z])[.-]", "", number)
    values = [ROMAN[letter] for letter in number]
    return str(sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True)))


def _best_match(claim: str, exhibits: Sequence[Exhibit]) -> Choice:
    wanted = _terms(claim)
    captions = [_terms(exhibit.caption).keys() for exhibit in exhibits]
    contents = [caption | _terms(exhibit.text).keys() for caption, exhibit in zip(captions, exhibits, strict=True)]
    holders = Counter(term for content in contents for term in content)
    usual_length = sum(map(len, contents)) / len(contents) or 1

    def weights(index: int) -> dict[str, float]:
        dilution = 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * len(contents[index]) / usual_length
        return {
            term: math.log(1 + len(exhibits) / holders[term])
            * _weight(term)
            * (CAPTION_WEIGHT if term in captions[index] else 1)
            / dilution
            for term in wanted
            if term in contents[index]
        }

    best = max(range(len(exhibits)), key=lambda index: sum(weights(index).values()))
    shared = weights(best)
    if all(_weight(term) == SMALL_NUMBER_WEIGHT for term in shared):
        raise InputError(f"Nothing in the paper matches the claim; name one of {_titles(exhibits)} in it.")
    shown = ", ".join(wanted[term] for term in sorted(shared, key=lambda term: -shared[term])[:TERMS_SHOWN])
    return Choice(exhibits=(exhibits[best],), reason=f"{exhibits[best].title} best matches the claim ({shown}).")


def _terms(text: str) -> dict[str, str]:
    """Each word or number by its stem, with how it was written."""
    tokens = re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_][^\W_]*", unicodedata.normalize("NFKC", text))
    return {_stem(token.casefold()): token for token in tokens if token.casefold() not in STOP_WORDS}


def _stem(token: str) -> str:
    if token[0].isdigit():
        return re.sub(r"\.0+$|(\.\d*[1-9])0+$", r"\1", token.replace(",", ""))
    return re.sub(r"(?<=\w{3})(ies|ing|ed|es|e|y|(?<!s)s)$", "", token)


def _weight(term: str) -> float:
    if not term[0].isdigit():
        return 1 if len(term) > 1 else SMALL_NUMBER_WEIGHT
    return VALUE_WEIGHT if len(term) > 2 else SMALL_NUMBER_WEIGHT
