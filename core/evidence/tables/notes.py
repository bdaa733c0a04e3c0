"""Parts a caption and a footnote from the table's own lines."""

import re
from itertools import pairwise

from core.evidence.tables.layout import CAP, Line, Rules, joined, level

SENTENCE_WORDS = 8
_CAPTION = re.compile(r"((supplementary|extended data|appendix)\s*)?tab(le|\.)\s*([A-Z]?\.?\d|[IVX]+\b)", re.IGNORECASE)
_FOOTNOTE = re.compile(r"[*∗†‡§¶]|(notes?|sources?|abbreviations?)\s*[:.]", re.IGNORECASE)


def split_notes(lines: list[Line], rules: Rules) -> tuple[str, list[Line], str]:
    """The caption, the table's lines and the footnote."""
    start = _caption_length(lines, rules)
    caption, lines = lines[:start], lines[start:]
    stop = _footnote_start(lines, rules)
    lines, after = lines[:stop], lines[stop:]
    split = next((index for index, line in enumerate(after) if _CAPTION.match(_text([line]))), len(after))
    return _text(caption + after[split:]), lines, _text(after[:split])


def _text(lines: list[Line]) -> str:
    return joined([block for line in lines for block in line]).text if lines else ""


def _is_prose(line: Line) -> bool:
    return all(right.box.left - left.box.right < 1.6 * CAP for left, right in pairwise(line))


def _caption_length(lines: list[Line], rules: Rules) -> int:
    start = next((index for index, line in enumerate(lines) if _CAPTION.match(_text([line]))), None)
    if start is None or not all(map(_is_prose, lines[:start])):
        # Unlabelled sentences above the top rule are no part of the table either.
        above = [line for line in lines if rules.horizontal and not rules.between(-1, level(line))]
        is_caption = above and all(map(_is_prose, above)) and len(_text(above).split()) >= SENTENCE_WORDS
        return len(above) if is_caption and len(above[0]) < 3 else 0
    for index in range(start + 1, len(lines)):
        if rules.between(level(lines[index - 1]), level(lines[index])) or not _is_prose(lines[index]):
            return index
    return len(lines)


def _footnote_start(lines: list[Line], rules: Rules) -> int:
    start = len(lines)
    for index in range(len(lines) - 1, 1, -1):
        text = _text([lines[index]])
        if not (_is_prose(lines[index]) or _CAPTION.match(text)):
            break
        if rules.between(level(lines[index]), float("inf")):
            break
        if rules.between(level(lines[index - 1]), level(lines[index])) or _FOOTNOTE.match(text) or _CAPTION.match(text):
            start = index
    return start
