"""A frame is a plot with a calibrated value axis on its left, on one view of the sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.evidence.charts.extent import find_plots, find_spine
from core.evidence.charts.pixels import T, gap_between
from core.evidence.charts.scale import Scale, best_snap, multiplied
from core.evidence.charts.sheet import Label, Sheet
from core.evidence.charts.ticks import find_scales, tick_marks
from core.evidence.geometry import Box, enclosing

# Lengths are in letter heights.
LABEL_TO_TICK = 1.6  # some styles set a label above its grid line
LABEL_ERROR = 0.15  # how far a label's middle may be from its value, where no tick shows
CORNER_TO_MULTIPLIER = 2.5


@dataclass(frozen=True)
class Frame:
    sheet: Sheet
    box: Box
    scale: Scale
    ruled: bool
    """Whether a spine, tick marks or grid lines confirm that the numbers are an axis."""

    @property
    def upright_box(self) -> Box:
        return self.sheet.to_upright(self.box)

    @property
    def other_labels(self) -> list[Label]:
        """All the text but the value axis's."""
        return [label for label in self.sheet.labels if label not in self.scale.ticks]

    def in_reading_order(self, items: list[T]) -> list[T]:
        """Things ordered from left to right on this view of the sheet, as the picture orders them."""
        return items[::-1] if self.sheet.turned != self.sheet.mirrored else items


def find_frames(sheet: Sheet) -> list[Frame]:
    scales = find_scales(sheet)
    return [
        frame
        for scale in scales
        for frame in _frames_beside(sheet, scale, [other for other in scales if other is not scale])
    ]


def _frames_beside(sheet: Sheet, scale: Scale, others: Sequence[Scale]) -> Iterator[Frame]:
    unit, column = sheet.unit, enclosing(label.box for label in scale.ticks)
    spine = find_spine(sheet, scale)
    plots = find_plots(sheet, scale, spine, others)
    if not plots:
        return
    plot = plots[0]
    left = spine.left + min(spine.width, sheet.stroke) / 2 if spine else max(plot.left, column.right)
    exact = best_snap(scale, tick_marks(sheet.unlettered, left, plot.right, sheet.stroke), LABEL_TO_TICK * unit)
    # Any two numbers lie on some scale, so they must be plainly attached to an axis.
    attached = spine and exact and column.height > spine.height / 4 and spine.left - column.right < 2 * unit
    if len(scale.ticks) < 3 and not attached:
        return
    scale = exact or _from_baseline(scale, plot.bottom, unit)
    corner = Box(column.left, min(plot.top, column.top), left, column.top)
    for label in sheet.labels:
        if label not in scale.ticks and gap_between(label.box, corner) < CORNER_TO_MULTIPLIER * unit:
            scale = multiplied(scale, label.text) or scale
    for plot in plots:
        yield Frame(sheet, plot, scale, ruled=bool(spine or exact))


def _from_baseline(scale: Scale, bottom: float, unit: float) -> Scale:
    """With no tick marks, labels are placed only roughly; a baseline beside the lowest one corrects them all."""
    shift = bottom - max(scale.positions)
    if abs(shift) > unit / 2:
        return replace(scale, error=scale.error + LABEL_ERROR * unit)
    return replace(scale, offset=scale.offset - scale.slope * shift, error=scale.error + LABEL_ERROR * unit / 3)
