"""Follows one line through its layer, across dashes and behind other lines."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy import ndimage

JUMP_COST = 0.3  # for each pixel of height between one run of ink and the next
LOOK_BACK = 200
MOST_RUNS = 12_000  # a layer with more is a texture, not a line
STRAIGHT = 0.9  # pixels by which a straight piece may wander


@dataclass(frozen=True, eq=False)
class Curve:
    """One run of ink for each pixel column in which the line shows."""

    xs: np.ndarray
    ys: np.ndarray
    tops: np.ndarray
    bottoms: np.ndarray
    doubt: float = 0
    """In pixels, for a line that never shows its whole width."""

    @property
    def thickness(self) -> float:
        slopes = np.gradient(self.ys, self.xs)
        return float(np.median((self.bottoms - self.tops) / np.hypot(1, slopes)))

    def mask(self, shape: tuple[int, ...]) -> np.ndarray:
        mask = np.zeros(shape, bool)
        for x, top, bottom in zip(self.xs.astype(int), self.tops, self.bottoms, strict=True):
            mask[top:bottom, x] = True
        return mask

    def uncovered(self, others: np.ndarray) -> "Curve":
        """Where other marks lie over one edge of the line, places its middle from the other edge."""
        columns = self.xs.astype(int)
        above = others[np.maximum(self.tops - 2, 0), columns]
        below = others[np.minimum(self.bottoms + 1, len(others) - 1), columns]
        heights = self.bottoms - self.tops
        stretch = np.hypot(1, ndimage.median_filter(np.gradient(self.ys, self.xs), 9))
        clear = ~above & ~below
        if clear.sum() < 10:
            return replace(self, doubt=self.thickness / 2)
        hidden = np.maximum(np.median((heights / stretch)[clear]) * stretch - heights, 0)
        return replace(self, ys=self.ys + hidden / 2 * (below.astype(int) - above))

    def height_at(self, x: float, reaches: tuple[float, ...]) -> tuple[float, float]:
        """The row of the line at x, and the doubt about it in pixels.

        Ink is a poor guide at a corner, under a marker or in the gap of a dash, so the straight pieces on either
        side, up to one of the `reaches` long, are carried on to x where they can be.
        """
        nearest = int(np.abs(self.xs - x).argmin())
        seen = abs(self.xs[nearest] - x) <= 1
        for reach in reaches:
            sides = [self._carried(x, side * reach) for side in (-1, 1)]
            ends = [end for end in sides if end is not None]
            at_end = x - self.xs[0] < reach / 4 or self.xs[-1] - x < reach / 4
            if (len(ends) == 2 and abs(ends[0][0] - ends[1][0]) < 3 + abs(ends[0][1] - ends[1][1])) or (
                len(ends) == 1 and (at_end or not seen)
            ):
                y = float(np.mean([end for end, _ in ends]))
                if not seen or self.tops[nearest] - 6 <= y <= self.bottoms[nearest] + 6:
                    # On a steep piece, a tick that is half a pixel out moves the value by more.
                    return y, float(
                        np.ptp([end for end, _ in ends]) / 2 + 0.6 * abs(np.mean([slope for _, slope in ends]))
                    )
        doubt = (self.bottoms[nearest] - self.tops[nearest]) / 4 if seen else abs(self.xs[nearest] - x) / 2
        return float(np.interp(x, self.xs, self.ys)), float(doubt)

    def corners(self, slack: float) -> np.ndarray:
        """The columns at which a polyline that stays within `slack` pixels of the curve bends."""
        points = np.column_stack([self.xs, self.ys]).astype(np.float32)
        return cv2.approxPolyDP(points, slack, closed=False)[:, 0, 0]

    def _carried(self, x: float, reach: float) -> tuple[float, float] | None:
        """The row at x and the slope of the piece on one side, if it is straight."""
        share = (self.xs - x) / reach
        inside = (share > 0.1) & (share < 1)
        xs, ys = self.xs[inside] - x, self.ys[inside]
        if len(xs) < 5 or np.ptp(xs) < 0.3 * abs(reach):
            return None
        half = len(xs) // 2
        slope = np.median((ys[half : 2 * half] - ys[:half]) / (xs[half : 2 * half] - xs[:half]))
        levels = ys - slope * xs
        close = np.abs(levels - np.median(levels)) < STRAIGHT * (1 + abs(slope))
        if close.mean() < 0.65:
            return None
        slope, row = np.polyfit(xs[close], ys[close], 1)
        return float(row), float(slope)


def follow(layer: np.ndarray) -> Curve | None:
    """The path from left to right that gathers the most ink for the least jumping."""
    steps = np.diff(np.pad(layer.T > 0, ((0, 0), (1, 1))).astype(np.int8), axis=1)
    (xs, tops), bottoms = np.nonzero(steps == 1), np.nonzero(steps == -1)[1]
    if not 5 < len(xs) < MOST_RUNS:
        return None
    merit = 1 + 0.2 * np.minimum(bottoms - tops, 20)
    previous = np.full(len(xs), -1)
    firsts = np.searchsorted(xs, xs)
    for run in range(len(xs)):
        earlier = slice(max(firsts[run] - LOOK_BACK, 0), firsts[run])
        if earlier.stop:
            jumps = np.maximum(np.maximum(tops[earlier] - bottoms[run], tops[run] - bottoms[earlier]), 0)
            options = merit[earlier] - JUMP_COST * jumps / np.sqrt(1 + (xs[run] - xs[earlier]) / 20)
            best = options.argmax()
            if options[best] > 0:
                merit[run] += options[best]
                previous[run] = earlier.start + best
    path = [int(merit.argmax())]
    while previous[path[-1]] >= 0:
        path.append(previous[path[-1]])
    if len(path) < 5:
        return None
    xs, tops, bottoms = xs[path[::-1]], tops[path[::-1]], bottoms[path[::-1]]
    # Partly covered pixels at the two ends of a run place its middle to a fraction of a pixel.
    ys = (tops + bottoms + layer[bottoms - 1, xs] - layer[tops, xs]) / 2
    return Curve(xs + 0.5, ys, tops, bottoms)
