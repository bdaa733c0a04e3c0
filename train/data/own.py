"""The project's own format: a JSON object for each claim."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field

from core.claims.items import claim_item
from train.data.examples import Example, ImageType, Label, Listed, Row, Text


class Cell(Row):
    text: str


def _cells(value: Any) -> list[Any]:
    """Other sets use this name for prose or for ids."""
    return [cell for cell in value if isinstance(cell, dict) and "text" in cell] if isinstance(value, list) else []


class OwnRow(Row):
    id: str = ""
    claim: Text
    label: Label
    images: Annotated[list[Text], Listed] = Field(min_length=1, validation_alias=AliasChoices("images", "image"))
    caption: Annotated[list[str], Listed] = Field([], validation_alias=AliasChoices("caption", "captions"))
    context: str = ""
    subset: str = ""
    paper: str = ""
    image_types: Annotated[list[ImageType], Listed] = Field([])
    evidence: Annotated[list[Cell], BeforeValidator(_cells)] = Field([])

    def example(self, folder: Path, number: int) -> Example:
        images = [folder / image.replace("\\", "/") for image in self.images]
        return Example(
            id=self.id.strip() or str(number),
            label=self.label,
            item=partial(claim_item, self.claim, images, captions=self.caption, context=self.context, label=self.label),
            source=self.paper or self.images[0],
            subset=self.subset.strip(),
            image_types=tuple(self.image_types),
            deciding=tuple(cell.text for cell in self.evidence),
        )
