"""Checks what a person typed and uploaded, and makes an item of it. No model is needed for this."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from core import limits
from core.claims.labels import checked_label
from core.errors import InputError
from core.evidence.papers.choice import choose
from core.evidence.papers.reader import is_pdf, read_paper
from core.evidence.papers.types import Exhibit
from core.evidence.pictures import checked_size, open_picture
from core.memo import Memo
from core.trace import Evidence, Item

_papers: Memo[list[Exhibit]] = Memo(capacity=8)


def claim_item(
    claim: str,
    files: str | Path | Sequence[str | Path],
    *,
    captions: str | Sequence[str] = (),
    context: str = "",
    label: str | None = None,
    use: str = "",
) -> Item:
    """`captions` go with the image files, in order. `use` names a paper's figures and tables, as in "Table 2"."""
    claim = _checked_text(claim, "The claim", limits.CLAIM_CHARACTERS)
    if not any(letter.isalnum() for letter in claim):
        raise InputError("The claim is blank. Write what should be checked.")
    context = _checked_text(context, "The context", limits.CONTEXT_CHARACTERS)
    captions = [captions] if isinstance(captions, str) else captions
    captions = [_checked_text(caption, "A caption", limits.CAPTION_CHARACTERS) for caption in captions]
    label = checked_label(label) if label else None

    paper, images = sort_files([files] if isinstance(files, str | Path) else files)
    if not (paper or images):
        raise InputError("There is no evidence. Add an image of a table or a figure, or a paper as a PDF.")
    if any(captions[len(images) :]):
        raise InputError(f"There are more captions ({len(captions)}) than images ({len(images)}).")
    if use and not paper:
        raise InputError(f"There is no PDF to take {use[:40]!r} from.")

    exhibits, selection = _chosen(paper, claim, use) if paper else ((), "")
    _check_count(len(exhibits) + len(images))
    evidence = [
        Evidence(picture=open_picture(path), caption=caption, source=_storable(path.name))
        for path, caption in zip(images, [*captions, *[""] * len(images)], strict=False)
    ]
    evidence += [
        Evidence(picture=exhibit.picture, caption=exhibit.caption, source=f"{exhibit.title}, page {exhibit.page}")
        for exhibit in exhibits
    ]
    return Item(text=claim, evidence=tuple(evidence), context=context, label=label, selection=selection)


def sort_files(files: Sequence[str | Path]) -> tuple[Path | None, list[Path]]:
    """The paper, if there is one, and the images."""
    paths = [Path(file) for file in files]
    papers = [path for path in paths if is_pdf(path)]
    if len(papers) > 1:
        raise InputError(f"Give one PDF for a claim, not {len(papers)}.")
    images = [path for path in paths if path not in papers]
    _check_count(len(images))
    for image in images:
        checked_size(image, limits.IMAGE_BYTES)
    return next(iter(papers), None), images


def paper_exhibits(paper: Path) -> list[Exhibit]:
    checked_size(paper, limits.PDF_BYTES)
    with paper.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").digest()
    return _papers.get((digest, paper.name), lambda: read_paper(paper))


def _chosen(paper: Path, claim: str, use: str) -> tuple[Sequence[Exhibit], str]:
    choice = choose(use or claim, paper_exhibits(paper))
    return choice.exhibits, f"You chose {', '.join(each.title for each in choice.exhibits)}." if use else choice.reason


def _check_count(count: int) -> None:
    if count > limits.IMAGES_PER_CLAIM:
        raise InputError(f"There are {count} images; the limit is {limits.IMAGES_PER_CLAIM} for a claim.")


def _checked_text(text: str, what: str, most: int) -> str:
    text = text.strip()
    if len(text) > most:
        raise InputError(f"{what} has {len(text):,} characters; the limit is {most:,}.")
    return _storable(text)


def _storable(text: str) -> str:
    """A shell can pass bytes that are no characters."""
    return text.encode(errors="replace").decode()
