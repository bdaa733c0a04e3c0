"""Claims about a sheet. Each can be decided from the true values, or from whatever a tool returned."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import NamedTuple

from core.claims.audit.conclusions import ABOUT
from core.tools.names import best_matches
from train.generate.sheets import Measure, Sheet, word_list


class Reading(NamedTuple):
    name: str
    text: str
    number: float

    def __str__(self) -> str:
        return f"{self.name} = {self.text}"


class Finding(NamedTuple):
    reasoning: str
    holds: bool


Decide = Callable[[Sequence[Reading]], Finding]


@dataclass(frozen=True)
class Claim:
    text: str
    along_name: bool
    """Whether it is decided by one name's values, and not by one measure's."""
    subject: str
    """That name or measure as the sheet prints it."""
    mention: str
    """The same as the claim puts it."""
    decide: Decide

    def truth(self, sheet: Sheet) -> Finding:
        headers = [measure.title for measure in sheet.measures]
        if self.along_name:
            pairs = zip(headers, (column[sheet.names.index(self.subject)] for column in sheet.columns), strict=True)
        else:
            pairs = zip(sheet.names, sheet.columns[headers.index(self.subject)], strict=True)
        return self.decide([Reading(name, text, float(text)) for name, text in pairs])


def worded(random: Random, kind: str, **slots: str) -> str:
    wording = random.choice(word_list("wordings")[kind])
    return re.sub(r"\[(.*?)\]", lambda choice: random.choice(choice[1].split("|")), wording).format(**slots)


def make_claim(random: Random, sheet: Sheet, is_table: bool) -> Claim:
    """Each kind is true about half the time in every wording, so that wording does not give the label away."""
    index = random.randrange(len(sheet.measures))
    draft = _Draft(random, sheet, is_table, sheet.measures[index], sheet.columns[index])
    kinds = [
        draft.value,
        draft.value,
        draft.threshold,
        draft.comparison,
        draft.comparison,
        draft.extreme,
        draft.extreme,
    ]
    if sheet.over_time:
        kinds += [draft.trend] * 9
    elif len(sheet.measures) > 1:
        kinds += [draft.across, draft.comparison]
    return random.choice(kinds)()


@dataclass
class _Draft:
    random: Random
    sheet: Sheet
    is_table: bool
    measure: Measure
    values: tuple[str, ...]

    def value(self) -> Claim:
        name, true = self.random.choice(list(zip(self.sheet.names, self.values, strict=True)))
        stated = true if self.random.random() < 0.5 else self._other_value(true)

        def decide(reading: Reading) -> Finding:
            margin = 0 if self.is_table else float(ABOUT) * abs(float(stated))
            return Finding(f"{reading}. The claim says {stated}.", abs(reading.number - float(stated)) <= margin)

        about = "" if self.is_table else self.random.choice(["", "about ", "roughly ", "around "])
        return self._on_one_value("value", name, about + stated, decide)

    def threshold(self) -> Claim:
        name, true = self.random.choice(list(zip(self.sheet.names, self.values, strict=True)))
        side = self.random.choice(["above", "below"])
        bound = f"{float(f'{float(self._other_value(true)):.2g}'):g}"

        def decide(reading: Reading) -> Finding:
            found = {">": "above", "<": "below", "=": "equal"}[sign := _sign(reading.number, float(bound))]
            reasoning = f"{reading}. {reading.text} {sign} {bound}, so it is {found}. The claim says {side}."
            return Finding(reasoning, found == side)

        return self._on_one_value(side, name, bound, decide)

    def comparison(self) -> Claim:
        first, second = self.random.sample(self.sheet.names, 2)
        if self.sheet.over_time:
            first, second = sorted([first, second], key=int, reverse=True)
        kind, direction = self._sense("higher", "lower", "better", "worse")
        return self._on_measure(kind, _compare(first, second, direction, kind), a=first, b=second)

    def across(self) -> Claim:
        name = self.random.choice(self.sheet.names)
        first, second = self.random.sample(self.sheet.measures, 2)
        direction = self.random.choice(["higher", "lower"])
        text = worded(self.random, f"{direction} across", a=name, m=first.phrases[0], n=second.phrases[0])
        return Claim(text, True, name, name, _compare(first.title, second.title, direction, direction))

    def extreme(self) -> Claim:
        kind, direction = self._sense("highest", "lowest", "best", "worst")
        ranked = sorted(zip(map(float, self.values), self.sheet.names, strict=True), reverse=direction == "highest")
        _, name = ranked[0] if self.random.random() < 0.5 else self.random.choice(ranked[1:])

        def decide(readings: Sequence[Reading]) -> Finding:
            found = (max if direction == "highest" else min)(readings, key=lambda reading: reading.number)
            claimed = _named(readings, name)
            return Finding(f"The {direction} is {found}. The claim says {claimed}.", found.number == claimed.number)

        return self._on_measure(kind, decide, a=name)

    def trend(self) -> Claim:
        rising = (float(self.values[-1]) > float(self.values[0])) == (self.random.random() < 0.9)
        kind, wanted = ("rises", "<") if rising else ("falls", ">")

        def decide(readings: Sequence[Reading]) -> Finding:
            readings = [_named(readings, step) for step in self.sheet.names]
            signs = [_sign(before.number, after.number) for before, after in pairwise(readings)]
            # Each direction follows its number: a small model cannot compare with one that it has yet to write.
            moves = [{"<": "up", ">": "down", "=": "level"}[sign] for sign in signs]
            chain = "".join(f", {reading.text} {move}" for move, reading in zip(moves, readings[1:], strict=True))
            found = {"<": "always rises", ">": "always falls"}.get("".join(set(signs)), "goes up and down")
            reasoning = f"{readings[0].text}{chain}, so it {found}. The claim says it always {kind}."
            return Finding(reasoning, set(signs) == {wanted})

        return self._on_measure(kind, decide, a=self.sheet.names[0], b=self.sheet.names[-1])

    def _sense(self, high: str, low: str, good: str, bad: str) -> tuple[str, str]:
        """The kind of wording, and the direction that it means for this measure."""
        senses = [(high, high), (low, low)]
        if self.measure.better != "none" and not self.sheet.over_time:
            senses += zip((good, bad), (high, low) if self.measure.better == "high" else (low, high), strict=True)
        return self.random.choice(senses)

    def _other_value(self, true: str) -> str:
        while True:
            if self.is_table and self.random.random() < 0.4:
                other = self.random.choice(self.values)
            else:
                step = self.random.uniform(0.01 if self.is_table else 0.15, 0.35) * self.random.choice([-1, 1])
                other = self.measure.written(float(true) + step * (abs(float(true)) + 5 * 10**-self.measure.decimals))
            if other != true:
                return other

    def _on_one_value(self, kind: str, name: str, value: str, decide: Callable[[Reading], Finding]) -> Claim:
        if not self.is_table:
            return self._on_measure(kind, lambda readings: decide(_named(readings, name)), a=name, v=value)
        text = worded(self.random, kind, a=name, m=self.random.choice(self.measure.phrases), v=value)
        return Claim(text, True, name, name, lambda readings: decide(_named(readings, self.measure.title)))

    def _on_measure(self, kind: str, decide: Decide, v: str = "", **names: str) -> Claim:
        phrase = self.random.choice(self.measure.phrases)
        if self.sheet.over_time and f"{kind} over time" in word_list("wordings"):
            kind += " over time"
        slots = {slot: self.sheet.mention(name) for slot, name in names.items()}
        return Claim(worded(self.random, kind, m=phrase, v=v, **slots), False, self.measure.title, phrase, decide)


def _compare(first: str, second: str, direction: str, wording: str) -> Decide:
    def decide(readings: Sequence[Reading]) -> Finding:
        one, other = _named(readings, first), _named(readings, second)
        found = {">": "higher", "<": "lower", "=": "equal"}[sign := _sign(one.number, other.number)]
        claimed = direction if wording == direction else f"{wording}, that is {direction}"
        return Finding(
            f"{one}, {other}. {one.text} {sign} {other.text}, so {one.name} is {found}. The claim says {claimed}.",
            found == direction,
        )

    return decide


def _sign(first: float, second: float) -> str:
    return ">" if first > second else "<" if first < second else "="


def _named(readings: Sequence[Reading], name: str) -> Reading:
    matches = best_matches(name, [[reading.name] for reading in readings])
    if len(matches) != 1:
        raise LookupError(f"{name} is not among the readings exactly once.")
    return readings[matches[0]]
