"""Operations on masks and colours that every stage uses. Pixel i covers the interval [i, i + 1)."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike

from core.evidence.geometry import Box

T = TypeVar("T")

FAINT = 8  # the contrast of the palest grid line
VISIBLE = 20  # above JPEG noise and shaded bands, below the palest bar
FILLED = 50  # above a tinted plot, below a grey bar
STRONG = 70  # text, spines and outlines
GREY = 25  # the most chroma that a colourless line has
SAME_COLOUR = 24  # two fills that differ by less are one colour


def contrast(pixels: np.ndarray, colour: np.ndarray) -> np.ndarray:
    """Each pixel's largest difference from the colour in any channel."""
    if not pixels.size:
        return np.zeros(pixels.shape[:2], np.uint8)
    red, green, blue = cv2.split(cv2.absdiff(np.ascontiguousarray(pixels), (*map(float, colour), 0.0)))  # type: ignore[call-overload]
    return np.maximum(np.maximum(red, green), blue)


def difference(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The largest difference in any channel, between colours or arrays of them."""
    red, green, blue = np.moveaxis(np.abs(np.subtract(first, second, dtype=np.float32)), -1, 0)
    return np.maximum(np.maximum(red, green), blue)


def chroma(colours: np.ndarray) -> np.ndarray:
    """The spread between channels: zero for a grey."""
    red, green, blue = np.moveaxis(colours, -1, 0)
    return np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)


def likeness(first: np.ndarray, second: np.ndarray) -> float:
    """The cosine between two colours' offsets from their background: 1 for a colour and its tints."""
    return float(first @ second / max(np.linalg.norm(first) * np.linalg.norm(second), 1e-9))


def commonest(colours: np.ndarray) -> np.ndarray:
    """The most frequent colour, allowing for compression noise."""
    colours = colours.reshape(-1, 3)
    colours = colours[:: len(colours) // 20_000 + 1]
    cells = (colours.astype(np.int32) >> 4) @ np.array([256, 16, 1])
    return np.median(colours[cells == np.bincount(cells).argmax()], axis=0)


def palette(colours: np.ndarray, least: float) -> list[np.ndarray]:
    """The distinct colours that at least `least` pixels have, commonest first."""
    found = []
    stride = len(colours) // 20_000 + 1
    colours = colours[::stride]
    while len(colours) * stride >= max(least, 1):
        colour = commonest(colours)
        alike = difference(colours, colour) <= SAME_COLOUR
        if alike.sum() * stride < least:
            break
        found.append(colour)
        colours = colours[~alike]
    return found


def window(box: Box, margin: float = 0) -> tuple[slice, slice]:
    """The rows and columns that a box touches."""
    return (
        slice(max(math.floor(box.top - margin), 0), max(math.ceil(box.bottom + margin), 0)),
        slice(max(math.floor(box.left - margin), 0), max(math.ceil(box.right + margin), 0)),
    )


def grown(box: Box, margin: float) -> Box:
    return Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)


def shared_area(first: Box, second: Box) -> float:
    width = min(first.right, second.right) - max(first.left, second.left)
    height = min(first.bottom, second.bottom) - max(first.top, second.top)
    return max(width, 0) * max(height, 0)


def gap_between(first: Box, second: Box) -> float:
    across = max(first.left - second.right, second.left - first.right, 0)
    down = max(first.top - second.bottom, second.top - first.bottom, 0)
    return math.hypot(across, down)


def _filtered(mask: np.ndarray, operation: int, width: float, height: float) -> np.ndarray:
    # Odd sides, because an even kernel shifts the result by a pixel.
    if not mask.size:
        return mask.astype(bool)
    kernel = np.ones((int(height) | 1, int(width) | 1), np.uint8)
    return cv2.morphologyEx(mask.astype(np.uint8), operation, kernel).astype(bool)


def opened(mask: np.ndarray, width: float, height: float) -> np.ndarray:
    """Keeps what a rectangle of this size fits into."""
    return _filtered(mask, cv2.MORPH_OPEN, width, height)


def closed(mask: np.ndarray, width: float, height: float) -> np.ndarray:
    """Bridges gaps smaller than this."""
    return _filtered(mask, cv2.MORPH_CLOSE, width, height)


def dilated(mask: np.ndarray, width: float, height: float) -> np.ndarray:
    return _filtered(mask, cv2.MORPH_DILATE, width, height)


def depth(mask: np.ndarray) -> np.ndarray:
    """Each pixel's distance from the outside of the mask."""
    return cv2.distanceTransform(np.pad(mask, 1).astype(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]


def components(mask: np.ndarray, connectivity: int = 8) -> tuple[np.ndarray, np.ndarray]:
    """A map of component numbers, from 1, and a row of left, top, right, bottom and area for each component."""
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=connectivity)
    return numbers, np.hstack([stats[1:, :2], stats[1:, :2] + stats[1:, 2:4], stats[1:, 4:]])


def at_border(numbers: np.ndarray, stats: np.ndarray) -> np.ndarray:
    """For each component, whether it touches the edge of the mask."""
    return (stats[:, :2] == 0).any(axis=1) | (stats[:, 2:4] == numbers.shape[::-1]).any(axis=1)


def chosen(numbers: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The mask of the components for which `wanted` is true."""
    return np.concatenate([[False], wanted]).astype(bool)[numbers]


def bounds(mask: np.ndarray) -> Box:
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return Box(left, top, left + width, top + height)


def runs(flags: ArrayLike, bridge: float = 0) -> list[tuple[int, int]]:
    """The start and end of each stretch of true values, joined across gaps no longer than `bridge`."""
    places = np.flatnonzero(flags)
    if not places.size:
        return []
    breaks = np.flatnonzero(np.diff(places) > bridge + 1)
    return list(zip(places[np.r_[0, breaks + 1]].tolist(), (places[np.r_[breaks, -1]] + 1).tolist(), strict=True))


def centre_of(profile: np.ndarray, start: int, end: int) -> float:
    """The weighted middle of a stretch of a profile."""
    return float(np.average(np.arange(start, end), weights=profile[start:end])) + 0.5


def clusters(items: Iterable[T], key: Callable[[T], float], gap: float) -> list[list[T]]:
    """The items in order of their key, split wherever it jumps by more than `gap`."""
    groups: list[list[T]] = []
    for item in sorted(items, key=key):
        if not groups or key(item) - key(groups[-1][-1]) > gap:
            groups.append([])
        groups[-1].append(item)
    return groups


def linked(items: Sequence[T], related: Callable[[T, T], bool]) -> list[list[T]]:
    """The groups that a symmetric relation joins, directly or through other items."""
    groups: list[list[T]] = []
    for item in items:
        joined = [any(related(other, item) for other in group) for group in groups]
        merged = [other for group, joins in zip(groups, joined, strict=True) if joins for other in group]
        groups = [group for group, joins in zip(groups, joined, strict=True) if not joins] + [[*merged, item]]
    return groups


def surroundings(pixels: np.ndarray, box: Box, margin: float) -> np.ndarray:
    """The commonest colour in a band around a box, from `margin` pixels out."""
    crop = pixels[window(box, margin + 2)]
    return commonest(np.concatenate([part.reshape(-1, 3) for part in (crop[:3], crop[-3:], crop[:, :3], crop[:, -3:])]))
