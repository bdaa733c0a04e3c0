"""What the page asks of a model or of the tools, apart from how the page is laid out."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from app.viewer.view import Bundle
from app.web.library import Library, new_id
from core import branches
from core.api import InputError, Verifier
from core.record import Record
from core.storage import first_problem
from core.trace import Call, Change, Item, Trace

GROUP_SIZE = 8


@dataclass
class Job:
    """One visitor's request for a model, from when it is accepted until it ends."""

    verifier: Verifier
    work: Callable[[threading.Event], Iterator[Bundle]]
    notice: str = "Running…"
    begun: threading.Lock = field(default_factory=threading.Lock)
    """Taken once: by the queue, or by Stop before that."""
    stop: threading.Event = field(default_factory=threading.Event)


class Request(Record):
    """What the viewer sends: a trace, and for a change a turn with either a call or a corrected value."""

    id: str
    turn: int = 0
    call: Call | None = None
    place: tuple[int, int] = (0, 0)
    text: str = ""

    def change(self, trace: Trace) -> Change:
        if self.call:
            return branches.new_call(trace, self.turn, self.call.name, self.call.arguments)
        return branches.correction(trace, self.turn, self.place, self.text)


class Jobs:
    """Each method checks its request at once, so that bad input never waits in the queue."""

    def __init__(self, verifiers: Sequence[Verifier], library: Library) -> None:
        self.verifiers, self.library = verifiers, library
        self.task = verifiers[0].task

    def verify(self, model: int, item: Item) -> Job:
        verifier = self.verifiers[model]
        return Job(verifier, lambda stop: self._growing(verifier.stream(item, stop)))

    def branch(self, fields: Any) -> Job:
        request, trace, verifier = self._about(fields)
        change = request.change(trace)
        return Job(verifier, lambda stop: self._growing(verifier.branch(trace, change, stop), request.id))

    def group(self, fields: Any) -> Job:
        request, trace, verifier = self._about(fields)

        def work(stop: threading.Event) -> Iterator[Bundle]:
            group = verifier.sample(trace.item, GROUP_SIZE, stop)
            # Rollouts that were cut short would be scored as if they had given up.
            if not stop.is_set():
                yield self.library.keep_group(group, request.id)

        return Job(verifier, work, f"Sampling {GROUP_SIZE} rollouts…")

    def read(self, item: Item) -> Bundle:
        return self.library.keep(branches.opened_by_hand(self.task, item))

    def tool(self, fields: Any) -> Bundle:
        request, trace, _ = self._about(fields)
        if not trace.model.person:
            raise InputError("A model made this trace. Branch it instead.")
        return self.library.keep(branches.by_hand(self.task, trace, request.change(trace)), request.id)

    def _about(self, fields: Any) -> tuple[Request, Trace, Verifier]:
        """A trace goes on with the model that made it, if the host offers that one."""
        try:
            request = Request.model_validate(fields)
        except ValidationError as error:
            raise InputError(f"The request is not well formed: {first_problem(error)}.") from None
        trace = self.library.trace(request.id)
        return (
            request,
            trace,
            next((each for each in self.verifiers if each.name == trace.model.name), self.verifiers[0]),
        )

    def _growing(self, traces: Iterator[Trace], joins: str | None = None) -> Iterator[Bundle]:
        id = new_id()
        return (self.library.keep(trace, id, joins) for trace in traces)
