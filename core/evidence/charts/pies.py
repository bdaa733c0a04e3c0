"""Names each wedge of a pie, and gives it its printed number where that agrees with its angle."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from core.evidence.charts.keys import Entry
from core.evidence.charts.pixels import clusters, difference, gap_between, grown
from core.evidence.charts.reading import Reading, Trace, measured, unreadable
from core.evidence.charts.sheet import Label, Sheet
from core.evidence.charts.types import Point
from core.evidence.charts.wedges import Disc, Wedge
from core.evidence.geometry import Box, enclosing
from core.evidence.numbers import parse_number

EDGE_ERROR = 2.5  # pixels along the rim, over a wedge's two edges
FURTHEST_LABEL = 1.65  # radii
FURTHEST_ASIDE = 0.09  # turns; labels of thin wedges are fanned out on leader lines
UNLIKE_KEY = 45
MOST_LINES = 4
_NUMBER = re.compile(r"(?<![\w.,/-])[(\[]?[$€£]?([0-9]+(?:[.,][0-9]+)*)\s?(%?)[)\]]?(?=$|[\s,;])")

Block = list[Label]


def read_pie(sheet: Sheet, disc: Disc, wedges: Sequence[Wedge], legend: Sequence[Entry]) -> tuple[Reading, list[Label]]:
    """The reading, and the labels that it used."""
    labels = [
        label for label in sheet.labels if label.confidence > 0.7 and _anchor(disc, label.box)[1] < FURTHEST_LABEL
    ]
    keyed = _keyed(wedges, legend)
    printed, percent = _printed(disc, wedges, [*labels], {index: entry.lines for index, entry in keyed.items()})
    used = {label for _, label in printed.values()}
    if len(keyed) * 2 >= len(wedges):
        names = {
            index: _without_numbers(entry.name) if used & set(entry.lines) else entry.name
            for index, entry in keyed.items()
        }
    else:
        blocks = _nearest(disc, wedges, _blocks(disc, wedges, labels, used))
        names = {index: " ".join(line.text for line in block) for index, block in blocks.items()}
        used |= {line for block in blocks.values() for line in block}
    if len(names) * 2 < len(wedges) or sum(wedges[index].share for index in names) < 0.6:
        raise unreadable("the wedges of its pie cannot be matched to their names")
    points = []
    for index, name in sorted(names.items()):
        if index in printed:
            points.append(Point(label=name, value=printed[index][0], source="printed", box=printed[index][1].box))
        else:
            x, y = map(float, disc.at(wedges[index].middle, 0.75))
            place = grown(Box(x, y, x, y), sheet.unit / 2)
            points.append(measured(name, None, 100 * wedges[index].share, 100 * _tolerance(disc), place))
    reading = Reading("pie", [Trace("", None, points)], unit="%" if percent else "")
    if len(names) < len(wedges):
        reading.notes.append(f"{len(wedges) - len(names)} of {len(wedges)} wedges have no name, and are left out.")
    return reading, list(used)


def _tolerance(disc: Disc) -> float:
    return EDGE_ERROR / (math.tau * 0.7 * disc.radius)


def _anchor(disc: Disc, box: Box) -> tuple[float, float]:
    """Where text points: its centre if it is on the pie, otherwise its side nearest the pie."""
    inside = disc.polar(*box.centre)
    return inside if inside[1] < 1 else disc.polar(min(max(disc.x, box.left), box.right), box.centre[1])


def _keyed(wedges: Sequence[Wedge], legend: Sequence[Entry]) -> dict[int, Entry]:
    unlike = np.array([[difference(wedge.colour, entry.look.colour) for entry in legend] for wedge in wedges])
    pairs = zip(*linear_sum_assignment(np.minimum(unlike, 2 * UNLIKE_KEY)), strict=True)
    return {int(index): legend[key] for index, key in pairs if unlike[index, key] < UNLIKE_KEY}


def _printed(
    disc: Disc, wedges: Sequence[Wedge], labels: Sequence[Label], keyed: dict[int, tuple[Label, ...]]
) -> tuple[dict[int, tuple[float, Label]], bool]:
    """Each wedge's printed number, and whether these are percentages rather than counts."""
    offers = []
    for index, wedge in enumerate(wedges):
        near = [(wedge.turns_from(_anchor(disc, label.box)[0]), label) for label in labels]
        for aside, label in [*near, *((0, line) for line in keyed.get(index, ()))]:
            for match in _NUMBER.finditer(label.text) if aside < wedge.share / 2 + FURTHEST_ASIDE else ():
                if value := parse_number(match[1]):
                    offers.append((aside, index, value, bool(match[2]), label))

    def agreeing(total: float) -> dict[int, tuple[float, Label]]:
        found: dict[int, tuple[float, Label]] = {}
        for _, index, value, percent, label in sorted(offers, key=lambda offer: offer[0]):
            # Rounded percentages that were drawn as they are printed may not add up to 100.
            slack = _tolerance(disc) + (0.5 / total if value % 1 == 0 else 0) + 0.012 * wedges[index].share
            free = index not in found and (value, label) not in found.values()
            if free and (total == 100 or not percent) and abs(value / total - wedges[index].share) <= slack:
                found[index] = value, label
        return found

    shares = agreeing(100)
    counts = max(
        (agreeing(value / wedges[index].share) for _, index, value, percent, _ in offers if not percent),
        key=len,
        default={},
    )
    return (counts, False) if len(shares) < len(counts) == len(wedges) else (shares, True)


def _without_numbers(text: str) -> str:
    return _NUMBER.sub("", text).strip(" ,;:-–()")


def _blocks(disc: Disc, wedges: Sequence[Wedge], labels: Sequence[Label], numbers: set[Label]) -> list[Block]:
    """The names: wrapped lines joined, and printed numbers taken out."""

    def wedge_under(label: Label) -> Wedge | None:
        turn, distance = disc.polar(*label.box.centre)
        return min(wedges, key=lambda wedge: wedge.turns_from(turn) - wedge.share / 2) if distance < 1 else None

    def continues(line: Label, above: Label) -> bool:
        aligned = min(abs(line.x - above.x), abs(line.box.left - above.box.left), abs(line.box.right - above.box.right))
        close = gap_between(line.box, above.box) < 0.9 * max(line.size, above.size) and aligned < 1.2 * line.size
        return close and above not in numbers and wedge_under(line) is wedge_under(above)

    blocks: list[Block] = []
    for label in (label for row in clusters(labels, lambda label: label.y, 2) for label in row):
        block = next((block for block in blocks if continues(label, block[-1])), None)
        if block is None:
            blocks.append([label])
        else:
            block.append(label)
    worded = [
        [replace(line, text=_without_numbers(line.text)) if line in numbers else line for line in block]
        for block in blocks
    ]
    worded = [[line for line in block if line.text and not re.fullmatch(r"[0-9.,\s]+%", line.text)] for block in worded]
    return [
        block
        for block in worded
        if block and len(block) <= MOST_LINES and enclosing(line.box for line in block).width < 1.5 * disc.radius
    ]


def _nearest(disc: Disc, wedges: Sequence[Wedge], blocks: Sequence[Block]) -> dict[int, Block]:
    unmatched = 1.0
    costs = np.full((len(wedges), len(blocks)), unmatched)
    for column, block in enumerate(blocks):
        turn, distance = _anchor(disc, enclosing(line.box for line in block))
        for row, wedge in enumerate(wedges):
            aside = wedge.turns_from(turn)
            reach = wedge.share / 2 if distance < 0.9 else max(wedge.share / 4, FURTHEST_ASIDE)
            if aside <= reach:
                costs[row, column] = aside + 0.15 * max(distance - 1.15, 0)
    return {
        int(row): blocks[column]
        for row, column in zip(*linear_sum_assignment(costs), strict=True)
        if costs[row, column] < unmatched
    }
