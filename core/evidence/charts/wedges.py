"""Finds pies and rings, and measures the angle of each wedge."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from core.evidence.charts.pixels import VISIBLE, closed, difference, opened, runs
from core.evidence.charts.sheet import Sheet
from core.evidence.geometry import Box

STEPS = 1440
ROUND = 0.93  # of the enclosing circle's area; a pie seen in perspective fills less, and its angles mislead
SMALLEST_RADIUS = 3  # letter heights
NEW_FILL = 14


@dataclass(frozen=True)
class Disc:
    x: float
    y: float
    radius: float

    @property
    def box(self) -> Box:
        return Box(self.x - self.radius, self.y - self.radius, self.x + self.radius, self.y + self.radius)

    def polar(self, x: float, y: float) -> tuple[float, float]:
        """Turns clockwise from the top, and distance in radii."""
        return math.atan2(x - self.x, self.y - y) / math.tau % 1, math.hypot(x - self.x, y - self.y) / self.radius

    def at(self, turn: np.ndarray | float, distance: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        reach = distance * self.radius
        return self.x + reach * np.sin(turn * math.tau), self.y - reach * np.cos(turn * math.tau)


@dataclass(frozen=True, eq=False)
class Wedge:
    start: float
    share: float
    colour: np.ndarray

    @property
    def middle(self) -> float:
        return (self.start + self.share / 2) % 1

    def turns_from(self, turn: float) -> float:
        """How far a direction lies from the middle of the wedge."""
        return abs((turn - self.middle + 0.5) % 1 - 0.5)


def find_discs(sheet: Sheet) -> list[Disc]:
    solid = opened(
        closed(opened(sheet.ink > VISIBLE * 0.7, 3, 3), 2.5 * sheet.stroke, 2.5 * sheet.stroke),
        1.5 * sheet.unit,
        1.5 * sheet.unit,
    )
    discs = []
    for outline in cv2.findContours(solid.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        # Outer outlines run anticlockwise; the others are holes.
        area = -cv2.contourArea(outline, oriented=True)
        if area < math.pi * (SMALLEST_RADIUS * sheet.unit) ** 2:
            continue
        disc = _circle(outline[:, 0] + 0.5)
        misses = np.abs(np.hypot(*(outline[:, 0] + 0.5 - (disc.x, disc.y)).T) - disc.radius)
        if ROUND < area / (math.pi * disc.radius**2) < 1.1 and np.median(misses) < 1 + 0.012 * disc.radius:
            discs.append(disc)
    return discs


def find_wedges(sheet: Sheet, disc: Disc) -> list[Wedge]:
    """The wedges clockwise from the top, or none where the disc is not cut into plain fills."""
    xs, ys = disc.at(np.arange(STEPS)[:, None] / STEPS, np.linspace(0.45, 0.95, 21))
    places = ys.astype(int).clip(0, sheet.height - 1), xs.astype(int).clip(0, sheet.width - 1)
    rings = (sheet.ink[places] > VISIBLE * 0.7).mean(axis=0) > 0.6
    if rings.sum() < 3:
        return []
    written = sheet.mask_of(sheet.labels, 2)
    samples, hidden = sheet.pixels[places][:, rings].astype(np.float32), written[places][:, rings]
    hidden[hidden.all(axis=1)] = False
    colours = np.ma.median(np.ma.array(samples, mask=hidden[..., None].repeat(3, axis=2)), axis=1).data
    if np.mean((difference(samples, colours[:, None]) < 2 * VISIBLE) | hidden) < 0.8:
        return []
    return _cut(colours, STEPS / (math.tau * 0.7 * disc.radius), sheet)


def _circle(points: np.ndarray) -> Disc:
    """Least squares, repeated without the points that a label or a notch pulls off the rim."""
    kept = points
    for _ in range(3):
        x, y, rest = np.linalg.lstsq(np.column_stack([2 * kept, np.ones(len(kept))]), (kept**2).sum(axis=1))[0]
        radius = math.sqrt(max(rest + x * x + y * y, 1))
        misses = np.abs(np.hypot(*(points - (x, y)).T) - radius)
        kept = points[misses <= max(np.percentile(misses, 70), 1)]
    return Disc(float(x), float(y), radius + 0.5)


def _cut(colours: np.ndarray, steps_per_pixel: float, sheet: Sheet) -> list[Wedge]:
    lag = max(round(steps_per_pixel), 1)
    changes = difference(np.roll(colours, lag, axis=0), np.roll(colours, -lag, axis=0))
    first = int(changes.argmax())
    colours, changes = np.roll(colours, -first, axis=0), np.roll(changes, -first)
    fills: list[tuple[int, int, np.ndarray]] = []
    for start, end in runs(changes < NEW_FILL):
        colour = np.median(colours[start:end], axis=0)
        is_border = difference(colour, sheet.page) < VISIBLE or colour.max() < 3 * VISIBLE
        if end - start < steps_per_pixel * (2 * sheet.stroke if is_border else 1):
            continue
        if fills and difference(fills[-1][2], colour) < NEW_FILL:
            fills[-1] = fills[-1][0], end, fills[-1][2]
        else:
            fills.append((start, end, colour))
    if len(fills) < 2 or sum(end - start for start, end, _ in fills) < 0.7 * STEPS:
        return []
    edges = [(fills[index - 1][1] - STEPS * (index == 0) + fill[0] - 1) / 2 for index, fill in enumerate(fills)]
    wedges = [
        Wedge((edge + first) / STEPS % 1, float(share) / STEPS, fill[2])
        for edge, share, fill in zip(edges, np.diff([*edges, edges[0] + STEPS]), fills, strict=True)
    ]
    return sorted(wedges, key=lambda wedge: wedge.middle)
