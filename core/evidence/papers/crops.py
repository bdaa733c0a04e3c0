"""Renders an exhibit as one picture, stacking the parts of one that runs over several pages."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from PIL import Image

from core.evidence.geometry import Word
from core.evidence.papers.boxes import clipped, padded
from core.evidence.papers.document import Document
from core.evidence.papers.sheet import Part
from core.evidence.papers.text import UNKNOWN
from core.evidence.pictures import Picture

# Pixels a point (216 dpi), which gives the 5-point labels of a shrunken chart 15 pixels.
SCALE = 3
MOST_PIXELS = 25_000_000
# Points of the page kept around the ink, and pixels of white added to them.
BLEED, BORDER = 1, 12
# Publishers' mathematical fonts often leave their signs unnamed, or name "=", "+" and "(" as these letters.
MISNAMED = re.compile(rf"[{UNKNOWN}¼þð][\d.]|^[{UNKNOWN}¼þð]+$")


def draw(data: bytes, name: str, parts: Sequence[Part], is_table: bool) -> Picture:
    if is_table:
        parts = [parts[0], *(_without_header(part, parts[0]) for part in parts[1:])]
    boxes = [clipped(padded(part.box, BLEED), part.frame) for part in parts]
    area = max(box.width for box in boxes) * sum(box.height for box in boxes)
    scale = min(SCALE, math.sqrt(MOST_PIXELS / area))
    with Document(data, name) as document:
        images = [document.render(part.page, part.turn, box, scale) for part, box in zip(parts, boxes, strict=True)]

    size = max(image.width for image in images) + 2 * BORDER, sum(image.height for image in images) + 2 * BORDER
    pixels, top = Image.new("RGB", size, "white"), BORDER
    words: list[Word] = []
    for part, box, image in zip(parts, boxes, images, strict=True):
        pixels.paste(image, (BORDER, top))
        x, y = BORDER - math.ceil(box.left * scale), top - math.ceil(box.top * scale)
        words += [Word(word.text, word.box.scaled(scale).shifted(x, y)) for word in part.words]
        top += image.height
    # A text layer that may have lost a minus sign is worse than none, for without one the table is read by OCR.
    trusted = all(part.typeset for part in parts) and not any(MISNAMED.search(word.text) for word in words)
    return Picture(pixels=pixels, words=tuple(words) if is_table and trusted else ())


def _without_header(part: Part, first: Part) -> Part:
    """A later part of a table, less the rows at its top that repeat those of the first."""
    pairs = zip(part.words, first.words, strict=False)
    repeated = len(list(takewhile(lambda pair: pair[0].text == pair[1].text, pairs)))
    if repeated == len(part.words):
        return part
    # A first row may begin as the table's first row did, so only the words wholly above the rest count.
    body = min(word.box.top for word in part.words[repeated:])
    header = [word for word in part.words if word.box.bottom <= body + BLEED]
    if not header:
        return part
    top = max(*(word.box.bottom + BLEED for word in header), body - BLEED)
    return replace(part, box=part.box._replace(top=top), words=tuple(word for word in part.words if word not in header))
