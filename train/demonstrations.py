"""Worked episodes for the warm start, made by running each problem's plan through the real loop and tools."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass

from core import episode
from core.claims.grammar import write_turn
from core.claims.labels import REFUTED, SUPPORTED
from core.errors import PolicyError
from core.policies.base import Completion, Writer
from core.policies.card import Card
from core.task import Task
from core.trace import ModelInfo, Observation, Trace
from train.generate.problems import Problem


@dataclass(frozen=True)
class Demonstration:
    trace: Trace
    mistakes: frozenset[int]
    """The turns that are there to be recovered from, not imitated."""


def demonstrations(task: Task, card: Card, problems: Iterable[Problem]) -> Iterator[Demonstration | None]:
    """None for a problem whose evidence the tools misread: its answer would not follow from its observations."""
    for problem in problems:
        teacher = _Teacher(problem, card)
        (trace,) = episode.run(task, teacher, [problem.item])
        yield Demonstration(trace, frozenset(teacher.mistakes)) if trace.answer == problem.item.label else None


class _Teacher:
    """Knows which calls to make, but takes the values in its reasoning from what the tools return."""

    info = ModelInfo(name="demonstration")

    def __init__(self, problem: Problem, card: Card) -> None:
        self._problem, self.card = problem, card
        self.mistakes: set[int] = set()

    def writer(self, awaits_result: Callable[[str], bool], stop: threading.Event) -> Writer:
        turns = self._turns()

        def write(traces: Mapping[int, Trace]) -> dict[int, Completion | PolicyError]:
            ((key, trace),) = traces.items()
            try:
                return {key: Completion(turns.send(trace.turns[-1].observation if trace.turns else None), tokens=0)}
            except LookupError as error:
                return {key: PolicyError(str(error))}

        return write

    def _turns(self) -> Generator[str, Observation | None, None]:
        written, found, all_hold = 0, "", True
        for part, check in enumerate(self._problem.checks):
            for attempt in check.attempts:
                if attempt.mistake:
                    self.mistakes.add(written)
                observation = yield write_turn(found + attempt.reasoning, attempt.call)
                written, found = written + 1, ""
                if observation and not observation.error:
                    break
            else:
                raise LookupError("No call succeeded.")
            reasoning, holds = check.decide(observation)
            if holds != check.holds:
                raise LookupError("The tools' values decide this part wrongly.")
            all_hold &= holds
            found = f"{reasoning} {'That holds.' if holds else 'That fails.'} "
            if part:
                found += "Both parts hold." if all_hold else "One part fails."
        yield write_turn(found.strip(), SUPPORTED if all_hold else REFUTED)
