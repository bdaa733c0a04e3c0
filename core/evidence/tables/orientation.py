"""Tells whether a page of level lines is the right way up."""

import numpy as np

from core.evidence import ocr
from core.evidence.tables.layout import CAP, Block
from core.evidence.tables.masks import foot_votes, window
from core.evidence.tables.text import crop

# How level the tops of the print are, relative to its feet. Above this, as with V and T, the shapes do not decide.
UPRIGHT = 0.96
MARGIN = 0.01  # of confidence; some print reads either way up
SAMPLES = 8


def is_upside_down(phrases: list[Block], ink: np.ndarray, mask: np.ndarray) -> bool:
    """Letters and decimal points share a baseline, but their tops are ragged. Plain integers have to be read."""
    lettered = [phrase.box for phrase in phrases if 0.6 * CAP < phrase.box.height < 2 * CAP and not phrase.turned]
    level_feet = sum(foot_votes(window(mask, box)).max() for box in lettered)
    level_heads = sum(foot_votes(window(mask, box)[::-1]).max() for box in lettered)
    if level_heads <= UPRIGHT * level_feet:
        return False
    crops = [crop(ink, box) for box in sorted(lettered, key=lambda box: abs(box.width - 8 * CAP))[:SAMPLES]]
    as_it_is, turned = (
        sum(confidence for _, confidence in ocr.recognise([image.rotate(angle) for image in crops]))
        for angle in (0, 180)
    )
    return turned > as_it_is + MARGIN * len(crops)
