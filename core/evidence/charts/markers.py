"""Finds the markers in one layer: free-standing, overlapping, or strung on a line."""

import numpy as np
from scipy import ndimage

from core.evidence.charts.pixels import chosen, closed, components, depth, dilated
from core.evidence.geometry import Box

LARGEST = 3  # letter heights


def filled(mask: np.ndarray, unit: float) -> np.ndarray:
    """Hollow markers made solid."""
    numbers, stats = components(~mask, connectivity=4)
    return mask | chosen(numbers, (stats[:, 2:4] - stats[:, :2]).max(axis=1) < 1.6 * unit)


def free_markers(layer: np.ndarray, unit: float) -> list[Box]:
    """Blobs of the usual size are one marker each; larger ones are cut at their thickest points."""
    solid = filled(closed(layer > 0, 3, 3), unit)
    numbers, stats = components(solid)
    sides = stats[:, 2:4] - stats[:, :2]
    compact = (
        (sides.min(axis=1) >= 3) & (sides.max(axis=1) < LARGEST * unit) & (sides.max(axis=1) < 1.5 * sides.min(axis=1))
    )
    if not compact.any():
        return []
    # Weighted by area, so that specks of another series' blur do not set the size.
    size = float(np.median(np.repeat(sides[compact].max(axis=1), np.sqrt(stats[compact, 4]).astype(int))))
    single = (sides.max(axis=1) <= 1.2 * size + 1) & (sides.min(axis=1) >= 0.45 * size)
    boxes = [Box(*row[:4]) for row in stats[single].tolist()]
    thickness = depth(solid)
    usual = np.median(ndimage.maximum(thickness, numbers, np.flatnonzero(single) + 1)) if single.any() else size / 2
    crowded = chosen(numbers, sides.max(axis=1) > 1.2 * size + 1)
    return boxes + (_peaks(thickness * crowded, 0.75 * usual, size) if usual > 1.9 else [])


def strung_markers(layer: np.ndarray, line_thickness: float, unit: float) -> list[Box]:
    """The places where a line swells."""
    thickness = depth(filled(layer > 0, unit))
    least = max(0.5 * line_thickness + 1.4, 0.8 * line_thickness)
    if thickness.max() < least:
        return []
    # Markers that only just stand out from the line are all alike, so the thickest vouches for the rest.
    most = thickness.max()
    return _peaks(thickness, np.clip(least, 0.6 * most, 0.85 * most), 2.4 * most)


def _peaks(thickness: np.ndarray, least: float, size: float) -> list[Box]:
    ys, xs = np.nonzero(thickness >= least)
    if not len(ys):
        return []
    top, left = max(ys.min() - 4, 0), max(xs.min() - 4, 0)
    thickness = thickness[top : ys.max() + 5, left : xs.max() + 5]
    smooth = ndimage.gaussian_filter(thickness, 0.8)
    crests = (smooth >= ndimage.maximum_filter(smooth, int(size * 0.7) | 1)) & (thickness >= least)
    boxes = []
    for row in components(dilated(crests, 3, 3))[1].tolist():
        x, y = Box(*row[:4]).shifted(left, top).centre
        boxes.append(Box(x - size / 2, y - size / 2, x + size / 2, y + size / 2))
    return boxes
