"""The ink of letters: which blobs are glyphs, which are legend keys among them, and how they form lines."""

import re
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageOps

from core.evidence.charts.pixels import (
    STRONG,
    VISIBLE,
    at_border,
    chosen,
    chroma,
    commonest,
    components,
    contrast,
    depth,
    opened,
    window,
)
from core.evidence.charts.sheet import Label, Sheet
from core.evidence.geometry import Box, enclosing
from core.evidence.numbers import SUPERSCRIPT_DIGITS

LEGIBLE = 0.6
WORD_GAP = 1.15  # in letter heights; a space is narrower, even in a fixed-width font
OTHER_HUE = 60
_RAISED = str.maketrans("0123456789-−", SUPERSCRIPT_DIGITS + "⁻⁻")
_FLAT_POWER = re.compile(rf"(.*?[×x]\s?|)10\s?([-−⁻]?[0-9{SUPERSCRIPT_DIGITS}°]{{1,2}})")


def is_text(text: str, confidence: float) -> bool:
    """The recogniser reads markers and icons as symbols or as single ideographs."""
    return (
        confidence >= LEGIBLE
        and bool(re.search(r"[0-9A-Za-zÀ-ӿ%]|\w\w", text))
        and (text.isascii() or len(text) > 1 or text < "Ԁ")
    )


def crop_for_reading(pixels: np.ndarray, box: Box) -> Image.Image:
    """The text with a blank margin and no grid lines, so that neither they nor a tick are read as punctuation."""
    rows, columns = window(box, 3)
    crop = pixels[rows, columns].copy()
    paper = commonest(crop)
    ink = contrast(crop, paper)
    for axis in (0, 1):
        rule = ink.min(axis=axis, keepdims=True).astype(int)
        crop[(rule > VISIBLE) & (ink < rule + VISIBLE) & (rule < 0.6 * ink.max())] = paper
    text = Image.fromarray(crop[window(box.shifted(-columns.start, -rows.start), 1)])
    margin = round((box.width if box.height > 2 * box.width else box.height) / 4) + 1
    return ImageOps.expand(text, margin, tuple(int(level) for level in paper))


def lines_in(pixels: np.ndarray, region: Box) -> list[Box]:
    """Tight boxes around the pieces of text in one of the detector's regions."""
    rows, columns = window(region, 1)
    crop = pixels[rows, columns]
    if min(crop.shape[:2]) < 5:
        return []
    paper = commonest(crop)
    numbers, stats = _blobs(crop, paper, crossed=True)
    inside = ~at_border(numbers, stats)
    # The detector's margin is cut short at the picture's edge, where text may well touch it.
    if rows.start == 0 or columns.start == 0 or rows.stop >= pixels.shape[0] or columns.stop >= pixels.shape[1]:
        inside |= (stats[:, 2:4] - stats[:, :2]).max(axis=1) < min(crop.shape[:2])
    boxes = {number + 1: Box(*stats[number, :4].tolist()) for number in np.flatnonzero(inside).tolist()}
    margin = min(region.width, region.height) / 6
    whole = Box(region.left + margin, region.top + margin, region.right - margin, region.bottom - margin)
    if not boxes:
        return [whole]
    if region.height > 1.5 * region.width:
        return [enclosing(boxes.values()).shifted(columns.start, rows.start)]
    pieces = _pieces(crop, paper, numbers, boxes)
    if _runs_into_marks(chosen(numbers, ~inside), pieces, whole.shifted(-columns.start, -rows.start)):
        return [whole]
    return [piece.shifted(columns.start, rows.start) for piece in pieces]


def loose_glyphs(sheet: Sheet, labels: Sequence[Label]) -> np.ndarray:
    """The mask of letter-sized blobs that belong to none of these labels."""
    numbers, stats = components(sheet.ink > STRONG * 0.8)
    sides = stats[:, 2:4] - stats[:, :2]
    # Small letters run together, so a blob may be as long as a word if it is not a straight line.
    small = (sides.max(axis=1) < 2.5 * sheet.unit) | (
        (sides.max(axis=1) < 7 * sheet.unit)
        & (sides.min(axis=1) > sheet.unit / 2)
        & (stats[:, 4] < 0.6 * sides.prod(axis=1))
    )
    # Above the foot of the sheet, coloured blobs are markers and dashes, which would cost many readings to rule out.
    inked = numbers > 0
    tints = np.bincount(numbers[inked], chroma(sheet.pixels[inked]), len(stats) + 1)[1:] / stats[:, 4]
    lettered = (tints < 1.5 * OTHER_HUE) | (stats[:, 1] > 0.85 * sheet.height)
    return chosen(numbers, small & lettered) & ~sheet.mask_of(labels, 1)


def with_exponent(text: str, pixels: np.ndarray, box: Box) -> str:
    """Restores 10³ from "103" where the last glyph is raised."""
    match = _FLAT_POWER.fullmatch(text)
    if not match:
        return text
    crop = pixels[window(box, 1)]
    _, stats = _blobs(crop, commonest(crop))
    if len(stats) < 2 or stats[:, 3].max() - stats[stats[:, 2].argmax(), 3] < box.height / 5:
        return text
    return f"{match[1]}10{match[2].replace('°', '0').translate(_RAISED)}"


def _blobs(crop: np.ndarray, paper: np.ndarray, *, crossed: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """The components of the ink. If `crossed`, grid lines that run right through the crop are left out."""
    ink = contrast(crop, paper)
    level = np.clip(0.35 * ink.max(), VISIBLE, STRONG)
    # A pale legend key is fainter than the text beside it.
    mask = (ink > level) | opened((ink > VISIBLE) & (ink < level + VISIBLE), 5, 5)
    for axis in (0, 1) if crossed else ():
        rule = np.percentile(ink, 15, axis=axis, keepdims=True)
        mask &= (ink > rule + VISIBLE) | (rule <= VISIBLE)
    return components(mask)


def _pieces(crop: np.ndarray, paper: np.ndarray, numbers: np.ndarray, boxes: dict[int, Box]) -> list[Box]:
    """Cuts a line at wide gaps and at legend keys, which are left out."""
    height = float(np.percentile([box.height for box in boxes.values()], 75))
    ink = contrast(crop, paper)
    inks = {number: ink[window(box)] * (numbers[window(box)] == number) for number, box in boxes.items()}
    tints = {number: _tint(crop[window(box)][inks[number] > 0], paper) for number, box in boxes.items()}
    plain = (
        min(np.median(list(tints.values())), tints[max(boxes, key=lambda number: boxes[number].right)]) < OTHER_HUE / 2
    )
    pieces: list[list[Box]] = [[]]
    for number, box in sorted(boxes.items(), key=lambda item: item[1].left):
        gap = box.left - max(other.right for other in pieces[-1]) if pieces[-1] else np.inf
        coloured = plain and tints[number] > OTHER_HUE and box.width > height / 2
        # Letters that run together can look like a key, but not after a space.
        if gap > height / 3 and (coloured or _is_key(inks[number], height)):
            pieces.append([])
            continue
        if gap > WORD_GAP * max(height, crop.shape[0] / 2):
            pieces.append([])
        pieces[-1].append(box)
    return [box for box in (_without_specks(piece) for piece in pieces if piece) if box.height > height / 2]


def _without_specks(glyphs: Sequence[Box]) -> Box:
    """Leaves out a dotted grid line or a tick that follows the text."""
    height = max(glyph.height for glyph in glyphs)
    body = enclosing(glyph for glyph in glyphs if glyph.height > 0.4 * height)
    near = Box(body.left - 1.4 * height, body.top - height / 3, body.right + height / 2, body.bottom + height / 4)
    return enclosing(
        glyph
        for glyph in glyphs
        if glyph.height > 0.4 * height or (near.contains(*glyph.centre) and glyph.right <= near.right)
    )


def _tint(colours: np.ndarray, paper: np.ndarray) -> float:
    """How coloured a blob is; nothing on a coloured background, which tints the edges of every letter."""
    return float(chroma(colours.mean(axis=0))) if chroma(paper) < 2 * VISIBLE else 0


def _is_key(ink: np.ndarray, letter_height: float) -> bool:
    """A solid patch, an outlined square or a stretch of line: no letter is any of these."""
    blob, (height, width) = ink > 0, ink.shape
    if width > 1.7 * letter_height and blob[height // 2].all() and blob[:, [0, -1]].sum() < letter_height * 0.7:
        return True
    if min(height, width) < max(0.45 * letter_height, 5):
        return False
    # O, D and B have round corners.
    if min(height, width) > 6 and 0.55 < width / height < 2 and blob[[0, -1]].all() and blob[:, [0, -1]].all():
        return True
    framed = blob[:2].any(axis=0).all() and blob[-2:].any(axis=0).all() and blob[:, [0, -1]].mean() > 0.95
    solid = width >= 0.7 * height and depth(ink > 0.7 * ink.max()).max() > 0.36 * min(height, width)
    return bool(solid or (framed and width > 0.9 * height > 8))


def _runs_into_marks(lost: np.ndarray, pieces: Sequence[Box], whole: Box) -> bool:
    """Whether letters were lost because they touch a bar or a line, which leads out of the region."""
    if not pieces or enclosing(pieces).width > whole.width - whole.height * 0.7:
        return False
    strokes = lost & ~opened(lost, whole.height / 2.5, whole.height / 2.5)
    return bool(strokes[window(whole)].sum() > 0.15 * whole.height**2)
