"""Turns a picture into a page: level lines of ink on nothing, at a standard text size."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from core.evidence.geometry import Box
from core.evidence.tables.ink import ink_of
from core.evidence.tables.layout import CAP, NoTable
from core.evidence.tables.masks import resized
from core.evidence.tables.survey import survey

SMALLEST_TEXT = 4  # pixels; nothing smaller can be recognised
MOST_PAGE_PIXELS = 64_000_000
BLANK = 16  # a row or column with less range than this holds nothing
MARGIN = 16
POLARITY_PIXELS, POLARITY_REACH = 1_000_000, 31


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

    def turned_over(self) -> "Page":
        height, width = self.ink.shape
        half_turn = np.array([[-1, 0, width], [0, -1, height], [0, 0, 1]])
        return Page(cv2.flip(self.ink, -1), self.to_picture @ half_turn)


def page_of(image: Image.Image) -> Page:
    """The page may still be upside down, which shows only once its phrases are found."""
    grey = np.asarray(image.convert("L"))
    grey, to_picture = _without_margins(grey)
    if _is_light_on_dark(grey):
        grey = 255 - grey
    sideways, text_height, slope = survey(grey)
    if sideways:
        to_picture = to_picture @ np.array([[0, 1, 0], [-1, 0, grey.shape[0]], [0, 0, 1]])
        grey = cv2.rotate(grey, cv2.ROTATE_90_CLOCKWISE)
    scale = CAP / text_height
    if text_height < SMALLEST_TEXT or grey.size * scale**2 > MOST_PAGE_PIXELS:
        raise NoTable
    page = resized(grey, scale)
    to_picture = to_picture @ np.diag([grey.shape[1] / page.shape[1], grey.shape[0] / page.shape[0], 1])
    upright = Page(ink_of(page), to_picture)
    return _levelled(upright, slope) if slope else upright


def _without_margins(grey: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    xs, ys = (np.flatnonzero(np.ptp(grey, axis=axis) > BLANK) for axis in (0, 1))
    if not (len(xs) and len(ys)):
        raise NoTable
    left, top = max(xs[0] - MARGIN, 0), max(ys[0] - MARGIN, 0)
    return grey[top : ys[-1] + MARGIN, left : xs[-1] + MARGIN], np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])


def _is_light_on_dark(grey: np.ndarray) -> bool:
    """Print is sparse, so it skews the departures from the local mean. Frames and fills skew them neither way."""
    small = resized(grey, min((POLARITY_PIXELS / grey.size) ** 0.5, 1)).astype(np.float32)
    departures = small - cv2.blur(small, (POLARITY_REACH, POLARITY_REACH))
    return bool((departures * departures * departures).sum() > 0)


def _levelled(page: Page, slope: float) -> Page:
    height, width = page.ink.shape
    margin = round(abs(slope) * max(height, width) / 2)
    tilt = cv2.getRotationMatrix2D((width / 2, height / 2), np.degrees(np.arctan(slope)), 1)
    tilt[:, 2] += margin
    ink = cv2.warpAffine(page.ink, tilt, (width + 2 * margin, height + 2 * margin))
    return Page(ink, page.to_picture @ np.linalg.inv(np.vstack([tilt, (0, 0, 1)])))


def _mapped(box: Box, matrix: np.ndarray) -> Box:
    corners = np.array([[x, y, 1] for x in (box.left, box.right) for y in (box.top, box.bottom)]) @ matrix[:2].T
    return Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
