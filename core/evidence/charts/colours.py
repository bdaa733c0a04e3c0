"""Splits the marks of a line or scatter plot by colour, seeing through the blur at their edges."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.evidence.charts.marks import Marks
from core.evidence.charts.pixels import VISIBLE, difference, palette

MOST_COLOURS = 12
SAME_DIRECTION = 0.988  # cosine between two colours' offsets from the background
LEAST_COVER = 0.35  # of a pixel, for it to count as part of a mark


def series_colours(marks: Marks, unit: float) -> list[np.ndarray]:
    """The colours of the marks, for a chart with no legend."""
    peak = cv2.dilate(marks.ink, np.ones((7, 7), np.uint8))
    cores = marks.pixels[(marks.ink > 2 * VISIBLE) & (marks.ink >= 0.85 * peak)]
    colours: list[np.ndarray] = []
    for colour in sorted(
        palette(cores, max(unit, len(cores) / 150)), key=lambda colour: -difference(colour, marks.paper)
    ):
        if not any(_is_tint(colour - marks.paper, other - marks.paper) for other in colours):
            colours.append(colour)
    return colours[:MOST_COLOURS]


def layers(marks: Marks, colours: Sequence[np.ndarray]) -> list[np.ndarray]:
    """For each colour, how much of each pixel it covers, from 0 to 1. A pixel goes to one colour at most."""
    if not colours:
        return []
    ys, xs = np.nonzero(marks.ink > VISIBLE)
    offsets = marks.pixels[ys, xs].astype(np.float32) - marks.paper
    peak = cv2.dilate(marks.ink, np.ones((5, 5), np.uint8))[ys, xs]
    covers, misfits = [], []
    for colour in colours:
        direction = (colour - marks.paper).astype(np.float32)
        cover = np.clip(offsets @ direction / max(direction @ direction, 1), 0, 1.25)
        stray = np.linalg.norm(offsets - cover[:, None] * direction, axis=1)
        fits = (
            (stray < 10 + 0.2 * np.linalg.norm(offsets, axis=1))
            & (cover > LEAST_COVER)
            & (peak > 0.5 * np.abs(direction).max())
        )
        covers.append(np.minimum(cover, 1) * fits)
        # The edge of a dark line has the colour of a pale one; the strongest pixel nearby tells them apart.
        misfits.append(stray + 0.2 * np.abs(peak - np.abs(direction).max()))
    owner = np.argmin(misfits, axis=0)
    found = []
    for index, cover in enumerate(covers):
        layer = np.zeros(marks.ink.shape, np.float32)
        layer[ys, xs] = cover * (owner == index)
        found.append(layer)
    return found


def _is_tint(weaker: np.ndarray, stronger: np.ndarray) -> bool:
    """A thin line never reaches its full colour, and shows as several tints of it."""
    lengths = np.linalg.norm(weaker), np.linalg.norm(stronger)
    return bool(weaker @ stronger > SAME_DIRECTION * lengths[0] * lengths[1] and lengths[0] > 0.55 * lengths[1])
