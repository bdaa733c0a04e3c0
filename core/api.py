"""The Python API, which the command line and the app use too."""

import copy
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from core import episode
from core.branches import branch, correction, new_call
from core.claims.items import claim_item
from core.claims.task import claim_task
from core.errors import InputError, PolicyError
from core.evidence.charts.estimate import estimate_chart
from core.evidence.pictures import Picture
from core.evidence.readers import Readers
from core.policies.base import Policy
from core.policies.card import STARTER, display_name
from core.storage import from_json, to_json
from core.trace import Change, Item, Message, Trace

__all__ = [
    "InputError",
    "PolicyError",
    "Trace",
    "Verifier",
    "chart_fallback",
    "claim_item",
    "correction",
    "from_json",
    "new_call",
    "to_json",
]

CHART_KEY_VARIABLE = "TOOLSCIVER_CHART_API_KEY"
CHART_TOKENS = 4096


class Verifier:
    """Checks claims with one model: the starter, a hub name, a folder, an adapter, or the one at `base_url`.

    A server is checked at once. A local model is loaded when first needed, so bad input never waits for it.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        base_url: str | None = None,
        readers: Readers | None = None,
        wrap: Callable[[Policy], Policy] = lambda policy: policy,
    ):
        """`wrap` is given a local model once it is loaded."""
        self.task, self._wrap = claim_task(readers), wrap
        self.model = str(model or STARTER)
        self._policy: Policy | None = None
        self._loading = threading.Lock()
        self.server: str | None = None
        if base_url:
            from core.policies.remote import RemotePolicy
            from core.policies.server import Server

            self._policy = RemotePolicy(Server(base_url, str(model) if model else None))
            self.name, self.server = self._policy.info.name, self._policy.info.server
        else:
            self.name = display_name(_checked_model(self.model))

    @property
    def is_loaded(self) -> bool:
        return self._policy is not None

    def load(self) -> Policy:
        with self._loading:
            if self._policy is None:
                from core.policies.weights import load_policy

                self._policy = self._wrap(load_policy(self.model))
            return self._policy

    def verify(self, claim: str, files: str | Path | Sequence[str | Path], **details: Any) -> Trace:
        """`details` are those of `claim_item`."""
        (trace,) = self.verify_all([claim_item(claim, files, **details)])
        if trace.error:
            raise PolicyError(trace.error)
        return trace

    def verify_all(self, items: Sequence[Item]) -> list[Trace]:
        """Runs the items as one batch. One on which the model failed has `error` set."""
        return episode.run(self.task, self.load(), items)

    def stream(self, item: Item, stop: threading.Event | None = None) -> Iterator[Trace]:
        """The trace at the start and after each turn."""
        return (trace for _, trace in episode.stream(self.task, self.load(), [item], stop))

    def branch(self, trace: Trace, change: Change, stop: threading.Event | None = None) -> Iterator[Trace]:
        """Likewise, from the turn that `change` names. Make one with `correction` or `new_call`."""
        return branch(self.task, self.load(), trace, change, stop)

    def sample(self, item: Item, size: int, stop: threading.Event | None = None) -> list[Trace]:
        """A group of rollouts at temperature 1, as GRPO would draw them."""
        policy: Any = copy.copy(self.load())
        policy.temperature = 1.0
        return list(dict(episode.stream(self.task, policy, [item] * size, stop)).values())


def chart_fallback(base_url: str, model: str | None = None) -> Readers:
    """Readers that ask a served vision model for the charts that they cannot measure."""
    from core.policies.server import Server

    server = Server(base_url, model, CHART_KEY_VARIABLE)

    def ask(picture: Picture, request: str) -> str:
        return server.complete([Message(role="user", parts=(picture, request))], CHART_TOKENS, temperature=0).text

    return Readers(partial(estimate_chart, ask), server.host)


def _checked_model(model: str) -> str:
    folder = Path(model)
    if folder.is_dir():
        if not any((folder / name).is_file() for name in ("config.json", "adapter_config.json")):
            raise InputError(f"{model} holds no model: it has no config.json or adapter_config.json.")
    elif folder.exists() or folder.is_absolute() or model.startswith((".", "~")) or len(folder.parts) > 2:
        raise InputError(f"No such model folder: {model}")
    return model
