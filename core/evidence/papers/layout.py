"""What lies on a page, as boxes, once it is turned so that its captions read from left to right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.evidence.geometry import Box


class Anchor(NamedTuple):
    """The place and kind of a caption."""

    box: Box
    kind: str


@dataclass(frozen=True)
class Layout:
    graphics: Sequence[Box]
    text: Sequence[Box]
    """The lines that may belong to an exhibit."""
    barriers: Sequence[Box]
    """Prose and captions."""
    sentences: Sequence[Box]
    """Long lines of any size. Under a table they are its notes; beside it, an abstract or references."""
    lettering: Sequence[Box]
    """Lines in fonts that the paper's own text never uses. They came with a figure."""
    display: Sequence[Box]
    """Lines in the paper's own fonts that are larger than its prose: titles, authors and headings."""
    gutters: Sequence[tuple[float, float]]
    """The left edge of a column, and the middle of the space to its right."""
    em: float
    """The size of the running text."""
