"""Decides which part of a page belongs to each caption.

A region starts from what lies nearest its caption and takes in its neighbours, nearest first, so long as it covers
no prose, caption or other region. Regions grow together, so two that meet part at the widest space between them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Literal, NamedTuple

import numpy as np

from core.evidence.geometry import Box, enclosing
from core.evidence.papers.boxes import gap, gap_across, gap_down, padded
from core.evidence.papers.ink import is_rule

Side = Literal["above", "below", "left", "right"]

# Distances are in ems of the running text. A picture may have a wide white border.
FIRST_REACH, REACH = 12, 6
# Floats stand further than this from the text around them; their own titles and notes stand nearer.
FLOAT_GAP = 1.15
LEAST_HEIGHT, LEAST_WIDTH = 1.8, 4
# How much further off an exhibit seems on each side of its caption. Figures are nearly always above theirs.
HANDICAP: dict[str, dict[Side, float]] = {
    "figure": {"above": 0, "below": 5, "left": 7, "right": 7},
    "table": {"above": 0.2, "below": 0, "left": 12, "right": 12},
    "other": {"above": 2, "below": 0},
}
# The same for a place that another caption has taken: a table may sit on a figure, but like rarely faces like.
SHARED_WITH_OTHER_KIND, SHARED_WITH_SAME_KIND = 2, 8
# And for a place with nothing drawn in it.
TEXT_ONLY = 6
# Boxes that overlap by less than this many points only touch.
TOUCH = 1.5


class Anchor(NamedTuple):
    """The place and kind of a caption."""

    box: Box
    kind: str


@dataclass(frozen=True)
class Layout:
    """A page, turned so that its captions read from left to right."""

    graphics: Sequence[Box]
    text: Sequence[Box]
    """The lines that may belong to an exhibit."""
    barriers: Sequence[Box]
    """Prose and captions."""
    em: float


class _Option(NamedTuple):
    side: Side
    box: Box
    cost: float


def find_regions(anchors: Sequence[Anchor], layout: Layout) -> list[Box | None]:
    """The exhibit of each caption, or None where it has none on this page."""
    options = [
        [option for side in HANDICAP[anchor.kind] if (option := _option(anchor, side, layout))] for anchor in anchors
    ]
    sides = _settle(anchors, options, layout.em)
    found = _grow([(anchors[index], side) for index, side in sides.items()], layout)
    regions = dict(zip(sides, found, strict=True))
    return [regions.get(index) for index in range(len(anchors))]


def region_under(anchor: Anchor, layout: Layout) -> Box | None:
    return _grow([(anchor, "below")], layout)[0]


def _option(anchor: Anchor, side: Side, layout: Layout) -> _Option | None:
    """What the caption would get on this side if it were alone on the page."""
    if not (box := _grow([(anchor, side)], layout)[0]):
        return None
    graphics, text = _inside(box, layout.graphics), _inside(box, layout.text)
    # Rules also fence captions in, so they say nothing of the side on which the exhibit lies.
    matter = [piece for piece in graphics + text if not is_rule(piece)]
    if not matter or (not graphics and len(text) < 3):
        return None
    distance = min(gap(piece, anchor.box) for piece in (graphics + text if anchor.kind == "table" else matter))
    distance = (distance + min(gap(piece, anchor.box) for piece in matter)) / 2
    return _Option(side, box, distance / layout.em + HANDICAP[anchor.kind][side] + TEXT_ONLY * (not graphics))


def _settle(anchors: Sequence[Anchor], options: Sequence[Sequence[_Option]], em: float) -> dict[int, Side]:
    """Gives each caption a side, starting with those that have the least choice."""
    settled: dict[int, _Option] = {}

    def ranked(index: int) -> list[_Option]:
        def cost(option: _Option) -> float:
            return option.cost + sum(
                SHARED_WITH_SAME_KIND if anchors[other].kind == anchors[index].kind else SHARED_WITH_OTHER_KIND
                for other, taken in settled.items()
                if taken.side != option.side and gap(taken.box, option.box) < -em
            )

        return sorted((option._replace(cost=cost(option)) for option in options[index]), key=lambda each: each.cost)

    def lead(choices: Sequence[_Option]) -> float:
        return choices[1].cost - choices[0].cost if choices[1:] else np.inf

    while open_ := {index: ranked(index) for index, choices in enumerate(options) if choices and index not in settled}:
        surest = max(open_, key=lambda index: lead(open_[index]))
        settled[surest] = open_[surest][0]
    return {index: option.side for index, option in settled.items()}


class _Region:
    """One growing region, with how far each piece of the page is from joining it."""

    def __init__(self, anchor: Anchor, side: Side, pieces: np.ndarray, em: float) -> None:
        self.caption, self.side, self.pieces, self.em = anchor.box, side, pieces, em
        self.box: Box | None = None
        left, top, right, bottom = pieces.T
        self.open = {
            "above": bottom <= anchor.box.top + TOUCH,
            "below": top >= anchor.box.bottom - TOUCH,
            "left": right <= anchor.box.left,
            "right": left >= anchor.box.right,
        }[side]

    def distances(self) -> np.ndarray:
        across, down = self._gaps(self.box or self.caption)
        if self.side in ("left", "right"):
            in_line = down < (0 if self.box else self.em) if not self.box else np.ones_like(self.open)
            distance = np.maximum(across, down)
        else:
            in_line = (across < 0) | (self._gaps(self.caption)[0] < 0)
            distance = np.where(in_line, down, np.maximum(across, down))
        reach = (REACH if self.box else FIRST_REACH) * self.em
        # What lies off to the side waits until every region has taken what is in line with it.
        distance = np.where(distance > reach, np.inf, distance + ~in_line * 2 * FIRST_REACH * self.em)
        return np.where(self.open, distance, np.inf)

    def _gaps(self, box: Box) -> tuple[np.ndarray, np.ndarray]:
        left, top, right, bottom = self.pieces.T
        return np.maximum(left - box.right, box.left - right), np.maximum(top - box.bottom, box.top - bottom)


def _grow(starts: Sequence[tuple[Anchor, Side]], layout: Layout) -> list[Box | None]:
    pieces = np.array([*layout.graphics, *layout.text]).reshape(-1, 4)
    if not len(pieces):
        return [None] * len(starts)
    regions = [_Region(anchor, side, pieces, layout.em) for anchor, side in starts]
    barriers = np.array(layout.barriers).reshape(-1, 4)
    distances = np.array([region.distances() for region in regions]).reshape(-1, len(pieces))
    while np.isfinite(distances).any():
        row, index = np.unravel_index(distances.argmin(), distances.shape)
        region, piece = regions[row], Box(*pieces[index].tolist())
        region.open[index], distances[row, index] = False, np.inf
        box = enclosing([region.box or piece, piece])
        path = box if region.box else _bridge(piece, region.caption)
        others = [other.box for other in regions if other.box and other is not region]
        if _covers(box, barriers) or _covers(path, barriers) or any(gap(box, other) < -TOUCH for other in others):
            continue
        region.box = box
        region.open &= ~((pieces[:, :2] >= box[:2]) & (pieces[:, 2:] <= box[2:])).all(axis=1)
        distances[row] = region.distances()
    return [
        region.box and _trimmed(region.box, anchor, side, layout)
        for region, (anchor, side) in zip(regions, starts, strict=True)
    ]


def _bridge(piece: Box, caption: Box) -> Box:
    """The space between a piece and the caption."""
    (_, left, right, _), (_, top, bottom, _) = sorted(piece[::2] + caption[::2]), sorted(piece[1::2] + caption[1::2])
    return Box(left, top, right, bottom)


def _covers(box: Box, barriers: np.ndarray) -> bool:
    inner = padded(box, -TOUCH)
    return bool(((barriers[:, :2] < inner[2:]) & (barriers[:, 2:] > inner[:2])).all(axis=1).any())


def _inside(box: Box, pieces: Sequence[Box]) -> list[Box]:
    return [piece for piece in pieces if box.contains(*piece.centre)]


def _trimmed(box: Box, anchor: Anchor, side: Side, layout: Layout) -> Box | None:
    """Sheds the headings, equations and stray rules that lie past the exhibit's far end."""
    graphics, text = _inside(box, layout.graphics), _inside(box, layout.text)
    bands = _bands(graphics + text)[:: -1 if side == "above" else 1]
    gaps = [gap_down(first, second) for first, second in pairwise(bands)]
    # A double-spaced table has wide gaps throughout.
    apart = max(FLOAT_GAP * layout.em, 1.3 * median(gaps[:5]) if anchor.kind == "table" and gaps[1:] else 0)

    def is_body(index: int) -> bool:
        drawn = _inside(bands[index], graphics)
        if is_rule(bands[index]):
            return anchor.kind == "table" and _closes(bands[index], bands[:index], apart)
        if anchor.kind == "table" and len(_inside(bands[index], text)) > 2:
            return True
        return bool(drawn) and max(enclosing(drawn).width / LEAST_WIDTH, enclosing(drawn).height) > 1.5 * layout.em

    body = [index for index in range(len(bands)) if is_body(index)] or [0]
    first, last = (body[0] if side in ("left", "right") else 0), body[-1]
    while last < len(gaps) and gaps[last] < apart:
        last += 1
    while first and gaps[first - 1] < apart:
        first -= 1
    kept = bands[first : last + 1]
    if anchor.kind == "figure":
        kept = [band for band in kept if not (is_rule(band) and band.width > 0.95 * box.width)] or kept
    box = enclosing(kept)
    return box if box.height > LEAST_HEIGHT * layout.em and box.width > LEAST_WIDTH * layout.em else None


def _closes(rule: Box, before: Sequence[Box], apart: float) -> bool:
    """Whether a rule is the table's own: as wide as what came before, and not far beyond it."""
    if not before:
        return True
    table = enclosing(before)
    return gap_down(rule, table) < 2 * apart and -gap_across(rule, table) > 0.8 * table.width


def _bands(pieces: Sequence[Box]) -> list[Box]:
    """The pieces merged into horizontal bands with clear space between, from the top down."""
    bands: list[Box] = []
    for piece in sorted(pieces, key=lambda piece: piece.top):
        if bands and piece.top < bands[-1].bottom:
            bands[-1] = enclosing([bands[-1], piece])
        else:
            bands.append(piece)
    return bands
