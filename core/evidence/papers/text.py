"""Reads a page's text layer as lines of positioned words."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.evidence.geometry import Box, Word, enclosing
from core.evidence.papers.boxes import Size, turned, turned_size

# Distances are in ems. Fonts misstate their ascent and descent, so every glyph gets the same.
ASCENT, DESCENT = 0.75, 0.22
WORD_GAP = 0.25
# Wider than the spaces of justified text, narrower than the space between table cells or columns.
LINE_GAP = 1.0
# In a narrow justified caption, the space in "Figure 2" may stretch this far.
LABEL_GAP = 4
# Scripts stay this near the baseline, and accents and stacked scripts step back no further than this.
SCRIPT_SHIFT, BACKSTEP = 0.6, 2.5
SUPERSCRIPT_RISE, SUPERSCRIPT_SIZE = 0.2, 0.9
SUPERSCRIPTS = str.maketrans("0123456789+-−–=()abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
ACCENTS = dict(zip("´`¨ˆ˜¯˚ˇ¸˘˙", "\u0301\u0300\u0308\u0302\u0303\u0304\u030a\u030c\u0327\u0306\u0307", strict=True))
# In glyphs: PDFium may move an accent to the end of its line.
ACCENT_REACH = 200
UNKNOWN = "\ufffd"
# Control codes and private characters: what a font that names none of its glyphs gives.
UNNAMED = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffe\uffff]")


class Font(NamedTuple):
    name: bytes
    size: float
    turn: int
    """The clockwise quarter turns of the page that set this text upright."""
    hidden: bool
    """Whether it is not painted, as in the OCR layer of a scan."""


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    font: Font
    after_space: bool


@dataclass(frozen=True, eq=False)
class Line:
    """Words that follow each other closely on one baseline, placed on the page as turned to read them."""

    words: tuple[Word, ...]
    box: Box
    baseline: float
    font: Font
    """The font of most of its glyphs."""
    first_font: Font

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def size(self) -> float:
        return self.font.size

    @property
    def turn(self) -> int:
        return self.font.turn


@dataclass(frozen=True, eq=False)
class Page:
    index: int
    size: Size
    lines: tuple[Line, ...]

    def frame(self, turn: int) -> Box:
        return Box(0, 0, *turned_size(self.size, turn))

    def box_of(self, line: Line, turn: int) -> Box:
        """Where a line of any direction lies when the page is given these turns."""
        return turned(line.box, turned_size(self.size, line.turn), turn - line.turn)


def read_page(page: pdfium.PdfPage, index: int) -> Page:
    runs: list[list[Glyph]] = []
    with closing(page.get_textpage()) as layer:
        for glyph in _with_accents(list(_glyphs(layer.raw, Box(*page.get_bbox())))):
            if runs and _follows(runs[-1], glyph):
                runs[-1].append(glyph)
            else:
                runs.append([glyph])
    return Page(index, page.get_size(), tuple(map(_line, runs)))


def _glyphs(layer: raw.FPDF_TEXTPAGE, bounds: Box) -> Iterator[Glyph]:
    """The glyphs in the order in which they are drawn. `bounds` is in PDF space, where y runs upwards."""
    west, south, east, north = bounds
    rect, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    fonts: dict[int, Font] = {}
    after_space = False
    for index in range(raw.FPDFText_CountChars(layer)):
        text = _character(layer, index)
        if text.isspace() or not (owner := raw.FPDFText_GetTextObject(layer, index)):
            after_space |= text not in "\r\n"
            continue
        if (address := ctypes.addressof(owner.contents)) not in fonts:
            fonts[address] = _font(layer, index, owner)
        font = fonts[address]
        raw.FPDFText_GetLooseCharBox(layer, index, rect)
        raw.FPDFText_GetCharOrigin(layer, index, x, y)
        if font.size > 0 and west <= x.value <= east and south <= y.value <= north:
            match font.turn:
                case 0:
                    place = rect.left - west, rect.right - west, north - y.value
                case 1:
                    place = rect.bottom - south, rect.top - south, x.value - west
                case 2:
                    place = east - rect.right, east - rect.left, y.value - south
                case _:
                    place = north - rect.top, north - rect.bottom, east - x.value
            yield Glyph(text, *place, font, after_space)
        after_space = False


def _character(layer: raw.FPDF_TEXTPAGE, index: int) -> str:
    text = chr(min(raw.FPDFText_GetUnicode(layer, index), 0x10FFFF))
    if text.isprintable():
        return text
    if text == "\xad" or raw.FPDFText_IsHyphen(layer, index):
        return "-"
    return UNKNOWN if UNNAMED.match(text) and not raw.FPDFText_IsGenerated(layer, index) else text


def _font(layer: raw.FPDF_TEXTPAGE, index: int, owner: raw.FPDF_PAGEOBJECT) -> Font:
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(layer, index, matrix)
    raw.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    # The determinant over the advance is the glyph's height, whatever its slant.
    stretch = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    return Font(
        name=name.value,
        size=round(abs(raw.FPDFText_GetFontSize(layer, index)) * stretch, 1),
        turn=round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4,
        hidden=raw.FPDFTextObj_GetTextRenderMode(owner) == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
    )


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    """Joins each accent that was drawn on its own, as TeX's are, to the letter under it."""
    joined: set[int] = set()
    for index in [index for index, glyph in enumerate(glyphs) if glyph.text in ACCENTS]:
        accent = glyphs[index]
        for at in range(max(0, index - ACCENT_REACH), min(len(glyphs), index + ACCENT_REACH)):
            letter = glyphs[at]
            under = letter.left < (accent.left + accent.right) / 2 < letter.right and letter.text not in ACCENTS
            if under and abs(letter.baseline - accent.baseline) < SCRIPT_SHIFT * letter.font.size:
                glyphs[at] = letter._replace(text=unicodedata.normalize("NFC", letter.text + ACCENTS[accent.text]))
                joined.add(index)
                break
    return [glyph for index, glyph in enumerate(glyphs) if index not in joined]


def _follows(run: list[Glyph], glyph: Glyph) -> bool:
    last = run[-1]
    em, space = max(last.font.size, glyph.font.size), glyph.left - last.right
    if glyph.font.turn != last.font.turn or abs(glyph.baseline - last.baseline) > SCRIPT_SHIFT * em:
        return False
    # By the smaller font, so that a line's number in the margin stays apart from it.
    if -BACKSTEP * em < space < LINE_GAP * min(last.font.size, glyph.font.size):
        return True
    return 0 < space < LABEL_GAP * em and "".join(each.text for each in run).lower() in ("figure", "fig.", "table")


def _line(glyphs: list[Glyph]) -> Line:
    fonts = Counter(glyph.font for glyph in glyphs)
    font = fonts.most_common(1)[0][0]
    # In "10⁻¹²" most glyphs are raised, so the baseline is that of the largest.
    largest = max(each.size for each in fonts)
    baselines = sorted(glyph.baseline for glyph in glyphs if glyph.font.size >= SUPERSCRIPT_SIZE * largest)
    baseline = baselines[len(baselines) // 2]

    groups = [[glyphs[0]]]
    for glyph in glyphs[1:]:
        if glyph.after_space or glyph.left - groups[-1][-1].right > WORD_GAP * largest:
            groups.append([])
        groups[-1].append(glyph)
    words = tuple(_word(group, baseline, largest) for group in groups)
    return Line(words, enclosing(word.box for word in words), baseline, font, glyphs[0].font)


def _word(glyphs: list[Glyph], baseline: float, em: float) -> Word:
    text = "".join(
        glyph.text.translate(SUPERSCRIPTS)
        if glyph.font.size < SUPERSCRIPT_SIZE * em and baseline - glyph.baseline > SUPERSCRIPT_RISE * em
        else glyph.text
        for glyph in glyphs
    )
    # PDFium gives a character beyond the basic plane, such as a mathematical italic, as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    # Some typesetters build "±" by stacking two signs.
    text = text.replace("+−", "±")
    left, right = min(glyph.left for glyph in glyphs), max(glyph.right for glyph in glyphs)
    return Word(text, Box(left, baseline - ASCENT * em, right, baseline + DESCENT * em))
