"""SciVer: claims about one or two of a paper's tables and charts, with the sections around them."""

from functools import lru_cache, partial
from pathlib import Path
from typing import Literal, Self

from pydantic import AliasChoices, Field, ValidationError, model_validator

from core.claims.items import claim_item
from core.errors import InputError
from core.storage import first_problem
from core.trace import Item
from train.data.examples import Example, Label, Row, Text

ExhibitType = Literal["table", "chart"]


class Section(Row):
    section_id: str | None = None
    section_name: str | None = None
    text: str = ""


class Exhibit(Row):
    # The data spells a table's caption "capture".
    caption: str = Field(default="", validation_alias=AliasChoices("caption", "capture"))


class Paper(Row):
    sections: list[Section] = Field([])
    image_paths: dict[str, Exhibit] = Field({})
    tables: dict[str, Exhibit] = Field({})

    def caption(self, kind: ExhibitType, number: str) -> str:
        return (self.tables if kind == "table" else self.image_paths).get(number, Exhibit()).caption

    def context(self, named: list[str]) -> str:
        """Every section under the top-level numbers of those named."""
        wanted = {number.partition(".")[0] for number in named}
        return "\n\n".join(
            f"{section.section_name or ''}\n{section.text}"
            for section in self.sections
            if (section.section_id or "").partition(".")[0] in wanted
        )


class SciVerRow(Row):
    paperid: Text
    claim: Text
    label: Label
    claim_type: str
    paper_path: Text
    section: list[str] = Field([])
    item1: str = Field(validation_alias=AliasChoices("item1", "item"))
    item1_type: ExhibitType = Field(validation_alias=AliasChoices("item1_type", "type"))
    item1_path: Text = Field(validation_alias=AliasChoices("item1_path", "image_path"))
    item2: str = ""
    item2_type: ExhibitType | None = None
    item2_path: str = ""

    @model_validator(mode="after")
    def _second_is_whole(self) -> Self:
        if bool(self.item2_type) != bool(self.item2_path):
            raise ValueError("item2_type and item2_path go together")
        return self

    @property
    def exhibits(self) -> list[tuple[ExhibitType, str, str]]:
        second = [(self.item2_type, self.item2, self.item2_path)] if self.item2_type else []
        return [(self.item1_type, self.item1, self.item1_path), *second]

    def example(self, folder: Path, number: int) -> Example:
        return Example(
            id=f"{self.paperid}-{number}",  # the data's own request_id repeats
            label=self.label,
            item=partial(self._item, folder),
            source=self.paperid,
            subset=self.claim_type,
            image_types=tuple(kind for kind, _, _ in self.exhibits),
        )

    def _item(self, folder: Path) -> Item:
        paper = _paper(_inside(folder, self.paper_path))
        return claim_item(
            self.claim,
            [_inside(folder, path) for _, _, path in self.exhibits],
            captions=[paper.caption(kind, number) for kind, number, _ in self.exhibits],
            context=paper.context(self.section),
            label=self.label,
        )


def _inside(folder: Path, path: str) -> Path:
    return folder / path.removeprefix("./").removeprefix("SciVer/")


@lru_cache(maxsize=32)
def _paper(path: Path) -> Paper:
    try:
        return Paper.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except ValidationError as error:
        raise InputError(f"{path.name} is not a SciVer paper: {first_problem(error)}.") from None
