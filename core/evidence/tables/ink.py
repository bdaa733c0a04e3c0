"""Measures print as contrast with its own background, so that shading vanishes and light print reads as dark."""

import cv2
import numpy as np

from core.evidence.tables.layout import CAP
from core.evidence.tables.masks import blobs, closed, dilated, opened, selected

STROKE = round(0.6 * CAP)  # wider than any stroke of bold print, narrower than any shaded cell
LIGHT = 190  # white print is lighter than this, and the fills that it is set on are darker
LEAST_RANGE = 64  # noise in a near-black or near-white area is not magnified past this
LIGHT_CONTRAST = 60


def ink_of(grey: np.ndarray) -> np.ndarray:
    """0 for paper or shading, up to 255 for print of any colour."""
    light_print = _light_print(grey)
    if light_print is None:
        return _dark_ink(grey)
    fill = np.where(light_print, opened(grey, STROKE, STROKE), grey)
    return np.maximum(_dark_ink(fill), _contrast(255 - grey, 255 - fill))


def _dark_ink(grey: np.ndarray) -> np.ndarray:
    return _contrast(grey, closed(grey, STROKE, STROKE))


def _contrast(grey: np.ndarray, paper: np.ndarray) -> np.ndarray:
    return cv2.divide(paper - grey, np.maximum(paper, LEAST_RANGE), scale=255)


def _light_print(grey: np.ndarray) -> np.ndarray | None:
    """A generous mask of the light print on dark fills, if there are any."""
    dark = (grey < LIGHT).astype(np.uint8)
    # A fill shows as an unbroken strip above or below its print.
    if not opened(dark, 2 * CAP, CAP // 4).any():
        return None
    labels, boxes = blobs(1 - dark, connectivity=4)
    holes = selected(labels, ((boxes[:, 2:] - boxes[:, :2]) < (8 * CAP, 1.6 * CAP)).all(axis=1))
    fill_height = round(1.4 * CAP)
    fills = opened(dark | holes, 2 * CAP, fill_height)
    mostly_dark = cv2.blur(dark * 255, (3 * CAP, fill_height)) > 64
    bright = grey - opened(grey, STROKE, STROKE) > LIGHT_CONTRAST
    return dilated(holes & fills & mostly_dark & bright, 3 * CAP, CAP) & fills
