"""The functions that an expression can call. Each public method of `Functions` is one."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from typing import Any

from core.compute import values
from core.compute.completion import named_levels, spare_words
from core.compute.lines import in_order, in_series, is_block, is_summary, peers_of, rises_overall, step_up
from core.compute.lookup import Found, Line, find_all, find_meant, main_values, several
from core.compute.operands import ascending, doubted, each_pair, flattened, number, truth
from core.compute.polarity import lower_is_better
from core.compute.sheets import Sheet
from core.compute.values import Doubts, Quantity, Stated, Truth, combined, doubts_of, every, greater, scaled
from core.errors import FailedCall
from core.names.words import Words, holds_all

ORDERS = ("highest", "lowest", "best", "worst")
# A series is flat if its values are within this share of the largest. Between the other two, people would differ.
FLAT, SURELY_FLAT, SURELY_NOT_FLAT = 0.1, 0.025, 0.2
LONGEST_NAME = 200


@dataclass(frozen=True)
class Span:
    first: str
    last: str


class Functions:
    def __init__(
        self,
        sheets: Callable[[], Sequence[Sheet]],
        texts: Sequence[str],
        claim: Words = (),
        assumed: Sequence[Line] = (),
    ) -> None:
        """`texts` are the captions and the context. The claim's words settle a lookup that leaves a name out."""
        self._sheets, self._texts, self._claim, self._assumed = sheets, texts, claim, assumed
        self.choices = 1
        self.added: list[str] = []
        """The names that were taken from the claim."""
        self.read: list[Found] = []
        self.named: list[Found] = []
        """The values that names picked, without those that stood in line with them."""
        self.notes: list[str] = []

    def cell(self, *names: str) -> Found:
        found = self._one(_names(names))
        self.named.append(found)
        self.read.append(found)
        return found

    def cells(self, *names: str | Span) -> list[Found]:
        plain = _names([name for name in names if not isinstance(name, Span)])
        if span := next((name for name in names if isinstance(name, Span)), None):
            return self._numbers(self._between(plain, span))
        found = find_all(self._sheets(), plain)
        search = found[0].search
        kept = [
            each
            for each in found
            if not any(is_summary(each, axis) and not search.is_named(axis, each.place[axis]) for axis in (0, 1))
        ]
        kept = main_values(kept)
        if is_block(kept) and any(sides := [self._named(kept, axis, plain) for axis in (0, 1)]) and not all(sides):
            self.added += sides[0] + sides[1]
            return self.cells(*plain, *sides[0], *sides[1])
        self.named += kept[:1]
        return self._numbers(kept)

    def span(self, first: str, last: str) -> Span:
        return Span(*_names([first, last]))

    def rank(self, name: str, *names: str, by: str = "highest") -> Quantity:
        if by not in ORDERS:
            raise FailedCall(f"by must be one of: {', '.join(ORDERS)}.")
        found = self.cell(name, *names)
        rivals = [number(each) for each in self._numbers(peers_of(found)) if each.place != found.place]
        if not rivals:
            raise FailedCall(f"{found.title} has nothing to be ranked against. Put the one that competes first.")
        lower, unsure = (False, ()) if by in ORDERS[:2] else self._lower_is_better(found)
        upwards = lower != (by in ("lowest", "worst"))
        own = doubted(number(found), unsure)
        plain = [(replace(own, doubts=(), percent=None), replace(rival, doubts=())) for rival in rivals]
        ahead = [greater(*pair) if upwards else greater(*reversed(pair)) for pair in plain]
        tied = [bool(each.doubts) or rival.value == own.value for each, rival in zip(ahead, rivals, strict=True)]
        least = 1 + sum(each.holds and not tie for each, tie in zip(ahead, tied, strict=True))
        return Quantity(1 + sum(each.holds for each in ahead), bounds=(least, least + sum(tied)), doubts=own.doubts)

    def better(self, first: Any, second: Any) -> Any:
        return each_pair(lambda *pair: greater(*self._better_first(*pair)), first, second)

    def worse(self, first: Any, second: Any) -> Any:
        return self.better(second, first)

    def gain(self, first: Any, second: Any) -> Any:
        return each_pair(lambda *pair: combined(operator.sub, *self._better_first(*pair)), first, second)

    def change(self, before: Any, after: Any) -> Any:
        def one(old: Any, new: Any) -> Quantity:
            ratio = combined(operator.truediv, number(new), number(old))
            return Quantity(100 * (ratio.value - 1), 100 * ratio.slack, doubts=ratio.doubts)

        return each_pair(one, before, after)

    def about(self, value: Any, target: Any) -> Any:
        return each_pair(lambda first, second: values.about(number(first), number(second)), value, target)

    def abs(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self.abs, value))
        return scaled(number(value), -1 if number(value).value < 0 else 1)

    def max(self, *given: Any) -> Quantity:
        return ascending(given)[-1]

    def min(self, *given: Any) -> Quantity:
        return ascending(given)[0]

    def median(self, *given: Any) -> Quantity:
        ordered = ascending(given)
        return self.mean(ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2])

    def sum(self, *given: Any) -> Quantity:
        return reduce(lambda total, each: combined(operator.add, total, each), ascending(given))

    def mean(self, *given: Any) -> Quantity:
        return scaled(self.sum(*given), 1 / len(flattened(given)))

    def count(self, *given: Any) -> Quantity:
        flat = flattened(given)
        truths = [each if isinstance(each, Truth) else Truth(True, number(each).doubts) for each in flat]
        total = sum(each.holds for each in truths)
        return Quantity(total, bounds=(total, total), doubts=doubts_of(truths))

    def all(self, *given: Any) -> Truth:
        return every(list(map(truth, flattened(given))))

    def any(self, *given: Any) -> Truth:
        return values.some(list(map(truth, flattened(given))))

    def always_rises(self, series: Any) -> Truth:
        return every([step_up(*pair) for pair in pairwise(in_series(series))])

    def always_falls(self, series: Any) -> Truth:
        return every([step_up(*pair) for pair in pairwise(in_series(series)[::-1])])

    def rises(self, series: Any) -> Truth:
        return rises_overall(in_series(series))

    def falls(self, series: Any) -> Truth:
        return rises_overall(in_series(series)[::-1])

    def flat(self, series: Any) -> Truth:
        ordered = ascending([in_series(series)])
        spread = (ordered[-1].value - ordered[0].value) / (max(abs(each.value) for each in ordered) or 1)
        unclear = ("whether that counts as flat is a matter of judgement",) * (SURELY_FLAT < spread < SURELY_NOT_FLAT)
        return Truth(spread <= FLAT, doubts_of(ordered) + unclear)

    def mentions(self, phrase: str) -> Truth:
        (phrase,) = _names([phrase])
        sentences = (each for text in self._texts for each in re.split(r"(?<=[a-z)][.?!])\s+(?=[A-Z])", text))
        if not (source := next((text for text in sentences if holds_all(phrase, text)[0]), None)):
            titles = (text for sheet in self._sheets() for text in sheet.context)
            source = next((text for text in titles if holds_all(phrase, text)[0]), None)
        self.notes.append(f'The evidence says "{source[:300]}".' if source else "No caption or title says that.")
        return Truth(bool(source), ("words that are missing from a caption prove nothing",) * (not source))

    def _one(self, names: list[str]) -> Found:
        meant = find_meant(self._sheets(), names)
        if len(meant) == 1:
            return meant[0]
        if added := [level for axis in (0, 1) for level in self._named(meant, axis, names)]:
            places = {each.place for each in meant if set(added) <= set(each.levels)}
            narrowed = find_meant([meant[0].sheet], [*names, *added])
            if {each.place for each in narrowed} <= places:
                meant, self.added = narrowed, self.added + added
        for line in self._assumed:
            meant = [each for each in meant if each.line(line[1]) == line] or meant
        if meant[1:]:
            raise several(meant, names, one_meant=True)
        return meant[0]

    def _named(self, candidates: list[Found], axis: int, names: list[str]) -> list[str]:
        levels = named_levels(candidates, axis, spare_words(self._claim, names))
        return [level for level in levels if level not in names]

    def _between(self, names: list[str], span: Span) -> list[Found]:
        ends = [self._one([end, *names]) if end else None for end in (span.first, span.last)]
        if not (given := [end for end in ends if end]):
            return self.cells(*names)
        self.named += given
        line = in_order(peers_of(given[0]))
        places = [each.place for each in line]
        if any(end.sheet is not given[0].sheet or end.place not in places for end in given):
            raise FailedCall("The ends of a span must be in one row, column or series.")
        least_sure = max(given, key=lambda end: len(end.doubts))
        line = [replace(each, named=least_sure) for each in line]
        first, last = (places.index(end.place) if end else None for end in ends)
        if first is not None and last is not None and first > last:
            return line[last : first + 1][::-1]
        return line[first : None if last is None else last + 1]

    def _numbers(self, found: list[Found]) -> list[Found]:
        if not (numeric := [each for each in found if each.entry and each.entry.quantity]):
            raise FailedCall("There are no numbers there.")
        self.read += numeric
        return numeric

    def _better_first(self, own: Any, other: Any) -> list[Quantity]:
        """Swapped where lower is better, so that `own` is better if the first is greater."""
        quantities = [number(own), number(other)]
        if not (found := [each for each in (own, other, *self.named[-1:]) if isinstance(each, Found)]):
            raise FailedCall("Which way is better is known only for a cell. Use < or >.")
        lower, unsure = self._lower_is_better(found[0])
        return [doubted(each, unsure) for each in quantities[:: -1 if lower else 1]]

    def _lower_is_better(self, found: Found) -> tuple[bool, Doubts]:
        lower, sure = lower_is_better(found)
        self.notes.append(f"{'Lower' if lower else 'Higher'} is taken as better.")
        return lower, ("it is not clear whether higher or lower is better",) * (not sure)


def _names(names: Sequence[Any]) -> list[str]:
    if not all(isinstance(name, str | Stated) for name in names):
        raise FailedCall("Names go in quotes, as in cell('ResNet-50', 'accuracy').")
    if any(len(str(name)) > LONGEST_NAME for name in names):
        raise FailedCall(f"A name may have {LONGEST_NAME} characters.")
    return [name.digits if isinstance(name, Stated) else name for name in names]
