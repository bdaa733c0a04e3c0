"""What a tool is, and the arguments that several of them share."""

import contextlib
import json
import math
import re
from abc import abstractmethod
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, AliasChoices, BeforeValidator, ConfigDict

from core.conversation import image_name
from core.errors import FailedCall
from core.evidence.geometry import Box
from core.evidence.pictures import Picture
from core.evidence.readers import Readers
from core.record import Record
from core.trace import Item, Observation

SCALE = 1000
BOX_NAMES = AliasChoices("box", "bbox", "bbox_2d")


class Tool(Record):
    """A subclass's fields are the tool's arguments, and an instance is one call to it."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    name: ClassVar[str]
    manual: ClassVar[str]
    """What the prompt says of it, after its name."""

    @abstractmethod
    def run(self, item: Item, readers: Readers) -> Observation:
        """Raises FailedCall with advice for the policy."""


class ImageTool(Tool):
    image_path: str = ""
    """One of the episode's own images. It never reaches the file system."""

    def run(self, item: Item, readers: Readers) -> Observation:
        count = len(item.evidence)
        named = re.fullmatch(r"(?:image|img)?[ _-]?(\d{1,3})(?:\.png|\.jpe?g)?", self.image_path.strip().lower())
        if named and 1 <= int(named[1]) <= count:
            index = int(named[1]) - 1
        elif count == 1 and not self.image_path:
            index = 0
        else:
            raise FailedCall(f"image_path must be one of: {', '.join(map(image_name, range(count)))}.")
        try:
            observation = self.look(item.evidence[index].picture, readers)
        except FailedCall as error:
            observation = Observation(text=str(error), error="failed")
        return observation.model_copy(update={"evidence": index})

    @abstractmethod
    def look(self, picture: Picture, readers: Readers) -> Observation: ...


def _four_numbers(value: Any) -> Any:
    if isinstance(value, str):
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(f"[{value.strip(' []()')}]")
    if not isinstance(value, list | tuple) or len(value) != 4:
        raise ValueError("must be four numbers, [left, top, right, bottom]")
    return value


def _on_scale(box: Box) -> Box:
    if not all(0 <= edge <= SCALE for edge in box) or max(box) <= 1:
        raise ValueError(f"must be on a scale from 0 to {SCALE} across the image, not in pixels or fractions")
    left, right = sorted((box.left, box.right))
    top, bottom = sorted((box.top, box.bottom))
    if left == right or top == bottom:
        raise ValueError("is empty; right must be greater than left, and bottom greater than top")
    return Box(left, top, right, bottom)


ScaledBox = Annotated[Box, BeforeValidator(_four_numbers), AfterValidator(_on_scale)]


def in_pixels(box: Box, picture: Picture) -> Box:
    """Rounded outwards, so that it holds at least one pixel."""
    width, height = picture.pixels.size
    left = min(math.floor(box.left * width / SCALE), width - 1)
    top = min(math.floor(box.top * height / SCALE), height - 1)
    right = max(math.ceil(box.right * width / SCALE), left + 1)
    bottom = max(math.ceil(box.bottom * height / SCALE), top + 1)
    return Box(left, top, right, bottom)
