"""What the episode loop needs of a model."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from core.errors import PolicyError
from core.policies.card import Card
from core.trace import ModelInfo, Trace


@dataclass(frozen=True)
class Completion:
    text: str
    tokens: int
    token_ids: Sequence[int] = ()
    """The ids as sampled, where the policy knows them."""
    logprobs: Sequence[float] = ()


Writer = Callable[[Mapping[int, Trace]], Mapping[int, Completion | PolicyError]]
"""Writes the next turn of each running episode. An episode keeps its key, so that a writer can keep its state.

One episode's failure is returned, not raised, so that the others go on. A writer that is stopped leaves episodes out.
"""


class Policy(Protocol):
    @property
    def info(self) -> ModelInfo: ...

    @property
    def card(self) -> Card: ...

    def writer(self, awaits_result: Callable[[str], bool], stop: threading.Event) -> Writer:
        """For one batch of episodes. What it holds of them is freed with it."""


def tokens_left(trace: Trace, card: Card) -> int:
    return min(trace.budget.tokens - trace.tokens, card.turn_tokens or trace.budget.tokens)
