"""Where a claim names a panel, the region that the starter looked at must carry that panel's letter."""

import re
from collections.abc import Iterator

from core.evidence.geometry import Box
from core.evidence.pictures import Picture
from core.trace import Trace

_PANEL = re.compile(r"\b(?:panel \(?|fig(?:ure|\.)? ?[0-9]+\(?)([a-z])\b", re.IGNORECASE)
# A panel's letter stands above and to the left of its axes, by up to this share of their size.
LETTER_REACH = 0.3


def wrong_panels(trace: Trace) -> Iterator[str]:
    named = {letter.upper() for letter in _PANEL.findall(trace.item.text)}
    for turn in trace.turns:
        seen = turn.observation
        if named and turn.call and "box" in turn.call.arguments and seen and seen.boxes and seen.evidence is not None:
            region = seen.boxes[0]
            reach = LETTER_REACH if seen.chart else 0
            left, top = region.left - reach * region.width, region.top - reach * region.height
            region = region._replace(left=max(left, 0), top=max(top, 0))
            letters = _letters(trace.item.evidence[seen.evidence].picture, region)
            # A chart's categories may be letters too, but a zoom that shows two panels could be read off either.
            if not named & letters or (seen.crop and len(letters & set("ABCDEFGH")) > 1):
                yield f"the region that it looked at is not marked as panel {' or '.join(sorted(named))}"


def _letters(picture: Picture, region: Box) -> set[str]:
    from core.evidence.ocr import read_words

    return {word.text.strip("().").upper() for word in read_words(picture.pixels.crop(region))}
