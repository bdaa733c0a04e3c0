"""A person's hand in a trace: a corrected value or another call, with the model running on from there or with none."""

import json
import threading
from collections.abc import Iterator
from dataclasses import replace

from pydantic import JsonValue

from core import episode, limits
from core.conversation import image_name, inert
from core.corrections import CorrectedReaders, value_at
from core.errors import InputError
from core.evidence.numbers import parse_number
from core.policies.base import Policy
from core.task import Task
from core.trace import Call, Change, Correction, Item, Message, ModelInfo, NewCall, Trace, Turn

PERSON = ModelInfo(name="No model", person=True)
# A look at the result, and an answer.
TURNS_AFTER_CHANGE = 2


def correction(trace: Trace, turn: int, place: tuple[int, int], text: str) -> Correction:
    """`place` is in the table or chart that this turn read: a row and a column, or a series and a point, from 0."""
    seen = _turn(trace, turn).observation
    parse = seen and (seen.table or seen.chart)
    if not (seen and parse and seen.evidence is not None and (found := value_at(parse, place))):
        raise InputError(f"Turn {turn + 1} read no such cell.")
    name, before = found
    after = " ".join(text.encode(errors="replace").decode().split())
    if len(after) > limits.CELL_CHARACTERS:
        raise InputError(f"A cell may have {limits.CELL_CHARACTERS} characters.")
    if seen.chart and parse_number(after) is None:
        raise InputError("A chart's value must be a number.")
    if after == before:
        raise InputError(f"{name} is already read as {before or 'empty'}.")
    chart = seen.chart.box if seen.chart else None
    return Correction(
        turn=turn, evidence=seen.evidence, chart=chart, place=place, name=name, before=before, after=after
    )


def new_call(trace: Trace, turn: int, name: str, arguments: dict[str, JsonValue]) -> NewCall:
    """In place of whatever the model did at this turn, counted from 0. By hand, it is added at the end."""
    if trace.model.person:
        turn = len(trace.turns)
    else:
        _turn(trace, turn)
        if sum(each.counts_as_call for each in trace.turns[:turn]) >= trace.budget.calls:
            raise InputError(f"All {trace.budget.calls} calls were used before turn {turn + 1}. Change an earlier one.")
    try:
        text = json.dumps([name, arguments], ensure_ascii=False, allow_nan=False).encode().decode()
    except ValueError:
        raise InputError("The call holds something that is neither text nor a number.") from None
    if len(text) > limits.CALL_CHARACTERS:
        raise InputError(f"A call may have {limits.CALL_CHARACTERS:,} characters.")
    name, arguments = json.loads(inert(text))
    return NewCall(turn=turn, call=Call(name=name, arguments=arguments))


def branch(
    task: Task, policy: Policy, trace: Trace, change: Change, stop: threading.Event | None = None
) -> Iterator[Trace]:
    """Yields the branch with the changed turn, and then after each turn of the model's."""
    if len(trace.lineage) > limits.BRANCH_DEPTH:
        raise InputError(f"Branches go {limits.BRANCH_DEPTH} deep. Branch from an earlier one.")
    changes = (*_inherited(trace, change), change)
    task = _corrected(task, trace.item, changes)
    start = episode.opened(task, policy, trace.item)
    turns = (*trace.turns[: change.turn], _changed_turn(task, trace, change))
    budget = start.budget.model_copy(update={"turns": max(start.budget.turns, len(turns) + TURNS_AFTER_CHANGE)})
    start = start.model_copy(update={"turns": turns, "budget": budget, "changes": changes, "parent": trace})
    return (grown for _, grown in episode.go_on(task, policy, [start], stop))


def opened_by_hand(task: Task, item: Item) -> Trace:
    """With each image read, as a table or else as a chart."""
    trace = Trace(task=task.name, model=PERSON, budget=task.budget, item=item, prompt=Message(role="user", parts=()))
    for index in range(len(item.evidence)):
        image: dict[str, JsonValue] = {"image_path": image_name(index)}
        tried = by_hand(task, trace, new_call(trace, 0, "focus_column", image | {"column": 1}))
        trace = by_hand(task, trace, new_call(trace, 0, "parse_content", image)) if tried.turns[-1].error else tried
    return trace


def by_hand(task: Task, trace: Trace, change: Change) -> Trace:
    """Adds one call, or repeats one with a corrected value. No model runs."""
    if len(trace.turns) >= limits.TRACE_TURNS:
        raise InputError(f"There are {limits.TRACE_TURNS} calls here already. Press 'Tools only' to start afresh.")
    changes = (*trace.changes, change.model_copy(update={"turn": len(trace.turns)}))
    turn = _changed_turn(_corrected(task, trace.item, changes), trace, change)
    return trace.model_copy(update={"turns": (*trace.turns, turn), "changes": changes})


def _turn(trace: Trace, turn: int) -> Turn:
    if turn not in range(len(trace.turns)):
        raise InputError(f"This trace has no turn {turn + 1}.")
    return trace.turns[turn]


def _inherited(trace: Trace, change: Change) -> Iterator[Change]:
    """A corrected value stays corrected, wherever the next branch starts. A call goes with its turn."""
    for earlier in trace.changes:
        if isinstance(earlier, Correction):
            yield earlier.model_copy(update={"turn": min(earlier.turn, change.turn)})
        elif earlier.turn < change.turn + isinstance(change, Correction):
            yield earlier


def _corrected(task: Task, item: Item, changes: tuple[Change, ...]) -> Task:
    corrections = [change for change in changes if isinstance(change, Correction)]
    return replace(task, readers=CorrectedReaders(task.readers, item, corrections))


def _changed_turn(task: Task, trace: Trace, change: Change) -> Turn:
    if isinstance(change, NewCall):
        turn = task.read_turn(task.write_turn("" if trace.model.person else "Look again.", change.call))
    else:
        turn = trace.turns[change.turn]
    observation = episode.observe(task, trace.item, turn.call) if turn.call else turn.observation
    if isinstance(change, Correction):
        parse = observation and (observation.table or observation.chart)
        if parse and (value_at(parse, change.place) or ("", change.before))[1] == change.before:
            raise InputError("The image is now read differently than in this trace. Verify the claim again first.")
    return turn.model_copy(update={"observation": observation})
