"""Reads a chart by measuring it. Each stage is a module of this package; this one runs them in order."""

from collections.abc import Sequence
from dataclasses import replace

from core.evidence.charts.assembly import pie_chart, plot_chart
from core.evidence.charts.bars import bars_in, read_bars
from core.evidence.charts.boxes import boxes_in, read_box_plot
from core.evidence.charts.frames import Frame
from core.evidence.charts.keys import Entry
from core.evidence.charts.labels import with_labels
from core.evidence.charts.legend import find_legend
from core.evidence.charts.lines import read_lines
from core.evidence.charts.marks import isolate
from core.evidence.charts.panels import choose_panel
from core.evidence.charts.pies import read_pie
from core.evidence.charts.pixels import grown
from core.evidence.charts.printed import apply_printed
from core.evidence.charts.reading import Reading, unreadable
from core.evidence.charts.sheet import Sheet, prepare
from core.evidence.charts.types import Chart
from core.evidence.charts.unscaled import frame_from_printed
from core.evidence.charts.wedges import Disc, find_wedges
from core.evidence.geometry import Box
from core.evidence.pictures import Picture

SMALLEST_SIDE = 48
BOX_MARGIN = 0.2  # of a box's size: one drawn around the plot alone leaves the labels out


def read_chart(picture: Picture, box: Box | None = None) -> Chart:
    """The chart in a picture, or in the panel that `box` roughly encloses. Raises Unreadable rather than guess."""
    sheet = with_labels(prepare(picture.pixels, _region(picture, box)))
    wanted = box and sheet.from_picture(box)
    legend = find_legend(sheet, wanted)
    whole, sheet = sheet, _without_legend(sheet, legend)
    panel = choose_panel(sheet, wanted)
    if isinstance(panel, Disc):
        sheet = sheet if len(legend) > 1 else whole
        wedges = find_wedges(sheet, panel)
        if not wedges:
            raise unreadable("its round shape is not a pie of plain wedges")
        return pie_chart(sheet, panel, *read_pie(sheet, panel, wedges, legend))
    if not panel and (unscaled := frame_from_printed(sheet, legend)):
        panel = [unscaled]
    if not panel:
        raise unreadable("no pie, axis with numbers, or bars with printed values were found")
    frame, reading = _read_plot(panel, legend)
    apply_printed(reading, reading.unclaimed(frame), sheet.unit)
    return plot_chart(frame, reading)


def _region(picture: Picture, box: Box | None) -> Box:
    width, height = picture.pixels.size
    wide = grown(box, BOX_MARGIN * max(box.width, box.height)) if box else Box(0, 0, width, height)
    region = Box(max(wide.left, 0), max(wide.top, 0), min(wide.right, width), min(wide.bottom, height))
    if min(region.width, region.height) < SMALLEST_SIDE:
        raise unreadable("the box is too small or outside the picture" if box else "the picture is too small")
    return region


def _without_legend(sheet: Sheet, legend: Sequence[Entry]) -> Sheet:
    return replace(
        sheet, labels=tuple(label for label in sheet.labels if not any(entry.holds(label) for entry in legend))
    )


def _read_plot(frames: Sequence[Frame], legend: Sequence[Entry]) -> tuple[Frame, Reading]:
    """Boxes and bars must prove themselves, in either direction; what is neither is read as lines and points."""
    cleared = [(frame, isolate(frame, legend)) for frame in frames]
    for frame, marks in cleared:
        boxes, columns = boxes_in(frame, marks), bars_in(frame, marks, legend)
        if len(boxes) > len(columns):
            return frame, read_box_plot(frame, boxes, legend)
        if columns:
            return frame, read_bars(frame, columns, legend)
    frame, marks = cleared[0]
    return frame, read_lines(frame, marks, legend)
