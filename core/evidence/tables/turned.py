"""Finds labels and headers that are printed upwards."""

import numpy as np

from core.evidence.geometry import Box
from core.evidence.tables.layout import CAP, Block, Rules
from core.evidence.tables.masks import blobs, closed, runs, window

SHORTEST = 2.1 * CAP  # longer than any upright glyph is tall
THICKEST = 1.55 * CAP
LETTER_GAP = round(0.2 * CAP)
WORD_GAP = round(0.7 * CAP)


def lift_turned_phrases(mask: np.ndarray, rules: Rules) -> list[Block]:
    """Erases them from the mask, so that their letters do not join the lines beside them."""
    boxes = blobs(closed(np.pad(mask, CAP), round(0.3 * CAP), LETTER_GAP)[CAP:-CAP, CAP:-CAP])[1]
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    phrases = []
    for word in map(Box._make, boxes[(heights > SHORTEST) & (widths > 0.6 * CAP) & (widths < THICKEST)].tolist()):
        if window(mask, word).any() and _stands_alone(word, mask):
            box = _whole_phrase(word, mask, rules)
            window(mask, box)[:] = 0
            phrases.append(Block(box, box.centre[1], [box], turned=True))
    for phrase in phrases:
        # Turned headers of different lengths stand on one line.
        if sum(abs(other.box.bottom - phrase.box.bottom) < 0.3 * CAP for other in phrases) > 1:
            phrase.middle = phrase.box.bottom - CAP / 2
    return phrases


def _stands_alone(word: Box, mask: np.ndarray) -> bool:
    """Upright letters that touch across two lines have the rest of their words beside them."""
    reach = round(0.45 * CAP)
    around = window(mask, word._replace(left=word.left - reach, right=word.right + reach))
    return around.sum() < 1.1 * window(mask, word).sum()


def _whole_phrase(word: Box, mask: np.ndarray, rules: Rules) -> Box:
    strip = window(mask, word._replace(top=0, bottom=len(mask)))
    inked = closed(np.pad(strip.max(axis=1, keepdims=True), ((CAP, CAP), (0, 0))), 1, WORD_GAP)[CAP:-CAP, 0]
    for rule in rules.between(-1, len(mask), word.centre[0]):
        if not word.top < rule.top < word.bottom:
            inked[int(rule.top)] = 0
    top, bottom = next(run for run in runs(inked) if run[1] > word.centre[1] or run[1] >= word.top)
    return word._replace(top=min(top, word.top), bottom=max(bottom, word.bottom))
