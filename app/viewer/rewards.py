"""The reward of a trace or a group, worked out in full so that the viewer's script holds no formula."""

from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean, stdev
from typing import Any

from core.claims import reward as paper
from core.claims.attribution import attribute
from core.claims.labels import LABELS
from core.trace import Trace

FORMULA = (
    f"s_eff · (r_ans + {paper.FORMAT_WEIGHT} · r_fmt) + {paper.LENGTH_WEIGHT} · r_len + {paper.TOOL_WEIGHT} · r_tool"
)
SYMBOLS = {"s_eff": "efficiency", "r_ans": "answer", "r_fmt": "format", "r_len": "length", "r_tool": "tool"}
# TRL adds this to a group's standard deviation.
SMOOTHING = 1e-4


def outcomes(trace: Trace) -> list[dict[str, Any]]:
    """For each n* that a person may set, and for each label unless the true one is known."""
    return [
        {
            "label": label,
            "optimal": optimal,
            "formula": [FORMULA, _filled_in(whole := paper.reward(trace, label, optimal))],
            "total": whole.total,
            "turns": [asdict(share) | {"total": share.total} for share in attribute(trace, label, optimal)],
        }
        for optimal in (None, *range(trace.budget.calls + 1))
        for label in _labels(trace)
    ]


def standings(group: Sequence[Trace], efficiency: bool, audited: bool) -> list[dict[str, Any]]:
    """How a group's rollouts compare, for each label unless the true one is known."""
    return [_standing(group, label, efficiency, audited) for label in _labels(group[0])]


def advantages(totals: Sequence[float]) -> list[float]:
    spread = stdev(totals) if len(totals) > 1 else 0
    return [(total - fmean(totals)) / (spread + SMOOTHING) for total in totals]


def _standing(group: Sequence[Trace], label: str, efficiency: bool, audited: bool) -> dict[str, Any]:
    optimal = paper.optimal_calls(group, label, audited) if efficiency else None
    rewards = [paper.reward(trace, label, optimal) for trace in group]
    totals = [reward.total for reward in rewards]
    best = rewards[totals.index(max(totals))]
    right = "right rollout that passes the audit" if audited else "right rollout"
    if optimal is not None:
        why = f"n* = {optimal}, the fewest calls in a {right}. Calls to {paper.FREE_TOOL} are not counted."
    else:
        why = f"There is no {right}, so there is no n* and s_eff is 1." if efficiency else "This run has no s_eff."
    rollouts = [
        {
            "calls": paper.charged_calls(trace),
            "terms": {symbol: getattr(reward, term) for symbol, term in SYMBOLS.items()},
            "total": reward.total,
            "advantage": advantage,
            "why": _behind(trace, reward, best, optimal) if min(totals) < max(totals) else "All score alike",
        }
        for trace, reward, advantage in zip(group, rewards, advantages(totals), strict=True)
    ]
    return {"label": label, "optimal": optimal, "why": why, "mean": fmean(totals), "rollouts": rollouts}


def _behind(trace: Trace, reward: paper.Reward, best: paper.Reward, optimal: int | None) -> str:
    """The terms in which it is worse than the best of its group."""
    errors = sum(turn.error is not None for turn in trace.turns)
    reasons = {
        "answer": "Wrong answer" if trace.answer else "No answer",
        "efficiency": f"m = {paper.charged_calls(trace)} against n* = {optimal}",
        "tool": f"{errors} failed or malformed turn{'s' * (errors != 1)}",
        "format": "a badly formed last turn",
        "length": "too long",
    }
    worse = ", ".join(reason for term, reason in reasons.items() if getattr(reward, term) < getattr(best, term))
    return worse if worse and reward.total < best.total else "Best"


def _labels(trace: Trace) -> Sequence[str]:
    return [trace.item.label] if trace.item.label else LABELS


def _filled_in(reward: paper.Reward) -> str:
    text = FORMULA
    for symbol, term in SYMBOLS.items():
        value = round(getattr(reward, term), 3) + 0.0
        text = text.replace(symbol, f"(−{-value:g})" if value < 0 else f"{value:g}")
    return text
