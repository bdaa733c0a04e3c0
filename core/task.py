"""What the episode loop needs to know of a task."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol

from core.evidence.readers import Readers
from core.tools.base import Tool
from core.trace import Budget, Call, Item, Message, Trace, Turn


class Score(Protocol):
    """A dataclass whose fields are a reward's terms."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def total(self) -> float: ...


class Judgement(NamedTuple):
    verdict: str
    reason: str
    confidence: float | None = None


@dataclass(frozen=True)
class Task:
    name: str
    tools: Sequence[type[Tool]]
    readers: Readers
    budget: Budget
    instructions: str
    """Explains the tools and the grammar. A checkpoint that has them by heart goes without."""
    present: Callable[[Item, str], Message]
    """The opening message, from an item and the instructions."""
    read_turn: Callable[[str], Turn]
    write_turn: Callable[[str, Call], str]
    """A turn from its reasoning and its call, for a call that a person makes."""
    awaits_result: Callable[[str], bool]
    judge: Callable[[Trace], Judgement]
    reward: Callable[[Sequence[Trace]], Sequence[Score]]
    """Scores a group of rollouts on one labelled item."""
