"""Measures the size and direction of a picture's text from the blobs that look like letters."""

from typing import NamedTuple

import cv2
import numpy as np

from core.evidence.tables.layout import NoTable
from core.evidence.tables.masks import blobs, dilated, resized, selected

SURVEY_PIXELS = 6_000_000  # a copy no larger than this is measured
MOST_GLYPHS = 40_000  # several dense pages of print; more is texture
LEAST_CONTRAST = 25
SLOPES = np.linspace(-0.07, 0.07, 141)  # four degrees either way, as on a careless scan


class Survey(NamedTuple):
    sideways: bool
    text_height: float
    """Of a capital, in the picture's pixels."""
    slope: float
    """Of the lines, once a sideways picture is turned clockwise."""


def survey(grey: np.ndarray) -> Survey:
    scale = min((SURVEY_PIXELS / grey.size) ** 0.5, 2)
    copy = resized(grey, scale)
    reach = max(copy.shape) // 80 * 2 + 15
    marks = cv2.adaptiveThreshold(copy, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, reach, LEAST_CONTRAST)
    labels, boxes = blobs(marks)
    sides = boxes[:, 2:] - boxes[:, :2]
    short, long = sides.min(axis=1), sides.max(axis=1)
    is_glyph = (short >= 3) & (long < 8 * short)
    if not 0 < is_glyph.sum() <= MOST_GLYPHS:
        raise NoTable
    # Weighting by size keeps specks and the dots of a dotted rule from outvoting the letters.
    size = np.percentile(long[is_glyph], 50, weights=np.minimum(short[is_glyph], 30) ** 2, method="inverted_cdf")
    is_glyph &= (short < 3 * size) & (long > 0.3 * size)
    glyphs = selected(labels, is_glyph)
    # Letters stand closer to their neighbours in a word than to the next line.
    gap = round(0.4 * np.median(short[is_glyph])) + 2
    across, down = (len(blobs(dilated(glyphs, *kernel))[1]) for kernel in ((gap, 1), (1, gap)))
    sideways = down < 0.8 * across
    left, top, right, bottom = boxes[is_glyph].T
    if sideways:
        left, top, bottom = -bottom, left, right
    heights = bottom - top
    # Lower-case letters are shorter than capitals, and brackets are taller.
    rough = np.percentile(heights, 75, method="nearest")
    height = float(heights[abs(heights - rough) <= 0.12 * rough].mean())
    return Survey(sideways, height / scale, _slope(left, (top + bottom) / 2, height))


def _slope(xs: np.ndarray, ys: np.ndarray, height: float) -> float:
    """The slope along which the glyphs fall into the fewest lines; 0 unless it is clearly better than level."""

    def sharpness(slope: float) -> int:
        levels = (ys - slope * xs) * 12 / height
        counts = np.convolve(np.bincount((levels - levels.min()).astype(int)), [1, 2, 3, 2, 1])
        return int(counts @ counts)

    best = max(SLOPES, key=sharpness)
    return float(best) if sharpness(best) > 1.1 * sharpness(0) else 0.0
