"""Gives each phrase its text, from the recogniser or from a PDF's text layer."""

import numpy as np
from PIL import Image

from core.evidence import ocr
from core.evidence.geometry import Word
from core.evidence.tables.layout import CAP, Block
from core.evidence.tables.masks import window

LINE_HEIGHT = 1.7 * CAP
SIDE_MARGIN = round(0.3 * CAP)


def recognise(phrases: list[Block], ink: np.ndarray) -> None:
    printed = []
    for phrase in phrases:
        if _is_dash(phrase):
            phrase.text, phrase.confidence = "–", 1.0
        else:
            printed.append(phrase)
    for phrase, reading in zip(printed, ocr.recognise([crop(phrase, ink) for phrase in printed]), strict=True):
        phrase.text, phrase.confidence = reading


def copy_text_layer(phrases: list[Block], words: list[Word]) -> None:
    """Each word goes to the phrase that it overlaps most."""
    boxes = np.array([phrase.box for phrase in phrases])
    for word in sorted(words, key=lambda word: word.box.left):
        shared = (np.minimum(boxes[:, 2:], word.box[2:]) - np.maximum(boxes[:, :2], word.box[:2])).clip(0).prod(axis=1)
        if shared.any():
            phrase = phrases[shared.argmax()]
            phrase.text, phrase.confidence = f"{phrase.text} {word.text}".strip(), word.confidence


def crop(phrase: Block, ink: np.ndarray) -> Image.Image:
    """The phrase alone, black on white, with the margins that the recogniser was trained on."""
    pixels = window(ink, phrase.box, 1)
    pixels = (pixels * (255 / max(pixels.max(), 1))).astype(np.uint8)
    spare = max(round(LINE_HEIGHT) - len(pixels), 4)
    return Image.fromarray(255 - np.pad(pixels, ((spare // 2, spare - spare // 2), (SIDE_MARGIN, SIDE_MARGIN))))


def _is_dash(phrase: Block) -> bool:
    """The recogniser takes a lone dash for noise or for the Chinese numeral one."""
    return phrase.box.height < 0.32 * CAP and phrase.box.width > 1.4 * phrase.box.height
