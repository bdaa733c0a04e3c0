"""Replaces a measured value with the number printed at its mark, where the two agree."""

import re
from collections.abc import Sequence

from core.evidence.charts.pixels import gap_between
from core.evidence.charts.reading import Reading
from core.evidence.charts.scale import magnitude
from core.evidence.charts.sheet import Label
from core.evidence.charts.types import Point
from core.evidence.numbers import parse_number, uses_decimal_comma

MARK_TO_NUMBER = 2.2  # letter heights
AGREEMENT = 1.3  # tolerances; a misread digit is off by more, or does no harm


def number_in(label: Label, *, decimal_comma: bool = False) -> tuple[float, float] | None:
    """A label's number, and half of its last printed digit. The outline of text on a bar is read as brackets."""
    text = label.text.strip("|[]() ")
    value = parse_number(text, decimal_comma=decimal_comma) if text[:1] not in "<>=≤≥" else None
    if value is None:
        return None
    decimals = re.search(r"[0-9][,.]([0-9]+)(?![0-9,.])" if value % 1 else r"[0-9]\.(0+)(?![0-9])", text)
    return value, 0.5 * 10 ** -len(decimals[1] if decimals else "")


def apply_printed(reading: Reading, labels: Sequence[Label], unit: float) -> None:
    comma = uses_decimal_comma(label.text for label in labels)
    numbers = {
        label: number
        for label in labels
        if (number := number_in(label, decimal_comma=comma)) and label.confidence > 0.7 and label.size > unit / 2
    }
    # Trailing zeros are often dropped, and so are digits by OCR: "34" among "27.5" and "12.1" must mean 34.0.
    near = [
        label
        for label in numbers
        if any(
            _offer(point, label, numbers[label], unit, reading.kind == "bar")
            for trace in reading.traces
            for point in trace.points
        )
    ]
    finest = sorted(numbers[label][1] for label in near)[len(near) // 3] if near else 0
    # A few lone digits among unlabelled marks are markers or ticks, misread.
    if not any(label.is_writing for label in near) and 2 * len(near) < sum(
        len(trace.points) for trace in reading.traces
    ):
        near = []
    numbers = {label: (numbers[label][0], min(numbers[label][1], finest)) for label in near}
    offers = [
        (*offer, id(trace), index, trace, label)
        for trace in reading.traces
        for index, point in enumerate(trace.points)
        for label, number in numbers.items()
        if (offer := _offer(point, label, number, unit, reading.kind == "bar"))
    ]
    used: dict[Label, float] = {}
    for _, value, _, index, trace, label in sorted(offers, key=lambda offer: offer[0]):
        if label not in used and trace.points[index].source == "measured":
            used[label] = value
            update = {"value": value, "source": "printed", "box": label.box, "tolerance": None}
            trace.points[index] = trace.points[index].model_copy(update=update)
    for trace in reading.traces:
        trace.points = [point for point in trace.points if point.box and point.box.height > 0]
    _count_in_printed_unit(reading, used)


def _offer(
    point: Point, label: Label, number: tuple[float, float], unit: float, is_bar: bool
) -> tuple[float, float] | None:
    """How poorly a label suits a mark, and the value that it gives; None if it cannot be that mark's."""
    if point.box is None or point.tolerance is None:
        return None
    aside = abs(label.x - point.box.centre[0])
    if (is_bar and aside > point.box.width / 2 + 0.3 * unit) or gap_between(label.box, point.box) > (
        3 if is_bar else 1
    ) * MARK_TO_NUMBER * unit:
        return None
    for factor in dict.fromkeys((magnitude(label.text)[1], 1)):
        value, rounding = number[0] * factor, number[1] * factor
        miss = abs(value - point.value)
        # A whole number hides too much to stand for a mark that is known more finely, unless it is right beside it.
        if miss <= AGREEMENT * point.tolerance + rounding and (len(label.text) > 1 or aside < unit / 2):
            return aside + gap_between(label.box, point.box) + miss / point.tolerance, float(f"{value:.12g}")
    return None


def _count_in_printed_unit(reading: Reading, used: dict[Label, float]) -> None:
    """Where every value is printed as so many million, say, the values stay as printed and the word is their unit."""
    words = {
        magnitude(label.text) for label, value in used.items() if value and abs(value) >= magnitude(label.text)[1] / 100
    }
    points = [point for trace in reading.traces for point in trace.points]
    if len(words) != 1 or len(used) < len(points):
        return
    ((word, factor),) = words
    if len(word) > 2:
        reading.unit = word
        for trace in reading.traces:
            trace.points = [
                point.model_copy(update={"value": float(f"{point.value / factor:.12g}")}) for point in trace.points
            ]
