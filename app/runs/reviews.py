"""A run's reviews, in a SQLite file beside its traces. Rows are only added, so no save can undo another."""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from core import limits
from core.claims.labels import LABELS, checked_label
from core.errors import InputError
from core.trace import Review, Trace

FILE = "reviews.sqlite"
VERSION = 1
WAIT_SECONDS = 30
LONGEST_NAME = 80


def review_of(trace: Trace, reviewer: str, turn: int | None, agreed: bool, note: str, label: str | None) -> Review:
    """A mark on a verdict says what the claim is. Only where there was no verdict does `label` say so."""
    reviewer, note = (text.encode(errors="replace").decode().strip() for text in (" ".join(reviewer.split()), note))
    if not 0 < len(reviewer) <= LONGEST_NAME:
        raise InputError(f"Give your name, in at most {LONGEST_NAME} characters.")
    if len(note) > limits.NOTE_CHARACTERS:
        raise InputError(f"The note has {len(note):,} characters; the limit is {limits.NOTE_CHARACTERS:,}.")
    if not trace.ending or (turn is not None and turn not in range(len(trace.turns))):
        raise InputError("Only a finished trace, or one of its turns, can be reviewed.")
    if turn is not None:
        label = None
    elif trace.verdict in LABELS:
        label = next(each for each in LABELS if (each == trace.verdict) == agreed)
    label = checked_label(label) if label else None
    return Review(reviewer=reviewer, turn=turn, agreed=agreed, label=label, note=note, time=datetime.now(UTC))


def latest(reviews: Iterable[Review]) -> tuple[Review, ...]:
    """Each reviewer's last word on the verdict, and on each turn."""
    return tuple({(review.reviewer, review.turn): review for review in reviews}.values())


class Reviews:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE

    def add(self, key: str, trace: Trace, review: Review) -> None:
        with self._connected("rwc") as database, database:
            database.execute("BEGIN IMMEDIATE")
            database.execute("CREATE TABLE IF NOT EXISTS reviews (trace TEXT, episode TEXT, review TEXT)")
            database.execute("CREATE INDEX IF NOT EXISTS by_trace ON reviews (trace)")
            database.execute(f"PRAGMA user_version = {VERSION}")
            database.execute("INSERT INTO reviews VALUES (?, ?, ?)", (key, _episode(trace), review.model_dump_json()))

    def of(self, traces: Mapping[str, Trace]) -> dict[str, tuple[Review, ...]]:
        """With those that a trace carries itself."""
        saved = defaultdict(list)
        for key, episode, review in self._rows(next(iter(traces)) if len(traces) == 1 else None):
            if key in traces and episode == _episode(traces[key]):
                saved[key].append(Review.model_validate_json(review))
        return {key: latest([*trace.reviews, *saved[key]]) for key, trace in traces.items()}

    def _rows(self, key: str | None) -> list[tuple[str, str, str]]:
        if not self._path.exists():
            return []
        with self._connected("rw") as database:
            if not database.execute("PRAGMA user_version").fetchone()[0]:
                return []  # the first save is still under way
            where, values = ("WHERE trace = ?", [key]) if key else ("", [])
            return database.execute(f"SELECT * FROM reviews {where} ORDER BY rowid", values).fetchall()

    @contextmanager
    def _connected(self, mode: str) -> Iterator[sqlite3.Connection]:
        try:
            address = f"{self._path.resolve().as_uri()}?mode={mode}"
            with closing(sqlite3.connect(address, WAIT_SECONDS, uri=True)) as database:
                if database.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                    raise InputError(f"{FILE} was written by a newer ToolSciVer; upgrade to open it.")
                yield database
        except sqlite3.Error as error:
            raise InputError(f"Cannot use this run's {FILE}: {error}.") from None


def _episode(trace: Trace) -> str:
    """A review is of what the model wrote, and does not pass to another episode that is saved under the same name."""
    return hashlib.sha256(json.dumps([trace.item.text, *(turn.output for turn in trace.turns)]).encode()).hexdigest()
