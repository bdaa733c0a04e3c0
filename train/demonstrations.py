"""Worked episodes for the warm start, made by running each problem's plan through the real loop and tools."""

import re
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from random import Random

from core import episode
from core.claims.grammar import write_turn
from core.claims.labels import REFUTED, SUPPORTED
from core.names.words import matches, words_of
from core.policies.base import Completion, Writer
from core.policies.card import Card
from core.task import Task
from core.trace import Call, ModelInfo, Observation, Trace
from train.generate.problems import Problem
from train.generate.scenes import Claim

PLANS = {
    "two parts": "Check each part.",
    "caption": "Check the caption.",
    "rank": "Find its rank.",
    "trend": "Check the trend.",
    "many values": "Go through the values.",
    "arithmetic": "Work the number out.",
    "comparison": "Compare the values.",
    "lookup": "Look the value up.",
}
MISTAKES = 0.03
# Repeating what compute returned is soon learnt, so most episodes end with the call.
FINISHED = 0.2
# A plain claim is learnt first. The time goes to the claims that stay hard.
PLAIN_KEPT = 0.3
_NAME = re.compile(r"(?<=[( ])'([^']*)'(?=[,)])")


@dataclass(frozen=True)
class Demonstration:
    trace: Trace
    imitated: tuple[int, ...]
    """The turns to learn from. A turn before the last of them that is left out is there to be recovered from."""


def demonstrations(task: Task, card: Card, problems: Iterable[Problem], seed: int = 0) -> Iterator[Demonstration]:
    """Where a reader erred, the answer would not follow from the observations, so only the first turn is kept."""
    random = Random(seed)
    for problem in problems:
        if _is_plain(problem) and random.random() > PLAIN_KEPT:
            continue
        teacher = _Teacher(problem, card, errs=random.random() < MISTAKES)
        (trace,) = episode.run(task, teacher, [problem.item])
        turns = [index for index in range(len(trace.turns)) if index != teacher.mistake]
        sound = trace.answer == problem.item.label and (teacher.decided or problem.subset == "wrong image")
        routine = bool(teacher.decided and problem.claim) and random.random() > FINISHED
        if imitated := turns[: len(turns) - routine] if sound else [0] * (teacher.mistake != 0):
            yield Demonstration(trace, tuple(imitated))


def _is_plain(problem: Problem) -> bool:
    """It has one part, no sign or range to get right, and no third name. What it ranks is named first."""
    if not (claim := problem.claim) or problem.subset in ("two parts", "two images", "wrong image", "caption"):
        return False
    places = [claim.text.find(name) for name in _NAME.findall(claim.expression)[:2]]
    reordered = claim.kind == "rank" and places != sorted(places)
    return not (reordered or re.search(r"', '[^']*', '| -\d|span\(|/ cell.*[<>]|\) == [2-9]$", claim.expression))


class _Teacher:
    """Knows each claim's expression, but takes its answer from what the tools return."""

    info = ModelInfo(name="demonstration")

    def __init__(self, problem: Problem, card: Card, errs: bool) -> None:
        self._problem, self.card, self._errs = problem, card, errs
        self.mistake: int | None = None
        self.decided = False

    def writer(self, awaits_result: Callable[[str], bool], stop: threading.Event) -> Writer:
        turns = self._computing(self._problem.claim) if self._problem.claim else self._zooming()

        def write(traces: Mapping[int, Trace]) -> dict[int, Completion]:
            ((key, trace),) = traces.items()
            return {key: Completion(turns.send(trace.turns[-1].observation if trace.turns else None), tokens=0)}

        return write

    def _zooming(self) -> Generator[str, Observation | None, None]:
        detail = self._problem.detail
        assert detail
        yield write_turn(f"Look closely at {detail.panel}.", _look("image_zoom_in", box=detail.box))
        self.decided = True
        yield write_turn(detail.seen, str(self._problem.item.label))

    def _computing(self, claim: Claim) -> Generator[str, Observation | None, None]:
        expression = claim.expression
        if look := _first_look(self._problem, claim):
            yield look
        elif self._errs and self._problem.headers and (vague := _less_a_name(expression)) != expression:
            expression, self.mistake = vague, 0
        seen = yield write_turn(PLANS[claim.kind], _compute(expression))
        if seen and seen.error and self._problem.headers:
            seen = yield write_turn("Use the names as printed.", _compute(_as_printed(claim, self._problem.headers)))
        elif self.mistake is not None:
            seen = None
        if not (seen and seen.computation):
            yield write_turn("The evidence does not show this.", REFUTED)
            return
        self.decided, true = True, seen.computation.value is True
        yield write_turn("It is true." if true else "It is false.", SUPPORTED if true else REFUTED)


def _first_look(problem: Problem, claim: Claim) -> str | None:
    """A claim about a whole line is worth a look at that line."""
    if problem.image_types == ("chart",) and claim.kind == "trend" and "span(" not in claim.hinted:
        return write_turn("Read the chart.", _look("parse_content"))
    if problem.image_types == ("table",) and claim.kind == "many values" and (names := _NAME.findall(claim.expression)):
        axis = "row" if claim.hinted.count("cells(") > 1 else "column"
        return write_turn(f"Read the {axis}.", _look(f"focus_{axis}", **{axis: names[0]}))
    return None


def _look(tool: str, **arguments: str | list) -> Call:
    return Call(name=tool, arguments={"image_path": "image_1", **arguments})


def _compute(expression: str) -> Call:
    return Call(name="compute", arguments={"expression": expression})


def _less_a_name(expression: str) -> str:
    return re.sub(r"(?<='), '[^']*'(?=\)|, by)", "", expression) if "span(" not in expression else expression


def _as_printed(claim: Claim, headers: tuple[str, ...]) -> str:
    def printed(name: re.Match[str]) -> str:
        fits = {header: matches(words_of(name[1]), words_of(header)) for header in headers if "'" not in header}
        whole = {header: sum(theirs) / len(theirs) for header, (ours, theirs) in fits.items() if ours and all(ours)}
        return f"'{max(whole, key=whole.__getitem__)}'" if whole else name[0]

    return _NAME.sub(printed, claim.exact)
