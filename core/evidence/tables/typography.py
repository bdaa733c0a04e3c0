"""Corrects a reading by where its glyphs sit: the recogniser flattens 10⁵ to 105, and takes × for x."""

import re
from collections.abc import Callable, Iterable
from statistics import median

from core.evidence.geometry import Box
from core.evidence.tables.glyphs import Glyph, paired

SUPERSCRIPTS = str.maketrans("0123456789+-−–=()abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
SUBSCRIPTS = str.maketrans("0123456789oO", "₀₁₂₃₄₅₆₇₈₉₀₀")
# What a capital really is when its glyph is only as tall as an x.
SHORT_FORMS = dict(zip("CSVWXZOTK€", "csvwxzoτκϵ", strict=True))
TALLEST_X = 0.8  # in capitals
_MISTAKABLE = re.compile(r"\d\s*[xX]|[xX]\s*\d|[A-Za-z]-?\d0|[CSVWXZOTK€](?![a-z]{2})")
# A digit under a lone letter or a number is an index; the rest of a lowered word or of "±0.3" stays plain.
_INDEXED = re.compile(r"(^|[\W₀-₉])[^\W\d_][₀-₉]*$|^[0-9.]+[₀-₉.]*$")
_SLIPS = [
    (re.compile(slip), printed)
    for slip, printed in (
        # Brackets that do not match, except around the two ends of an interval.
        (r"[\[{]([^][(){},;]+)\)", r"(\1)"),
        (r"\(([^][(){},;]+)[]}](?![^(]*\))", r"(\1)"),
        (r"\{%\}|\(%[6b]\)", "(%)"),
        (r"\b(9[059]) ?(?:%|96?) ?C[l1I]\b", r"\1% CI"),
    )
]


def with_usual_spelling(text: str) -> str:
    """Mends the slips that small print causes and that no writer makes."""
    for slip, printed in _SLIPS:
        text = slip.sub(printed, text)
    return text


def x_height(glyphs: Iterable[Glyph]) -> float:
    heads = [glyph.head for glyph in glyphs if abs(glyph.foot) < 0.1 and 0.5 < glyph.head <= TALLEST_X]
    return median(heads) if heads else TALLEST_X


def with_scripts(text: str, glyphs: list[Glyph], read_alone: Callable[[Box], str] | None = None) -> str:
    """Sets superscripts and subscripts as such. `read_alone` supplies the raised glyphs that the text lacks."""
    if not any(glyph.raised or glyph.foot < -0.1 for glyph in glyphs):
        return text
    pieces, done, base = "", 0, None
    for span, glyph in paired(text, glyphs):
        pieces += text[done : span.start]
        piece, after, done = text[span], text[span.stop :], span.stop
        # The top of a broken letter looks raised too.
        inside_word = pieces[-1:].isalpha() and re.match("[a-z]" if piece.isalpha() or not piece else "[a-z]{2}", after)
        if glyph.raised and not inside_word:
            if not piece and read_alone and not after[:1].isdigit():
                piece = read_alone(glyph.box)
            piece = piece.translate(SUPERSCRIPTS)
        elif base and _hangs_from(base, glyph):
            if _INDEXED.search(pieces) and not re.match("[a-z]", after):
                piece = piece.translate(SUBSCRIPTS)
        elif glyph.head > 0.5:
            base = glyph
        pieces += piece
    return pieces + text[done:]


def _hangs_from(base: Glyph, glyph: Glyph) -> bool:
    """Old-style figures reach below the line too, but they are full size and level with their neighbours on top."""
    lowered = glyph.foot < -0.1 and glyph.head < min(base.head - 0.1, 0.65)
    return lowered and 0.5 < glyph.head - glyph.foot < 0.85


def with_true_sizes(text: str, glyphs: list[Glyph], x_height: float) -> str:
    """Tells apart the characters that differ in little but size."""
    if not _MISTAKABLE.search(text):
        return text
    characters = list(text)
    for span, glyph in paired(text, glyphs):
        before, character, after = text[: span.start], text[span], text[span.stop :]
        short = abs(glyph.foot) < 0.12 and 0.5 < glyph.head < min(x_height + 0.12, TALLEST_X)
        beside_digit = before.rstrip()[-1:].isdigit() or after.lstrip()[:1].isdigit()
        if character in ("x", "X") and beside_digit and glyph.head < 0.9:
            if glyph.foot > 0.07 or glyph.head > x_height + 0.07:
                characters[span] = "×"
        elif short and character == "0" and re.search(r"[A-Za-z]-?[3-579]$", before):
            if all(other.foot > -0.1 for other in glyphs):  # with old-style figures, a zero is this short
                characters[span] = "o"
        elif short and character in SHORT_FORMS and not (before[-1:].isalpha() or re.match("[a-z]{2}", after)):
            characters[span] = SHORT_FORMS[character]
    return "".join(characters)
