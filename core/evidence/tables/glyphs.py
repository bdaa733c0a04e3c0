"""Cuts a phrase into glyphs, and finds which characters of its text each one shows."""

from functools import cache
from statistics import median
from typing import NamedTuple

import numpy as np

from core.evidence.geometry import Box, enclosing
from core.evidence.tables.layout import CAP, Block
from core.evidence.tables.masks import blobs, window

# Widths of ink in capitals, averaged over serif and sans faces.
_WIDTHS = {"iljI.,:;'!|": 0.3, "1ftr()[]-/*°†": 0.45, "=+±×<>−–≤≥": 0.8, "mwMW%@∞—": 1.15}
SCRIPT_SIZE = 0.7
MOST_TOUCHING = 6  # letters in one blob
ODD_PAIRING = 0.2  # the cost of each touching, broken or unread glyph, as a width in capitals


class Glyph(NamedTuple):
    """One character, or several that touch. `foot` and `head` are heights above the baseline, in capitals."""

    box: Box
    foot: float
    head: float
    raised: bool


def glyphs_of(phrase: Block, mask: np.ndarray) -> list[Glyph]:
    if phrase.turned:
        return []
    boxes: list[Box] = []
    for blob in sorted(map(Box._make, blobs(window(mask, phrase.box))[1].tolist())):
        box = blob.shifted(phrase.box.left, phrase.box.top)
        # The parts of i, % or = stand over one another; italics and kerned letters only lean.
        if boxes and boxes[-1].right - box.left > 0.4 * min(box.width, boxes[-1].width):
            box = enclosing([boxes.pop(), box])
        boxes.append(box)
    baseline = phrase.middle + CAP / 2
    heights = [((baseline - box.bottom) / CAP, (baseline - box.top) / CAP) for box in boxes]
    standing = [head for foot, head in heights if foot < 0.15 and head > 0.5]
    usual_head = min(median(standing), 1.0) if standing else np.inf

    def is_raised(foot: float, head: float) -> bool:
        # A superscript minus floats at two thirds of a capital or more; an ordinary one, at half or less.
        return foot > 0.6 if head - foot < 0.25 else foot > 0.24 and head > max(usual_head + 0.04, 0.9)

    return [
        Glyph(box, foot, head, bool(standing) and is_raised(foot, head) and head - foot < 0.9)
        for box, (foot, head) in zip(boxes, heights, strict=True)
    ]


def paired(text: str, glyphs: list[Glyph]) -> list[tuple[slice, Glyph]]:
    """The stretch of text that each glyph shows, by matching widths in order. It is empty for an unread glyph."""
    places = [index for index, character in enumerate(text) if not character.isspace()]
    if not places or not glyphs:
        return []
    edges = np.cumsum([0, *(_width(text[index]) for index in places)])
    edges *= np.clip(sum(glyph.box.width for glyph in glyphs) / CAP / edges[-1], 0.8, 1.25)
    # costs[n]: the least cost of giving the first n characters to the glyphs so far.
    costs = np.append(0, np.full(len(places), np.inf))
    choices = []
    for glyph in glyphs:
        width = glyph.box.width / CAP / (SCRIPT_SIZE if glyph.raised else 1)
        options = np.full((MOST_TOUCHING + 1, len(costs)), np.inf)
        for count in range(min(len(options), len(costs))):
            starts = slice(len(costs) - count)
            misfit = abs(edges[count:] - edges[starts] - width)
            options[count, count:] = costs[starts] + misfit + ODD_PAIRING * (count != 1)
        costs = options.min(axis=0)
        choices.append(options.argmin(axis=0))
    if np.isinf(costs[-1]):
        return []
    pairs, stop = [], len(places)
    for glyph, counts in zip(glyphs[::-1], choices[::-1], strict=True):
        start = stop - counts[stop]
        end = places[stop - 1] + 1 if stop else 0
        pairs.append((slice(places[start] if start < stop else end, end), glyph))
        stop = start
    return pairs[::-1]


@cache
def _width(character: str) -> float:
    usual = 0.9 if character.isupper() else 0.63
    return next((width for characters, width in _WIDTHS.items() if character in characters), usual)
