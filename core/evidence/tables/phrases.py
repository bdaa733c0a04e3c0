"""Groups ink into phrases: runs of print on one line, with no gap wider than a space."""

from collections.abc import Callable

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from core.evidence.geometry import Box, enclosing
from core.evidence.tables.layout import CAP, FLAT, Block, NoTable, Rules
from core.evidence.tables.masks import blobs, closed, dilated, foot_votes, runs, trimmed, window

FAINTEST_PRINT = 48
NARROWEST_SPACE = round(0.4 * CAP)
WIDEST_SPACE = round(0.85 * CAP)
TALLEST_LINE = 1.9 * CAP  # brackets with a superscript and a subscript
DESCENDER = round(0.4 * CAP)
MOST_PIECES = 8000

Neighbours = Callable[[int, np.ndarray], list[int]]


def print_mask(text: np.ndarray) -> np.ndarray:
    """Ink that is strong for its neighbourhood, which keeps grey print and drops the blur around black print."""
    marks = text[text > FAINTEST_PRINT // 2]
    faintest = min(FAINTEST_PRINT, np.percentile(marks, 90) / 4) if marks.size else FAINTEST_PRINT
    return (text > np.maximum(dilated(text, CAP // 2, CAP // 2) // 5 * 2, int(faintest))).astype(np.uint8)


def find_phrases(mask: np.ndarray, rules: Rules) -> list[Block]:
    smeared = closed(np.pad(mask, CAP), WIDEST_SPACE, 1)[CAP:-CAP, CAP:-CAP]
    for rule in rules.vertical:
        window(smeared, rule)[:] = 0
    boxes = [Box(*box) for box in blobs(smeared)[1].tolist()]
    if len(boxes) > MOST_PIECES:
        raise NoTable
    pieces = [piece for box in boxes for piece in _single_lines(mask, box) if not _is_rule_debris(piece, rules)]
    for neighbours in (_side_by_side, _stacked, _side_by_side):
        pieces = _merged(pieces, neighbours, rules)
    phrases = [phrase_at(mask, box) for box in pieces if max(box.width, box.height) >= 0.2 * CAP]
    # A cell's dash has print level with it; one between the lines is a scrap of a rule or of compression.
    levels = np.array([phrase.middle for phrase in phrases if phrase.box.height >= 0.6 * CAP])
    phrases = [phrase for phrase in phrases if (abs(levels - phrase.middle) < 0.6 * CAP).any()]
    if not phrases:
        raise NoTable
    return phrases


def phrase_at(mask: np.ndarray, box: Box) -> Block:
    pixels = window(mask, box)
    inked = closed(pixels.max(axis=0, keepdims=True), NARROWEST_SPACE - 1, 1)[0]
    words = [word for start, stop in runs(inked) for word in trimmed(mask, _slice(box, start, stop))]
    middle = box.centre[1] - 0.1 * CAP if box.height < 0.6 * CAP else box.top + _baseline(pixels) - CAP / 2
    return Block(box, middle, words)


def _slice(box: Box, start: int, stop: int) -> Box:
    return box._replace(left=box.left + start, right=box.left + stop)


def _baseline(pixels: np.ndarray) -> float:
    """The depth at which most letters stop. Dots and the bars of operators have no say, and scripts have little."""
    votes = np.zeros(len(pixels) + 1)
    for blob in map(Box._make, blobs(pixels)[1].tolist()):
        foot = int(blob.bottom)
        if blob.width > 1.3 * CAP and blob.height > DESCENDER:  # letters that touch, some of which may descend
            foot += int(foot_votes(window(pixels, blob))[-DESCENDER - 1 :].argmax()) - DESCENDER
        is_script = foot < 0.65 * len(pixels) or blob.top > 0.52 * CAP
        votes[foot] += blob.width * (0.01 if blob.height < 0.5 * CAP else 0.25 if is_script else 1)
    return float(np.convolve(votes, [1, 2, 3, 2, 1])[2:-2].argmax())


def _single_lines(mask: np.ndarray, box: Box) -> list[Box]:
    """Cuts apart lines whose descenders and ascenders touch."""
    if not TALLEST_LINE < box.height < 40 * CAP:
        return trimmed(mask, box)
    profile = window(mask, box).sum(axis=1)
    margin = round(0.7 * CAP)
    waist = margin + int(profile[margin:-margin].argmin())
    if profile[waist] > 0.25 * min(profile[:waist].max(), profile[waist:].max()):
        return trimmed(mask, box)
    return [
        line
        for half in (box._replace(bottom=box.top + waist), box._replace(top=box.top + waist))
        for start, stop in runs(window(mask, half).any(axis=0))
        for piece in trimmed(mask, _slice(half, start, stop))
        for line in _single_lines(mask, piece)
    ]


def _is_rule_debris(piece: Box, rules: Rules) -> bool:
    x, y = piece.centre
    if piece.height < FLAT and (piece.width > 2 * CAP or rules.between(y - FLAT, y + FLAT / 2, x)):
        return True
    return piece.width < FLAT and bool(rules.beside(x - FLAT / 2, x + FLAT / 2, y))


def _merged(pieces: list[Box], neighbours: Neighbours, rules: Rules) -> list[Box]:
    boxes, groups = np.array(pieces), DisjointSet(range(len(pieces)))
    for index, piece in enumerate(pieces):
        for other in neighbours(index, boxes):
            (x, y), (other_x, other_y) = piece.centre, pieces[other].centre
            if not rules.beside(min(x, other_x), max(x, other_x), y) and not rules.between(
                min(y, other_y), max(y, other_y), x
            ):
                groups.merge(index, other)
    return [enclosing(pieces[index] for index in group) for group in groups.subsets()]


def _distances(index: int, boxes: np.ndarray) -> np.ndarray:
    """The horizontal and the vertical distance from one box to each other box, negative where they overlap."""
    gaps = np.maximum(boxes[:, :2], boxes[index, :2]) - np.minimum(boxes[:, 2:], boxes[index, 2:])
    gaps[index] = 10 * CAP
    return gaps.T


def _side_by_side(index: int, boxes: np.ndarray) -> list[int]:
    across, down = _distances(index, boxes)
    heights = boxes[:, 3] - boxes[:, 1]
    return np.flatnonzero((across <= WIDEST_SPACE) & (-down >= 0.6 * np.minimum(heights, heights[index]))).tolist()


def _stacked(index: int, boxes: np.ndarray) -> list[int]:
    """A dot, an accent or the bar of "≤" belongs to the nearest piece above or below."""
    if boxes[index, 3] - boxes[index, 1] >= 0.62 * CAP:
        return []
    across, down = _distances(index, boxes)
    distance = np.where(across < 0.3 * CAP, down, CAP)
    return [int(distance.argmin())] if distance.min() < 0.35 * CAP else []
