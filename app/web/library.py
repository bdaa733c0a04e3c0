"""The traces that a browser can ask for: its own, by ids that nobody else can guess, and those of the host's run."""

import secrets
from collections.abc import Sequence
from typing import Any

from app.runs.folder import PREFIX, Run
from app.runs.reviews import latest, review_of
from app.viewer.view import Bundle, bundle, group_bundle
from core.errors import InputError
from core.memo import Memo
from core.trace import Review, Trace

MOST_BYTES = 2**31
# However large its pictures, a group of rollouts must fit beside other visitors' traces.
LARGEST_SHARE = MOST_BYTES // 32
SMALLEST_SHARE = 2**18


class Library:
    def __init__(self, run: Run | None = None) -> None:
        self.run = run
        self._kept: Memo[Trace] = Memo(MOST_BYTES, size=_size)

    def trace(self, id: str) -> Trace:
        if self.run and id.startswith(PREFIX):
            return self.run.trace(id.removeprefix(PREFIX))
        if not (trace := self._kept.find(id)):
            raise InputError("This trace has expired from the server. Verify the claim again, or open its JSON.")
        return trace

    def keep(self, trace: Trace, id: str | None = None, joins: str | None = None) -> Bundle:
        """Of a trace that was made just now. With an `id`, it takes the place of its earlier self."""
        self._kept.put(id := id or new_id(), trace)
        return bundle({id: trace}, recorded=False) | {"joins": joins}

    def keep_recorded(self, trace: Trace) -> Bundle:
        return bundle(self.shelved(trace.lineage), recorded=True)

    def keep_group(self, traces: Sequence[Trace], joins: str) -> Bundle:
        # As the starter was trained: a lucky guess does not set n*.
        shown = group_bundle(self.shelved(traces), False, efficiency=True, audited=traces[0].model.starter)
        return shown | {"joins": joins}

    def review(self, id: str, **fields: Any) -> tuple[Review, ...]:
        """Returns all of the trace's reviews. Only on the host's run do others see them."""
        trace = self.trace(id)
        review = review_of(trace, **fields)
        if self.run and id.startswith(PREFIX):
            self.run.reviews.add(id.removeprefix(PREFIX), trace, review)
        else:
            self._kept.put(id, trace.model_copy(update={"reviews": latest([*trace.reviews, review])}))
        return self.trace(id).reviews

    def shelved(self, traces: Sequence[Trace]) -> dict[str, Trace]:
        named = {new_id(): trace for trace in traces}
        for id, trace in named.items():
            self._kept.put(id, trace)
        return named


def new_id() -> str:
    return secrets.token_hex(16)


def _size(trace: Trace) -> int:
    crops = (turn.observation.crop for turn in trace.turns if turn.observation and turn.observation.crop)
    pictures = [*(each.picture for each in trace.item.evidence), *crops]
    return min(SMALLEST_SHARE + sum(4 * each.pixels.width * each.pixels.height for each in pictures), LARGEST_SHARE)
