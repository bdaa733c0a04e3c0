"""The record of one episode. Everything that is shown or scored is computed from it."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, JsonValue, PlainSerializer, PlainValidator, SerializationInfo, ValidationInfo

from core.evidence.charts.types import Chart
from core.evidence.geometry import Box
from core.evidence.pictures import Picture
from core.evidence.tables.types import Table
from core.record import Record


def _by_digest(picture: Picture, info: SerializationInfo) -> str:
    if info.context is not None:
        info.context[picture.digest] = picture
    return picture.digest


def _from_digest(value: Any, info: ValidationInfo) -> Picture:
    if isinstance(value, Picture):
        return value
    if not isinstance(value, str) or value not in (info.context or {}):
        raise ValueError("names a picture that is not stored")
    return (info.context or {})[value]


# Written as its digest; the pictures themselves travel in the context, so each is stored once.
StoredPicture = Annotated[Picture, PlainValidator(_from_digest), PlainSerializer(_by_digest)]


class Evidence(Record):
    picture: StoredPicture
    caption: str = ""
    source: str = ""
    """Where it came from, for people. A file's name can give the label away, so this never reaches a prompt."""


class Item(Record):
    """What a policy is asked about."""

    text: str
    evidence: tuple[Evidence, ...]
    context: str = ""
    label: str | None = None
    selection: str = ""
    """Why this evidence was picked, where it was picked from a paper."""


def _picture_if_stored(part: Any, info: ValidationInfo) -> Any:
    """A digest is a string too, and would otherwise come back as text."""
    return (info.context or {}).get(part, part) if isinstance(part, str) else part


class Message(Record):
    role: Literal["user", "assistant"]
    parts: tuple[Annotated[str | StoredPicture, BeforeValidator(_picture_if_stored)], ...]


class Calibration(Record):
    weights: dict[str, float]
    """Of each sign in a trace, towards the log-odds that its answer is right."""
    threshold: float
    """The least confidence that earns a verdict."""


class ModelInfo(Record):
    name: str
    trained: bool | None = None
    """Whether it was trained for these tools. A server does not say."""
    starter: bool = False
    """Whether it is a small model, whose answer counts only where the audit can check it."""
    server: str | None = None
    calibration: Calibration | None = None
    person: bool = False
    """Whether there was no model, and a person made every call."""


class Call(Record):
    name: str
    arguments: dict[str, JsonValue]


class Focus(Record):
    axis: Literal["row", "column"]
    indices: tuple[int, ...]
    """Counted from 0."""


class Reading(Record):
    """A cell or a chart's value that an expression read."""

    evidence: int
    name: str
    text: str
    box: Box | None = None
    confidence: float = 1


class Computation(Record):
    value: bool | str
    readings: tuple[Reading, ...] = ()
    doubts: tuple[str, ...] = ()
    """Why a condition's value cannot be relied on, a clause each."""
    fit: float = 1
    """The share of its names' words that the evidence holds, for the lookup where that is least."""
    added: tuple[str, ...] = ()
    """Headers that the claim names and the expression left out."""
    choices: int = 1
    """How many rows or columns were tried, where the names left that open."""


class Observation(Record):
    text: str
    error: Literal["malformed", "failed"] | None = None
    evidence: int | None = None
    """Which of the item's evidence was looked at, counted from 0."""
    boxes: tuple[Box, ...] = ()
    """Where in that picture the observation came from."""
    crop: StoredPicture | None = None
    table: Table | None = None
    focus: Focus | None = None
    chart: Chart | None = None
    computation: Computation | None = None
    seconds: float = 0.0


class Turn(Record):
    output: str
    """All that the policy wrote."""
    reasoning: str = ""
    reasoning_tagged: bool = False
    call: Call | None = None
    answer: str | None = None
    observation: Observation | None = None
    tokens: int = 0
    logprob: float | None = None
    """Of all that it wrote, where the policy tells."""
    seconds: float = 0.0

    @property
    def error(self) -> str | None:
        return self.observation.error if self.observation else None

    @property
    def counts_as_call(self) -> bool:
        """Well-formed calls count, failed ones included."""
        return self.call is not None and self.error != "malformed"


class Budget(Record):
    calls: int = 5
    turns: int = 8
    tokens: int = 4096


class Correction(Record):
    """A value that a reader got wrong, as a person gave it."""

    turn: int
    """The first turn that saw it, counted from 0."""
    evidence: int
    chart: Box | None = None
    """The part of the picture that holds the chart. None for a table."""
    place: tuple[int, int]
    """A row and a column, or a series and a point."""
    name: str
    before: str
    after: str


class NewCall(Record):
    """A call that a person made in the model's place."""

    turn: int
    call: Call


Change = Correction | NewCall


class Review(Record):
    reviewer: str
    turn: int | None = None
    """Counted from 0. None for the verdict."""
    agreed: bool
    label: str | None = None
    """What the reviewer takes the claim to be."""
    note: str = ""
    time: datetime


Ending = Literal["answered", "out_of_turns", "out_of_tokens", "stopped", "error"]


class Trace(Record):
    version: Literal[1] = 1
    task: str
    model: ModelInfo
    budget: Budget
    item: Item
    prompt: Message
    turns: tuple[Turn, ...] = ()
    ending: Ending | None = None
    """None while the episode runs."""
    error: str | None = None
    """Why the model could not go on."""
    answer: str | None = None
    """What the policy said. Benchmarks score this."""
    verdict: str | None = None
    """What a person is told."""
    verdict_reason: str = ""
    confidence: float | None = None
    """That the answer is right, from a calibrated model whose answer passed the audit."""
    parent: "Trace | None" = None
    """The trace that this one branched from. The turns before the last change are its turns."""
    changes: tuple[Change, ...] = ()
    reviews: tuple[Review, ...] = ()

    @property
    def lineage(self) -> list["Trace"]:
        """From the original to this one."""
        return [*self.parent.lineage, self] if self.parent else [self]

    @property
    def persons_turns(self) -> set[int]:
        return {change.turn for change in self.changes if isinstance(change, NewCall)}

    @property
    def calls(self) -> int:
        return sum(turn.counts_as_call for turn in self.turns)

    @property
    def tokens(self) -> int:
        return sum(turn.tokens for turn in self.turns)
