"""Checks a policy's reasoning against arithmetic and against what the tools returned. It uses no language model."""

from collections.abc import Iterator

from core.claims.audit.comparisons import false_comparisons
from core.claims.audit.conclusions import unsound_conclusions
from core.claims.audit.panels import wrong_panels
from core.claims.audit.quotes import misquotes
from core.trace import Trace


def faults(trace: Trace) -> Iterator[str]:
    """What fails, each as a clause about the model."""
    for count, turn in enumerate(trace.turns):
        yield from false_comparisons(turn.reasoning)
        # Other models read pictures unaided, do sums and write freely. The starter does none of these.
        if trace.model.starter:
            seen = [turn.observation for turn in trace.turns[:count] if turn.observation and not turn.error]
            yield from misquotes(turn.reasoning, trace.item.text, seen)
    if trace.model.starter:
        yield from unsound_conclusions(trace)
        yield from wrong_panels(trace)
