"""Evaluates an expression over all of an episode's tables and charts."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from core.compute.choices import evaluated
from core.compute.completion import spare_words
from core.compute.evaluator import Expression
from core.compute.functions import Functions
from core.compute.lookup import Found
from core.compute.operands import number
from core.compute.sheets import Sheet, from_chart, from_table
from core.compute.values import Truth
from core.errors import FailedCall, PolicyError, Unreadable
from core.evidence.charts.types import Chart
from core.evidence.readers import Readers
from core.names.words import claim_words
from core.tools.base import Tool
from core.trace import Computation, Evidence, Item, Observation, Reading

MOST_SHOWN = 12


class Compute(Tool):
    name = "compute"
    manual = (
        "(expression): evaluates a condition or a number over all tables and charts. Leave all arithmetic to it, and "
        "end with the whole claim as one condition, in the claim's own words and numbers. "
        "cell('ResNet-50', 'accuracy') is one value, by any of its row and column names; cells('accuracy') is a list, "
        "and cells('Peru', span('2010', '2015')) part of one. rank('ResNet-50', 'accuracy', by='highest') == 1 ranks "
        "the first name (or by 'lowest', 'best', 'worst'). Also: + - * / < > == and or not, about(x, 40), "
        "better(a, b), worse(a, b), gain(a, b), change(old, new) in percent, abs, max, min, mean, median, sum, count, "
        "all, any, rises, falls, always_rises, always_falls, flat, mentions('words of a caption'). "
        "Numbers may end in %, K, M or B."
    )

    expression: str
    image_path: str = ""
    """Ignored. Models add it, since every other tool takes one."""

    def run(self, item: Item, readers: Readers) -> Observation:
        texts = [*(evidence.caption for evidence in item.evidence), item.context]
        return computed(self.expression, cache(lambda: _sheets(item, readers)), texts, item.text)


def computed(text: str, sheets: Callable[[], Sequence[Sheet]], texts: Sequence[str], claim: str = "") -> Observation:
    expression = Expression(text)
    # The 5 of "5 points higher" does not name a column.
    spare = spare_words(claim_words(claim), [each.digits for each in expression.numbers])
    value, functions = evaluated(expression, partial(Functions, sheets, texts, spare))
    read = list({(id(each.sheet), each.place): each for each in functions.read}.values())
    doubts = value.doubts if isinstance(value, Truth) else ()
    computation = Computation(
        value=value.holds if isinstance(value, Truth) else _written(value),
        readings=tuple(map(_reading, read)),
        doubts=doubts,
        fit=min((each.search.fit(each.place) for each in functions.named), default=1),
        added=tuple(dict.fromkeys(functions.added)),
        choices=functions.choices,
    )
    lines = [
        str(computation.value),
        _listed(read[:MOST_SHOWN]) + f" and {len(read) - MOST_SHOWN} more" * (len(read) > MOST_SHOWN),
        *(f'The claim names "{name}".' for name in computation.added),
        *dict.fromkeys(functions.notes),
        *(f"Doubt: {doubt}." for doubt in doubts),
    ]
    observation = Observation(text="\n".join(filter(None, lines)), computation=computation)
    if not read:
        return observation
    sheet = read[0].sheet
    boxes = tuple(each.box for each in computation.readings if each.box and each.evidence == sheet.evidence)
    kind = "chart" if isinstance(sheet.source, Chart) else "table"
    return observation.model_copy(update={"evidence": sheet.evidence, "boxes": boxes, kind: sheet.source})


def _listed(read: list[Found]) -> str:
    """The headers that all the values share are said once."""
    shared = [level for level in read[0].levels if all(level in each.levels for each in read)] if read[1:] else []
    pairs = (
        f"{' / '.join(level for level in each.levels if level not in shared)} = {each.sheet.entries[each.place].text}"
        for each in read
    )
    return ": ".join(filter(None, [" / ".join(shared), " | ".join(pairs)]))


def _written(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value[: MOST_SHOWN * 4]))}{', …' * (len(value) > MOST_SHOWN * 4)}]"
    if isinstance(value, Truth):
        return str(value.holds)
    return value.entry.text if isinstance(value, Found) and value.entry else str(number(value))


def _reading(found: Found) -> Reading:
    entry = found.sheet.entries[found.place]
    return Reading(
        evidence=found.sheet.evidence,
        name=found.title,
        text=entry.text,
        box=entry.box,
        confidence=entry.confidence,
    )


def _sheets(item: Item, readers: Readers) -> list[Sheet]:
    sheets = [sheet for index, evidence in enumerate(item.evidence) for sheet in sheets_in(evidence, index, readers)]
    if not sheets:
        raise FailedCall("No table or chart could be read. To look for yourself use image_zoom_in.")
    return sheets


def sheets_in(evidence: Evidence, index: int, readers: Readers) -> list[Sheet]:
    """A table, a chart, or a chart for each panel."""
    try:
        sheets = [from_table(readers.table(evidence.picture), index, evidence.caption)]
    except Unreadable:
        try:
            charts = readers.charts(evidence.picture)
        except PolicyError:
            return []
        sheets = [from_chart(chart, index, evidence.caption, panel) for panel, chart in charts]
    return [sheet for sheet in sheets if sheet.entries]
