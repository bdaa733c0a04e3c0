"""What the page's buttons do, apart from how the page is laid out."""

import html
import threading
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from app.viewer.view import view_of
from core.api import InputError, PolicyError, Verifier, claim_item
from core.claims.items import paper_exhibits, sort_files
from core.trace import Item

UNKNOWN_LABEL = "unknown"
CAPTION_PREVIEW = 70


@dataclass
class Run:
    """One visitor's request, from when it is accepted until it ends."""

    item: Item
    model: int
    stop: threading.Event = field(default_factory=threading.Event)
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


def accept(files: Sequence[str], claim: str, captions: str, context: str, label: str, use: Sequence[str]) -> Item:
    _, images = sort_files(files)
    return claim_item(
        claim,
        files,
        # A caption pasted from a PDF breaks over lines, which with one image can only be one caption.
        captions=captions if len(images) == 1 else captions.rstrip().splitlines(),
        context=context,
        label=None if label == UNKNOWN_LABEL else label,
        use="; ".join(use),
    )


def exhibit_choices(files: Sequence[str]) -> list[tuple[str, str]]:
    """The figures and tables of the uploaded paper, as a description and a name each."""
    paper, _ = sort_files(files)
    exhibits = paper_exhibits(paper) if paper else []
    return [(f"{each.caption[:CAPTION_PREVIEW]} (page {each.page})", each.title) for each in exhibits]


def updates(run: Run, verifier: Verifier) -> Iterator[tuple[str, dict[str, Any] | None]]:
    """A notice and a view of the trace, each time that either changes."""
    try:
        if not verifier.is_loaded:
            yield notice(f"Loading {verifier.name}. The first time, this downloads its weights."), None
        for trace in verifier.stream(run.item, run.stop):
            yield alert(trace.error) if trace.error else "", view_of(trace) | {"run": run.id}
    except (InputError, PolicyError) as error:
        yield alert(str(error)), None


def notice(text: str, role: str = "status") -> str:
    return f'<p class="notice" role="{role}">{html.escape(text)}</p>'


def alert(text: str) -> str:
    return notice(text, "alert")
