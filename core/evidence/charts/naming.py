"""Names lines from text that stands beside them, for charts that have no legend."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from core.evidence.charts.curves import Curve
from core.evidence.charts.frames import Frame
from core.evidence.charts.pixels import VISIBLE, commonest, gap_between, linked, window
from core.evidence.charts.scale import tick_value
from core.evidence.charts.sheet import Label, Sheet, in_reading_order
from core.evidence.geometry import Box, enclosing

NAME_TO_LINE = 3  # letter heights
SAME_HUE = 0.985  # cosine between two colours' offsets from the page
UNRELATED = 1e6


def names_beside(frame: Frame, lines: Sequence[tuple[Curve, np.ndarray]], labels: Sequence[Label]) -> list[str]:
    """A name for each curve and colour, or "": text at the line's end, or anywhere in the line's own colour."""
    sheet, plot = frame.sheet, frame.box
    reach = NAME_TO_LINE * sheet.unit
    area = Box(plot.left, plot.top - sheet.unit, plot.right + 12 * sheet.unit, plot.bottom + sheet.unit / 2)
    words = [
        label
        for label in labels
        if label.is_writing
        and not label.angle
        and tick_value(label.text) is None
        and area.contains(*label.box.centre)
        and label.box.width < plot.width / 2
    ]
    hues = {label: _hue(sheet, label) for label in words}

    def wraps(first: Label, second: Label) -> bool:
        tinted = np.ptp(hues[first]) > 0.15 and hues[first] @ hues[second] > 0.997
        return bool(
            tinted
            and abs(first.box.left - second.box.left) < 3
            and gap_between(first.box, second.box) < 0.7 * first.size
        )

    names = [in_reading_order(block) for block in linked(words, wraps)]
    costs = np.full((len(lines), len(names)), UNRELATED)
    for row, (curve, colour) in enumerate(lines):
        own = (colour - sheet.page) / np.linalg.norm(colour - sheet.page)
        for column, block in enumerate(names):
            hue, box = hues[block[0]], enclosing(line.box for line in block)
            tinted, likeness = np.ptp(hue) > 0.15, hue @ own
            matches = tinted and likeness > SAME_HUE
            near = curve.xs >= (0 if matches else curve.xs[-1] - 4 * sheet.unit)
            across = np.maximum(np.maximum(box.left - curve.xs, curve.xs - box.right), 0)
            distance = np.hypot(across, curve.ys - box.centre[1])[near].min()
            if distance < reach or (matches and np.ptp(hue) > 0.3):
                costs[row, column] = distance + 20 * reach * (1 - likeness) * tinted
    pairs = dict(zip(*linear_sum_assignment(costs), strict=True))
    return [
        " ".join(line.text for line in names[pairs[row]]) if row in pairs and costs[row, pairs[row]] < UNRELATED else ""
        for row in range(len(lines))
    ]


def _hue(sheet: Sheet, label: Label) -> np.ndarray:
    """The direction in which a label's ink departs from its background."""
    crop = sheet.pixels[window(label.box, 1)]
    offsets = crop.reshape(-1, 3) - commonest(crop)
    total = offsets[np.abs(offsets).max(axis=1) > VISIBLE].sum(axis=0)
    return total / max(np.linalg.norm(total), 1)
