"""Finds a chart's text: tight boxes, cut apart at legend keys and wide gaps, and read at whatever angle it has."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from core.evidence import ocr
from core.evidence.charts.glyphs import crop_for_reading, is_text, lines_in, loose_glyphs, with_exponent
from core.evidence.charts.pixels import VISIBLE, components, dilated, linked, runs, shared_area, window
from core.evidence.charts.sheet import Label, Sheet
from core.evidence.charts.slanted import read_slanted
from core.evidence.geometry import Box, enclosing

SURE = 0.9
MOST_LINES = 500  # a page of prose or a large table; no readable chart has as many
MOST_STRAYS = 60  # more lone blobs than this are markers or dashes
SPACE = 0.6  # of the line's height
TALL = 1.15  # a line taller than this many widths may run up or down the page
LONG = 2.5
_TICKED = re.compile(r"([-−]?[0-9.,]+%?)\s?[-–—]")
_BULLET = re.compile(r"[-–—一]+\s?(?=[^\W\d])|[■-◿•★]+\s?(?=\w)")


def with_labels(sheet: Sheet) -> Sheet:
    regions = ocr.detect(Image.fromarray(sheet.pixels))
    if len(regions) > MOST_LINES:
        return sheet
    labels = read_boxes(sheet, [line for region in regions for line in lines_in(sheet.pixels, region)])
    labels = [_without_tick(sheet, _without_key(sheet, label)) for label in labels]
    labels = [_under_tick(sheet, label) for label in labels]
    sure = [label for label in labels if _is_plainly_level(label)]
    sheet = replace(sheet, labels=tuple(sure or labels))
    glyphs = loose_glyphs(sheet, sure)
    slanted = read_slanted(sheet, glyphs)
    labels = [label for label in labels if label in sure or not _covered(label.box, slanted)] + slanted
    labels = _rejoined(sheet, labels + _strays(sheet, glyphs, labels))
    return replace(sheet, labels=tuple(sorted(labels, key=lambda label: (label.box.top, label.box.left))))


def read_boxes(sheet: Sheet, boxes: Sequence[Box]) -> list[Label]:
    """The best reading of each box that holds text, level or at a right angle."""
    best: dict[Box, tuple[float, Label]] = {}
    _read_trials(sheet, [(box, 90 if box.height > LONG * box.width else 0) for box in boxes], best)
    # A long line that reads upwards with no doubt is an axis title, and needs no other trial.
    settled = {label.box for _, label in best.values() if label.angle and label.confidence > 0.98 and label.text[3:]}
    tall = [box for box in boxes if box.height > TALL * box.width and box not in settled]
    _read_trials(
        sheet, [(box, angle) for box in tall for angle in (0 if box.height > LONG * box.width else 90, -90)], best
    )
    return [best[box][1] for box in dict.fromkeys(boxes) if box in best]


def _read_trials(sheet: Sheet, trials: Sequence[tuple[Box, int]], best: dict[Box, tuple[float, Label]]) -> None:
    """Reads each box at its angle, and keeps in `best` the reading of most merit."""
    crops = [crop_for_reading(sheet.pixels, box).rotate(-angle, expand=True) for box, angle in trials]
    for (box, angle), (text, confidence) in zip(trials, ocr.recognise(crops), strict=True):
        # A lone character is taller than it is wide, so only longer text may count as turned.
        if angle and len(alone := text.strip("-–— ")) == 1 and alone != text:
            # A tick and the letter under it make a tall box.
            text, angle = alone, 0
        if not is_text(text, confidence) or (angle and len(text) < 2):
            continue
        merit = confidence + 0.02 * min(len(text), 3) - 0.05 * bool(angle) - 0.01 * (angle < 0)
        if merit > best.get(box, (0,))[0]:
            text = text if angle else with_exponent(text, sheet.pixels, box)
            best[box] = merit, Label(text, box, box.width if angle else box.height, confidence, angle)


def _without_key(sheet: Sheet, label: Label) -> Label:
    """Cuts off a legend key that was read as a dash or a bullet."""
    match = _BULLET.match(label.text)
    blobs = runs((sheet.ink[window(label.box)] > 2 * VISIBLE).any(axis=0)) if match and not label.angle else []
    if not match or len(blobs) < 2 or blobs[0][1] - blobs[0][0] < 0.6 * label.size:
        return label
    return replace(label, text=label.text[match.end() :], box=label.box._replace(left=label.box.left + blobs[1][0]))


def _without_tick(sheet: Sheet, label: Label) -> Label:
    """Cuts off a tick mark that was read as a dash after its number."""
    match = _TICKED.fullmatch(label.text)
    blobs = runs((sheet.ink[window(label.box)] > 2 * VISIBLE).any(axis=0)) if match and not label.angle else []
    if not match or len(blobs) < 2:
        return label
    return replace(label, text=match[1], box=label.box._replace(right=label.box.left + blobs[-2][1]))


def _under_tick(sheet: Sheet, label: Label) -> Label:
    """Reads again a lone character that was boxed with the tick above it, and so taken for turned text."""
    if not label.angle or len(label.text) != 2 or label.confidence >= SURE:
        return label
    inked = sheet.ink[window(label.box)] > 2 * VISIBLE
    rows = runs(inked.any(axis=1))
    if len(rows) != 2 or np.median(inked[slice(*rows[0])].sum(axis=1)) > 3:
        return label
    again = read_boxes(sheet, [label.box._replace(top=label.box.top + rows[1][0])])
    return again[0] if again and again[0].confidence > label.confidence else label


def _is_plainly_level(label: Label) -> bool:
    letters = len(re.findall(r"[\w%$]", label.text))
    wide = label.box.width > label.box.height * min(0.45 * letters, 1.6)
    return label.angle == 0 and label.confidence >= SURE and letters > 1 and wide


def _covered(box: Box, labels: Sequence[Label]) -> bool:
    return sum(shared_area(box, label.box) for label in labels) > 0.3 * box.width * box.height


def _strays(sheet: Sheet, glyphs: np.ndarray, labels: Sequence[Label]) -> list[Label]:
    """Short labels that the detector passed over, as it often does a lone digit."""
    glyphs = glyphs & ~sheet.mask_of(labels, 1)
    reach = int(sheet.unit / 4)
    _, blobs = components(dilated(glyphs, 2 * reach + 1, 1))
    boxes = [Box(left + reach, top, right - reach, bottom) for left, top, right, bottom, _ in blobs.tolist()]
    boxes = [
        box for box in boxes if 0.55 * sheet.unit < box.height < 1.6 * sheet.unit and 0 < box.width < 12 * box.height
    ]
    # A tick mark reads as a 1, but is shorter.
    boxes = [box for box in boxes if box.height > 0.8 * sheet.unit or box.width > box.height / 3]
    found = read_boxes(sheet, boxes) if len(boxes) <= MOST_STRAYS else []
    return [label for label in found if label.is_writing or label.text.isalnum()]


def _rejoined(sheet: Sheet, labels: Sequence[Label]) -> list[Label]:
    """Reads again, as one, the pieces of a word or phrase that the detector parted."""

    def adjoin(first: Label, second: Label) -> bool:
        if first.angle != second.angle or first.angle % 90 or first.tip or second.tip:
            return False
        one, other = (
            Box(label.box.top, label.box.left, label.box.bottom, label.box.right) if label.angle else label.box
            for label in (first, second)
        )
        if max(one.left - other.right, other.left - one.right) > SPACE * max(one.height, other.height):
            return False
        level = min(one.bottom, other.bottom) - max(one.top, other.top) > 0.7 * min(one.height, other.height)
        alike = max(one.height, other.height) < 1.7 * min(one.height, other.height)
        return (
            level
            and alike
            and all(re.search("[A-Za-z]", label.text) for label in (first, second))
            and max(len(first.text), len(second.text)) > 1
        )

    groups = linked(labels, adjoin)
    boxes = [enclosing(label.box for label in group) for group in groups]
    again = {
        label.box: label
        for label in read_boxes(sheet, [box for box, group in zip(boxes, groups, strict=True) if group[1:]])
    }
    return [
        label for box, group in zip(boxes, groups, strict=True) for label in ([again[box]] if box in again else group)
    ]
