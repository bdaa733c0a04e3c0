"""Turns a picture into a page: level lines of ink on nothing, at a standard text size."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from core.evidence.geometry import Box
from core.evidence.tables.layout import CAP, NoTable
from core.evidence.tables.masks import blobs, closed, dilated, opened

SMALLEST_TEXT = 4  # pixels; nothing smaller can be recognised
MOST_PAGE_PIXELS = 64_000_000
MOST_GLYPHS = 40_000  # several dense pages of print; more is texture
SURVEY_PIXELS = 6_000_000  # text size and direction are measured on a copy no larger than this
LIGHT = 190  # white print is lighter than this, and the fills that it is set on are darker
STROKE = round(0.6 * CAP) | 1  # wider than any stroke of bold print, narrower than any shaded cell


@dataclass(frozen=True)
class Page:
    ink: np.ndarray
    """0 for paper or shading, up to 255 for print of any colour."""
    to_picture: np.ndarray
    """The 3×3 affine map from this page back to the picture."""

    def in_picture(self, box: Box) -> Box:
        return _mapped(box, self.to_picture)

    def from_picture(self, box: Box) -> Box:
        return _mapped(box, np.linalg.inv(self.to_picture))

    def upside_down(self) -> "Page":
        height, width = self.ink.shape
        return Page(cv2.flip(self.ink, -1), self.to_picture @ [[-1, 0, width], [0, -1, height], [0, 0, 1]])


def page_of(image: Image.Image) -> Page:
    """The page may still be upside down: only reading it can tell."""
    grey = np.asarray(image.convert("L"))
    if np.median(grey[::3, ::3]) < 128:
        grey = 255 - grey
    sideways, text_height = _survey(grey)
    to_picture = np.eye(3)
    if sideways:
        to_picture = np.array([[0, 1, 0], [-1, 0, grey.shape[0]], [0, 0, 1]])
        grey = cv2.rotate(grey, cv2.ROTATE_90_CLOCKWISE)
    scale = CAP / text_height
    if text_height < SMALLEST_TEXT or grey.size * scale**2 > MOST_PAGE_PIXELS:
        raise NoTable
    page = _resized(grey, scale)
    shrink = np.diag([grey.shape[1] / page.shape[1], grey.shape[0] / page.shape[0], 1])
    return Page(_ink(page), to_picture @ shrink)


def _survey(grey: np.ndarray) -> tuple[bool, float]:
    """Whether the text runs up or down the picture, and the height of its capitals."""
    scale = min((SURVEY_PIXELS / grey.size) ** 0.5, 2)
    copy = _resized(grey, scale)
    reach = max(copy.shape) // 80 * 2 + 15
    marks = cv2.adaptiveThreshold(copy, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, reach, 25)
    labels, boxes = blobs(marks)
    sides = boxes[:, 2:] - boxes[:, :2]
    is_glyph = (sides.min(axis=1) >= 3) & (sides.max(axis=1) < 8 * sides.min(axis=1))
    if not 0 < is_glyph.sum() <= MOST_GLYPHS:
        raise NoTable
    size = np.median(sides[is_glyph].max(axis=1))
    is_glyph &= sides.min(axis=1) < 3 * size
    glyphs = np.append(False, is_glyph).astype(np.uint8)[labels]
    # Letters stand closer to their neighbours in a word than to the next line.
    gap = round(0.4 * np.median(sides[is_glyph].min(axis=1))) + 2
    across, down = (len(blobs(dilated(glyphs, *kernel))[1]) for kernel in ((gap, 1), (1, gap)))
    sideways = down < 0.8 * across
    heights = sides[is_glyph, 0 if sideways else 1]
    # Lower-case letters are shorter than capitals, and brackets are taller.
    rough = np.percentile(heights, 75, method="nearest")
    return sideways, float(heights[abs(heights - rough) <= 0.12 * rough].mean()) / scale


def _ink(grey: np.ndarray) -> np.ndarray:
    """Contrast with the local background, so that shading vanishes."""
    paper = closed(grey, STROKE, STROKE)
    ink = cv2.divide(paper - grey, np.maximum(paper, 64), scale=255)
    panels, near_light_print = _dark_panels(grey)
    if panels.any():
        fill = opened(grey, STROKE, STROKE)
        light_ink = cv2.divide(grey - fill, np.maximum(255 - fill, 64), scale=255)
        ink = np.where(near_light_print, light_ink * panels, ink)
    return ink


def _dark_panels(grey: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the dark fills, and of the parts of them that hold light print."""
    dark = (grey < LIGHT).astype(np.uint8)
    # A fill shows as an unbroken strip above or below its print.
    strips = opened(dark, 2 * CAP, CAP // 4)
    if not strips.any():
        return strips, strips
    labels, boxes = blobs(1 - dark, connectivity=4)
    holes = np.append(False, boxes[:, 3] - boxes[:, 1] < 1.6 * CAP).astype(np.uint8)[labels]
    panels = opened(dark | holes, 2 * CAP, round(1.4 * CAP))
    panels &= cv2.blur(dark * 255, (3 * CAP, round(1.4 * CAP))) > 64
    return panels, dilated(holes & panels, 2 * CAP, CAP) & dilated(panels, 5, 5)


def _resized(grey: np.ndarray, scale: float) -> np.ndarray:
    size = [max(round(side * scale), 1) for side in grey.shape[::-1]]
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def _mapped(box: Box, matrix: np.ndarray) -> Box:
    corners = np.array([[x, y, 1] for x in (box.left, box.right) for y in (box.top, box.bottom)]) @ matrix[:2].T
    return Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
