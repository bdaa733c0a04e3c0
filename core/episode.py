"""The one episode loop, for the app, the command line, evaluation and training."""

import threading
import time
from collections.abc import Iterator, Sequence

from pydantic import ValidationError

from core.conversation import NO_CALLS_LEFT
from core.errors import FailedCall, PolicyError
from core.policies.base import Completion, Policy
from core.storage import first_problem
from core.task import Task
from core.trace import Call, Ending, Item, Observation, Trace


def run(task: Task, policy: Policy, items: Sequence[Item]) -> list[Trace]:
    """The finished traces, in the items' order."""
    return list(dict(stream(task, policy, items)).values())


def stream(
    task: Task, policy: Policy, items: Sequence[Item], stop: threading.Event | None = None
) -> Iterator[tuple[int, Trace]]:
    """Runs the items as one batch. Yields an item's index and its trace at the start, and whenever that grows."""
    return go_on(task, policy, [opened(task, policy, item) for item in items], stop)


def opened(task: Task, policy: Policy, item: Item) -> Trace:
    # A checkpoint that has the tools by heart must still be told when there are none.
    instructions = task.instructions if policy.card.instructions or not task.tools else ""
    budget = task.budget.model_copy(update={"turns": min(task.budget.turns, policy.card.turns or task.budget.turns)})
    return Trace(task=task.name, model=policy.info, budget=budget, item=item, prompt=task.present(item, instructions))


def go_on(
    task: Task, policy: Policy, traces: Sequence[Trace], stop: threading.Event | None = None
) -> Iterator[tuple[int, Trace]]:
    """The same for traces that have not ended, whether or not they have turns."""
    stop = stop or threading.Event()
    running = dict(enumerate(traces))
    yield from running.items()
    write = policy.writer(task.awaits_result, stop)
    while running:
        started = time.perf_counter()
        completions = {} if stop.is_set() else write(running)
        seconds = time.perf_counter() - started
        for index, trace in running.items():
            running[index] = _advance(task, trace, completions.get(index), seconds)
            yield index, running[index]
        running = {index: trace for index, trace in running.items() if trace.ending is None}


def judged(task: Task, trace: Trace) -> Trace:
    verdict, reason, confidence = task.judge(trace)
    return trace.model_copy(update={"verdict": verdict, "verdict_reason": reason, "confidence": confidence})


def _advance(task: Task, trace: Trace, completion: Completion | PolicyError | None, seconds: float) -> Trace:
    if completion is None:
        return _ended(task, trace, "stopped")
    if isinstance(completion, PolicyError):
        return _ended(task, trace.model_copy(update={"error": str(completion)}), "error")
    logprob = sum(completion.logprobs) if completion.logprobs else None
    measures = {"tokens": completion.tokens, "logprob": logprob, "seconds": seconds}
    turn = task.read_turn(completion.text).model_copy(update=measures)
    if turn.call:
        turn = turn.model_copy(update={"observation": _observed(task, trace, turn.call)})
    trace = trace.model_copy(update={"turns": (*trace.turns, turn), "answer": turn.answer})
    if trace.answer is not None:
        return _ended(task, trace, "answered")
    if trace.tokens >= trace.budget.tokens:
        return _ended(task, trace, "out_of_tokens")
    if len(trace.turns) >= trace.budget.turns:
        return _ended(task, trace, "out_of_turns")
    return trace


def _observed(task: Task, trace: Trace, call: Call) -> Observation:
    if trace.calls >= trace.budget.calls or not task.tools:
        return Observation(text=NO_CALLS_LEFT, error="malformed")
    return observe(task, trace.item, call)


def observe(task: Task, item: Item, call: Call) -> Observation:
    tools = {tool.name: tool for tool in task.tools}
    if call.name not in tools:
        return Observation(text=f"There is no such tool. The tools are: {', '.join(tools)}.", error="malformed")
    tool = tools[call.name]
    started = time.perf_counter()
    try:
        request = tool.model_validate(call.arguments)
    except ValidationError as error:
        return Observation(text=f"{first_problem(error)}. Use {tool.name}{tool.manual}", error="failed")
    try:
        observation = request.run(item, task.readers)
    except FailedCall as error:
        observation = Observation(text=str(error), error="failed")
    return observation.model_copy(update={"seconds": time.perf_counter() - started})


def _ended(task: Task, trace: Trace, ending: Ending) -> Trace:
    return judged(task, trace.model_copy(update={"ending": ending}))
