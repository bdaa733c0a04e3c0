"""A served model as a policy. A batch's episodes are sent side by side."""

import threading
from collections.abc import Callable, Mapping
from multiprocessing.pool import ThreadPool

from core.conversation import messages
from core.errors import PolicyError
from core.policies.base import Completion, Writer, tokens_left
from core.policies.card import read_card
from core.policies.server import Server
from core.trace import ModelInfo, Trace

MOST_REQUESTS = 16


class RemotePolicy:
    def __init__(self, server: Server, temperature: float = 0) -> None:
        self._server, self.temperature = server, temperature
        self.card = read_card(server.model)
        self.info = ModelInfo(name=server.model, trained=True if self.card.task else None, server=server.host)

    def writer(self, awaits_result: Callable[[str], bool], stop: threading.Event) -> Writer:
        def write(traces: Mapping[int, Trace]) -> dict[int, Completion | PolicyError]:
            # This pool's threads are daemons, so a stop or Ctrl-C does not wait for a slow server.
            with ThreadPool(min(len(traces), MOST_REQUESTS)) as pool:
                replies = pool.map_async(self._reply, traces.values(), chunksize=1)
                while not (replies.ready() or stop.is_set()):
                    replies.wait(0.05)
                return dict(zip(traces, replies.get(), strict=True)) if replies.ready() else {}

        return write

    def _reply(self, trace: Trace) -> Completion | PolicyError:
        try:
            return self._server.complete(messages(trace), tokens_left(trace, self.card), self.temperature)
        except PolicyError as error:
            return error
