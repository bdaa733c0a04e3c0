"""Paints out grid lines and spines, and keeps whatever crosses them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from core.evidence.charts.pixels import (
    FAINT,
    GREY,
    SAME_COLOUR,
    STRONG,
    VISIBLE,
    chroma,
    closed,
    contrast,
    difference,
    likeness,
    opened,
    runs,
    window,
)
from core.evidence.geometry import Box

DOTTED = 0.3  # of the open background along its row is the least that a line covers
SOLID = 0.8


class Rule(NamedTuple):
    start: int
    stop: int
    colour: np.ndarray
    from_edge: float
    """Its distance from the nearer of the plot's top and bottom."""


def erase_rules(
    pixels: np.ndarray, paper: np.ndarray, plot: Box, stroke: int, series: Sequence[np.ndarray], ticks: Sequence[float]
) -> None:
    """Erases level and upright lines that cross the whole plot, except in the colours of the `series`.

    `ticks` are the rows of the value axis, where a grid line needs less proof.
    """
    sideways = Box(plot.top, plot.left, plot.bottom, plot.right)
    for view, box, rows in ((pixels, plot, ticks), (pixels.transpose(1, 0, 2), sideways, ())):
        strip = view[:, window(box, stroke)[1]]
        erased = _erase_level(strip, paper, box, stroke, series, rows)
        # A grid line that lies against a spine shows only once that is gone.
        if any(rule.stop - rule.start > stroke - 1 for rule in erased):
            _erase_level(strip, paper, box, stroke, series, rows)


def _erase_level(
    view: np.ndarray, paper: np.ndarray, plot: Box, stroke: int, series: Sequence[np.ndarray], ticks: Sequence[float]
) -> list[Rule]:
    rules = list(_level_lines(view, paper, plot, stroke, ticks))

    def is_data(rule: Rule) -> bool:
        """A strongly coloured line that has no fellows is a series that never changes, or a reference."""
        if chroma(rule.colour) < GREY:
            return False
        if any(difference(rule.colour, colour) < SAME_COLOUR for colour in series):
            return True
        fellows = sum(likeness(rule.colour - paper, other.colour - paper) > 0.98 for other in rules)
        pale = difference(rule.colour, paper) < (1.5 * STRONG if rule.from_edge < 3 * stroke else STRONG)
        return fellows < 3 and not pale and rule.from_edge > stroke

    erased = [rule for rule in rules if not is_data(rule)]
    for rule in erased:
        _paint_out(view, paper, max(rule.start - 1, 0), rule.stop + 1, rule.colour)
    return erased


def _level_lines(view: np.ndarray, paper: np.ndarray, plot: Box, stroke: int, ticks: Sequence[float]) -> Iterator[Rule]:
    """Each thin line that is faint, or is a spine, or runs dead level from side to side."""
    ink = contrast(view, paper)
    free = ~opened(ink > FAINT, 1, stroke + 3)
    thin = ink * ((ink > FAINT) & free)
    cover = np.count_nonzero(thin, axis=1) / np.maximum(free.sum(axis=1), 0.08 * ink.shape[1])
    for start, stop in _bands(cover, stroke, ticks):
        # The colour of the line's own dots, not of a whisker or a series that runs along it.
        peaks = ndimage.maximum_filter1d(thin[start:stop].max(axis=0), 3 * stroke)
        strength = np.percentile(peaks[peaks > 0], 25, method="nearest")
        colour = np.median(view[start:stop][thin[start:stop] == strength], axis=0)
        along = ink[start:stop, stroke + 2 : -stroke - 2].max(axis=0) > FAINT
        end = max(len(along) // 40, stroke + 4)
        at_tick = any(start - 1 <= tick <= stop + 1 for tick in ticks)
        from_edge = min(abs((start + stop) / 2 - side) for side in (plot.top, plot.bottom))
        may_be_bar = not at_tick and from_edge > stroke and _stops_short(along, stroke)
        spans = along[:end].any() and along[-end:].any() and not may_be_bar
        on_spine = from_edge <= stroke and (spans or chroma(colour) < GREY)
        ruled = (
            at_tick and chroma(colour) < GREY and stop - start <= stroke and closed(along[None], stroke, 1).mean() > 0.9
        )
        level = ruled or (stop - start <= stroke + 3 and _is_level(thin[max(start - 3, 0) : stop + 3], strength))
        solid = np.flatnonzero(cover[start:stop] > SOLID) + start
        if strength < 2 * VISIBLE or (level and (on_spine or spans)):
            yield Rule(start, stop, colour, from_edge)
        elif on_spine and len(solid):
            # The hatching beside a spine is no part of it.
            yield Rule(max(start, solid[0] - 1), min(stop, solid[-1] + 2), colour, from_edge)


def _stops_short(along: np.ndarray, stroke: int) -> bool:
    """The side of a bar runs unbroken from the baseline and then ends, though a tick or the legend may lie beyond."""
    pieces = runs(along[::-1])
    if len(pieces) < 2 or pieces[0][1] < 0.3 * len(along) or pieces[1][0] - pieces[0][1] < 3 * stroke:
        return False
    return bool(along[: -pieces[0][1]].mean() < 0.5)


def _bands(cover: np.ndarray, stroke: int, ticks: Sequence[float]) -> Iterator[tuple[int, int]]:
    """The rows that may hold a line. Hatching covers a deep band, in which a grid line stands out at its tick."""
    for start, stop in runs(cover > DOTTED):
        yield start, stop
        if stop - start > stroke + 3:
            for first, last in runs(cover[start:stop] > np.median(cover[start:stop]) + 0.1):
                if any(first - 1 <= tick - start <= last + 1 for tick in ticks):
                    yield start + first, start + last


def _is_level(band: np.ndarray, strength: float) -> bool:
    weights = np.where(band > strength / 2, band, 0).astype(np.float32)
    weights = weights[:, weights.any(axis=0)]
    middles = np.arange(len(weights)) @ weights / weights.sum(axis=0)
    return bool(np.mean(np.abs(middles - np.median(middles)) < 0.3) > 0.75)


def _paint_out(view: np.ndarray, paper: np.ndarray, start: int, stop: int, colour: np.ndarray) -> None:
    """Repaints the line's own pixels with the fainter of their neighbours above and below."""
    band = view[start:stop]
    above, below = view[max(start - 1, 0)], view[min(stop, len(view) - 1)]
    fainter = np.where((difference(above, paper) < difference(below, paper))[:, None], above, below)
    direction = (colour - paper).astype(np.float32)
    offset = band - paper.astype(np.float32)
    share = np.clip(offset @ direction / max(direction @ direction, 1), 0, 1.3)
    of_line = difference(offset, share[..., None] * direction) < VISIBLE
    # The row on either side is repainted only where it is the line's own blur, not the end of a bar.
    for edge, outside in ((0, above), (-1, below)):
        of_line[edge] &= difference(band[edge], outside) > FAINT
    band[of_line] = np.broadcast_to(fainter, band.shape)[of_line]
