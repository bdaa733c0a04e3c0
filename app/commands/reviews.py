"""`toolsciver reviews`: reviewed traces as labelled claims."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from app.runs.folder import Run
from app.runs.reviewed import CLAIMS_FILE, write_claims
from app.terminal import show_summary
from core.errors import InputError
from core.storage import new_folder, open_trace
from core.trace import Trace


def run(arguments: Namespace) -> None:
    with new_folder(arguments.out) as folder:
        counts = write_claims((each for source in arguments.sources for each in _reviewed(source)), folder)
        if not any(counts.values()):
            raise InputError("None of these traces has a review.")
    show_summary({"file": str(arguments.out / CLAIMS_FILE)} | counts, arguments.json)


def _reviewed(source: Path) -> Iterator[tuple[str, Trace]]:
    if source.is_dir():
        yield from Run(source).reviewed()
    else:
        yield from ((source.name, trace) for trace in open_trace(source).lineage if trace.reviews)
