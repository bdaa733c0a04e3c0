"""Gives phrases their text, from the recogniser or from a PDF's text layer."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from core.evidence import ocr
from core.evidence.geometry import Box, Word
from core.evidence.tables.glyphs import glyphs_of
from core.evidence.tables.layout import CAP, FLAT, Block
from core.evidence.tables.masks import window
from core.evidence.tables.typography import with_scripts, with_true_sizes, with_usual_spelling, x_height

# Each is a crop's height, in capitals, and how far it is stretched sideways.
FIRST_LOOK = (1.7, 1.0)
SECOND_LOOKS = ((1.45, 1.25), (2.1, 1.4))
SCRIPT_LOOK = (1.15, 1.0)
SIDE_MARGIN = 0.2  # of the crop's height
DOUBT = 0.1  # a reading with more expected errors than this gets a second look
_TICKS, _CROSSES = frozenset("√✓✔"), frozenset("Xxχ✘")
_TICK_LOOKALIKES = frozenset("JVv/")
_USUAL_FORMS = str.maketrans("~′’∗△∆", "∼''*ΔΔ")


@dataclass(frozen=True)
class TextLayer:
    words: list[Word]
    mask: np.ndarray

    def read(self, phrases: list[Block]) -> None:
        """Each word goes to the phrase that it overlaps most."""
        boxes = np.array([phrase.box for phrase in phrases])
        glyphs = [glyphs_of(phrase, self.mask) for phrase in phrases]
        placed = []
        for word in self.words:
            shared = (np.minimum(boxes[:, 2:], word.box[2:]) - np.maximum(boxes[:, :2], word.box[:2])).clip(0)
            index = int(shared.prod(axis=1).argmax())
            if (shared[index] > 0.3 * np.minimum(boxes[index, 2:] - boxes[index, :2], (CAP, CAP))).all():
                placed.append((index, -word.box.bottom if phrases[index].turned else word.box.left, word))
        for index, _, word in sorted(placed):
            own = [glyph for glyph in glyphs[index] if word.box.left <= glyph.box.centre[0] <= word.box.right]
            space = "" if own and own[0].raised else " "
            phrases[index].text = (phrases[index].text + space + with_scripts(word.text, own)).strip()
            phrases[index].confidence = word.confidence


@dataclass(frozen=True)
class Recogniser:
    ink: np.ndarray
    mask: np.ndarray

    def read(self, phrases: list[Block]) -> None:
        printed = []
        for phrase in phrases:
            if _is_dash(phrase.box):
                phrase.text, phrase.confidence = "–", 1.0
            else:
                printed.append(phrase)
        self._look(printed, FIRST_LOOK)
        for look in SECOND_LOOKS:
            self._look([p for p in printed if (1 - p.confidence) * np.clip(len(p.text), 1, 10) > DOUBT], look)
        glyphs = {phrase: glyphs_of(phrase, self.mask) for phrase in printed}
        small = x_height(glyph for own in glyphs.values() for glyph in own)
        for phrase in printed:
            if phrase.text in _TICK_LOOKALIKES and _is_tick(window(self.mask, phrase.box)):
                phrase.text = "✓"
        has_ticks = any(phrase.text in _TICKS for phrase in printed)
        for phrase, own in glyphs.items():
            if has_ticks and phrase.text in _TICKS | _CROSSES:
                phrase.text = "✓" if phrase.text in _TICKS else "✗"
            text = with_true_sizes(phrase.text.translate(_USUAL_FORMS), own, small)
            phrase.text = with_usual_spelling(with_scripts(text, own, self._read_script))

    def _look(self, phrases: list[Block], look: tuple[float, float]) -> None:
        readings = ocr.recognise([crop(self.ink, phrase.box, look, phrase.turned) for phrase in phrases])
        for phrase, (text, confidence) in zip(phrases, readings, strict=True):
            phrase.readings.append(text)
            if confidence > phrase.confidence:
                phrase.text, phrase.confidence = text, confidence

    def _read_script(self, box: Box) -> str:
        if _is_dash(box):
            return "-"
        [(text, confidence)] = ocr.recognise([crop(self.ink, box, SCRIPT_LOOK)])
        return text.lower() if confidence > 0.8 and box.height > FLAT and text.isascii() else ""


def crop(ink: np.ndarray, box: Box, look: tuple[float, float] = FIRST_LOOK, turned: bool = False) -> Image.Image:
    """The box's print alone, dark on white, with the margins that the recogniser was trained on."""
    height, stretch = round(look[0] * CAP), look[1]
    pixels = np.rot90(window(ink, box, 2), -turned)
    spare, side = max(height - len(pixels), 2), round(SIDE_MARGIN * height)
    image = Image.fromarray(255 - np.pad(pixels, ((spare // 2, spare - spare // 2), (side, side))))
    return image.resize((round(image.width * stretch), image.height), Image.Resampling.BILINEAR)


def _is_dash(box: Box) -> bool:
    """The recogniser takes a lone dash for noise or for the Chinese numeral one."""
    return box.height < FLAT and box.width > 1.4 * box.height


def _is_tick(pixels: np.ndarray) -> bool:
    """A V whose left arm is short."""
    height, width = pixels.shape
    left, right = pixels[:, : width * 3 // 10], pixels[:, width * 7 // 10 :]
    has_short_arm = left[height * 3 // 10 : height * 13 // 20].any() and not left[: height // 4].any()
    return bool(has_short_arm and not right[height * 2 // 3 :].any())
