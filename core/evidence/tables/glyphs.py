"""Corrects a reading by where its glyphs sit: the recogniser flattens 10⁵ to 105, and takes × for x."""

import re
from itertools import groupby
from statistics import median
from typing import NamedTuple

import numpy as np

from core.evidence.geometry import Box
from core.evidence.tables.layout import CAP, Block
from core.evidence.tables.masks import runs, window
from core.evidence.tables.phrases import trimmed

SUPERSCRIPTS = str.maketrans("0123456789+-−–=()abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
SUBSCRIPTS = str.maketrans("0123456789oO", "₀₁₂₃₄₅₆₇₈₉₀₀")
# What a capital really is when its glyph is only as tall as an x.
SHORT_FORMS = dict(zip("CSVWXZOTK", "csvwxzoτκ", strict=True))


class Glyph(NamedTuple):
    """One character, or several that touch. `foot` and `head` are heights above the baseline, in capitals."""

    box: Box
    foot: float
    head: float
    raised: bool


def glyphs_of(phrase: Block, mask: np.ndarray) -> list[Glyph]:
    box, baseline = phrase.box, phrase.middle + CAP / 2
    boxes = [
        glyph
        for start, stop in runs(window(mask, box).any(axis=0))
        for glyph in trimmed(mask, box._replace(left=box.left + start, right=box.left + stop))
    ]
    heights = [((baseline - glyph.bottom) / CAP, (baseline - glyph.top) / CAP) for glyph in boxes]
    standing = [head for foot, head in heights if foot < 0.15 and head > 0.5]
    usual_head = min(median(standing), 1.0) if standing else np.inf

    def is_raised(foot: float, head: float) -> bool:
        # A superscript minus floats at two thirds of a capital or more; an ordinary one, at half or less.
        return foot > 0.6 if head - foot < 0.25 else foot > 0.24 and head > max(usual_head + 0.04, 0.9)

    return [
        Glyph(glyph, foot, head, bool(standing) and is_raised(foot, head) and head - foot < 0.9)
        for glyph, (foot, head) in zip(boxes, heights, strict=True)
    ]


def lines_up(text: str, glyphs: list[Glyph]) -> bool:
    return len(glyphs) == len("".join(text.split()))


def corrected(text: str, glyphs: list[Glyph], exact: bool) -> str:
    """Pairs characters with glyphs from the right. An `exact` text keeps its letters and only gains scripts."""
    characters = list(text)
    places = [index for index, character in enumerate(text) if not character.isspace()]
    pairs = list(zip(places[::-1], glyphs[::-1], strict=False))[::-1]
    for raised, group in groupby(pairs, key=lambda pair: pair[1].raised):
        for index, glyph in group:
            character = text[index]
            if raised:
                characters[index] = character.translate(SUPERSCRIPTS)
            elif character in "0123456789oO" and _is_subscript(glyph) and _follows_its_base(characters[:index]):
                characters[index] = character.translate(SUBSCRIPTS)
            elif not exact:
                characters[index] = _by_size(character, glyph)
    return "".join(characters)


def _is_subscript(glyph: Glyph) -> bool:
    return glyph.foot < -0.11 and glyph.head < 0.62 and glyph.head - glyph.foot < 0.85


def _follows_its_base(before: list[str]) -> bool:
    """A digit under a lone letter or a number is an index; the rest of a lowered word or "±0.3" stays plain."""
    return bool(re.search(r"(^|\W)[^\W\d_][₀-₉]*$|^[0-9.]+[₀-₉.]*$", "".join(before)))


def _by_size(character: str, glyph: Glyph) -> str:
    if character in "xX" and glyph.foot > 0.04 and glyph.head < 0.92:
        return "×"
    if character in SHORT_FORMS and abs(glyph.foot) < 0.1 and glyph.head < 0.78:
        return SHORT_FORMS[character]
    return character
