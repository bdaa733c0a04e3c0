"""Morphology with rectangles, and connected runs and blobs."""

import cv2
import numpy as np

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


def runs(flags: np.ndarray) -> list[tuple[int, int]]:
    """The start and stop of each run of true values."""
    edges = np.flatnonzero(np.diff(flags.astype(bool), prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def window(image: np.ndarray, box: Box, margin: int = 0) -> np.ndarray:
    """A view of the pixels in a box."""
    left, top, right, bottom = map(int, box)
    return image[max(top - margin, 0) : bottom + margin, max(left - margin, 0) : right + margin]
