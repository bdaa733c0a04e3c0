"""Tells apart series of one colour by the shapes of their markers, as in a figure printed in black and white."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.evidence.charts.markers import filled
from core.evidence.charts.pixels import bounds, dilated, grown, runs, window
from core.evidence.geometry import Box

SIZES = (1, 1.2, 1.45, 0.83)  # some programs draw a key's marker smaller than the plot's
MISMATCH = 0.075  # mean squared difference in cover, over a marker and its rim
RIM = 2
SMALLEST = 7  # pixels; smaller markers all look like dots

Template = tuple[np.ndarray, np.ndarray]


def markers_by_shape(layer: np.ndarray, keys: Sequence[np.ndarray], unit: float) -> list[list[Box]] | None:
    """The markers that match each key, given as its ink; None if a key has no marker or is not found."""
    templates = [template for key in keys if (template := _template(key, unit))]
    if len(templates) < len(keys) or not layer.any():
        return None
    rows, columns = window(bounds(layer > 0), 3 * unit)
    best: list[tuple[float, int, Box]] = []
    for size in SIZES:
        found = _matches(layer[rows, columns], templates, size)
        if sum(MISMATCH - match[0] for match in found) > 1.2 * sum(MISMATCH - match[0] for match in best):
            best = found
    markers = [
        [box.shifted(columns.start, rows.start) for _, owner, box in best if owner == index]
        for index in range(len(keys))
    ]
    return markers if min(map(len, markers)) > 1 else None


def has_line(key: np.ndarray) -> bool:
    return key.shape[1] > 1.6 * key.shape[0]


def _template(key: np.ndarray, unit: float) -> Template | None:
    """A key's marker, and the pixels that count: not those where its line sticks out, which slants in the plot."""
    cover = np.pad(key / max(key.max(), 1), RIM).astype(np.float32)
    heights = filled(cover > 0.35, unit).sum(axis=0)
    line = np.percentile(heights[heights > 0], 15) if has_line(key) else 0
    swellings = runs(heights > line + 1, 1)
    if not swellings or heights.max() < max(line + 4, SMALLEST):
        return None
    start, end = max(swellings, key=lambda run: run[1] - run[0])
    cover = cover[:, max(start - RIM, 0) : end + RIM]
    body = filled(cover > 0.35, unit)
    body[:, :RIM] = body[:, -RIM:] = False
    counted = dilated(body, 2 * RIM + 1, 2 * RIM + 1)
    counted[:, :RIM] &= cover[:, :RIM] < 0.1
    counted[:, -RIM:] &= cover[:, -RIM:] < 0.1
    # Lines enter the rim from any side, so it counts for less than the body.
    return cover, np.where(body, 1, 0.7 * counted).astype(np.float32)


def _matches(layer: np.ndarray, templates: Sequence[Template], size: float) -> list[tuple[float, int, Box]]:
    """The mismatch, template and box of each marker. Where templates compete for a place, the best takes it."""
    layer = cv2.GaussianBlur(layer, (3, 3), 0.7)
    offers = []
    for index, template in enumerate(templates):
        cover, weights = (cv2.resize(part, None, fx=size, fy=size) for part in template)
        if np.any(np.greater(cover.shape, layer.shape)):
            continue
        cover = cv2.GaussianBlur(cover, (3, 3), 0.7)
        mismatch = cv2.matchTemplate(layer, cover, cv2.TM_SQDIFF, mask=weights) / (weights**2).sum()
        # An outline is mostly blank, and must fit far better than blank paper does.
        limit = min(MISMATCH, 0.3 * float(np.average(cover**2, weights=weights**2)))
        for y, x in np.argwhere((mismatch < limit) & (mismatch <= cv2.erode(mismatch, np.ones((5, 5))))).tolist():
            offers.append(
                (float(mismatch[y, x]), index, grown(Box(x, y, x + cover.shape[1], y + cover.shape[0]), -RIM * size))
            )
    kept: list[tuple[float, int, Box]] = []
    for offer in sorted(offers):
        if not any(grown(box, 1).contains(*offer[2].centre) for _, _, box in kept):
            kept.append(offer)
    return kept
