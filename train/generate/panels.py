"""Draws micrographs, and sets pictures side by side as a figure with lettered panels."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from PIL import Image, ImageDraw, ImageFilter, ImageOps

from core.tools.base import SCALE
from train.generate.drawing import font

STAINS = {"green": (50, 220, 80), "red": (235, 55, 50), "blue": (60, 100, 250), "yellow": (240, 225, 50)}
SCALE_BARS = ("5", "10", "20", "25", "50", "100", "200", "500")
PANEL_SIZE = (620, 460)
LETTER_BAND = 44
LETTERS = "ABCD"


@dataclass(frozen=True)
class Micrograph:
    stain: str
    scale_bar: str


def draw_micrograph(random: Random, micrograph: Micrograph) -> Image.Image:
    width, height = PANEL_SIZE
    image = Image.new("RGB", PANEL_SIZE, (8, 8, 12))
    draw = ImageDraw.Draw(image)
    for _ in range(random.randint(14, 40)):
        x, y, brightness = random.uniform(0, width), random.uniform(0, height - 110), random.uniform(0.55, 1)
        colour = tuple(round(level * brightness) for level in STAINS[micrograph.stain])
        draw.ellipse((x, y, x + random.uniform(18, 48), y + random.uniform(18, 48)), colour)
    image = image.filter(ImageFilter.GaussianBlur(2))
    draw = ImageDraw.Draw(image)
    draw.rectangle((width - 160, height - 28, width - 30, height - 22), "white")
    draw.text((width - 95, height - 36), f"{micrograph.scale_bar} µm", "white", font("DejaVuSans", 28), "ms")
    return ImageOps.expand(image.crop((8, 0, width - 8, height - 8)), (8, 0, 8, 8), "white")


def compose(panels: Sequence[Image.Image]) -> Image.Image:
    """Two panels in a row, or four in a square."""
    width, height = PANEL_SIZE[0], PANEL_SIZE[1] + LETTER_BAND
    figure = Image.new("RGB", (2 * width, len(panels) // 2 * height), "white")
    draw = ImageDraw.Draw(figure)
    for index, panel in enumerate(panels):
        left, top = index % 2 * width, index // 2 * height
        figure.paste(panel, (left, top + LETTER_BAND))
        draw.text((left + 10, top + 6), LETTERS[index], "black", font("DejaVuSans-Bold", 30))
    return figure


def panel_box(index: int, count: int) -> list[int]:
    """On the tools' scale."""
    width, height = SCALE // 2, SCALE // (count // 2)
    left, top = index % 2 * width, index // 2 * height
    return [left, top, left + width, top + height]
