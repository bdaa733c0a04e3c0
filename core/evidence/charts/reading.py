"""What the readers of each kind of mark hand back, still in the coordinates of their sheet."""

from dataclasses import dataclass, field

import numpy as np

from core.errors import Unreadable
from core.evidence.charts.categories import Category
from core.evidence.charts.frames import Frame
from core.evidence.charts.scale import Scale, rounded
from core.evidence.charts.sheet import Label
from core.evidence.charts.types import Kind, Point
from core.evidence.geometry import Box


@dataclass
class Trace:
    """A series in the making."""

    name: str
    colour: np.ndarray | None
    points: list[Point] = field(default_factory=list)


@dataclass
class Reading:
    kind: Kind
    traces: list[Trace]
    categories: list[Category] = field(default_factory=list)
    category_scale: Scale | None = None
    stacked: bool = False
    unit: str = ""
    """A word such as "million" that the values are counted in."""
    notes: list[str] = field(default_factory=list)

    def unclaimed(self, frame: Frame) -> list[Label]:
        """The text that belongs to neither axis."""
        claimed = {line for category in self.categories for line in category.lines}
        return [label for label in frame.other_labels if label not in claimed]


def unreadable(cause: str) -> Unreadable:
    return Unreadable(f"cannot read this chart: {cause}")


def measured(label: str, position: float | None, value: float, tolerance: float, box: Box) -> Point:
    value, tolerance = rounded(value, tolerance)
    return Point(label=label, position=position, value=value, source="measured", box=box, tolerance=tolerance)


def place_on(scale: Scale, x: float, doubt: float = 0) -> tuple[str, float]:
    """The label and position of a mark on a numeric category axis: the shortest number that its place allows."""
    value, tolerance = scale.value(x), scale.tolerance(x, doubt)
    coarse, fine = rounded(value, tolerance * 20)[0], rounded(value, tolerance * 2)[0]
    whole = float(round(value))
    position = next(
        option for option in (whole if tolerance < 1 else coarse, coarse, fine) if abs(option - value) <= tolerance
    )
    return f"{position:.12g}", position
