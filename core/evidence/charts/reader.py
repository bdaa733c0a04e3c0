"""Reads a chart by measuring it. Each stage is a module of this package; this one runs them in order."""

from collections.abc import Sequence
from dataclasses import replace

from core.evidence.charts.bars import bars_in, read_bars
from core.evidence.charts.frames import Frame
from core.evidence.charts.labels import with_labels
from core.evidence.charts.legend import Entry, find_legend
from core.evidence.charts.lines import read_lines
from core.evidence.charts.marks import isolate
from core.evidence.charts.panels import choose_panel
from core.evidence.charts.pixels import grown
from core.evidence.charts.printed import apply_printed
from core.evidence.charts.reading import Reading, unreadable
from core.evidence.charts.scale import Scale
from core.evidence.charts.sheet import Label, Sheet, prepare
from core.evidence.charts.titles import bottom_title, chart_title, side_title
from core.evidence.charts.types import Axis, Chart, Series
from core.evidence.geometry import Box, enclosing
from core.evidence.pictures import Picture

SMALLEST_SIDE = 48
BOX_MARGIN = 0.15  # of a box's size: one drawn around the plot alone leaves the labels out


def read_chart(picture: Picture, box: Box | None = None) -> Chart:
    """The chart in a picture, or in the panel that `box` roughly encloses. Raises Unreadable rather than guess."""
    region = _region(picture, box)
    sheet = with_labels(prepare(picture.pixels, region))
    legend = find_legend(sheet)
    in_legend = {line for entry in legend for line in entry.lines}
    keys = [entry.key for entry in legend]
    sheet = replace(
        sheet,
        labels=tuple(
            label
            for label in sheet.labels
            if label not in in_legend and not any(key.contains(*label.box.centre) for key in keys)
        ),
    )
    wanted = box and box.shifted(-sheet.origin[0], -sheet.origin[1]).scaled(sheet.zoom)
    frames = choose_panel(sheet, wanted)
    if not frames:
        raise unreadable("no axis with numbers was found")
    frame, reading = _read_plot(frames, legend)
    apply_printed(reading, _unclaimed(frame, reading), sheet.unit)
    return _chart(frame, reading)


def _region(picture: Picture, box: Box | None) -> Box:
    width, height = picture.pixels.size
    wide = grown(box, BOX_MARGIN * max(box.width, box.height)) if box else Box(0, 0, width, height)
    region = Box(max(wide.left, 0), max(wide.top, 0), min(wide.right, width), min(wide.bottom, height))
    if min(region.width, region.height) < SMALLEST_SIDE:
        raise unreadable("the box is too small or outside the picture" if box else "the picture is too small")
    return region


def _read_plot(frames: Sequence[Frame], legend: Sequence[Entry]) -> tuple[Frame, Reading]:
    cleared = [(frame, isolate(frame, legend)) for frame in frames]
    for frame, marks in cleared:
        if columns := bars_in(frame, marks, legend):
            return frame, read_bars(frame, columns, legend, _unclaimed(frame))
    frame, marks = cleared[0]
    return frame, read_lines(frame, marks, legend, _unclaimed(frame))


def _unclaimed(frame: Frame, reading: Reading | None = None) -> list[Label]:
    claimed = {
        *frame.scale.ticks,
        *(line for category in (reading.categories if reading else []) for line in category.lines),
    }
    return [label for label in frame.sheet.labels if label not in claimed]


def _chart(frame: Frame, reading: Reading) -> Chart:
    sheet, plot = frame.sheet, frame.upright_box
    series = _series(sheet, reading)
    labels = [replace(label, box=sheet.to_upright(label.box)) for label in _unclaimed(frame, reading)]
    values = enclosing(sheet.to_upright(label.box) for label in frame.scale.ticks)
    names = enclosing(
        [sheet.to_upright(line.box) for category in reading.categories for line in category.lines] or [plot]
    )
    side, below = (names, values) if sheet.turned else (values, names)
    titles = side_title(labels, plot, side, sheet.unit), bottom_title(labels, plot, below.bottom, sheet.unit)
    value_title, category_title = titles[::-1] if sheet.turned else titles
    return Chart(
        kind=reading.kind,
        title=chart_title(labels, plot, sheet.unit),
        category_axis=_axis(category_title, reading.category_scale),
        value_axis=_axis(f"{value_title} ({reading.unit})".strip() if reading.unit else value_title, frame.scale),
        horizontal=sheet.turned,
        stacked=reading.stacked,
        series=series,
        box=sheet.to_picture(sheet.from_upright(enclosing([plot, values, names]))),
        notes=(
            *reading.notes,
            *(
                f'The series "{trace.name}" was not found in the plot.'
                for trace in reading.traces
                if trace.name and not trace.points
            ),
        ),
    )


def _axis(title: str, scale: Scale | None) -> Axis:
    return Axis(title=title, scale="category" if scale is None else "log" if scale.log else "linear")


def _series(sheet: Sheet, reading: Reading) -> tuple[Series, ...]:
    series = tuple(
        Series(
            name=trace.name,
            colour=None if trace.colour is None else sheet.colour_name(trace.colour),
            points=tuple(
                point.model_copy(update={"box": point.box and sheet.to_picture(point.box)}) for point in trace.points
            ),
        )
        for trace in reading.traces
        if trace.points
    )
    if not series:
        raise unreadable("no bars, lines or points were found in it")
    if (
        len(series) * 2 <= len(reading.traces)
        and len(reading.traces) > 1
        and all(trace.name for trace in reading.traces)
    ):
        raise unreadable("its marks cannot be matched to its legend")
    return series
