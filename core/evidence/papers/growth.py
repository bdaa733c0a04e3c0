"""Grows a region from each caption.

A region starts from what lies nearest its caption and takes in its neighbours, nearest first, so long as it covers
no prose, caption or other region. Regions grow together, so two that meet part at the widest space between them.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from core.evidence.geometry import Box, enclosing
from core.evidence.papers.boxes import padded
from core.evidence.papers.layout import Anchor, Layout
from core.evidence.papers.trimming import FLOAT_GAP, trimmed

Side = Literal["above", "below", "left", "right"]
UPRIGHT = ("above", "below")

# In ems of the running text. The first piece may lie further off, since a picture may have a wide white border,
# and so may a panel to the side.
REACH, FAR_REACH = 6, 12
# Added to the distance of what lies off to the side, which then waits until all that is in line has been taken.
ASIDE = 100
# With this share of its distance from the caption, which settles a panel that stands between two figures.
CAPTION_PULL = 0.25
# Boxes that overlap by less than this many points only touch.
TOUCH = 1.5


class _Region:
    def __init__(self, anchor: Anchor, side: Side, pieces: np.ndarray, layout: Layout) -> None:
        self.caption, self.side, self.pieces, self.em = anchor.box, side, pieces, layout.em
        self.box: Box | None = None
        self.in_line = np.zeros(len(pieces), dtype=bool)
        left, top, right, bottom = pieces.T
        self.open = {
            "above": bottom <= anchor.box.top + layout.em / 2,
            "below": top >= anchor.box.bottom - layout.em / 2,
            "left": right <= anchor.box.left,
            "right": left >= anchor.box.right,
        }[side]
        # A caption stays in the column of its exhibit, unless it is a short one flush left under a wide exhibit.
        self.gutters = [
            middle
            for column, middle in layout.gutters
            if side in UPRIGHT and (abs(anchor.box.left - column) > layout.em or anchor.box.height > 1.5 * layout.em)
        ]

    def distances(self) -> np.ndarray:
        """How far each piece of the page is from joining, in ems."""
        across, down = self._gaps(self.box or self.caption)
        distance = np.maximum(across, down)
        from_caption = self._gaps(self.caption)
        if self.side in UPRIGHT:
            self.in_line = (across < 0) | (from_caption[0] < 0)
            distance = np.where(self.in_line, down, distance)
        else:
            self.in_line = (down < FLOAT_GAP) | (from_caption[1] < 0)
        within_reach = self.open & (distance < np.where(self.in_line & bool(self.box), REACH, FAR_REACH))
        distance += ~self.in_line * (ASIDE + CAPTION_PULL * from_caption[0])
        # Every region gets its first piece before any gets a second.
        return np.where(within_reach, distance - 2 * ASIDE * (not self.box), np.inf)

    def strays(self, piece: Box, is_text: bool) -> bool:
        """Whether the piece would take the region across a gutter. A drawing that lies over one may."""
        own = enclosing([self.caption, self.box or self.caption])
        near, far = (piece.right, piece.left) if is_text and self.box else (piece.left, piece.right)
        return any(own.right < x < near or far < x < own.left for x in self.gutters)

    def take(self, box: Box) -> None:
        self.box = box
        self.open &= ~((self.pieces[:, :2] >= box[:2]) & (self.pieces[:, 2:] <= box[2:])).all(axis=1)

    def _gaps(self, box: Box) -> np.ndarray:
        return np.maximum(self.pieces[:, :2] - box[2:], box[:2] - self.pieces[:, 2:]).T / self.em


def grow(starts: Sequence[tuple[Anchor, Side]], layout: Layout) -> list[Box | None]:
    """The region on the given side of each caption, or None where nothing of an exhibit's size is there."""
    pieces, barriers = _array([*layout.graphics, *layout.text]), _array(layout.barriers)
    sentences = _array(layout.sentences)
    regions = [_Region(anchor, side, pieces, layout) for anchor, side in starts]
    distances = np.array([region.distances() for region in regions])
    while np.isfinite(distances).any():
        row, index = np.unravel_index(distances.argmin(), distances.shape)
        region, piece, is_aside = regions[row], Box(*pieces[index].tolist()), not regions[row].in_line[index]
        region.open[index], distances[row, index] = False, np.inf
        box = enclosing([region.box or piece, piece])
        others = _array([other.box for other in regions if other.box and other is not region])
        if _covered(box, barriers) or _covered(box, others):
            continue
        if not region.box and _covered(_bridge(piece, region.caption), barriers):
            continue
        had = _covered(region.box, sentences) if region.box else 0
        if (is_aside or region.side not in UPRIGHT) and _covered(box, sentences) > had:
            continue
        if region.strays(piece, is_text=bool(index >= len(layout.graphics))):
            continue
        region.take(box)
        distances[row] = region.distances()
    return [region.box and trimmed(region.box, start[0], layout) for region, start in zip(regions, starts, strict=True)]


def _array(boxes: Sequence[Box]) -> np.ndarray:
    return np.array(boxes, dtype=float).reshape(-1, 4)


def _covered(box: Box, others: np.ndarray) -> int:
    """How many of the others the box overlaps."""
    inner = padded(box, -TOUCH)
    return int(((others[:, :2] < inner[2:]) & (others[:, 2:] > inner[:2])).all(axis=1).sum())


def _bridge(piece: Box, caption: Box) -> Box:
    """The space between a piece and the caption."""
    (_, left, right, _), (_, top, bottom, _) = sorted(piece[::2] + caption[::2]), sorted(piece[1::2] + caption[1::2])
    return Box(left, top, right, bottom)
