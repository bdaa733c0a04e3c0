"""A labelled claim, with what evaluation knows of it and a policy must not."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, StringConstraints

from core.claims.labels import checked_label
from core.errors import InputError
from core.record import Record
from core.trace import Item

ImageType = Literal["table", "chart", "other"]


@dataclass(frozen=True)
class Example:
    id: str
    label: str
    item: Callable[[], Item]
    """Opens the images, so that a large set is never in memory at once. Raises InputError."""
    source: str
    """The paper, or else the image. Claims that share it stay on one side of a split."""
    subset: str = ""
    image_types: tuple[ImageType, ...] = ()
    deciding: tuple[str, ...] = ()
    """The text of the cells or chart values that decide it."""


def _label(value: Any) -> str:
    try:
        return checked_label({"1": "true", "0": "false"}.get(str(value).strip(), str(value)))
    except InputError as error:
        raise ValueError(str(error).removeprefix("The label ").rstrip(".")) from None


Listed = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Label = Annotated[str, BeforeValidator(_label)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Row(Record):
    """A row of a data file. Only declared fields are read, so one that leaks the label never is."""

    model_config = ConfigDict(coerce_numbers_to_str=True)
