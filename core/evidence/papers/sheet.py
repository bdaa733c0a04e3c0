"""One page, turned one way: its captions, and the parts of exhibits that they name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.evidence.geometry import Box, Word, enclosing
from core.evidence.papers.body import Body, prose_lines
from core.evidence.papers.boxes import gap, gap_across, padded, turned
from core.evidence.papers.captions import CONTINUED, POINTER, Caption, whole_caption
from core.evidence.papers.document import Document
from core.evidence.papers.ink import Ink, is_rule
from core.evidence.papers.labels import Label
from core.evidence.papers.regions import Anchor, Layout, find_regions, region_under
from core.evidence.papers.text import Line, Page

# In ems: a rule this near a running head belongs to it, and one this near a paragraph boxes it in.
HEAD_RULE_GAP, BOX_PADDING = 0.9, 0.9
# In ems: two parts of one table differ in width by no more than this.
WIDTH_TOLERANCE = 1
# A figure that has a page to itself takes up at least this share of it.
PLATE_SHARE = 0.1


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
    def __init__(
        self, document: Document, page: Page, turn: int, heads: Mapping[Line, Label], margins: Sequence[Box], body: Body
    ) -> None:
        self.page, self.turn, self._em = page, turn, body.size
        ink = Ink(document, page, turn)
        own_heads = [line for line in ink.lines if line in heads and line.turn == turn]
        strips = [turned(strip, page.size, turn) for strip in margins]
        # The header row of a long table repeats from page to page too, but under its caption.
        strips = [strip for strip in strips if not any(strip.contains(*head.box.centre) for head in own_heads)]
        boxes = {line: page.box_of(line, turn) for line in ink.lines}
        lines = [line for line, box in boxes.items() if not self._in_margin(box, strips)]

        upright, drawn = [line for line in lines if line.turn == turn and line not in heads], ink.graphics()
        self.captions = [whole_caption(head, heads[head], upright, drawn, body) for head in own_heads]
        caption_boxes = [caption.box for caption in self.captions]
        graphics = [
            box
            for box in ink.graphics(caption_boxes)
            if not self._in_margin(box, strips)
            and not any(padded(caption, 1).contains(*box.centre) for caption in caption_boxes)
        ]
        lines = [
            line
            for line in lines
            if not any(caption.contains(*boxes[line].centre) for caption in caption_boxes) and not _is_pointer(line)
        ]
        panels = self._panels(graphics, caption_boxes)
        prose = {
            line
            for line in prose_lines(lines, body)
            if not any(panel.contains(*boxes[line].centre) for panel in panels)
        }
        self._prose = [boxes[line] for line in prose]
        self._lines = {line: boxes[line] for line in lines if line not in prose}
        self._layout = Layout(graphics, list(self._lines.values()), self._prose + caption_boxes, body.size)

    def parts(self) -> dict[Caption, Part | None]:
        regions = find_regions([Anchor(caption.box, caption.label.kind) for caption in self.captions], self._layout)
        return {caption: box and self._part(box) for caption, box in zip(self.captions, regions, strict=True)}

    def ends_with(self, part: Part) -> bool:
        """Whether the part runs to the foot of the page."""
        under = any(box.top > part.box.bottom and gap_across(box, part.box) < 0 for box in self._layout.barriers)
        return not under and part.box.bottom > 0.8 * part.frame.height

    def rest_of(self, table: Part) -> Part | None:
        """The rows that open this page, if they carry on a table from the page before without saying so."""
        top = min((box.top for box in [*self._layout.graphics, *self._layout.text]), default=0)
        if any(box.top < top and gap_across(box, table.box) < 0 for box in self._layout.barriers):
            return None
        box = region_under(Anchor(table.box._replace(top=top, bottom=top), "table"), self._layout)
        if not box or abs(box.width - table.box.width) > WIDTH_TOLERANCE * self._em:
            return None
        return None if any(part and gap(part.box, box) < 0 for part in self.parts().values()) else self._part(box)

    def plate(self) -> Part | None:
        """All that is on a page with a large drawing and neither prose nor captions."""
        if self._layout.barriers or not self._layout.graphics:
            return None
        drawn, frame = enclosing(self._layout.graphics), self.page.frame(self.turn)
        if drawn.width * drawn.height < PLATE_SHARE * frame.width * frame.height:
            return None
        return self._part(enclosing([drawn, *(box for box in self._layout.text if gap(box, drawn) < 3 * self._em)]))

    def _part(self, box: Box) -> Part:
        lines = [line for line, place in self._lines.items() if box.contains(*place.centre)]
        words = tuple(
            Word(word.text, turned(word.box, self.page.frame(line.turn)[2:], self.turn - line.turn))
            for line in lines
            for word in line.words
        )
        letters = sum(box.contains(*mark.centre) and 2 < mark.height < 2 * self._em for mark in self._layout.graphics)
        typeset = letters < 2 * len(words) and not any(line.font.hidden for line in lines)
        return Part(self.page.index, self.turn, box, self.page.frame(self.turn), words, typeset)

    def _in_margin(self, box: Box, strips: Sequence[Box]) -> bool:
        thin = is_rule(box) or is_rule(Box(box.top, box.left, box.bottom, box.right))
        return any(padded(strip, HEAD_RULE_GAP * self._em * thin).contains(*box.centre) for strip in strips)

    def _panels(self, graphics: Sequence[Box], captions: Sequence[Box]) -> list[Box]:
        """Where even full lines of text belong to an exhibit: within a drawing, or between the rules of a table."""
        frame = self.page.frame(self.turn)
        panels = [box for box in graphics if 2 * self._em < box.height and box.width > frame.width / 4]
        return [box for box in panels if box.height * box.width < 0.8 * frame.height * frame.width]


def _is_pointer(line: Line) -> bool:
    """Whether a line says only "Continued on next page", or the like."""
    return len(line.words) <= 6 and bool(
        POINTER.search(line.text) or (len(line.words) == 1 and CONTINUED.match(line.text))
    )
