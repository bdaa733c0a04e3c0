"""Reads rows of tick labels that are set at an angle, which the detector's upright boxes cannot separate."""

import math
import re
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image
from scipy import ndimage, signal
from scipy.sparse.csgraph import connected_components

from core.evidence import ocr
from core.evidence.charts.glyphs import WORD_GAP, crop_for_reading, is_text
from core.evidence.charts.pixels import chosen, clusters, components, dilated, window
from core.evidence.charts.sheet import Label, Sheet
from core.evidence.geometry import Box, enclosing

ANGLES = np.arange(-85, 95, 5)
ANGLES_TRIED = 3
LINES_TRIED = 4
MOST_ROWS = 4
MOST_GLYPHS = 2500
CONVINCING = 0.85
BEYOND_DOUBT = 0.985
ENLARGEMENT = 2  # turning small print at its own size blurs it

_TICK = re.compile(r"\s[-–—]$|^[-–—]\s")

Line = tuple[Label, Image.Image]


def read_slanted(sheet: Sheet, glyphs: np.ndarray) -> list[Label]:
    """Labels from the glyphs that were not read as level text."""
    reach = int(sheet.unit * 0.45)
    numbers, stats = components(dilated(glyphs, 2 * reach + 1, 2 * reach + 1))
    blobs = {number: Box(*row[:4]) for number, row in enumerate(stats.tolist())}
    blobs = {number: box for number, box in blobs.items() if box.height - 2 * reach > 0.4 * sheet.unit}
    rows = [
        row
        for row in clusters(blobs, lambda number: blobs[number].top, 0.5 * sheet.unit)
        if _is_row([blobs[number] for number in row], sheet.unit + 2 * reach)
    ]
    labels = []
    for row in sorted(rows, key=lambda row: -stats[row, 4].sum())[:MOST_ROWS]:
        area = window(enclosing(blobs[number] for number in row))
        members = numbers[area] * (chosen(numbers[area], np.isin(np.arange(len(stats)), row)) & glyphs[area])
        labels += _read_row(sheet, members, area)
    return labels


def _is_row(blobs: Sequence[Box], line_height: float) -> bool:
    several = len(blobs) > 1 or blobs[0].width > 4 * line_height
    return several and max(blob.height for blob in blobs) > 0.95 * line_height


def _read_row(sheet: Sheet, members: np.ndarray, area: tuple[slice, slice]) -> list[Label]:
    """Geometry proposes a few angles, and the recogniser's confidence decides between them."""
    ink = np.where(dilated(members > 0, 3, 3), sheet.ink[area], 0).astype(np.uint8)
    trials, merits = [], []
    for angle in _likely_angles(members, sheet.unit):
        trials.append(_lines(ink, members > 0, angle, sheet.unit))
        merits.append(_legibility(trials[-1]))
        if merits[-1] > BEYOND_DOUBT:
            break
    if not merits or max(merits) < 0.7:
        return []
    # Text a little off its angle reads almost as well, so geometry's order breaks near ties.
    lines = trials[int(np.argmax(merits - 0.015 * np.arange(len(merits))))]
    if lines[0][0].angle == 0:
        return []
    left, top = area[1].start, area[0].start
    labels = [
        Label(
            _TICK.sub("", text),
            line.box.shifted(left, top),
            line.size,
            confidence,
            line.angle,
            line.tip and line.tip.shifted(left, top),
        )
        for (line, _), (text, confidence) in zip(lines, ocr.recognise([crop for _, crop in lines]), strict=True)
        if is_text(text, confidence)
    ]
    worded = [label.confidence for label in labels if len(set(label.text)) > 1]
    return labels if len(worded) >= max(len(labels) / 2, 2) and np.mean(worded) > CONVINCING else []


def _legibility(lines: Sequence[Line]) -> float:
    """From 0 to 1, on a few of the lines. A single character reads well at many angles, so it counts for less."""
    readings = ocr.recognise([crop for _, crop in lines[:: len(lines) // LINES_TRIED + 1]])
    merits = [confidence * is_text(text, confidence) * min(len(text) + 2, 4) / 4 for text, confidence in readings]
    # The corner label of the other axis may have strayed into the row.
    return float(np.mean(sorted(merits)[len(merits) > 2 :] or 0))


def _likely_angles(members: np.ndarray, unit: float) -> list[float]:
    """Seen along its own direction, text falls into sharp bands about a letter high."""
    ys, xs = np.nonzero(members)
    if not len(ys):
        return []
    span = 2 * sum(members.shape)
    apart = np.unique(members[ys, xs], return_inverse=True)[1] * span + span // 2
    sharpness = []
    for angle in np.radians(ANGLES):
        across = xs * math.sin(angle) + ys * math.cos(angle) + apart
        profile = np.bincount(np.round(across * 2).astype(int)).astype(np.float32)
        bands = ndimage.gaussian_filter1d(profile, unit / 4) - ndimage.uniform_filter1d(profile, int(unit * 4))
        sharpness.append(float(bands @ bands))
    peaks = signal.argrelmax(np.array(sharpness), mode="wrap")[0]
    angles = [float(ANGLES[peak]) for peak in sorted(peaks, key=lambda peak: -sharpness[peak])[:ANGLES_TRIED]]
    # Upright text may run either way, and labels of two letters show no direction at all.
    return list(dict.fromkeys([0.0, *(angle for angle in angles if abs(angle) >= 10), 90.0, -90.0, 45.0]))


def _lines(ink: np.ndarray, glyphs: np.ndarray, angle: float, unit: float) -> list[Line]:
    numbers, stats = components(glyphs)
    if len(stats) > MOST_GLYPHS:
        return []
    ys, xs = np.nonzero(glyphs)
    owner = numbers[ys, xs] - 1
    sine, cosine = math.sin(math.radians(angle)), math.cos(math.radians(angle))
    along, across = xs * cosine - ys * sine, xs * sine + ys * cosine
    line_of = _joined(_extents(along, owner), _extents(across, owner), unit)[owner]
    lines = []
    for line in np.unique(line_of):
        own = line_of == line
        start, end, top, bottom = along[own].min(), along[own].max() + 1, across[own].min(), across[own].max() + 1
        if bottom - top < 0.35 * unit or end - start < 0.2 * unit:
            continue
        step = 1 / ENLARGEMENT
        x, y = (start - 1) * cosine + (top - 1) * sine, (top - 1) * cosine - (start - 1) * sine
        matrix = np.array([[cosine * step, sine * step, x], [-sine * step, cosine * step, y]])
        size = round((end - start + 1) * ENLARGEMENT), round((bottom - top + 1) * ENLARGEMENT)
        level = 255 - cv2.warpAffine(ink, matrix, size, flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
        crop = crop_for_reading(
            np.pad(level, 2, constant_values=255)[..., None].repeat(3, axis=2), Box(2, 2, size[0] + 2, size[1] + 2)
        )
        upper, middle = end if angle > 0 else start, (top + bottom) / 2
        x, y = upper * cosine + middle * sine, middle * cosine - upper * sine
        box = Box(int(xs[own].min()), int(ys[own].min()), int(xs[own].max()) + 1, int(ys[own].max()) + 1)
        if angle % 90 and min(box.width, box.height) < unit / 4:
            continue  # a tick mark reads as a 1, but stands upright while the text leans
        lines.append((Label("", box, float(bottom - top), angle=angle, tip=Box(x, y, x, y)), crop))
    return lines


def _extents(values: np.ndarray, owner: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    low, high = np.full(owner.max() + 1, np.inf), np.full(owner.max() + 1, -np.inf)
    np.minimum.at(low, owner, values)
    np.maximum.at(high, owner, values + 1)
    return low, high


def _joined(along: tuple[np.ndarray, np.ndarray], across: tuple[np.ndarray, np.ndarray], unit: float) -> np.ndarray:
    """A line number for each glyph: neighbours share a line if they overlap by most of the smaller one's height."""

    def overlap(low: np.ndarray, high: np.ndarray) -> np.ndarray:
        return np.minimum.outer(high, high) - np.maximum.outer(low, low)

    heights = across[1] - across[0]
    neighbours = (overlap(*along) > -1.6 * WORD_GAP * unit) & (
        overlap(*across) > 0.6 * np.minimum.outer(heights, heights)
    )
    return connected_components(neighbours, directed=False)[1]
