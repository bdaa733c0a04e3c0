"""How likely an audited answer is to be right: a logistic function of a few signs in its trace."""

import math

from core.claims.audit.seen import Seen
from core.claims.labels import SUPPORTED
from core.trace import Calibration

# Past this, a less likely wording tells nothing more.
MOST_SURPRISE = 8


def signs(seen: Seen) -> dict[str, float]:
    trace = seen.trace
    surprise = -sum(turn.logprob or 0 for turn in trace.turns)
    found = {
        "bias": 1,
        "surprise": math.sqrt(min(max(surprise, 0), MOST_SURPRISE)),
        "failed calls": sum(turn.error is not None for turn in trace.turns),
        "supported": trace.answer == SUPPORTED,
    }
    if seen.conditions:
        condition = seen.conditions[-1]
        found |= {
            "names not found": 1 - condition.computation.fit,
            "names added": bool(condition.computation.added),
            "names left open": condition.computation.choices > 1,
            "words left over": math.log1p(len(seen.unexplained)),
            "unsure cell": 1 - min((each.confidence for each in condition.computation.readings), default=1),
            "chart": any(each.chart for each in seen.observations),
            "unread marks": any(each.chart and each.chart.notes for each in seen.observations),
            # A misread or a wrong cell seldom has the very number that the claim gives.
            "number found": trace.answer == SUPPORTED and any(each.value > 3 for each in condition.expression.numbers),
        }
    return {name: float(value) for name, value in found.items()}


def confidence(seen: Seen, calibration: Calibration) -> float:
    odds = sum(calibration.weights.get(name, 0) * value for name, value in signs(seen).items())
    return (1 + math.tanh(odds / 2)) / 2
