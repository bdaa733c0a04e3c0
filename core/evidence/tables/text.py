"""Gives each phrase its text, from the recogniser or from a PDF's text layer."""

import re
from itertools import groupby

import numpy as np
from PIL import Image

from core.evidence import ocr
from core.evidence.geometry import Box, Word, enclosing
from core.evidence.tables.glyphs import SUPERSCRIPTS, Glyph, corrected, glyphs_of, lines_up
from core.evidence.tables.layout import CAP, Block
from core.evidence.tables.masks import window

LINE_HEIGHT = 1.7 * CAP
SIDE_MARGIN = 0.2  # of the line's height
DOUBTFUL = 0.97  # a reading below this is tried again in other proportions
SECOND_LOOKS = ((1.45 * CAP, 1.25), (2.1 * CAP, 1.4))  # line height, horizontal stretch
_ALWAYS_RAISED = re.compile(r"[*°'‘’\"“”′″†‡↑^®™]+")
_USUAL_FORMS = str.maketrans("~′’∗", "∼''*")


def recognise(phrases: list[Block], ink: np.ndarray, mask: np.ndarray) -> None:
    printed = []
    for phrase in phrases:
        if _is_dash(phrase.box):
            phrase.text, phrase.confidence = "–", 1.0
        else:
            printed.append(phrase)
    _read(printed, ink, LINE_HEIGHT, 1)
    for height, stretch in SECOND_LOOKS:
        _read([phrase for phrase in printed if phrase.confidence < DOUBTFUL], ink, height, stretch)
    for phrase in printed:
        glyphs = glyphs_of(phrase, mask)
        if lines_up(phrase.text, glyphs):
            phrase.text = corrected(phrase.text, glyphs, exact=False)
        elif any(glyph.raised for glyph in glyphs):
            phrase.text = _with_superscripts(phrase.text, glyphs, ink)
        phrase.text = phrase.text.translate(_USUAL_FORMS)


def copy_text_layer(phrases: list[Block], words: list[Word], mask: np.ndarray) -> None:
    """Each word goes to the phrase that it overlaps most."""
    boxes = np.array([phrase.box for phrase in phrases])
    for word in sorted(words, key=lambda word: word.box.left):
        shared = (np.minimum(boxes[:, 2:], word.box[2:]) - np.maximum(boxes[:, :2], word.box[:2])).clip(0).prod(axis=1)
        if shared.any():
            phrase = phrases[shared.argmax()]
            glyphs = [g for g in glyphs_of(phrase, mask) if word.box.left <= g.box.centre[0] <= word.box.right]
            text = corrected(word.text, glyphs, exact=True)
            attached = bool(glyphs) and glyphs[0].raised
            phrase.text = f"{phrase.text}{'' if attached else ' '}{text}".strip()
            phrase.confidence = word.confidence


def crop(box: Box, ink: np.ndarray, height: float = LINE_HEIGHT, stretch: float = 1) -> Image.Image:
    """The box's print alone, dark on white, with the margins that the recogniser was trained on."""
    pixels = window(ink, box, 2)
    spare, side = max(round(height) - len(pixels), 2), round(SIDE_MARGIN * height)
    image = Image.fromarray(255 - np.pad(pixels, ((spare // 2, spare - spare // 2), (side, side))))
    return image.resize((round(image.width * stretch), image.height), Image.Resampling.BILINEAR)


def _read(phrases: list[Block], ink: np.ndarray, height: float, stretch: float) -> None:
    readings = ocr.recognise([crop(phrase.box, ink, height, stretch) for phrase in phrases])
    for phrase, (text, confidence) in zip(phrases, readings, strict=True):
        if confidence > phrase.confidence:
            phrase.text, phrase.confidence = text, confidence


def _with_superscripts(text: str, glyphs: list[Glyph], ink: np.ndarray) -> str:
    """Reads the raised and the standing parts on their own, to learn which characters are raised or were missed."""
    parts = [(raised, enclosing(g.box for g in run)) for raised, run in groupby(glyphs, key=lambda g: g.raised)]
    readings = ocr.recognise([crop(box, ink, 1.15 * CAP if raised else LINE_HEIGHT) for raised, box in parts])
    pattern = "".join(
        "(.{0,6}?)" if raised else r"(\s*" + r"\s*".join(map(re.escape, "".join(part.split()))) + ")"
        for (raised, _), (part, _) in zip(parts, readings, strict=True)
    )
    match = re.fullmatch(pattern, text, re.IGNORECASE) if len(parts) <= 7 else None
    if match is None:
        return text
    pieces = []
    for (raised, box), (alone, confidence), seen in zip(parts, readings, match.groups(), strict=True):
        if raised and not _ALWAYS_RAISED.fullmatch(seen.strip()):
            if _is_dash(box):
                seen = "-"
            elif confidence > 0.8 and alone.isascii():
                seen = alone.lower()
            seen = seen.replace(" ", "").translate(SUPERSCRIPTS)
        pieces.append(seen)
    return "".join(pieces)


def _is_dash(box: Box) -> bool:
    """The recogniser takes a lone dash for noise or for the Chinese numeral one."""
    return box.height < 0.36 * CAP and box.width > 1.4 * box.height
