"""Reads the numbered figures and tables of a paper."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from core import limits
from core.errors import InputError
from core.evidence.papers.captions import Caption, caption_text, continuation, whole_words
from core.evidence.papers.crops import draw
from core.evidence.papers.document import Document, is_pdf, pdf_bytes
from core.evidence.papers.paper import Paper
from core.evidence.papers.sheet import Part, Sheet
from core.evidence.papers.text import Page, read_page
from core.evidence.papers.types import Exhibit

__all__ = ["is_pdf", "read_paper"]


@dataclass
class _Draft:
    """An exhibit as it is gathered: its captions and its parts may lie on several pages."""

    captions: list[Caption]
    parts: list[Part]
    page: int
    """Of its last caption or part."""


def read_paper(path: Path) -> list[Exhibit]:
    """The exhibits in reading order. A paper with none gives an empty list, and a scan an InputError."""
    data = pdf_bytes(path)
    with Document(data, path.name) as document:
        if document.page_count > limits.PDF_PAGES:
            raise InputError(f"{path.name} has {document.page_count} pages; the limit is {limits.PDF_PAGES}.")
        pages = list(_pages(document))
        has_text = any(page.lines for page in pages)
        drafts = _drafts(document, pages) if has_text else []
        if not drafts and sum(document.is_scan(page.index) for page in pages) > len(pages) / 2:
            raise InputError(f"{path.name} is a scan with no captions in a text layer; give its figures as images.")
        if not has_text:
            raise InputError(f"{path.name} has no text layer to find captions in; give its figures as images.")
    vocabulary = whole_words(pages)
    return [_exhibit(draft, vocabulary, data, path.name) for draft in drafts]


def _pages(document: Document) -> Iterator[Page]:
    for index in range(document.page_count):
        with document.page(index) as page:
            found = read_page(page, index)
        yield found


def _drafts(document: Document, pages: Sequence[Page]) -> list[_Draft]:
    paper = Paper(document, pages)

    @lru_cache(maxsize=4)
    def sheet(index: int, turn: int) -> Sheet:
        return Sheet(paper, pages[index], turn)

    drafts: list[_Draft] = []
    for page in pages:
        for turn in sorted({line.turn for line in page.lines if line in paper.heads}):
            for caption, part in sheet(page.index, turn).parts.items():
                if caption.label.kind == "other":
                    continue
                draft = _gather(drafts, caption, part, page.index)
                while part and caption.label.kind == "table" and part.page + 1 < len(pages):
                    runs_over = sheet(part.page, turn).ends_with(part)
                    if part := sheet(part.page + 1, turn).rest_of(part) if runs_over else None:
                        draft.parts.append(part)
                        draft.page = part.page

    taken = {part.page for draft in drafts for part in draft.parts}
    for draft in drafts:
        for index in (draft.page - 1, draft.page + 1):
            is_free = 0 <= index < len(pages) and index not in taken
            if is_free and not draft.parts and (plate := sheet(index, draft.captions[0].lines[0].turn).plate()):
                draft.parts.append(plate)
                taken.add(index)
    return sorted((draft for draft in drafts if draft.parts), key=lambda draft: draft.parts[0].page)


def _gather(drafts: list[_Draft], caption: Caption, part: Part | None, page: int) -> _Draft:
    """Adds a caption to the exhibit that it carries on, or starts one."""
    name = caption.label[:2]
    draft = next((draft for draft in reversed(drafts) if draft.captions[0].label[:2] == name), None)
    # Two whole exhibits may share a number, when a supplement counts from 1 again.
    if not draft or (part and draft.parts and not caption.continues and page != draft.page + 1):
        drafts.append(draft := _Draft([], [], page))
    draft.captions.append(caption)
    draft.parts += [part] if part else []
    draft.page = page
    return draft


def _caption(captions: Sequence[Caption], vocabulary: set[str]) -> str:
    """The fullest caption, then whatever the continued ones add to it."""
    opening = [caption for caption in captions if not caption.continues] or captions[:1]
    text = max((caption_text(caption.lines, vocabulary) for caption in opening), key=len)
    for caption in captions:
        if caption not in opening and (more := continuation(caption_text(caption.lines, vocabulary))) not in text:
            text += f" {more}"
    return text


def _exhibit(draft: _Draft, vocabulary: set[str], data: bytes, name: str) -> Exhibit:
    label = draft.captions[0].label
    return Exhibit(
        kind="table" if label.kind == "table" else "figure",
        number=label.number,
        page=draft.parts[0].page + 1,
        caption=_caption(draft.captions, vocabulary),
        text=" ".join(word.text for part in draft.parts for word in part.words),
        draw=partial(draw, data, name, tuple(draft.parts), label.kind == "table"),
    )
