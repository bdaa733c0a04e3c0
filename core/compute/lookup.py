"""Finds the values that some names point to. It never chooses between two that fit alike."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from core.compute.sheets import Entry, Place, Sheet, is_share
from core.compute.values import Doubts
from core.errors import FailedCall
from core.evidence.tables.types import Table
from core.names.headers import Header, closest, fit_header
from core.names.words import Word, matches, words_of

AXES = ("row", "column")
# A word that only the caption holds is accounted for, but picks no row or column.
CONTEXT_WEIGHT = 0.5
TOGETHER_WEIGHT = 0.05
MOST_LISTED = 24


Line = tuple[Sheet, int, int]
"""A sheet, an axis, and a row or a column."""


class Several(FailedCall):
    """Names fit several values. Assuming one of `lines` would narrow them."""

    def __init__(self, message: str, lines: Sequence[Line]) -> None:
        super().__init__(message)
        self.lines = lines


class Search:
    """Some names against one sheet."""

    def __init__(self, sheet: Sheet, names: Sequence[str]) -> None:
        self.sheet = sheet
        numbered = {name: re.fullmatch(r"(row|column) (\d{1,4})( \(.*\))?", name) for name in names}
        self._numbered = {AXES.index(found[1]): int(found[2]) - 1 for found in numbered.values() if found}
        self.names = [name for name in names if not numbered[name]]
        self._words = [words_of(name) for name in self.names]
        self._owners = np.array([index for index, words in enumerate(self._words) for _ in words], dtype=int)
        self._weights = np.array([word.weight for words in self._words for word in words])
        self._context = np.array(fit_header(self.names, sheet.context).strengths)
        self._fits = [
            {line: fit_header(self.names, header) for line, header in sheet.headers(axis).items()} for axis in (0, 1)
        ]

    @cached_property
    def best(self) -> tuple[float, list[Place]]:
        """The top score, and the places that have it."""
        rows, columns = (
            [line for line in fits if self._numbered.get(axis, line) == line] for axis, fits in enumerate(self._fits)
        )
        if not (rows and columns):
            return -1, []
        down, across = (
            np.array([self._fits[axis][line].strengths for line in lines]) for axis, lines in enumerate([rows, columns])
        )
        by_name = (self._owners[:, None] == np.arange(len(self.names))) * self._weights[:, None]
        found = np.maximum(np.maximum(down[:, None], across), CONTEXT_WEIGHT * self._context) @ self._weights
        # In '3 houses', '5 features', each number belongs on the axis that has its word.
        labelled = np.maximum(down, fit_header(self.names, self.sheet.corner).strengths)
        together = np.maximum((labelled @ by_name)[:, None], across @ by_name).sum(-1)
        scores = (found + TOGETHER_WEIGHT * together).round(4)
        places = [(rows[row], columns[column]) for row, column in np.argwhere(scores == scores.max())]
        for axis in (0, 1):
            kept = set(closest({place[axis]: self._fits[axis][place[axis]] for place in places}))
            places = [place for place in places if place[axis] in kept]
        return float(scores.max()), places

    def axis_of(self, name: int, place: Place) -> int | None:
        """Whether a name picked the place's row or its column."""
        own = self._weights * (self._owners == name)
        scores = [float(own @ self._fits[axis][place[axis]].strengths) for axis in (0, 1)]
        return int(scores[1] > scores[0]) if max(scores) else None

    def peers(self, name: int, place: Place, axis: int) -> list[Place]:
        """The places that differ from this one only in what `name` picked."""
        others = self._weights * (self._owners != name)
        crossing = np.maximum(self._fits[1 - axis][place[1 - axis]].strengths, CONTEXT_WEIGHT * self._context)
        scores = {line: others @ np.maximum(fit.strengths, crossing) for line, fit in self._fits[axis].items()}
        lines = [line for line, score in scores.items() if score >= scores[place[axis]] - 1e-6]
        # Rivals are under the same 'IR + H', and not under 'IR + H + C' as well.
        rest = [*self.names[:name], *self.names[name + 1 :]]
        if place[axis] in (kept := closest({line: fit_header(rest, self.sheet.headers(axis)[line]) for line in lines})):
            lines = kept
        return [(place[0], line) if axis else (line, place[1]) for line in lines]

    def is_named(self, axis: int, line: int) -> bool:
        return self._weights @ self._fits[axis][line].strengths > 0 or axis in self._numbered

    def fit(self, place: Place) -> float:
        """The share of the names that the place's headers and the context account for."""
        total = self._weights.sum()
        return float(self._found(place) @ self._weights / total) if total else 1

    def doubts(self, place: Place) -> Doubts:
        found = self._found(place)
        doubts = []
        for index, (name, words) in enumerate(zip(self.names, self._words, strict=True)):
            own = found[self._owners == index]
            missing = [word for word, strength in zip(words, own, strict=True) if not strength and word.weight == 1]
            axis = self.axis_of(index, place)
            wholly = bool(missing) and len(missing) == sum(word.weight == 1 for word in words)
            if any(word.is_number for word in missing) or (wholly and not self._could_be_of(missing, place)):
                doubts.append(f'nothing in the evidence is called "{name}"')
            elif axis is not None and self._fits[axis][place[axis]].contradicts(missing):
                doubts.append(f'"{name}" may not mean "{" / ".join(self.sheet.headers(axis)[place[axis]])}"')
        return tuple(doubts)

    def _could_be_of(self, name: Sequence[Word], place: Place) -> bool:
        """Where the evidence does not say what it measures, the claim's word for that is taken on trust."""
        sheet = self.sheet
        if isinstance(sheet.source, Table) and len(sheet.columns) > 1:
            # Its columns may be data sets, with the measure left to the paper's text.
            said = words_of(" ".join([sheet.subject, *chain(*sheet.columns.values()), *sheet.rows[place[0]]]))
            return any(map(_is_measure, name)) and not any(map(_is_measure, said))
        said = words_of(" ".join([sheet.subject, *(sheet.columns[place[1]] if len(sheet.columns) == 1 else ())]))
        return not any(word.is_telling and not word.is_number for word in said)

    def _found(self, place: Place) -> np.ndarray:
        row, column = (self._fits[axis][place[axis]].strengths for axis in (0, 1))
        return np.maximum(self._context, np.maximum(row, column))


@dataclass(frozen=True)
class Found:
    search: Search
    place: Place
    named: "Found | None" = None
    """The value that the names picked, where this one only stands in line with it."""

    @cached_property
    def doubts(self) -> Doubts:
        return self.named.doubts if self.named else self.search.doubts(self.place)

    @property
    def sheet(self) -> Sheet:
        return self.search.sheet

    @property
    def entry(self) -> Entry | None:
        return self.sheet.entries.get(self.place)

    @property
    def levels(self) -> Header:
        return *self.sheet.rows[self.place[0]], *self.sheet.columns[self.place[1]]

    def line(self, axis: int) -> Line:
        return self.sheet, axis, self.place[axis]

    @property
    def title(self) -> str:
        return " / ".join(self.levels)


def find_all(sheets: Sequence[Sheet], names: Sequence[str]) -> list[Found]:
    searches = [Search(sheet, names) for sheet in sheets]
    top = max(search.best[0] for search in searches)
    leaders = [search for search in searches if search.best[0] == top]
    if names and top <= 0 and leaders[0].names:
        raise FailedCall(f"Nothing is called {_quoted(names)}. {contents(sheets)}")
    if len(leaders) > 1:
        raise FailedCall(f"{_quoted(names)} fits several images or panels. Add its name. {contents(sheets)}")
    if not leaders[0].best[1]:
        raise FailedCall(f"There is no {_quoted(names)}. {contents(sheets)}")
    return [Found(leaders[0], place) for place in leaders[0].best[1]]


def find_meant(sheets: Sequence[Sheet], names: Sequence[str]) -> list[Found]:
    """One value, or all those that the names leave open."""
    candidates = find_all(sheets, names)
    filled = [each for each in candidates if each.entry]
    if not filled:
        raise FailedCall(f"{candidates[0].title} is empty.")
    meant = main_values([each for each in filled if each.entry and each.entry.quantity]) or filled
    meant = _fully_named(_fully_named(meant, 0), 1)
    return meant if len({each.entry.text for each in meant if each.entry}) > 1 else meant[:1]


def _fully_named(candidates: list[Found], axis: int) -> list[Found]:
    """Under "Adjusted OR", the name means the column "OR" and not "Cases"."""

    def is_said(found: Found) -> bool:
        last = words_of(" ".join(found.sheet.headers(axis)[found.place[axis]][-1:]))
        strengths = matches(last, words_of(" ".join(found.search.names)))[0]
        telling = [strength for word, strength in zip(last, strengths, strict=True) if word.is_telling]
        return bool(telling) and all(telling)

    parents = {each.sheet.headers(axis)[each.place[axis]][:-1] for each in candidates}
    return [each for each in candidates if len(parents) == 1 and () not in parents and is_said(each)] or candidates


def main_values(candidates: list[Found]) -> list[Found]:
    """Without the intervals, p-values and percentages that stand beside them."""
    columns = {each.place[1]: each.sheet.columns[each.place[1]] for each in candidates}
    aside = {
        column
        for column, header in columns.items()
        if is_share(header, columns.get(column - 1, ("", "", "")))
        or any(word.is_in("qualifying") and not word.bracketed for word in words_of(" ".join(header[-1:]))[-2:])
    }
    return [each for each in candidates if each.place[1] not in aside] or candidates


def several(candidates: Sequence[Found], names: Sequence[str], one_meant: bool = False) -> Several:
    choices = [
        f"{AXES[axis].capitalize()}s: {_listed(candidates[0].sheet, axis, lines)}"
        for axis in (0, 1)
        if len(lines := list(dict.fromkeys(each.place[axis] for each in candidates))) > 1
    ]
    by_axis = (list(dict.fromkeys(each.line(axis) for each in candidates)) for axis in (1, 0))
    open_lines = next(own for own in by_axis if own[1:])
    return Several(
        f"{_quoted(names)} fits several values. Name one of these. {'. '.join(choices)}", open_lines * one_meant
    )


def contents(sheets: Sequence[Sheet]) -> str:
    def described(sheet: Sheet) -> str:
        axes = (axis for axis in (0, 1) if any(sheet.headers(axis).values()))
        lists = (f"{AXES[axis]}s {_listed(sheet, axis, list(sheet.headers(axis)))}" for axis in axes)
        return f"{sheet.name} has {'; '.join(lists)}."

    return " ".join(map(described, sheets))


def _is_measure(word: Word) -> bool:
    return word.is_in("lower_is_better") or word.is_in("higher_is_better")


def _listed(sheet: Sheet, axis: int, lines: list[int]) -> str:
    titles = [" / ".join(sheet.headers(axis)[line]) for line in lines]
    shown = [
        title if title and titles.count(title) == 1 else f"{AXES[axis]} {line + 1} ({title})"
        for title, line in zip(titles[:MOST_LISTED], lines, strict=False)
    ]
    return " | ".join(shown) + f" and {len(lines) - MOST_LISTED} more" * (len(lines) > MOST_LISTED)


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f"'{name}'" for name in names) or "That"
