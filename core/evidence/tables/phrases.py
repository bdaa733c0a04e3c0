"""Groups ink into phrases: runs of print on one line, with no gap wider than a space."""

import numpy as np

from core.evidence.geometry import Box, enclosing
from core.evidence.tables.layout import CAP, Block, NoTable, Rules
from core.evidence.tables.masks import blobs, closed, dilated, runs, window

FAINTEST_PRINT = 45
WIDEST_SPACE = round(0.85 * CAP)
TALLEST_LINE = 1.9 * CAP  # brackets with a superscript and a subscript
MOST_PHRASES = 6000


def print_mask(text: np.ndarray) -> np.ndarray:
    """Ink that is strong for its neighbourhood, which keeps grey print and drops the blur around black print."""
    return (text > np.maximum(dilated(text, CAP // 2, CAP // 2) * 0.4, FAINTEST_PRINT)).astype(np.uint8)


def find_phrases(mask: np.ndarray, rules: Rules) -> list[Block]:
    smeared = closed(np.pad(mask, CAP), WIDEST_SPACE, 1)[CAP:-CAP, CAP:-CAP]
    for rule in rules.vertical:
        window(smeared, rule)[:] = 0
    boxes = blobs(smeared)[1].tolist()
    if len(boxes) > 2 * MOST_PHRASES:
        raise NoTable
    pieces = [piece for box in boxes for piece in _single_lines(mask, Box(*box))]
    whole = [box for box in _gathered(pieces, rules) if max(box.width, box.height) >= 0.2 * CAP]
    if not 0 < len(whole) <= MOST_PHRASES:
        raise NoTable
    return [phrase_at(mask, box) for box in whole]


def phrase_at(mask: np.ndarray, box: Box) -> Block:
    if box.height < 0.6 * CAP:
        return Block(box, box.centre[1] - 0.1 * CAP)
    return Block(box, box.top + baseline(window(mask, box)) - CAP / 2)


def baseline(mask: np.ndarray) -> float:
    """The height at which most of a phrase's ink stops."""
    feet = len(mask) - mask[::-1, mask.any(axis=0)].argmax(axis=0)
    votes = np.convolve(np.bincount(feet, minlength=len(mask) + 1), [1, 2, 1])[1:-1]
    # The bar of a T or a dash is no baseline, and a run of subscripts hangs below it.
    depths = np.arange(len(votes))
    plausible = (depths >= min(0.85 * CAP, len(mask) - 1)) * np.where(depths > 1.25 * CAP, 0.4, 1)
    return float((votes * plausible).argmax())


def trimmed(mask: np.ndarray, box: Box) -> list[Box]:
    """The box shrunk to its ink; nothing if it has none."""
    pixels = window(mask, box)
    xs, ys = np.flatnonzero(pixels.any(axis=0)), np.flatnonzero(pixels.any(axis=1))
    if not len(xs):
        return []
    return [Box(int(xs[0]), int(ys[0]), int(xs[-1]) + 1, int(ys[-1]) + 1).shifted(box.left, box.top)]


def _single_lines(mask: np.ndarray, box: Box) -> list[Box]:
    """Cuts apart lines whose descenders and ascenders touch."""
    if box.height <= TALLEST_LINE:
        return trimmed(mask, box)
    profile = window(mask, box).sum(axis=1)
    margin = round(0.7 * CAP)
    waist = margin + int(profile[margin:-margin].argmin())
    if profile[waist] > 0.25 * min(profile[:waist].max(), profile[waist:].max()) or box.height > 40 * CAP:
        return trimmed(mask, box)
    pieces = []
    for half in (box._replace(bottom=box.top + waist), box._replace(top=box.top + waist)):
        for start, stop in runs(window(mask, half).any(axis=0)):
            pieces += trimmed(mask, half._replace(left=half.left + start, right=half.left + stop))
    return [line for piece in pieces for line in _single_lines(mask, piece)]


def _gathered(pieces: list[Box], rules: Rules) -> list[Box]:
    """Joins neighbours on a line, then gives each dot, accent and bar to the nearest piece above or below."""
    for joins in (_side_by_side, _stacked, _side_by_side):
        if not pieces:
            break
        boxes = np.array(pieces)
        groups = list(range(len(pieces)))

        def root(index: int, groups: list[int] = groups) -> int:
            while groups[index] != index:
                groups[index] = index = groups[groups[index]]
            return index

        for index, piece in enumerate(pieces):
            for other in joins(index, boxes):
                (x, y), (other_x, other_y) = piece.centre, pieces[other].centre
                if not rules.beside(*sorted((x, other_x)), y) and not rules.between(*sorted((y, other_y)), x):
                    groups[root(index)] = root(other)
        members: dict[int, list[Box]] = {}
        for index, piece in enumerate(pieces):
            members.setdefault(root(index), []).append(piece)
        pieces = [enclosing(group) for group in members.values()]
    return pieces


def _gaps(index: int, boxes: np.ndarray) -> np.ndarray:
    """The horizontal and the vertical distance from one box to each box, negative where they overlap."""
    gaps = np.maximum(boxes[:, :2], boxes[index, :2]) - np.minimum(boxes[:, 2:], boxes[index, 2:])
    gaps[index] = 10 * CAP
    return gaps.T


def _side_by_side(index: int, boxes: np.ndarray) -> list[int]:
    across, down = _gaps(index, boxes)
    heights = boxes[:, 3] - boxes[:, 1]
    return np.flatnonzero((across <= WIDEST_SPACE) & (-down >= 0.6 * np.minimum(heights, heights[index]))).tolist()


def _stacked(index: int, boxes: np.ndarray) -> list[int]:
    if boxes[index, 3] - boxes[index, 1] >= 0.62 * CAP:
        return []
    across, down = _gaps(index, boxes)
    distance = np.where(across < 0.3 * CAP, down, CAP)
    return [int(distance.argmin())] if distance.min() < 0.35 * CAP else []
