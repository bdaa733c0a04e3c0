"""One page, turned one way: its captions, and the parts of exhibits that they name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from core.evidence.geometry import Box, Word, enclosing
from core.evidence.papers.body import is_wordy, prose_lines
from core.evidence.papers.boxes import gap, gap_across, gap_down, padded, turned, turned_size
from core.evidence.papers.captions import Caption, is_pointer
from core.evidence.papers.extent import Surroundings
from core.evidence.papers.growth import grow
from core.evidence.papers.ink import Ink, is_rule
from core.evidence.papers.layout import Anchor, Layout
from core.evidence.papers.paper import Paper
from core.evidence.papers.regions import find_regions
from core.evidence.papers.text import DESCENT, Page

# In ems: a rule this near a running head belongs to it, and one this near a paragraph boxes it in.
HEAD_RULE_GAP, CELL_PADDING = 0.9, 0.75
# In ems: the parts of one table differ in width by no more than this.
WIDTH_TOLERANCE = 1
# Shares of a page: a table that runs over reaches this far down, a figure on a page of its own covers this much,
# and a drawing that covers this much is the page's background.
FOOT, PLATE_SHARE, BACKGROUND_SHARE = 0.75, 0.1, 0.8
# In ems: how far from its drawing the labels of such a figure lie.
LABEL_REACH = 3


@dataclass(frozen=True)
class Part:
    """As much of an exhibit as lies on one page."""

    page: int
    turn: int
    box: Box
    frame: Box
    """The whole page."""
    words: tuple[Word, ...]
    typeset: bool
    """Whether the words are what is printed, and not a few notes around a bitmap or the OCR layer of a scan."""


class Sheet:
    def __init__(self, paper: Paper, page: Page, turn: int) -> None:
        self._page, self._turn, self._frame, self._em = page, turn, page.frame(turn), paper.body.size
        ink = Ink(paper.document, page, turn, paper.stationery)
        heads = [line for line in ink.lines if line in paper.heads and line.turn == turn]
        strips = [turned(strip, page.size, turn) for strip in paper.strips[page.index]]
        # The header row of a long table repeats from page to page too, but under its caption.
        strips = [strip for strip in strips if not _within(heads[0].box, [strip])] if heads else strips
        lines = {
            line: box
            for line, box in ink.lines.items()
            if not (self._in_margin(box, strips) or line in paper.line_numbers or line in paper.heads)
        }

        upright = [line for line in ink.lines if line.turn == turn and (line in lines or line in heads)]
        text = Surroundings(upright, set(heads), ink.graphics, paper.body)
        self._captions = [Caption(paper.heads[head], text.caption_from(head)) for head in heads]
        captions = [caption.box for caption in self._captions]
        ink.cut_around(captions)
        around = [_own_marks(caption, paper.body.width) for caption in self._captions]
        graphics = [box for box in ink.graphics if not (self._in_margin(box, strips) or _within(box, around))]
        lines = {line: box for line, box in lines.items() if not (_within(box, captions) or is_pointer(line))}

        panels = self._panels(graphics, list(lines.values()), captions)
        free = [line for line, box in lines.items() if not _within(box, panels)]
        prose = prose_lines(free, paper.body)
        self._lines = {line: box for line, box in lines.items() if line not in prose}
        self._layout = Layout(
            graphics=graphics,
            text=list(self._lines.values()),
            barriers=[lines[line] for line in prose] + captions,
            sentences=[lines[line] for line in free if is_wordy(line) and line.box.width > paper.body.width / 2],
            lettering=[box for line, box in self._lines.items() if line.font.name not in paper.fonts],
            display=[
                box
                for line, box in self._lines.items()
                if line.font.name in paper.fonts and line.size > self._em and not paper.body.sets(line)
            ],
            gutters=paper.body.gutters if turn == paper.body.turn else (),
            em=self._em,
        )

    @cached_property
    def parts(self) -> dict[Caption, Part | None]:
        """In reading order: down each column in turn. What spans the columns counts as the first's."""
        anchors = [Anchor(caption.box, caption.label.kind) for caption in self._captions]
        found = list(zip(self._captions, find_regions(anchors, self._layout), strict=True))

        def column(box: Box) -> int:
            return sum(middle < box.left for _, middle in self._layout.gutters)

        def place(item: tuple[Caption, Box | None]) -> tuple[int, float, float]:
            box = enclosing([item[0].box, item[1] or item[0].box])
            # Exhibits that stand side by side seldom start at quite the same height.
            level = [
                other.top for _, other in found if other and gap_down(other, box) < 0 and column(other) == column(box)
            ]
            return column(box), min(level, default=box.top), box.left

        return {caption: box and self._part(box) for caption, box in sorted(found, key=place)}

    def ends_with(self, part: Part) -> bool:
        """Whether the part runs to the foot of the page."""
        under = any(box.top > part.box.bottom and gap_across(box, part.box) < 0 for box in self._layout.barriers)
        return not under and part.box.bottom > FOOT * part.frame.height

    def rest_of(self, table: Part) -> Part | None:
        """The rows that open this page, if they carry on a table from the page before without saying so."""
        top = min((box.top for box in [*self._layout.graphics, *self._layout.text]), default=0)
        if any(box.top < top and gap_across(box, table.box) < 0 for box in self._layout.barriers):
            return None
        [box] = grow([(Anchor(table.box._replace(top=top, bottom=top), "table"), "below")], self._layout)
        if not box or abs(box.width - table.box.width) > WIDTH_TOLERANCE * self._em:
            return None
        return None if any(part and gap(part.box, box) < 0 for part in self.parts.values()) else self._part(box)

    def plate(self) -> Part | None:
        """All that is on a page with a large drawing and neither prose nor captions."""
        if self._layout.barriers or not self._layout.graphics:
            return None
        drawn = enclosing(self._layout.graphics)
        labels = [box for box in self._layout.text if gap(box, drawn) < LABEL_REACH * self._em]
        return self._part(enclosing([drawn, *labels])) if self._share(drawn) > PLATE_SHARE else None

    def _part(self, box: Box) -> Part:
        lines = [line for line, place in self._lines.items() if _within(place, [box])]
        words = tuple(
            Word(word.text, turned(word.box, turned_size(self._page.size, line.turn), self._turn - line.turn))
            for line in lines
            for word in line.words
        )
        letters = sum(_within(mark, [box]) and self._em / 4 < mark.height < self._em for mark in self._layout.graphics)
        filled = bool(words) and enclosing(word.box for word in words).height > box.height / 2
        typeset = filled and letters < len(words) and not any(line.font.hidden for line in lines)
        return Part(self._page.index, self._turn, box, self._frame, words, typeset)

    def _share(self, box: Box) -> float:
        return box.width * box.height / (self._frame.width * self._frame.height)

    def _in_margin(self, box: Box, strips: Sequence[Box]) -> bool:
        thin = is_rule(box) or is_rule(turned(box, self._page.size, 1))
        return _within(box, [padded(strip, HEAD_RULE_GAP * self._em * thin) for strip in strips])

    def _panels(self, graphics: Sequence[Box], text: Sequence[Box], captions: Sequence[Box]) -> list[Box]:
        """Where even full lines belong to an exhibit: within a drawing, or tight between two rules of one length."""
        wide = [box for box in graphics if box.width > self._frame.width / 4 and self._share(box) < BACKGROUND_SHARE]
        rules = sorted(filter(is_rule, wide), key=lambda rule: rule.top)
        rows = []
        for index, upper in enumerate(rules):
            lower = next((rule for rule in rules[index + 1 :] if gap_across(rule, upper) < 0), None)
            if lower and abs(lower.left - upper.left) + abs(lower.right - upper.right) < self._em / 2:
                row = enclosing([upper, lower])
                inside = [box for box in text if _within(box, [row])]
                if inside and not any(gap(row, caption) < 0 for caption in captions):
                    padding = max(gap_down(enclosing(inside), rule) for rule in (upper, lower))
                    rows += [row] if padding < CELL_PADDING * self._em else []
        return rows + [box for box in wide if box.height > 2 * self._em]


def _own_marks(caption: Caption, column: float) -> Box:
    """Where a mark is the caption's own. The top rule of a table may run through its descenders."""
    box, em = caption.box, caption.lines[0].size
    if caption.label.kind == "other":
        # An algorithm's caption lies under a rule that spans the column.
        box = box._replace(top=box.top - em / 2, right=box.left + column)
    return box._replace(bottom=box.bottom - DESCENT * em)


def _within(box: Box, areas: Sequence[Box]) -> bool:
    return any(area.contains(*box.centre) for area in areas)
