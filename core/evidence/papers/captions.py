"""Finds captions, and tells them from sentences that happen to start a line with "Table 2"."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property

from core.evidence.geometry import Box, enclosing
from core.evidence.papers.body import LEADING_TOLERANCE, Body, same_size
from core.evidence.papers.boxes import gap, gap_across
from core.evidence.papers.labels import Label, leading_label
from core.evidence.papers.text import Line, Page

# Distances are in ems of the caption. A tab may part the label from the title.
TITLE_GAP = 4
# Justification stretches a space no further than this.
SPACE = 1.6
LEADING = 1.55
# A label on a line of its own may stand further above its title.
TITLE_LEADING = 2.4
CONTINUED = re.compile(r"\W*(cont(inued|inuation|'?d|’d)?\b(?![-\w])|.{0,200}\(\W*cont(inued|'?d|’d)?\.?\))", re.I)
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
    """The lines that open a caption. Where two bear one label, the one in the paper's usual style is kept."""
    heads = {
        line: label
        for page in pages
        for line in page.lines
        if (label := leading_label(line.text)) and _opens_caption(line, label, page, body)
    }
    styles = {line: (line.first_font.name, round(line.first_font.size), label.mark) for line, label in heads.items()}
    usage = Counter(styles.values())
    best: dict[tuple[str, str], int] = defaultdict(int)
    for line, label in heads.items():
        best[label.kind, label.number] = max(best[label.kind, label.number], usage[styles[line]])
    return {
        line: label
        for line, label in heads.items()
        if usage[styles[line]] == best[label.kind, label.number]
        or not body.fills_column(line)
        or CONTINUED.match(label.rest)
    }


def _opens_caption(line: Line, label: Label, page: Page, body: Body) -> bool:
    titled = label.mark or not label.rest or TITLE.match(label.rest) or CONTINUED.match(label.rest)
    if not titled or LEADER.search(label.rest):
        return False
    for other in page.lines:
        if other.turn == line.turn and same_size(other.size, line.size) and other is not line:
            if _same_row(other, line) and 0 < line.box.left - other.box.right < SPACE * line.size and not label.mark:
                return False
            if _leads_into(other, line, body):
                return False
    return True


def _leads_into(upper: Line, line: Line, body: Body) -> bool:
    """Whether the line only carries on the sentence above it."""
    leading = LEADING_TOLERANCE * (body.leading if body.sets(line) else 1.2 * line.size)
    return (
        line.size / 2 < line.baseline - upper.baseline < leading
        and upper.font.name in (line.first_font.name, line.font.name)
        and abs(upper.box.left - line.box.left) < TITLE_GAP * line.size
        and upper.box.width > 0.8 * line.box.width
        and len(upper.words) > 3
        and not upper.text.endswith(".")
    )


def _same_row(first: Line, second: Line) -> bool:
    return abs(first.baseline - second.baseline) < max(first.size, second.size) / 2


def whole_caption(head: Line, label: Label, lines: Sequence[Line], graphics: Sequence[Box], body: Body) -> Caption:
    """Follows a caption from its first line through `lines`, the page's other text in that direction."""
    first_row = _row(head, lines, SPACE if label.rest else TITLE_GAP)
    block = _block(first_row, lines, graphics, body, bare=not label.rest and len(first_row) == 1)
    box = enclosing(line.box for line in block)
    # Under a wide figure, some journals flow the caption into a second column.
    for line in lines:
        beside = _same_row(line, head) and 0 < line.box.left - box.right < TITLE_GAP * head.size
        alike = same_size(line.size, block[-1].size) and abs(line.box.width - box.width) < 0.15 * box.width
        if beside and alike and len(block) > 1 and not body.sets(line):
            block += _block([line], lines, graphics, body, bare=False)
            break
    return Caption(label, tuple(block))


def _row(start: Line, lines: Sequence[Line], first_gap: float) -> list[Line]:
    row = [start]
    for line in sorted((line for line in lines if _same_row(line, start)), key=lambda line: line.box.left):
        space = (line.box.left - row[-1].box.right) / start.size
        # Whatever fills a column of its own is a neighbour across the gutter.
        reach = first_gap if row[-1].box.width < 15 * start.size else 1
        if line.box.left > row[-1].box.left and line.box.right > row[-1].box.right and space < reach:
            row.append(line)
    return row


def _block(row: list[Line], lines: Sequence[Line], graphics: Sequence[Box], body: Body, bare: bool) -> list[Line]:
    block = list(row)
    leading = max(LEADING, LEADING_TOLERANCE * body.leading / body.size)
    while True:
        box, last = enclosing(line.box for line in block), max(row, key=lambda line: line.box.width)
        below = [
            line
            for line in lines
            if line.baseline - last.baseline > 0.7 * last.size and gap_across(line.box, box) < 0 and line not in block
        ]
        if not below:
            return block
        nearest = min(below, key=lambda line: line.baseline - line.size)
        step = (nearest.baseline - last.baseline) / max(last.size, nearest.size)
        following = sorted((line for line in below if _same_row(line, nearest)), key=lambda line: line.box.left)
        if step > (max(leading, TITLE_LEADING) if bare else leading) or not _carries_on(block, following, bare):
            return block
        between = enclosing(line.box for line in following)._replace(top=last.baseline, bottom=nearest.baseline)
        if any(_parts(graphic, between, box) for graphic in graphics):
            return block
        if not bare and last.text.endswith(".") and body.fills_column(nearest) and not body.sets(last):
            return block
        if not bare:
            leading = min(leading, max(LEADING, step * LEADING_TOLERANCE))
        block += following
        row, bare = following, False


def _carries_on(block: Sequence[Line], row: Sequence[Line], bare: bool) -> bool:
    """Whether a row is set like more of this caption, and not like the head of a table or a section."""
    box, below = enclosing(line.box for line in block), enclosing(line.box for line in row)
    em = max(line.size for line in block)
    starts = [word.box.left for line in block[:2] for word in line.words[:4]] + [box.left]
    aligned = (
        any(abs(below.left - start) < em / 2 for start in starts)
        or abs(below.centre[0] - box.centre[0]) < em
        or 0 < box.left - below.left < TITLE_GAP * em
    )
    unbroken = all(gap_across(first.box, second.box) < SPACE * em for first, second in zip(row, row[1:], strict=False))
    return aligned and unbroken and (bare or max(row, key=lambda line: line.box.width).size < 1.1 * em)


def _parts(graphic: Box, between: Box, caption: Box) -> bool:
    """Whether a rule or a drawing starts between two rows. Underlining and symbols are too small to part them."""
    wide = graphic.width > 0.6 * max(between.width, caption.width)
    return wide and gap(graphic, between) < 0 and graphic.top > between.top + 1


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


def _is_compound(before: str, after: str, vocabulary: Container[str]) -> bool:
    if (before + after).lower() in vocabulary:
        return False
    if f"{before}-{after}".lower() in vocabulary or not (before.isalpha() and after.isalpha()):
        return True
    return before[-1].isupper() != after[0].isupper() or (before.lower() in vocabulary and after.lower() in vocabulary)
