"""Reports a chart's axes, series and values."""

from pydantic import Field

from core.errors import FailedCall, PolicyError, Unreadable
from core.evidence.charts.types import Chart, Series, Source
from core.evidence.pictures import Picture
from core.evidence.readers import Readers
from core.tools.base import BOX_NAMES, ImageTool, ScaledBox, in_pixels
from core.trace import Observation

MOST_VALUES = 200
MOST_NOTES = 8
HOW_OBTAINED = {"printed": "printed", "measured": "measured", "estimated": "estimated by a model, not read"}


class ParseContent(ImageTool):
    name = "parse_content"
    manual = "(image_path, box): a chart's axes, series and values. box is optional, and picks one panel of a figure."

    box: ScaledBox | None = Field(None, validation_alias=BOX_NAMES)

    def look(self, picture: Picture, readers: Readers) -> Observation:
        try:
            chart = readers.chart(picture, self.box and in_pixels(self.box, picture))
        except (Unreadable, PolicyError) as refusal:
            advice = "For a table use focus_row or focus_column; to look for yourself use image_zoom_in."
            raise FailedCall(f"{str(refusal).rstrip('.')}. {advice}") from None
        marks = [point.box for series in chart.series for point in series.points if point.box]
        return Observation(text=described(chart), boxes=(chart.box, *marks), chart=chart)


def described(chart: Chart) -> str:
    room = max(2, MOST_VALUES // len(chart.series))
    return "\n".join(
        [heading(chart), *(_series_line(series, room) for series in chart.series), *chart.notes[:MOST_NOTES]]
    )


def heading(chart: Chart) -> str:
    text = f"{'Stacked ' * chart.stacked}{chart.kind} chart".capitalize()
    if chart.title:
        text += f' "{chart.title}"'
    if chart.value_axis.title:
        text += f" of {chart.value_axis.title}"
    if chart.category_axis.title:
        text += f" by {chart.category_axis.title}"
    return f"{text} (values {' or '.join(HOW_OBTAINED[source] for source in sources(chart))})"


def sources(chart: Chart) -> list[Source]:
    return sorted({point.source for series in chart.series for point in series.points})


def _series_line(series: Series, room: int) -> str:
    points = series.points
    name = series.name or "Values"
    if len(points) > room:
        by_value = sorted(range(len(points)), key=lambda index: points[index].value)
        spread = (round(step * (len(points) - 1) / (room - 1)) for step in range(room))
        kept = sorted({*spread, by_value[0], by_value[-1]})
        name += f" ({len(kept)} of {len(points)} points, the lowest and highest among them)"
        points = tuple(points[index] for index in kept)
    return f"{name}: " + " | ".join(f"{point.label} = {point.value:.12g}" for point in points)
