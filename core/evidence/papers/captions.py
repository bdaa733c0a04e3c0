"""Finds captions, and tells them from sentences that happen to start a line with "Table 2"."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property

from core.evidence.geometry import Box, enclosing
from core.evidence.papers.body import INDENT_EMS, LEADING_TOLERANCE, Body, same_row, same_size
from core.evidence.papers.labels import Label, leading_label
from core.evidence.papers.text import Line, Page

# In ems of the caption. Justification stretches a space no further than this.
SPACE = 1.6
_CONTINUED = r"cont(?:inued|inuation|['’]?d)?\b(?!-)"
CONTINUED = re.compile(rf"\W*{_CONTINUED}|.{{0,200}}\(\W*{_CONTINUED}\.?\)", re.I)
POINTER = re.compile(r"\(?\b(?:(?:legend|caption) )?continued (?:on|from) (?:the )?\w+ page\W*", re.I)
# What follows the label in a caption without punctuation: a capital or a digit, perhaps after panel letters.
TITLE = re.compile(r"(\(?[a-z]([-–,][a-z])?[),]? )?[(\[“\"‘']?([A-Z0-9]|[a-z]+[A-Z]|[^\x00-\x7f])")
LEADER = re.compile(r"(\. ?){5}")


@dataclass(frozen=True, eq=False)
class Caption:
    label: Label
    lines: tuple[Line, ...]

    @cached_property
    def box(self) -> Box:
        return enclosing(line.box for line in self.lines)

    @property
    def continues(self) -> bool:
        """Whether it heads a later part of an exhibit: "Table 2 (continued)"."""
        return bool(CONTINUED.match(" ".join([self.label.rest, *(line.text for line in self.lines[1:3])])))


def caption_heads(pages: Sequence[Page], body: Body) -> dict[Line, Label]:
    """The lines that open a caption."""
    heads = {
        line: label
        for page in pages
        for line in page.lines
        if (label := leading_label(line.text)) and _opens_caption(line, label, page, body)
    }
    styles = {line: _style(line, label) for line, label in heads.items()}
    usage = Counter(styles.values())

    def is_sentence(line: Line, label: Label) -> bool:
        """Whether a line of prose that follows a float only looks like a caption, given how the others are set."""
        ends_paragraph = body.sets(line) and body.is_flush(line) and label.mark == "." and not label.rest
        if not (body.fills_column(line) or ends_paragraph) or CONTINUED.match(label.rest):
            return False
        commoner = [other for other in heads if usage[styles[other]] > usage[styles[line]]]
        is_plain = usage[styles[line]] == 1 and line.first_font == line.font
        return any(
            heads[other][:2] == label[:2] or (is_plain and heads[other].kind == label.kind and not body.sets(other))
            for other in commoner
        )

    return {line: label for line, label in heads.items() if not is_sentence(line, label)}


def _style(line: Line, label: Label) -> tuple[bytes, int, bool, str]:
    """How a label is set: its font, whether its word is cut short, and its punctuation."""
    return line.first_font.name, round(line.first_font.size), line.words[0].text.endswith("."), label.mark


def _opens_caption(line: Line, label: Label, page: Page, body: Body) -> bool:
    titled = label.mark or not label.rest or TITLE.match(label.rest) or CONTINUED.match(label.rest)
    if not titled or LEADER.search(label.rest) or is_pointer(line):
        return False
    place = page.lines.index(line)
    for before in page.lines[place - 1 : place]:
        if same_row(before, line) and 0 < line.box.left - before.box.right < SPACE * line.size and not label.mark:
            return False
    return not any(_leads_into(other, line, body) for other in page.lines)


def _leads_into(upper: Line, line: Line, body: Body) -> bool:
    """Whether the line only carries on the sentence above it."""
    leading = LEADING_TOLERANCE * (body.leading if body.sets(line) else 1.2 * line.size)
    return (
        upper.turn == line.turn
        and same_size(upper.size, line.size)
        and line.size / 2 < line.baseline - upper.baseline < leading
        and upper.font.name in (line.first_font.name, line.font.name)
        and abs(upper.box.left - line.box.left) < INDENT_EMS * line.size
        and upper.box.width > 0.8 * line.box.width
        and len(upper.words) > 3
        and not upper.text.endswith(".")
    )


def is_pointer(line: Line) -> bool:
    """Whether a line says only "Continued on next page", or the like."""
    label = leading_label(line.text)
    if label:
        return bool(re.fullmatch(r"\W*continued on (the )?next page\W*", label.rest, re.I))
    return bool(POINTER.fullmatch(line.text) or (len(line.words) == 1 and CONTINUED.match(line.text)))


def whole_words(pages: Sequence[Page]) -> set[str]:
    """The paper's words in lower case, less those that the end of a line broke in two."""
    text = "\n".join(line.text for page in pages for line in page.lines).lower()
    return {word for word in re.findall(r"\w+(?:-\n?\w+)*", text) if "\n" not in word}


def caption_text(lines: Sequence[Line], vocabulary: Container[str]) -> str:
    """Joins the lines. A hyphen that ends one stays only where it seems to belong to the word."""
    text = ""
    for line in lines:
        before, after = re.search(r"([\w-]+)-$", text), re.match(r"\w+", line.text)
        if before and after:
            text = (text if _is_compound(before[1], after[0], vocabulary) else text[:-1]) + line.text
        else:
            text = f"{text} {line.text}"
    return " ".join(POINTER.sub("", text).split())


def continuation(text: str) -> str:
    """A continued caption, without its label and the word that says so."""
    label = leading_label(text)
    return re.sub(rf"\(?\W*\b{_CONTINUED}\W*", " ", label.rest if label else text, count=1, flags=re.I).strip()


def _is_compound(before: str, after: str, vocabulary: Container[str]) -> bool:
    if (before + after).lower() in vocabulary:
        return False
    if f"{before}-{after}".lower() in vocabulary or not (before.isalpha() and after.isalpha()):
        return True
    return before[-1].isupper() != after[0].isupper() or (before.lower() in vocabulary and after.lower() in vocabulary)
