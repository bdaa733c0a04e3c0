"""Decides on which side of each caption its exhibit lies."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from core.evidence.geometry import Box
from core.evidence.papers.boxes import gap, gap_across, gap_down, inside
from core.evidence.papers.growth import UPRIGHT, Side, grow
from core.evidence.papers.ink import is_rule
from core.evidence.papers.layout import Anchor, Layout

# Costs are distances, in ems of the running text.
# How much further off an exhibit seems on each side of its caption. Figures are nearly always above theirs.
HANDICAP: dict[str, dict[Side, float]] = {
    "figure": {"above": 0, "below": 5, "left": 7, "right": 7},
    "table": {"above": 0.2, "below": 0, "left": 12, "right": 12},
    "other": {"above": 2, "below": 0},
}
# The same for a place that another caption has taken: a table may sit on a figure, but like rarely faces like.
SHARED_WITH_OTHER_KIND, SHARED_WITH_SAME_KIND = 2, 15
# Two captions that could part a place only at a gap this narrow would tear one exhibit in two.
TEAR, TORN = 0.6, 25
# And the cost of a place with nothing drawn in it. To a figure, rules are nothing.
TEXT_ONLY = 6


class _Option(NamedTuple):
    side: Side
    box: Box
    cost: float


def find_regions(anchors: Sequence[Anchor], layout: Layout) -> list[Box | None]:
    """The exhibit of each caption, or None where it has none on this page."""
    options = [
        [option for side in HANDICAP[anchor.kind] if (option := _option(anchor, side, layout))] for anchor in anchors
    ]
    sides = _settle(anchors, options, layout)
    starts = {index: (anchors[index], side) for index, side in sides.items()}
    regions = dict(zip(starts, grow(list(starts.values()), layout), strict=True))
    # What one region took and then shed may be its neighbour's, so each grows once more within the room left to it.
    for index, start in starts.items():
        if others := [box for other, box in regions.items() if box and other != index]:
            regions[index] = grow([start], replace(layout, barriers=[*layout.barriers, *others]))[0] or regions[index]
    return [regions.get(index) for index in range(len(anchors))]


def _option(anchor: Anchor, side: Side, layout: Layout) -> _Option | None:
    """What the caption would get on this side if it were alone on the page."""
    if not (box := grow([(anchor, side)], layout)[0]):
        return None
    graphics, text = inside(box, layout.graphics), inside(box, layout.text)
    if side in UPRIGHT and _passes(box, anchor.box, layout):
        return None
    # Rules also fence captions in, so they say little of the side on which the exhibit lies.
    matter = [piece for piece in graphics + text if not is_rule(piece)]
    if not matter or (not graphics and len(text) < 3):
        return None
    is_table = anchor.kind != "figure"
    distances = [min(gap(piece, anchor.box) for piece in pieces) for pieces in (matter, graphics + text)]
    distance = (sum(distances) / 2 if is_table else distances[0]) / layout.em
    is_drawn = any(is_table or not is_rule(piece) for piece in graphics)
    return _Option(side, box, distance + HANDICAP[anchor.kind][side] + TEXT_ONLY * (not is_drawn))


def _passes(region: Box, caption: Box, layout: Layout) -> bool:
    """Whether the region is only the end of something that runs on beside the caption."""
    return gap_across(region, caption) > 0 and any(
        gap_across(piece, region) < 0 and gap_down(piece, caption) < 0 for piece in [*layout.graphics, *layout.text]
    )


def _settle(anchors: Sequence[Anchor], options: Sequence[Sequence[_Option]], layout: Layout) -> dict[int, Side]:
    """Gives each caption a side, starting with those that have the least choice."""
    settled: dict[int, _Option] = {}

    @cache
    def sharing(index: int, option: _Option, other: int) -> float:
        taken = settled[other]
        if taken.side == option.side or gap(taken.box, option.box) > -layout.em:
            return 0
        own, theirs = grow([(anchors[index], option.side), (anchors[other], taken.side)], layout)
        if not (own and theirs) or gap(own, theirs) < TEAR * layout.em:
            return TORN
        if (option.side in UPRIGHT) != (taken.side in UPRIGHT):
            return 0
        return SHARED_WITH_SAME_KIND if anchors[other].kind == anchors[index].kind else SHARED_WITH_OTHER_KIND

    def ranked(index: int) -> list[_Option]:
        costs = (each.cost + sum(sharing(index, each, other) for other in settled) for each in options[index])
        priced = (each._replace(cost=cost) for each, cost in zip(options[index], costs, strict=True))
        return sorted(priced, key=lambda each: each.cost)

    def lead(choices: Sequence[_Option]) -> float:
        return choices[1].cost - choices[0].cost if choices[1:] else math.inf

    while open_ := {index: ranked(index) for index, choices in enumerate(options) if choices and index not in settled}:
        surest = max(open_, key=lambda index: lead(open_[index]))
        settled[surest] = open_[surest][0]
    return {index: option.side for index, option in settled.items()}
