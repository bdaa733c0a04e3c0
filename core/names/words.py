"""Cuts a name into words, and says how well each is matched by the words of another text."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib.resources import files
from itertools import groupby
from typing import Any

import yaml
from rapidfuzz import fuzz

from core.memo import Memo

# Signs that tell one name from another ("BERT+", "≤69") are words too.
_WORD = re.compile(r"[^\W\d_]+|(?:(?<![\w.)%])-)?\d+(?:\.\d+)?|[+<>≤≥()]|\s+")
_REWRITES = [
    (r"\[[\d, –-]+\]", " "),
    (r"(?<=\w)['’]s\b", ""),
    (r"(?<!\w)['’]([0-4]\d)\b", r"20\1"),
    (r"(?<!\w)['’](\d\d)\b", r"19\1"),
    (r"(?<=\d),(?=\d{3}\b)", ""),
    (r"(?<=\d)(?:st|nd|rd|th)\b", ""),
    (r"(?<=\d) [-–] (?=\d)", "-"),
    (r"\b([a-z])\.(?=[a-z]\b)", r"\1"),
    (r"\bno(\.| of\b)", "number "),
    (r"\b(?:non|un(?=[a-z]{4,}eds?\b))-?(?=[a-z]{4})", "non "),
    (r"\bw/o\b|^[-–−] ?(?=[a-z])", "without "),
    (r"\bw/", "with "),
    ("−", "-"),
    ("%", " percent "),
    ("#", " number "),
    ("<=", "≤"),
    (">=", "≥"),
]
_NUMERALS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_ORDINALS = {"first": "1", "third": "3", "fourth": "4", "fifth": "5"}
_ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|ers?|ed|es|ly|[esy])$")
_EXHIBIT = re.compile(r"\b(?:table|tab\.|figure|fig\.?) ?[0-9]+", re.IGNORECASE)
_LOOKALIKES = str.maketrans("oil", "011")
GENERIC_WEIGHT = 0.2
LONGEST_RUN = 6
# Matching is quadratic, so the rest of a longer text is not looked at.
MOST_CHARACTERS = 5000
LEAST_SIMILARITY = 84


@dataclass(frozen=True)
class Word:
    text: str
    """As spelled, in lower case."""
    meaning: str
    """The same for all synonyms."""
    chunk: int
    """Words with no space between them, as in "top-1", share a chunk."""
    bracketed: bool

    @property
    def is_number(self) -> bool:
        return self.text[-1].isdecimal()

    @cached_property
    def weight(self) -> float:
        if self.is_in("joining"):
            return 0
        return GENERIC_WEIGHT if self.is_in("generic") else 1

    @property
    def is_telling(self) -> bool:
        return self.weight == 1 and not self.bracketed

    def is_in(self, word_list: str) -> bool:
        return self.meaning in _meanings(word_list)


Words = tuple[Word, ...]


_cut: Memo[Words] = Memo(capacity=4096)


def words_of(text: str) -> Words:
    return _cut.get(text[:MOST_CHARACTERS], lambda: _words(text[:MOST_CHARACTERS]))


def claim_words(claim: str) -> Words:
    """Without "Table 2", whose number names nothing in that table."""
    return words_of(_EXHIBIT.sub("", claim))


def _words(text: str) -> Words:
    text = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    # In capitals it is no conjunction. A footnote's letter may follow.
    text = re.sub(r"\bOR[a-fs]?\b", "odds ratio", text).casefold()
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    words, chunk, depth = [], 0, 0
    for piece in _WORD.findall(text):
        if piece in "()" or piece.isspace():
            chunk, depth = chunk + 1, max(0, depth + (piece == "(") - (piece == ")"))
        else:
            words.append(Word(piece, _meaning(piece), chunk, depth > 0))
    return tuple(words)


def matches(first: Words, second: Words) -> tuple[list[float], list[float]]:
    """For each word of each, how firmly the other holds it: from 0 to 1."""
    ours, theirs = [0.0] * len(first), [0.0] * len(second)

    def link(own: range, other: range, strength: float) -> None:
        for strengths, indices in ((ours, own), (theirs, other)):
            for index in indices:
                strengths[index] = max(strengths[index], strength)

    for own, word in enumerate(first):
        for other, candidate in enumerate(second):
            if strength := _likeness(word, candidate):
                link(range(own, own + 1), range(other, other + 1), strength)
    for own_run, other_run, strength in _contractions(first, second):
        link(own_run, other_run, strength)
    for other_run, own_run, strength in _contractions(second, first):
        link(own_run, other_run, strength)
    if first and len(spelled := _spelled(first)) > 2 and spelled == _spelled(second):
        link(range(len(first)), range(len(second)), 0.95)
    return _by_chunk(first, second, ours), theirs


def holds_all(phrase: str, text: str) -> tuple[bool, bool]:
    """Whether the text has all of the phrase's telling words, and whether it has any."""
    words = words_of(phrase)
    found = [
        strength > 0 for word, strength in zip(words, matches(words, words_of(text))[0], strict=True) if word.weight
    ]
    return bool(found) and all(found), any(found)


def _spelled(words: Words) -> str:
    """With the letters and digits that OCR confuses made alike."""
    return "".join(word.text for word in words).translate(_LOOKALIKES)


def _likeness(first: Word, second: Word) -> float:
    if first.text == second.text:
        return 1
    if first.meaning == second.meaning:
        return 0.95
    if first.is_number or second.is_number or not (first.weight and second.weight):
        return 0
    short, long = sorted((first.text, second.text), key=len)
    if (len(short) >= 3 and long.startswith(re.sub("(?<=....)(s|ing|e[dr]|est)$", "", short))) or (
        len(short) == 2 and long == f"{short}s"
    ):
        return 0.8
    # A slip of spelling, or a first letter that a reader lost.
    alike = short[:2] == long[:2] and fuzz.ratio(first.meaning, second.meaning) >= LEAST_SIMILARITY
    if len(short) >= 5 and (alike or short == long[1:]):
        return 0.75
    if len(short) >= 3 and short.translate(_LOOKALIKES) == long.translate(_LOOKALIKES):
        return 0.75
    if any(first.meaning in group and second.meaning in group for group in _related()):
        return 0.7
    # One stem, as in "diabetic" and "diabetes", or the consonants alone, as in "lvl".
    same_stem = len(short) >= 6 and long.startswith(short[: max(5, len(short) - 3)])
    return 0.65 if same_stem or (len(short) >= 3 and short == long[0] + re.sub("[aeiou]", "", long[1:])) else 0


def _contractions(long: Words, short: Words) -> Iterator[tuple[range, range, float]]:
    """Runs of words that the other text writes as one, or by their initials."""
    places = {word.text: range(index, index + 1) for index, word in enumerate(short) if not word.is_in("joining")}
    # Initials may end in a plural s or a footnote's letter.
    initialled = {text[:-1]: place for text, place in places.items() if len(text) > 2 and text[-1] in "sabc"} | places
    for start in range(len(long)):
        for end in range(start + 2, min(start + LONGEST_RUN, len(long)) + 1):
            run = long[start:end]
            if any(word.is_number for word in run):
                break
            if (joined := "".join(word.text for word in run)) in places:
                yield range(start, end), places[joined], 0.95
            elif len(run) == 2 and (clipped := next(filter(partial(_is_clipped, run), places), None)):
                yield range(start, end), places[clipped], 0.8
            elif run[0].weight and run[-1].weight:
                for initials in {"".join(word.text[0] for word in run if word.weight or keep) for keep in (0, 1)}:
                    if initials in initialled:
                        yield range(start, end), initialled[initials], 0.8


def _is_clipped(pair: Words, text: str) -> bool:
    """As "absrel" is from "absolute relative"."""
    cuts = range(3, len(text) - 2)
    return any(pair[0].text.startswith(text[:cut]) and pair[1].text.startswith(text[cut:]) for cut in cuts)


def _by_chunk(words: Words, others: Words, strengths: list[float]) -> list[float]:
    """The 1 of "top-1" says little where "top" is not there, and "B2B" is not quite in "B2C"."""
    broken = {word.chunk for word, strength in zip(words, strengths, strict=True) if not strength and word.weight}
    meanings = [word.meaning for word in others]
    spelled = " ".join(meanings)
    chunks = {chunk: [word.meaning for word in own] for chunk, own in groupby(words, lambda word: word.chunk)}

    def factor(word: Word) -> float:
        if word.text[1:].isalpha() and chunks[word.chunk].count(word.meaning) > max(1, meanings.count(word.meaning)):
            return 0  # "Ala/Ala" is not in "Val/Ala"
        if word.chunk in broken and (word.is_number or len(word.text) == 1):
            return 0.6
        return 0.97 if len(chunks[word.chunk]) > 1 and " ".join(chunks[word.chunk]) not in spelled else 1

    return [strength * factor(word) for word, strength in zip(words, strengths, strict=True)]


def _meaning(word: str) -> str:
    if word[-1].isdecimal():
        return f"{float(word):.12g}"
    if word in _NUMERALS:
        return str(_NUMERALS.index(word))
    if len(word) == 1 and (name := unicodedata.name(word, "")).startswith("GREEK"):
        word = name.split()[-1].lower().replace("lamda", "lambda")
    synonyms = _synonyms()
    return _ORDINALS.get(word) or _ENDING.sub("", synonyms.get(word) or synonyms.get(word.removesuffix("s"), word))


@cache
def _lexicon() -> dict[str, Any]:
    return yaml.safe_load((files("core.names") / "lexicon.yaml").read_text(encoding="utf-8"))


@cache
def _synonyms() -> dict[str, str]:
    return {word: line.split()[0] for line in _lexicon()["synonyms"] for word in line.split()}


@cache
def _meanings(word_list: str) -> frozenset[str]:
    return frozenset(map(_meaning, _lexicon()[word_list].split()))


@cache
def _related() -> list[frozenset[str]]:
    return [frozenset(map(_meaning, line.split())) for line in _lexicon()["related"]]
