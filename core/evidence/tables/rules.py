"""Finds a table's ruled lines and lifts them off the page."""

import numpy as np

from core.evidence.geometry import Box
from core.evidence.tables.layout import CAP, Rules
from core.evidence.tables.masks import blobs, opened, window

FAINTEST = 20  # hairlines in light grey still divide rows
SHORTEST_HORIZONTAL = round(2.0 * CAP)  # longer than an em dash
SHORTEST_VERTICAL = round(1.6 * CAP)  # longer than a bracket
THICKEST = round(0.5 * CAP)
HALO = 2  # pixels of blur on each side of a line


def lift_rules(ink: np.ndarray) -> tuple[Rules, np.ndarray]:
    """The rules, and the ink without them."""
    text = ink.copy()
    horizontal = _lift(ink, text, SHORTEST_HORIZONTAL)
    vertical = _lift(ink.T, text.T, SHORTEST_VERTICAL)
    return Rules(horizontal, [Box(top, left, bottom, right) for left, top, right, bottom in vertical]), text


def without_underlines(rules: Rules, phrases: list[Box]) -> Rules:
    """An underline hugs one phrase and stops where it does."""

    def underlines(rule: Box, phrase: Box) -> bool:
        ends_match = max(abs(rule.left - phrase.left), abs(rule.right - phrase.right)) < 0.4 * CAP
        return -0.4 * CAP < rule.top - phrase.bottom < 0.35 * CAP and ends_match

    kept = [rule for rule in rules.horizontal if not any(underlines(rule, phrase) for phrase in phrases)]
    return Rules(kept, rules.vertical)


def _lift(ink: np.ndarray, text: np.ndarray, shortest: int) -> list[Box]:
    """Finds the lines that run along the rows of `ink`, and erases them from `text`."""
    streaks = opened(np.pad(ink, ((THICKEST, THICKEST), (1, 1))), shortest, 1)
    ridges = (streaks - opened(streaks, 1, THICKEST))[THICKEST:-THICKEST, 1:-1]
    found = []
    for box in map(Box._make, blobs(ridges > FAINTEST)[1].tolist()):
        if box.width >= shortest and _stands_clear(ink, box):
            found.append(box)
            strip = window(text, box, HALO)
            # Print that crosses a rule is darker than the rule's blur, and keeps its shape there.
            usual = np.median(window(ink, box, HALO), axis=1, keepdims=True)
            strip[strip < usual + 80] = 0
    return found


def _stands_clear(ink: np.ndarray, box: Box) -> bool:
    """Small print blurs into streaks too, but those have the rest of their letters beside them."""
    left, top, right, bottom = map(int, box)
    strength = np.median(window(ink, box).max(axis=0))
    flanks = [ink[y, left:right] for y in (top - HALO, bottom + HALO - 1) if 0 <= y < len(ink)]
    share = 50 if box.width > 8 * CAP else 75
    return all(np.percentile(flank, share) < 0.4 * strength for flank in flanks)
