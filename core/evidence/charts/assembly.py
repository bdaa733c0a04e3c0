"""Turns a reading into a Chart: titles attached, and boxes and colours mapped back to the picture."""

from collections.abc import Sequence
from dataclasses import replace

from core.evidence.charts.frames import Frame
from core.evidence.charts.reading import Reading, unreadable
from core.evidence.charts.scale import Scale
from core.evidence.charts.sheet import Label, Sheet
from core.evidence.charts.titles import bottom_title, chart_title, side_title
from core.evidence.charts.types import Axis, Chart, Series
from core.evidence.charts.wedges import Disc
from core.evidence.geometry import enclosing


def plot_chart(frame: Frame, reading: Reading) -> Chart:
    sheet, plot = frame.sheet, frame.upright_box
    labels = [replace(label, box=sheet.to_upright(label.box)) for label in reading.unclaimed(frame)]
    values = enclosing([sheet.to_upright(label.box) for label in frame.scale.ticks] or [plot])
    names = enclosing(
        [sheet.to_upright(line.box) for category in reading.categories for line in category.lines] or [plot]
    )
    side, below = (names, values) if sheet.turned else (values, names)
    titles = side_title(labels, plot, side, sheet.unit), bottom_title(labels, plot, below.bottom, sheet.unit)
    value_title, category_title = titles[::-1] if sheet.turned else titles
    if reading.unit:
        value_title = f"{value_title} ({reading.unit})" if value_title else reading.unit
    lost = [f'The series "{trace.name}" was not found.' for trace in reading.traces if trace.name and not trace.points]
    shown = {point.label for trace in reading.traces for point in trace.points}
    if reading.kind == "bar" and not reading.category_scale:
        lost += [f'No bar was found for "{each.name}".' for each in reading.categories if each.name not in shown]
    return Chart(
        kind=reading.kind,
        title=chart_title(labels, plot, sheet.unit),
        category_axis=_axis(category_title, reading.category_scale),
        value_axis=_axis(value_title, frame.scale),
        horizontal=sheet.turned,
        stacked=reading.stacked,
        series=_series(sheet, reading),
        box=sheet.to_picture(sheet.from_upright(enclosing([plot, values, names]))),
        notes=(*reading.notes, *lost),
    )


def pie_chart(sheet: Sheet, disc: Disc, reading: Reading, used: Sequence[Label]) -> Chart:
    taken = {label.box for label in used}
    return Chart(
        kind="pie",
        title=chart_title([label for label in sheet.labels if label.box not in taken], disc.box, sheet.unit),
        value_axis=Axis(title=reading.unit),
        series=_series(sheet, reading),
        box=sheet.to_picture(enclosing([disc.box, *taken])),
        notes=tuple(reading.notes),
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
    if len(series) * 2 <= len(reading.traces) and all(trace.name for trace in reading.traces):
        raise unreadable("its marks cannot be matched to its legend")
    return series
