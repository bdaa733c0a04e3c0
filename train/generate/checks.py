"""One part of a claim, with the calls that fetch its evidence and the way to decide it from what they return."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from core.evidence.charts.types import Chart
from core.tools.focus import ACROSS, Axis, entries
from core.tools.names import best_matches
from core.trace import Call, Observation
from train.generate.claims import Claim, Finding, Reading, make_claim, worded
from train.generate.panels import SCALE_BARS, STAINS, Micrograph
from train.generate.sheets import Sheet

# How often a demonstration starts with the wrong tool, to show how to recover.
MISTAKES = 0.06


@dataclass(frozen=True)
class Attempt:
    reasoning: str
    call: Call
    mistake: bool = False
    """Made on purpose, so not to be imitated."""


@dataclass(frozen=True)
class Check:
    text: str
    holds: bool
    attempts: tuple[Attempt, ...]
    """Made in order, until one succeeds."""
    decide: Callable[[Observation], Finding]


@dataclass(frozen=True)
class Panel:
    name: str
    box: list[int]


def table_check(random: Random, image: str, sheet: Sheet, transposed: bool) -> Check:
    claim = make_claim(random, sheet, is_table=True)
    usual: Axis = "row" if claim.along_name else "column"
    actual = ACROSS[usual] if transposed else usual

    def focus(reasoning: str, axis: Axis, name: str) -> Attempt:
        return _attempt(reasoning, f"focus_{axis}", image, {axis: name})

    attempts = [focus(f"{image} is a table. I need the {usual} for {claim.mention}.", usual, claim.mention)]
    if transposed:
        attempts.append(focus(f"I need it as a {actual}.", actual, claim.mention))
    else:
        attempts.append(focus(f"The table calls it {claim.subject}.", actual, claim.subject))
    if random.random() < MISTAKES:
        attempts.insert(0, _attempt(_need_chart(image), "parse_content", image, {}, mistake=True))

    def decide(observation: Observation) -> Finding:
        table, found = observation.table, observation.focus
        if not (table and found and found.axis == actual and len(found.indices) == 1):
            raise LookupError("The call did not single out the wanted line.")
        cells = entries(table, actual, found.indices[0])
        return claim.decide(
            [
                Reading(name, cell.text.partition("±")[0].strip(), cell.number)
                for name, cell in cells
                if cell and cell.number is not None
            ]
        )

    return Check(claim.text, claim.truth(sheet).holds, tuple(attempts), decide)


def chart_check(random: Random, image: str, sheet: Sheet, panel: Panel | None = None) -> Check:
    claim = make_claim(random, sheet, is_table=False)
    if panel:
        text = random.choice([f"in {panel.name}, {claim.text}", f"{claim.text} ({panel.name})"])
        attempts = [
            _attempt(f"I need the chart in {panel.name} of {image}.", "parse_content", image, {"box": panel.box})
        ]
    else:
        text, attempts = claim.text, [_attempt(_need_chart(image), "parse_content", image, {})]
        if random.random() < MISTAKES:
            reasoning = f"{image} is a table. I need the column for {claim.mention}."
            attempts.insert(0, _attempt(reasoning, "focus_column", image, {"column": claim.mention}, mistake=True))

    def decide(observation: Observation) -> Finding:
        if not observation.chart or len(observation.chart.series) != len(sheet.measures):
            raise LookupError("The call did not return the chart's series.")
        return claim.decide(_chart_readings(observation.chart, claim))

    return Check(text, claim.truth(sheet).holds, tuple(attempts), decide)


def micrograph_check(random: Random, image: str, micrograph: Micrograph, panel: Panel) -> Check:
    kind, true, choices, seen = random.choice(
        [
            ("stain", micrograph.stain, tuple(STAINS), f"The cells are {micrograph.stain}."),
            ("scale bar", micrograph.scale_bar, SCALE_BARS, f"The scale bar reads {micrograph.scale_bar} µm."),
        ]
    )
    stated = true if random.random() < 0.5 else random.choice([choice for choice in choices if choice != true])
    attempt = _attempt(f"I need a closer look at {panel.name} of {image}.", "image_zoom_in", image, {"box": panel.box})
    finding = Finding(f"{seen} The claim says {stated}.", stated == true)
    return Check(worded(random, kind, a=panel.name, v=stated), finding.holds, (attempt,), lambda _: finding)


def _attempt(reasoning: str, tool: str, image: str, arguments: dict[str, Any], mistake: bool = False) -> Attempt:
    return Attempt(reasoning, Call(name=tool, arguments={"image_path": image, **arguments}), mistake)


def _need_chart(image: str) -> str:
    return f"{image} is a chart. I need its values."


def _chart_readings(chart: Chart, claim: Claim) -> list[Reading]:
    if claim.along_name:
        named = [(each.name, point) for each in chart.series for point in each.points if point.label == claim.subject]
    else:
        index = best_matches(claim.subject, [[each.name] for each in chart.series])[0] if len(chart.series) > 1 else 0
        named = [(point.label, point) for point in chart.series[index].points]
    return [Reading(name, f"{point.value:.12g}", point.value) for name, point in named]
