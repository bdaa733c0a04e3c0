"""The app on ZeroGPU, which lends a GPU to one function call at a time, in another process."""

import html
import os
import re
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Any

from app.commands.options import hosted_models
from app.terminal import BAD_INPUT, complain
from core.api import InputError, PolicyError, Verifier
from core.evidence.readers import Readers
from core.policies.base import Completion, Policy, Writer
from core.trace import Trace

# A visitor's quota must have this much left, though only the time that is used is taken from it.
TURN_SECONDS = 60


class LentPolicy:
    """Borrows the GPU for each turn, so that the tools cost no quota, keep their caches, and can be stopped between."""

    def __init__(self, policy: Any, lend: Callable[[Callable[..., Any]], Callable[..., Any]]) -> None:
        self.info, self.card, self.temperature = policy.info, policy.card, 0.0

        def write_turns(awaits_result: Callable[[str], bool], temperature: float, traces: dict[int, Trace]) -> Any:
            policy.temperature = temperature
            return policy.writer(awaits_result, threading.Event())(traces)

        self._write_turns = lend(write_turns)

    def writer(self, awaits_result: Callable[[str], bool], stop: threading.Event) -> Writer:
        import gradio as gr

        def write(traces: Mapping[int, Trace]) -> Mapping[int, Completion | PolicyError]:
            try:
                return self._write_turns(awaits_result, self.temperature, dict(traces))
            except gr.Error as error:
                return dict.fromkeys(traces, PolicyError(_explained(error.message)))

        return write


def main() -> None:
    import spaces  # before torch, which it patches

    from app.web.server import serve

    def lent(policy: Policy) -> Policy:
        return LentPolicy(policy, spaces.GPU(duration=TURN_SECONDS))

    try:
        readers = Readers()
        verifiers = [Verifier(model, readers=readers, wrap=lent) for model in hosted_models() or [None]]
        # ZeroGPU takes the weights, and the functions that use them, as the app starts.
        for verifier in verifiers:
            verifier.load()
        host, port = os.environ.get("GRADIO_SERVER_NAME", "127.0.0.1"), os.environ.get("GRADIO_SERVER_PORT", "7860")
        serve(verifiers, host, int(port))
    except (InputError, PolicyError) as error:
        complain(str(error))
        sys.exit(BAD_INPUT)


def _explained(message: str) -> str:
    if "GPU task aborted" in message:
        return f"The GPU was taken back after {TURN_SECONDS} s, before the model ended its turn. Try fewer images."
    return f"No GPU could be had: {html.unescape(re.sub('<[^>]*>', '', message))}"
