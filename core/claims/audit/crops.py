"""Without compute, a starter's answer stands only on a number that it read in a zoom, and that OCR reads there too."""

import re
from collections.abc import Iterator

from core.claims.audit.comparisons import NUMBER, numbers_in, value_of
from core.claims.audit.seen import Seen
from core.claims.labels import SUPPORTED

_PANEL = re.compile(r"\b(?:panel \(?|fig(?:ure|\.)? ?[0-9]+\(?)([a-z])\b", re.IGNORECASE)
_READ = re.compile(rf"\breads ({NUMBER})")
PANEL_LETTERS = set("ABCDEFGH")


def unsound_readings(seen: Seen) -> Iterator[str]:
    trace = seen.trace
    read = _READ.search(trace.turns[-1].reasoning)
    stated = numbers_in(_PANEL.sub("", trace.item.text))
    if not (read and len(stated) == 1 and seen.crop_texts):
        yield "it gave nothing that can be checked against the evidence"
        return
    texts = seen.crop_texts[-1]
    if [value_of(read[1])] != numbers_in(" ".join(texts)):
        yield f"OCR does not find {read[1]} as the only number in the enlarged region"
    if (value_of(read[1]) == stated[0]) != (trace.answer == SUPPORTED):
        yield "its answer does not follow from what it read"
    named = {letter.upper() for letter in _PANEL.findall(trace.item.text)}
    # A zoom that shows two panels could be read off either. A person who draws the box knows which is meant.
    if named and not trace.persons_turns and named != {text.strip("().").upper() for text in texts} & PANEL_LETTERS:
        yield f"the region that it looked at is not marked as panel {' or '.join(sorted(named))}"
