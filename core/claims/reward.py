"""The paper's reward, equations 1 to 3: R = s_eff · (r_ans + 0.1 · r_fmt) + 0.1 · r_len + 0.1 · r_tool."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from core.trace import Budget, Trace, Turn

FORMAT_WEIGHT = LENGTH_WEIGHT = TOOL_WEIGHT = 0.1
OVERLONG_MARGIN = 768
FREE_TOOL = "compute"


@dataclass(frozen=True)
class Reward:
    """Each term before its weight."""

    efficiency: float
    answer: float
    format: float
    length: float
    tool: float

    @property
    def earned(self) -> float:
        """The part that efficiency scales."""
        return self.answer + FORMAT_WEIGHT * self.format

    @property
    def total(self) -> float:
        return self.efficiency * self.earned + LENGTH_WEIGHT * self.length + TOOL_WEIGHT * self.tool


def group_rewards(group: Sequence[Trace], efficiency: bool = True, audited: bool = False) -> list[Reward]:
    """`group` must hold every rollout on one labelled item, since n* is the least among them.

    With `audited`, a right guess that fails the audit does not set n*.
    """
    label = group[0].item.label
    if label is None:
        raise ValueError("A group needs its true label to be scored.")
    optimal = optimal_calls(group, label, audited) if efficiency else None
    return [reward(trace, label, optimal) for trace in group]


def optimal_calls(group: Sequence[Trace], label: str, audited: bool = False) -> int | None:
    """n*: the fewest calls in a rollout that ends in the right answer."""
    right = (trace for trace in group if trace.answer == label and (not audited or trace.verdict == label))
    return min(map(charged_calls, right), default=None)


def charged_calls(trace: Trace) -> int:
    """m. The paper has no compute, and counting it would make a model choose between looking and computing."""
    return sum(turn.counts_as_call and turn.call.name != FREE_TOOL for turn in trace.turns if turn.call)


def reward(trace: Trace, label: str, optimal: int | None) -> Reward:
    answered = trace.answer is not None
    return Reward(
        efficiency=efficiency(charged_calls(trace), optimal, trace.budget),
        answer=float(trace.answer == label),
        format=0.5 * bool(trace.turns and trace.turns[-1].reasoning_tagged) + 0.5 * answered,
        length=length_penalty(trace.tokens, trace.budget),
        tool=tool_penalty(trace.turns, ended_unanswered=not answered),
    )


def efficiency(calls: int, optimal: int | None, budget: Budget) -> float:
    if optimal is None:
        return 1.0
    if optimal == 0:
        return math.cos(calls * math.pi / (2 * calls + budget.calls))
    return math.sin(calls * math.pi / (calls + optimal))


def length_penalty(tokens: int, budget: Budget) -> float:
    return min(budget.tokens - OVERLONG_MARGIN - tokens, 0) / OVERLONG_MARGIN


def tool_penalty(turns: Sequence[Turn], ended_unanswered: bool) -> float:
    errors = [turn.error for turn in turns if turn.error]
    malformed, failed = errors.count("malformed"), errors.count("failed")
    penalty = 0.0
    if malformed:
        penalty -= 0.20 + 0.10 * (malformed - 1)
    if failed:
        penalty -= 0.30 + 0.15 * (failed - 1)
    if errors and ended_unanswered:
        penalty -= 0.40
    return max(penalty, -1.5)
