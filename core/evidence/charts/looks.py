"""Describes a fill by its colour and hatching, so that a bar can be matched to a legend key."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.evidence.charts.pixels import commonest, difference

HATCH_EDGE = 120  # Sobel response at the side of a hatch line
DIRECTIONS = 4


@dataclass(frozen=True, eq=False)
class Look:
    colour: np.ndarray
    mean: np.ndarray
    grain: np.ndarray
    """How strongly edges run in each of four directions; all near zero in a plain fill."""

    def distance(self, other: "Look") -> float:
        """Roughly in colour levels. A small key shows too little of a hatch for that to outweigh the colour."""
        mean = float(difference(self.mean, other.mean))
        # Dense hatching may cover more of one patch than the fill does, which the mean survives.
        colour = min(float(difference(self.colour, other.colour)), 10 + 1.5 * mean)
        return colour + 0.08 * mean + 12 * float(np.abs(self.grain - other.grain).sum())


def look_of(patch: np.ndarray, border: int) -> Look:
    """The look of a patch of pixels, inside an outline up to `border` thick."""
    rows, columns = (min(border, (side - 1) // 3) for side in patch.shape[:2])
    inner = patch[rows : patch.shape[0] - rows, columns : patch.shape[1] - columns]
    shade = inner.mean(axis=2, dtype=np.float32)
    across, down = cv2.Sobel(shade, -1, 1, 0), cv2.Sobel(shade, -1, 0, 1)
    edges = np.hypot(across, down) > HATCH_EDGE
    directions = np.round(np.arctan2(down[edges], across[edges]) / np.pi * DIRECTIONS).astype(int) % DIRECTIONS
    grain = np.bincount(directions, minlength=DIRECTIONS) / max(edges.sum(), 0.12 * edges.size)
    return Look(commonest(inner), inner.mean(axis=(0, 1)), grain)
