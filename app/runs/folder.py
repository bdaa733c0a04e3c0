"""A folder that `eval` or `train` wrote, or any folder of traces, opened for browsing."""

import json
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any

from app.runs.reviews import Reviews
from app.viewer import rewards
from app.viewer.view import Bundle, bundle, data_url, group_bundle, model_line, numbered
from core.claims.labels import LABELS
from core.claims.reward import reward
from core.errors import InputError
from core.evidence.pictures import Picture
from core.storage import open_trace
from core.trace import Trace

# The first that finds anything. A training run has the second.
PATTERNS = ("traces/*.json", "groups/*/*/*.json", "*.json")
PREFIX = "run:"
SHOWN_FIGURES = ("accuracy", "interval", "by_subset")


class Run:
    """A trace's key is its file's path in the folder. No other file can be asked for."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"No such run folder: {folder}")
        self.folder, self.reviews = folder, Reviews(folder)
        self._outlines: dict[str, tuple[tuple[int, int], Trace | str]] = {}
        self._listing = threading.Lock()
        recipe = self._json("checkpoints/recipe.json")
        self._rules = {"efficiency": bool(recipe.get("efficiency", True)), "audited": bool(recipe.get("compute"))}
        if not self.outlines():
            raise InputError(f"{folder} holds no traces. Give a folder that eval or train wrote.")

    def outlines(self) -> dict[str, Trace]:
        """Only files that are new or changed are read, so a run that is still going can be listed again."""
        files = next(filter(None, (list(self.folder.glob(pattern)) for pattern in PATTERNS)), [])
        with self._listing:
            known = {self._key(file): self._outline(file) for file in sorted(files, key=_naturally)}
            self._outlines = known
        return {key: trace for key, (_, trace) in known.items() if isinstance(trace, Trace)}

    def trace(self, key: str) -> Trace:
        if key not in self._outlines:
            raise InputError("This run has no such trace.")
        trace = open_trace(self.folder / key)
        return trace.model_copy(update={"reviews": self.reviews.of({key: trace})[key]})

    def reviewed(self) -> Iterator[tuple[str, Trace]]:
        return ((key, self.trace(key)) for key, own in self.reviews.of(self.outlines()).items() if own)

    def page_of(self, key: str) -> list[str]:
        """The keys of the traces that are shown together: a rollout's whole group, or else the trace alone."""
        if not (group := _group(key)):
            return [key]
        return [each for each, (_, own) in self._outlines.items() if _group(each) == group and isinstance(own, Trace)]

    def bundle(
        self,
        traces: dict[str, Trace],
        url: Callable[[Picture], str] = data_url,
        name: Callable[[Sequence[Trace]], dict[str, Trace]] = numbered,
    ) -> Bundle:
        """Of one page's traces. `name` gives ids to those that a branch came from, which have no file."""
        key, trace = next(iter(traces.items()))
        if _group(key):
            return group_bundle({PREFIX + key: each for key, each in traces.items()}, True, **self._rules, url=url)
        return bundle(name(trace.lineage[:-1]) | {PREFIX + key: trace}, True, url)

    def listing(self, with_reviews: bool = True) -> dict[str, Any]:
        traces = self.outlines()
        reviews = self.reviews.of(traces) if with_reviews else {}
        outcomes = self._lines("outcomes.jsonl")
        subsets = {each.get("trace"): each.get("subset", "") for each in outcomes}
        rows = []
        for _, keys in groupby(traces, lambda key: _group(key) or key):
            page = {key: traces[key] for key in keys}
            for (key, trace), total in zip(page.items(), self._totals(page), strict=True):
                marks = [review.agreed for review in reviews.get(key, ())]
                rows.append(_row(key, trace) | {"reward": total, "subset": subsets.get(key, ""), "marks": marks})
        unreadable = [problem for _, problem in self._outlines.values() if isinstance(problem, str)]
        # The cause may hold a path on the host's machine, so it stays in the file.
        unrun = [f"{each.get('id')}: not run; summary.json says why" for each in outcomes if not each.get("trace")]
        return {
            "name": self.folder.resolve().name,
            "models": list(dict.fromkeys(model_line(trace.model) for trace in traces.values())),
            "rows": rows,
            "summary": {name: value for name, value in self._json("summary.json").items() if name in SHOWN_FIGURES},
            "steps": self._steps(),
            "problems": unreadable + unrun,
        }

    def _totals(self, page: dict[str, Trace]) -> list[float | None]:
        key, trace = next(iter(page.items()))
        if not (label := trace.item.label):
            return [None] * len(page)
        if _group(key):
            return [each["total"] for each in rewards.standings(list(page.values()), **self._rules)[0]["rollouts"]]
        return [reward(trace, label, None).total]

    def _steps(self) -> list[dict[str, Any]]:
        """A run that has not finished has its log in its last save."""
        saves = sorted(self.folder.glob("checkpoints/checkpoint-*/trainer_state.json"), key=_naturally)
        log = self._lines("log.jsonl") or (self._json(self._key(saves[-1])).get("log_history", []) if saves else [])
        shown = re.compile("step|reward|unanswered|terms/.*|tools/.*")
        return [{name: entry[name] for name in entry if shown.fullmatch(name)} for entry in log if "reward" in entry]

    def _outline(self, file: Path) -> tuple[tuple[int, int], Trace | str]:
        status = file.stat()
        version = status.st_mtime_ns, status.st_size
        if (known := self._outlines.get(self._key(file))) and known[0] == version:
            return known
        try:
            return version, open_trace(file, outline=True)
        except InputError as error:
            return version, str(error)

    def _key(self, file: Path) -> str:
        return "/".join(file.parts[len(self.folder.parts) :])

    def _json(self, name: str) -> dict[str, Any]:
        try:
            return {**json.loads((self.folder / name).read_bytes())}
        except (OSError, ValueError, TypeError):
            return {}

    def _lines(self, name: str) -> list[dict[str, Any]]:
        try:
            return [{**json.loads(line)} for line in (self.folder / name).read_bytes().splitlines()]
        except (OSError, ValueError, TypeError):
            return []


def _group(key: str) -> str | None:
    """The folder of a training rollout's group."""
    return key.rpartition("/")[0] if key.startswith("groups/") else None


def _row(key: str, trace: Trace) -> dict[str, Any]:
    return {
        "id": PREFIX + key,
        "name": str(PurePosixPath(key).with_suffix("")).removeprefix("traces/").removeprefix("groups/"),
        "claim": trace.item.text,
        "label": trace.item.label,
        "answer": trace.answer,
        "verdict": trace.verdict,
        "reason": trace.verdict_reason,
        "right": trace.answer == trace.item.label if trace.item.label else None,
        "audit": _audit(trace),
        "tools": [turn.call.name for turn in trace.turns if turn.call and turn.counts_as_call],
        "errors": [turn.error for turn in trace.turns if turn.error] + ["model"] * bool(trace.error),
    }


def _audit(trace: Trace) -> str:
    if trace.answer is None:
        return "no answer"
    if trace.verdict in LABELS:
        return "passed"
    return "failed" if trace.confidence is None else "low confidence"


def _naturally(file: Path) -> list[str | int]:
    """So that rollout 10 follows rollout 9."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split("([0-9]+)", str(file)))]
