"""Turns what is in the form into an item, or into a trace that was saved."""

from collections.abc import Sequence
from pathlib import Path

from core import limits
from core.api import InputError, claim_item
from core.claims.items import paper_exhibits, sort_files
from core.evidence.pictures import checked_size
from core.storage import open_trace
from core.trace import Item, Trace

UNKNOWN_LABEL = "unknown"
CAPTION_PREVIEW = 70


def accept(files: Sequence[str], claim: str, captions: str, context: str, label: str, use: Sequence[str]) -> Item:
    if any(map(_is_trace, files)):
        raise InputError("A saved trace is not evidence. Remove it, and add an image or a PDF.")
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


def accept_evidence(
    files: Sequence[str], claim: str, captions: str, context: str, label: str, use: Sequence[str]
) -> Item:
    """The tools need no claim, but something must pick from a paper."""
    if claim.strip():
        return accept(files, claim, captions, context, label, use)
    if not use and not any(map(_is_trace, files)) and sort_files(files)[0]:
        raise InputError('Choose a figure or a table under "From the paper", or type a claim.')
    return accept(files, "none", captions, context, label, use).model_copy(update={"text": ""})


def saved_trace(files: Sequence[str]) -> Trace | None:
    """The one that was added last."""
    if not (path := next((Path(file) for file in reversed(files) if _is_trace(file)), None)):
        return None
    checked_size(path, limits.TRACE_BYTES)
    return open_trace(path)


def exhibit_choices(files: Sequence[str]) -> list[tuple[str, str]]:
    """The figures and tables of the uploaded paper, as a description and a name each."""
    paper, _ = sort_files(without_traces(files))
    exhibits = paper_exhibits(paper) if paper else []
    return [(f"{each.caption[:CAPTION_PREVIEW]} (page {each.page})", each.title) for each in exhibits]


def without_traces(files: Sequence[str]) -> list[str]:
    return [file for file in files if not _is_trace(file)]


def _is_trace(file: str) -> bool:
    return file.lower().endswith(".json")
