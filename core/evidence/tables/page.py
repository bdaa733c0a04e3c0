"""Turns a picture into a page: level lines of ink on nothing, at a standard text size."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from core.evidence.geometry import Box
from core.evidence.tables.ink import ink_of
from core.evidence.tables.layout import CAP, Block, NoTable
from core.evidence.tables.masks import foot_votes, resized, window
from core.evidence.tables.survey import survey

SMALLEST_TEXT = 4  # pixels; nothing smaller can be recognised
MOST_PAGE_PIXELS = 64_000_000


@dataclass(frozen=True)
class Page:
    ink: np.ndarray
    """0 for paper or shading, up to 255 for print of any colour."""
    to_picture: np.ndarray
    """The 3×3 affine map from this page back to the picture."""

    was_sideways: bool

    def in_picture(self, box: Box) -> Box:
        return _mapped(box, self.to_picture)

    def from_picture(self, box: Box) -> Box:
        return _mapped(box, np.linalg.inv(self.to_picture))

    def turned_over(self) -> "Page":
        height, width = self.ink.shape
        half_turn = np.array([[-1, 0, width], [0, -1, height], [0, 0, 1]])
        return Page(cv2.flip(self.ink, -1), self.to_picture @ half_turn, self.was_sideways)


def page_of(image: Image.Image) -> Page:
    """The page may still be upside down, which shows only once its phrases are found."""
    grey = np.asarray(image.convert("L"))
    if np.median(grey[::3, ::3]) < 128:
        grey = 255 - grey
    sideways, text_height, slope = survey(grey)
    to_picture = np.eye(3)
    if sideways:
        to_picture = np.array([[0, 1, 0], [-1, 0, grey.shape[0]], [0, 0, 1]])
        grey = cv2.rotate(grey, cv2.ROTATE_90_CLOCKWISE)
    scale = CAP / text_height
    if text_height < SMALLEST_TEXT or grey.size * scale**2 > MOST_PAGE_PIXELS:
        raise NoTable
    page = resized(grey, scale)
    to_picture = to_picture @ np.diag([grey.shape[1] / page.shape[1], grey.shape[0] / page.shape[0], 1])
    ink = ink_of(page)
    if slope:
        height, width = ink.shape
        tilt = np.vstack([cv2.getRotationMatrix2D((width / 2, height / 2), np.degrees(np.arctan(slope)), 1), (0, 0, 1)])
        margin = round(abs(slope) * max(ink.shape) / 2)
        tilt[:2, 2] += margin
        ink = cv2.warpAffine(ink, tilt[:2], (width + 2 * margin, height + 2 * margin))
        to_picture = to_picture @ np.linalg.inv(tilt)
    return Page(ink, to_picture, sideways)


def is_upside_down(page: Page, mask: np.ndarray, phrases: list[Block]) -> bool:
    """Letters and decimal points share a baseline, but their tops are ragged."""
    windows = [window(mask, phrase.box) for phrase in phrases if phrase.box.height > 0.6 * CAP and not phrase.turned]
    level_feet = sum(foot_votes(pixels).max() for pixels in windows)
    level_heads = sum(foot_votes(pixels[::-1]).max() for pixels in windows)
    return level_heads > level_feet * (1 if page.was_sideways else 1.3)


def _mapped(box: Box, matrix: np.ndarray) -> Box:
    corners = np.array([[x, y, 1] for x in (box.left, box.right) for y in (box.top, box.bottom)]) @ matrix[:2].T
    return Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
