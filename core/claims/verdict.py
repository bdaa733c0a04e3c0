"""Turns the policy's answer into what a person is told."""

from core.claims.audit import faults
from core.claims.labels import INCONCLUSIVE
from core.trace import Trace

NO_ANSWER = {
    "out_of_turns": "The model used all its turns without a valid answer.",
    "out_of_tokens": "The model used all its tokens without a valid answer.",
    "stopped": "The run was stopped before the model answered.",
}


def judge(trace: Trace) -> tuple[str, str]:
    if trace.answer is None:
        return INCONCLUSIVE, trace.error or NO_ANSWER[str(trace.ending)]
    if fault := next(faults(trace), None):
        return INCONCLUSIVE, f"The model leans to {trace.answer}, but {fault}."
    if trace.model.starter:
        return trace.answer, "Its numbers pass the audit, but this small model often misreads a claim: check its steps."
    if any(turn.observation and not turn.error for turn in trace.turns):
        return trace.answer, "This is the model's own conclusion from the evidence that it fetched; check its steps."
    return trace.answer, "This is the model's unchecked opinion: no tool gave it any evidence."
