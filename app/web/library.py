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
        """The id "X~0" is the original that X branched from."""
        key, _, ancestor = id.rpartition("~") if "~" in id and not id.endswith(".json") else (id, "", "")
        trace = (
            self.run.trace(key.removeprefix(PREFIX)) if self.run and key.startswith(PREFIX) else self._kept.find(key)
        )
        ancestors = {str(index): each for index, each in enumerate(trace.lineage)} | {"": trace} if trace else {}
        if not (found := ancestors.get(ancestor)):
            raise InputError("This trace has expired from the server. Verify the claim again, or open its JSON.")
        return found

    def keep(self, trace: Trace, id: str | None = None, joins: str | None = None) -> Bundle:
        """Of a trace that was made just now. With an `id`, it takes the place of its earlier self."""
        self._kept.put(id := id or new_id(), trace)
        return bundle({id: trace}, recorded=False) | {"joins": joins}

    def keep_recorded(self, trace: Trace) -> Bundle:
        return bundle(self._shelved(trace.lineage), recorded=True)

    def keep_group(self, traces: Sequence[Trace], joins: str) -> Bundle:
        # As the starter was trained: a lucky guess does not set n*.
        shown = group_bundle(self._shelved(traces), False, efficiency=True, audited=traces[0].model.starter)
        return shown | {"joins": joins}

    def review(self, id: str, **fields: Any) -> tuple[Review, ...]:
        """Returns all of the trace's reviews. Only on the host's run do others see them."""
        trace = self.trace(id)
        review = review_of(trace, **fields)
        if not id.startswith(PREFIX):
            self._kept.put(id, trace.model_copy(update={"reviews": latest([*trace.reviews, review])}))
        elif self.run and id.endswith(".json"):
            self.run.reviews.add(id.removeprefix(PREFIX), trace, review)
        else:
            raise InputError("In a run, only the trace that a file holds can be reviewed, not those that it came from.")
        return self.trace(id).reviews

    def _shelved(self, traces: Sequence[Trace]) -> dict[str, Trace]:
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
