"""The part of a picture being read, at a working size and on a light page, with its text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image

from core.evidence.charts.pixels import clusters, commonest, contrast, surroundings, window
from core.evidence.geometry import Box

MOST_PIXELS = 1_300_000  # larger pictures hold no more detail that a chart needs
FEWEST_PIXELS = 210_000  # below this, letters run together unless the picture is doubled
DARK_PAGE = 110
WHITE = 250
LIKE_MARKS = "0Oo1IlxX8θ一二三十口"
_NUMBER_LIKE = re.compile(r"[0-9][.,:/-][0-9]|[0-9]%|^[-−]?[18]0+$|[2-79][0-9]|[0-9][2-79]")


@dataclass(frozen=True)
class Label:
    """One line of text. The box is tight around its ink."""

    text: str
    box: Box
    size: float
    """The height of the letters."""
    confidence: float = 1.0
    angle: float = 0
    """Degrees anticlockwise."""
    tip: Box | None = None
    """The upper end of slanted text, which points at its tick."""

    @property
    def x(self) -> float:
        return self.box.centre[0]

    @property
    def y(self) -> float:
        return self.box.centre[1]

    @property
    def is_plain(self) -> bool:
        """Whether this is surely Latin letters or digits, however few."""
        return self.text.isalnum() and self.text.isascii() and self.confidence > 0.8

    @property
    def is_writing(self) -> bool:
        """Markers, dashes and hatching are often read as a few letters, and must not be erased as text."""
        letters = [letter for letter in self.text if letter.isalnum()]
        telling = [letter for letter in letters if letter not in LIKE_MARKS]
        worded = len(telling) > len(letters) / 4 or bool(_NUMBER_LIKE.search(self.text))
        return self.confidence > 0.8 and len(self.text) > 1 and worded


def in_reading_order(lines: Sequence[Label]) -> list[Label]:
    """Level text from top to bottom, and from left to right within a row."""
    rows = clusters(lines, lambda line: line.y, min((line.size for line in lines), default=0) / 2)
    return [line for row in rows for line in sorted(row, key=lambda line: line.x)]


@dataclass(frozen=True, eq=False)
class Sheet:
    """A sheet can be turned or mirrored, so that later stages only ever see a value axis on the left."""

    pixels: np.ndarray
    labels: tuple[Label, ...] = ()
    origin: tuple[int, int] = (0, 0)
    zoom: float = 1
    inverted: bool = False
    turned: bool = False
    mirrored: bool = False

    @property
    def height(self) -> int:
        return self.pixels.shape[0]

    @property
    def width(self) -> int:
        return self.pixels.shape[1]

    @cached_property
    def page(self) -> np.ndarray:
        return _page_colour(self.pixels)

    @cached_property
    def ink(self) -> np.ndarray:
        """Contrast with the page."""
        return contrast(self.pixels, self.page)

    @cached_property
    def unlettered(self) -> np.ndarray:
        """The pixels with the text painted over."""
        pixels = self.pixels.copy()
        for label in self.labels:
            if label.is_writing or (label.text.isdigit() and label.box.width > label.box.height / 2):
                pixels[window(label.box, 1)] = surroundings(self.pixels, label.box, 2)
        return pixels

    @cached_property
    def drawn(self) -> np.ndarray:
        """Contrast with the page, of everything but the text."""
        return contrast(self.unlettered, self.page)

    def mask_of(self, labels: Sequence[Label], margin: float) -> np.ndarray:
        mask = np.zeros(self.pixels.shape[:2], bool)
        for label in labels:
            mask[window(label.box, margin)] = True
        return mask

    @cached_property
    def unit(self) -> float:
        """The height of ordinary text: the measure of everything else on a chart."""
        sizes = [label.size for label in self.labels if label.is_writing]
        return max(float(np.median(sizes)), 6) if sizes else max(self.height, self.width, 400) / 60

    @property
    def stroke(self) -> int:
        """The most that a spine, grid line or outline is thick."""
        return max(3, round(self.unit / 3.5))

    def view(self, *, turned: bool, mirrored: bool) -> "Sheet":
        """Turning swaps the left and bottom edges; mirroring then swaps left and right."""
        pixels = self.pixels[::-1, ::-1].transpose(1, 0, 2) if turned else self.pixels
        pixels = np.ascontiguousarray(pixels[:, ::-1] if mirrored else pixels)
        view = replace(self, pixels=pixels, turned=turned, mirrored=mirrored)
        labels = (
            replace(label, box=view.from_upright(label.box), tip=label.tip and view.from_upright(label.tip))
            for label in self.labels
        )
        return replace(view, labels=tuple(labels))

    def from_upright(self, box: Box) -> Box:
        return self._mirror(_turn(box, self.height, self.width) if self.turned else box)

    def to_upright(self, box: Box) -> Box:
        box = self._mirror(box)
        return _turn(box, self.width, self.height) if self.turned else box

    def to_picture(self, box: Box) -> Box:
        inside = Box(*np.clip(box, 0, [self.width, self.height] * 2))
        return Box(
            *(round(float(side), 1) for side in self.to_upright(inside).scaled(1 / self.zoom).shifted(*self.origin))
        )

    def from_picture(self, box: Box) -> Box:
        return self.from_upright(box.shifted(-self.origin[0], -self.origin[1]).scaled(self.zoom))

    def colour_name(self, colour: np.ndarray) -> str:
        """The colour as the picture shows it."""
        return "#" + bytes(np.clip(255 - colour if self.inverted else colour, 0, 255).round().astype(np.uint8)).hex()

    def _mirror(self, box: Box) -> Box:
        return Box(self.width - box.right, box.top, self.width - box.left, box.bottom) if self.mirrored else box


def prepare(image: Image.Image, region: Box) -> Sheet:
    rows, columns = window(region)
    image = image.crop((columns.start, rows.start, min(columns.stop, image.width), min(rows.stop, image.height)))
    area = image.width * image.height
    zoom = 2 if area < FEWEST_PIXELS else min((MOST_PIXELS / area) ** 0.5, 1)
    size = max(round(image.width * zoom), 1), max(round(image.height * zoom), 1)
    # Neither filter rings, so no false outline appears beside a bar.
    pixels = np.asarray(image.resize(size, Image.Resampling.BILINEAR if zoom > 1 else Image.Resampling.BOX))
    dark = bool(_page_colour(pixels).mean() < DARK_PAGE)
    return Sheet(255 - pixels if dark else pixels, origin=(columns.start, rows.start), zoom=zoom, inverted=dark)


def _page_colour(pixels: np.ndarray) -> np.ndarray:
    """Taken from the margins, where the labels are: marks may cover most of the middle."""
    rows, columns = (side // 10 + 1 for side in pixels.shape[:2])
    margins = pixels[:rows], pixels[-rows:], pixels[:, :columns], pixels[:, -columns:]
    colours = np.concatenate([margin[::2, ::2].reshape(-1, 3) for margin in margins])
    # A tinted plot may run to the picture's edges, but its labels are still on white.
    white = colours[colours.min(axis=1) >= WHITE]
    usual = commonest(colours)
    return commonest(white) if len(white) > len(colours) / 4 and usual.mean() > DARK_PAGE else usual


def _turn(box: Box, width: int, height: int) -> Box:
    return Box(height - box.bottom, width - box.right, height - box.top, width - box.left)
