"""Enlarges a region from the original pixels."""

from PIL import Image
from pydantic import Field

from core.conversation import LONGEST_SIDE
from core.evidence.pictures import Picture
from core.evidence.readers import Readers
from core.tools.base import BOX_NAMES, ImageTool, ScaledBox, in_pixels
from core.trace import Observation

ENLARGED_SIDE = 1024


class ZoomIn(ImageTool):
    name = "image_zoom_in"
    manual = "(image_path, box): an enlarged view of a region, for photographs, diagrams and small print."

    box: ScaledBox = Field(validation_alias=BOX_NAMES)

    def look(self, picture: Picture, readers: Readers) -> Observation:
        region = in_pixels(self.box, picture)
        longest = max(region.width, region.height)
        scale = min(max(longest, ENLARGED_SIDE), LONGEST_SIDE) / longest
        size = max(1, round(region.width * scale)), max(1, round(region.height * scale))
        crop = picture.pixels.crop(region).resize(size, Image.Resampling.LANCZOS)
        return Observation(text="The enlarged region:", boxes=(region,), crop=Picture(pixels=crop))
