"""Turns the policy's answer into what a person is told."""

from core.claims.audit import faults
from core.claims.audit.seen import Seen
from core.claims.confidence import confidence
from core.claims.labels import INCONCLUSIVE
from core.task import Judgement
from core.trace import Trace

NO_ANSWER = {
    "out_of_turns": "The model used all its turns without a valid answer.",
    "out_of_tokens": "The model used all its tokens without a valid answer.",
    "stopped": "The run was stopped before the model answered.",
}


def judge(trace: Trace) -> Judgement:
    if trace.answer is None:
        return Judgement(INCONCLUSIVE, trace.error or NO_ANSWER[str(trace.ending)])
    seen, leaning = Seen(trace), f"The model leans to {trace.answer}, but"
    if fault := next(faults(seen), None):
        return Judgement(INCONCLUSIVE, f"{leaning} {fault}.")
    # A calibration describes the model's own calls.
    if not (calibration := trace.model.calibration) or trace.persons_turns:
        return Judgement(trace.answer, _grounds(seen))
    sure = confidence(seen, calibration)
    if sure < calibration.threshold:
        return Judgement(INCONCLUSIVE, f"{leaning} its confidence is below {calibration.threshold:.0%}.", sure)
    return Judgement(trace.answer, _grounds(seen), sure)


def _grounds(seen: Seen) -> str:
    if seen.conditions and seen.conditions[-1].by_person:
        return "The result was computed from the evidence, by an expression that a person wrote."
    if seen.conditions:
        return "The result was computed from the evidence. Check that the expression says what the claim says."
    if seen.trace.model.starter:
        return "OCR confirms the number that the model read in the enlarged region."
    if seen.observations:
        return "This is the model's own conclusion from the evidence that it fetched; check its steps."
    return "This is the model's unchecked opinion: no tool gave it any evidence."
