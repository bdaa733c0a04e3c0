"""Finds columns of numbers that form a scale, and the tick marks or grid lines that they label."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import ndimage

from core.evidence.charts.pixels import FAINT, FILLED, centre_of, clusters, difference, runs, surroundings
from core.evidence.charts.scale import Scale, fit_scale, tick_value
from core.evidence.charts.sheet import Label, Sheet

SHORTEST_AXIS = 3  # letter heights
ON_SCALE = 0.55  # of the numbers along a column must fit; the rest are taken as misread


def find_scales(sheet: Sheet) -> list[Scale]:
    """Every column of numbers, aligned right, centre or left, that are placed by their values."""
    numbers = [label for label in sheet.labels if tick_value(label.text) is not None and not _on_a_bar(sheet, label)]
    edges = (lambda label: label.box.right, lambda label: label.x, lambda label: label.box.left)
    columns = [column for edge in edges for column in clusters(numbers, edge, 0.45 * sheet.unit)]
    found = [scale for column in columns for scale in _scales_in(column, sheet.unit)]
    distinct: list[Scale] = []
    for scale in sorted(found, key=lambda scale: -len(scale.ticks)):
        if not any(set(scale.ticks) & set(other.ticks) for other in distinct):
            distinct.append(scale)
    return distinct


def tick_marks(pixels: np.ndarray, spine: float, far: float, stroke: int) -> list[list[float]]:
    """The rows of the ticks outside a vertical spine, of those inside it, and of the grid lines out to `far`."""
    edge, side = round(spine), 1 if far > spine else -1
    near = stroke // 2 + 1
    reaches = (-near - 2, -near), (near, near + 2), (near, abs(round(far) - edge))
    strips = (sorted(max(edge + side * reach, 0) for reach in pair) for pair in reaches)
    return [_line_centres(pixels[:, first:last], stroke) for first, last in strips]


def _on_a_bar(sheet: Sheet, label: Label) -> bool:
    return bool(difference(surroundings(sheet.pixels, label.box, 1), sheet.page) > FILLED)


def _scales_in(column: Sequence[Label], unit: float) -> Iterator[Scale]:
    """Panels that stand one above another put several scales in one column."""
    while len(column) > 1:
        # A slanted label either points at its tick or is centred on it.
        places = {
            tuple((label.tip or label.box).centre[1] for label in column): 0,
            tuple(label.y for label in column): 0,
        }
        fits = filter(None, (fit_scale(column, rows, unit) for rows in places))
        scale = max(fits, key=lambda fit: len(fit.ticks), default=None)
        if scale is None:
            return
        low, high = min(label.y for label in scale.ticks), max(label.y for label in scale.ticks)
        rest = [label for label in column if not low <= label.y <= high]
        fits_most = len(scale.ticks) > ON_SCALE * (len(column) - len(rest))
        if fits_most and high - low > SHORTEST_AXIS * unit and scale.is_regular:
            yield scale
        column = rest


def _line_centres(strip: np.ndarray, stroke: int) -> list[float]:
    """The rows at which a thin line, darker or lighter than its surroundings, crosses a strip of pixels."""
    if not strip.size:
        return []
    shade = strip[:, :: strip.shape[1] // 60 + 1].mean(axis=2)
    ridge = np.abs(shade - ndimage.median_filter(shade, size=(4 * stroke + 1, 1), mode="nearest"))
    # A dashed line, or one that bars hide, still shows in some of the columns.
    strength = np.percentile(ridge, 85, axis=1)
    least = np.maximum(FAINT / 2, ndimage.maximum_filter1d(strength, 2 * stroke + 1) / 5)
    return [centre_of(strength, start, end) for start, end in runs(strength > least) if end - start <= 2 * stroke]
