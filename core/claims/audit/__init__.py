"""Checks a policy's reasoning against arithmetic and against what the tools returned. It uses no language model."""

from collections.abc import Iterator

from core.claims.audit.comparisons import false_comparisons
from core.claims.audit.computations import disagreements
from core.claims.audit.crops import unsound_readings
from core.claims.audit.directions import wrong_ways
from core.claims.audit.quotes import misquotes
from core.claims.audit.seen import Seen
from core.claims.audit.translation import mistranslations


def faults(seen: Seen) -> Iterator[str]:
    """What fails, each as a clause about the model."""
    for turn in seen.trace.turns:
        yield from false_comparisons(turn.reasoning)
        yield from misquotes(turn.reasoning, seen)
    yield from disagreements(seen)
    # Other models may judge a picture unaided, or know that "cooler" is about the column "T (K)". A starter may not.
    if seen.trace.model.starter and not seen.conditions:
        yield from unsound_readings(seen)
    elif seen.trace.model.starter and not seen.conditions[-1].by_person:
        yield from mistranslations(seen)
        yield from wrong_ways(seen)
