"""Finds a table's ruled lines and lifts them off the page."""

import numpy as np

from core.evidence.geometry import Box
from core.evidence.tables.layout import CAP, FLAT, Rules
from core.evidence.tables.masks import blobs, closed, dilated, opened, selected, window

FAINTEST = 20  # hairlines in light grey still divide rows
SHORTEST_HORIZONTAL = round(2.0 * CAP)  # longer than an em dash
SHORTEST_VERTICAL = round(1.6 * CAP)  # longer than a bracket
SHORTEST_DASHED = 5 * CAP
LARGEST_DASH = (4 * CAP, FLAT)  # small dots blur into longer strokes
LARGEST_UPRIGHT_DASH = (FLAT, 0.85 * CAP)  # shorter than a 1
DASH_GAP = CAP
THICKEST = round(0.5 * CAP)
HALO = 2  # pixels of blur on each side of a line


def lift_rules(ink: np.ndarray) -> tuple[Rules, np.ndarray]:
    """The rules, and the ink without them."""
    text = ink.copy()
    horizontal = _lift_solid(ink, text, SHORTEST_HORIZONTAL)
    vertical = _lift_solid(ink.T, text.T, SHORTEST_VERTICAL)
    upright = [Box(top, left, bottom, right) for left, top, right, bottom in vertical]
    dashed = _lift_dashed(text)
    return Rules(horizontal + dashed.horizontal, upright + dashed.vertical), text


def without_underlines(rules: Rules, phrases: list[Box]) -> Rules:
    """An underline hugs one phrase and stops where it does."""
    boxes = np.array(phrases)

    def underlines(rule: Box) -> bool:
        offsets = abs(boxes[:, [0, 2, 3]] - (rule.left, rule.right, rule.top))
        return bool((offsets < 0.37 * CAP).all(axis=1).any())

    return Rules([rule for rule in rules.horizontal if not underlines(rule)], rules.vertical)


def _streaks(ink: np.ndarray, shortest: int) -> list[Box]:
    """Long, thin marks that run along the rows of the array."""
    long = opened(np.pad(ink, ((THICKEST, THICKEST), (1, 1))), shortest, 1)
    thin = (long - opened(long, 1, THICKEST))[THICKEST:-THICKEST, 1:-1]
    return [box for box in map(Box._make, blobs(thin > FAINTEST)[1].tolist()) if box.width >= shortest]


def _lift_solid(ink: np.ndarray, text: np.ndarray, shortest: int) -> list[Box]:
    found = [box for box in _streaks(ink, shortest) if _stands_clear(ink, box)]
    for box in found:
        # Print that crosses a rule is darker than the rule's blur, and keeps its shape there.
        usual = np.median(window(ink, box, HALO), axis=1, keepdims=True)
        strip = window(text, box, HALO)
        strip[strip < usual + 80] = 0
    return found


def _lift_dashed(text: np.ndarray) -> Rules:
    labels, boxes = blobs(text > np.maximum(dilated(text, CAP // 2, CAP // 2) // 4, FAINTEST))
    sides = boxes[:, 2:] - boxes[:, :2]
    found = Rules([], [])
    for rules, largest, along in ((found.horizontal, LARGEST_DASH, 1), (found.vertical, LARGEST_UPRIGHT_DASH, -1)):
        is_dash = (sides < largest).all(axis=1)
        if is_dash.sum() < 5:
            continue
        dashes = selected(labels, is_dash)
        lines = opened(closed(dashes, *(DASH_GAP, 1)[::along]), *(SHORTEST_DASHED, 1)[::along])
        # Dashes that touch print are missing from the mask, so the line is carried across them.
        lines = closed(lines, *(4 * CAP, 1)[::along])
        text[dilated(lines, *(DASH_GAP, 3)[::along]) > 0] = 0
        rules += map(Box._make, blobs(lines)[1].tolist())
    return found


def _stands_clear(ink: np.ndarray, box: Box) -> bool:
    """Small print blurs into streaks too, and brackets are thin, but both have other ink close beside them."""
    left, top, right, bottom = map(int, box)
    weakest, strength = np.percentile(window(ink, box).max(axis=0), [10, 50])
    if box.width < 8 * CAP and weakest < 0.6 * strength:
        return False
    reach = HALO + (4 if box.width < SHORTEST_HORIZONTAL else 1)
    share = 50 if box.width > 8 * CAP else 85  # text may touch a long rule for much of its length
    flanks = ink[max(top - reach, 0) : max(top - HALO, 0), left:right], ink[bottom + HALO : bottom + reach, left:right]
    return all(np.percentile(flank.max(axis=0), share) < 0.4 * strength for flank in flanks if flank.size)
