"""What the tools gave a policy in one trace, gathered once for all the checks."""

from dataclasses import dataclass
from functools import cached_property

from core.compute.evaluator import Expression
from core.compute.sheets import Sheet, from_chart, from_table
from core.names.words import Word, claim_words, matches, words_of
from core.trace import Computation, Observation, Trace


@dataclass(frozen=True)
class Condition:
    expression: Expression
    computation: Computation
    by_person: bool


@dataclass(frozen=True)
class Seen:
    trace: Trace

    @cached_property
    def observations(self) -> list[Observation]:
        return [turn.observation for turn in self.trace.turns if turn.observation and not turn.error]

    @cached_property
    def conditions(self) -> list[Condition]:
        """The calls to compute that came out true or false."""
        return [
            Condition(
                Expression(str(turn.call.arguments["expression"])), computation, index in self.trace.persons_turns
            )
            for index, turn in enumerate(self.trace.turns)
            if turn.call and turn.observation and (computation := turn.observation.computation)
            if isinstance(computation.value, bool)
        ]

    @cached_property
    def sheets(self) -> list[Sheet]:
        sheets = []
        for seen in self.observations:
            if (index := seen.evidence) is not None:
                caption = self.trace.item.evidence[index].caption
                sheets += [from_table(seen.table, index, caption)] if seen.table else []
                sheets += [from_chart(seen.chart, index, caption)] if seen.chart else []
        return sheets

    @cached_property
    def context(self) -> str:
        """The captions, titles and text around the evidence."""
        item = self.trace.item
        titles = (text for sheet in self.sheets for text in (sheet.subject, *sheet.corner, sheet.footnote))
        return " ".join([*titles, *(evidence.caption for evidence in item.evidence), item.context])

    @cached_property
    def unexplained(self) -> list[Word]:
        """The claim's words that are in neither the last expression, nor what it read, nor a caption or title."""
        expression, readings = self.conditions[-1].expression, self.conditions[-1].computation.readings
        numbers = (sign + number.digits for number in expression.numbers for sign in ("", "-"))
        known = [*expression.names, *numbers, *(reading.name for reading in readings), self.context]
        claim = claim_words(self.trace.item.text)
        found = matches(claim, words_of(" ".join(dict.fromkeys(known))))[0]
        return [word for word, strength in zip(claim, found, strict=True) if word.weight == 1 and not strength]

    @cached_property
    def crop_texts(self) -> list[list[str]]:
        """What OCR reads in each zoom."""
        if not (crops := [seen.crop for seen in self.observations if seen.crop]):
            return []
        from core.evidence.ocr import read_words

        return [[word.text for word in read_words(crop.pixels)] for crop in crops]
