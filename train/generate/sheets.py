"""The numbers behind a generated table or chart."""

import string
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any, Literal

import yaml

STEP_AXES = ("Epoch", "Year", "Week", "Day", "Round", "Layer")
TRAINING_MEASURES = (
    ("Validation loss", ("validation loss", "validation-loss"), 0.3, 2.5, 2, "low"),
    ("Training loss", ("training loss", "loss"), 0.1, 3, 2, "low"),
    ("Reward", ("reward",), 5, 90, 0, "high"),
)


@dataclass(frozen=True)
class Measure:
    header: str
    phrases: tuple[str, ...]
    low: float
    high: float
    decimals: int
    better: Literal["high", "low", "none"]
    group: str = ""
    """The header above this one, in a table with two header rows."""

    @property
    def title(self) -> str:
        return f"{self.group} / {self.header}" if self.group else self.header

    def written(self, value: float) -> str:
        return f"{value:z.{self.decimals}f}"


@dataclass(frozen=True)
class Sheet:
    heading: str
    names: tuple[str, ...]
    measures: tuple[Measure, ...]
    columns: tuple[tuple[str, ...], ...]
    """For each measure, a value for each name, as printed."""
    quantity: str = ""
    """What a chart's value axis is called."""
    over_time: bool = False

    def mention(self, name: str) -> str:
        return f"{self.heading.lower()} {name}" if self.over_time and self.heading != "Year" else name


@cache
def word_list(name: str) -> Any:
    return yaml.safe_load((files("train.generate") / f"{name}.yaml").read_text(encoding="utf-8"))


def table_sheet(random: Random) -> Sheet:
    field = random.choice(word_list("vocabulary"))
    names = _names(random, field, random.randint(3, 8))
    measures = tuple(Measure(*row) for row in random.sample(field["measures"], random.choice([1, 2, 3, 3, 4, 5])))
    if len(measures) in (2, 3) and random.random() < 0.45:
        groups = [_invented(random) if random.random() < 0.4 else group for group in random.sample(field["groups"], 2)]
        measures = tuple(_grouped(random, measure, group) for group in groups for measure in measures)
    columns = tuple(_values(random, measure, len(names)) for measure in measures)
    return Sheet(random.choice(field["headings"]), names, measures, columns)


def bar_sheet(random: Random) -> Sheet:
    field = random.choice(word_list("vocabulary"))
    names = _names(random, field, random.randint(3, 6))
    measure = Measure(*random.choice(field["measures"]))
    series = _series(random, measure, ["2010", "2020"] if random.random() < 0.5 else ["Before", "After"])
    columns = tuple(_values(random, measure, len(names)) for _ in series)
    return Sheet(random.choice(field["headings"]), names, series, columns, measure.header)


def curve_sheet(random: Random) -> Sheet:
    field = random.choice(word_list("vocabulary"))
    axis = random.choice(STEP_AXES)
    first = random.randint(1995, 2018) if axis == "Year" else 1
    steps = tuple(str(first + step) for step in range(random.randint(4, 7)))
    measure = Measure(*random.choice(TRAINING_MEASURES if axis == "Epoch" else field["measures"]))
    series = _series(random, measure, list(_names(random, field, 2)))
    columns = tuple(_curve(random, measure, len(steps)) for _ in series)
    return Sheet(axis, steps, series, columns, measure.header, over_time=True)


def _grouped(random: Random, measure: Measure, group: str) -> Measure:
    forms = ("{phrase} on {group}", "{group} {phrase}", "{phrase} in {group}")
    phrases = tuple(random.choice(forms).format(phrase=phrase, group=group) for phrase in measure.phrases)
    return replace(measure, phrases=phrases, group=group)


def _series(random: Random, measure: Measure, names: list[str]) -> tuple[Measure, ...]:
    if random.random() < 0.65:
        return (measure,)
    return tuple(
        replace(measure, header=name, phrases=(f"{name} {measure.phrases[0]}", f"{measure.phrases[0]} for {name}"))
        for name in names
    )


def _names(random: Random, field: dict[str, Any], count: int) -> tuple[str, ...]:
    """Some are invented, so that a policy learns to copy a name and not to recall one."""
    known = random.sample(field["names"], count)
    return tuple(dict.fromkeys(_invented(random) if random.random() < 0.3 else name for name in known))


def _invented(random: Random) -> str:
    word = "".join(random.choice("bdfgkmnprstvz") + random.choice("aeou") for _ in range(random.randint(2, 3))).title()
    letters = "".join(random.sample(string.ascii_uppercase.replace("I", "").replace("O", ""), random.randint(2, 4)))
    return random.choice([word, letters, f"{word}Net", f"{letters}-{random.randint(2, 70)}", f"{letters}-{word}"])


def _values(random: Random, measure: Measure, count: int) -> tuple[str, ...]:
    """All different, so that no comparison ends in a tie."""
    unit = 10**-measure.decimals
    levels = range(round(measure.low / unit), round(measure.high / unit) + 1)
    return tuple(measure.written(level * unit) for level in random.sample(levels, count))


def _curve(random: Random, measure: Measure, count: int) -> tuple[str, ...]:
    values = sorted(_values(random, measure, count), key=float, reverse=random.random() < 0.5)
    if random.random() < 0.45:
        bump = random.randrange(count - 1)
        values[bump], values[bump + 1] = values[bump + 1], values[bump]
    return tuple(values)
