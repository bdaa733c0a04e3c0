"""Morphology with rectangles, and connected runs and blobs."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from core.evidence.geometry import Box


def _rectangle(width: int, height: int) -> np.ndarray:
    """Sides are made odd, since an even kernel shifts the result by a pixel."""
    return np.ones((height | 1, width | 1), np.uint8)


def dilated(image: np.ndarray, width: int, height: int) -> np.ndarray:
    return cv2.dilate(image, _rectangle(width, height))


def closed(image: np.ndarray, width: int, height: int) -> np.ndarray:
    return cv2.morphologyEx(image, cv2.MORPH_CLOSE, _rectangle(width, height))


def opened(image: np.ndarray, width: int, height: int) -> np.ndarray:
    return cv2.morphologyEx(image, cv2.MORPH_OPEN, _rectangle(width, height))


def blobs(mask: np.ndarray, connectivity: int = 8) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's blob, counted from 1, and a row of left, top, right and bottom for each blob."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=connectivity)
    return labels, np.hstack([stats[1:, :2], stats[1:, :2] + stats[1:, 2:4]])


def runs(flags: ArrayLike) -> list[tuple[int, int]]:
    """The start and stop of each run of true values."""
    edges = np.flatnonzero(np.diff(np.asarray(flags, bool), prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def window(image: np.ndarray, box: Box, margin: int = 0) -> np.ndarray:
    """A view of the pixels in a box."""
    left, top, right, bottom = map(int, box)
    return image[max(top - margin, 0) : bottom + margin, max(left - margin, 0) : right + margin]


def trimmed(mask: np.ndarray, box: Box) -> list[Box]:
    """The box shrunk to its ink; nothing if it has none."""
    pixels = window(mask, box)
    xs, ys = np.flatnonzero(pixels.any(axis=0)), np.flatnonzero(pixels.any(axis=1))
    if not len(xs):
        return []
    return [Box(int(xs[0]), int(ys[0]), int(xs[-1]) + 1, int(ys[-1]) + 1).shifted(box.left, box.top)]


def foot_votes(mask: np.ndarray) -> np.ndarray:
    """For each depth, how many columns of the mask have their lowest ink there or within a pixel."""
    feet = len(mask) - mask[::-1, mask.any(axis=0)].argmax(axis=0)
    return np.convolve(np.bincount(feet, minlength=len(mask) + 1), [1, 2, 1])[1:-1]


def resized(image: np.ndarray, scale: float) -> np.ndarray:
    """Enlarges linearly: the recogniser misreads the halos that sharper filters put around small print."""
    size = [max(round(side * scale), 1) for side in image.shape[::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def selected(labels: np.ndarray, keep: np.ndarray) -> np.ndarray:
    """The mask of the blobs whose flag is set."""
    return np.append(False, keep).astype(np.uint8)[labels]
