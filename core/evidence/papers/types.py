"""A numbered figure or table of a paper."""

from collections.abc import Callable
from typing import Literal

from pydantic import Field

from core.evidence.pictures import Picture
from core.record import Record

Kind = Literal["figure", "table"]


class Exhibit(Record):
    kind: Kind
    number: str
    """As printed: "2", "IV", "A.1". "Supplementary Table 1" is "S1", and "Extended Data Fig. 1" is "ED1"."""
    page: int
    """Where it starts, counted from 1."""
    caption: str
    """The whole caption, its label included."""
    text: str = ""
    """What the text layer holds inside the exhibit."""
    draw: Callable[[], Picture] = Field(exclude=True, repr=False)

    @property
    def title(self) -> str:
        return f"{self.kind.capitalize()} {self.number}"

    @property
    def picture(self) -> Picture:
        """The crop, without its caption. It is rendered on each use, so that a long paper holds no pixels."""
        return self.draw()


class Choice(Record):
    exhibits: tuple[Exhibit, ...]
    reason: str
