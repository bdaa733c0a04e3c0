"""Follows a caption from its label to its last line."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.evidence.geometry import Box, enclosing
from core.evidence.papers.body import LEADING_TOLERANCE, Body, same_row, same_size
from core.evidence.papers.boxes import gap, gap_across, gap_down
from core.evidence.papers.captions import SPACE
from core.evidence.papers.labels import leading_label
from core.evidence.papers.text import Line

# Distances are in ems of the caption. A tab may part the label from the title, or justification two words.
TAB = 4
LEADING = 1.55
# A label on a line of its own may stand further above its title.
TITLE_LEADING = 2.4
# A hanging indent lines up with one of the first words: "Supplementary Table 1 | Title".
LABEL_WORDS = 5
# A heading is at least this much larger than the caption above it.
HEADING_SIZE = 1.1


@dataclass(frozen=True)
class Surroundings:
    lines: Sequence[Line]
    """The page's text in one direction, in the order in which it is drawn."""
    heads: Container[Line]
    graphics: Sequence[Box]
    body: Body

    def caption_from(self, head: Line) -> tuple[Line, ...]:
        block = self._block(self._first_row(head))
        # Under a wide figure, some journals flow the caption into a second column.
        if len(block) > 1 and (top := next((line for line in self.lines if self._flows_to(block, line)), None)):
            block += self._block([top])
        return tuple(block)

    def _first_row(self, head: Line) -> list[Line]:
        row = [head]
        beside = (line for line in self.lines if same_row(line, head) and line.box.right > head.box.right)
        for line in sorted(beside, key=lambda line: line.box.left):
            # What is drawn at another time is a neighbour across the gutter, unless it touches.
            is_next = self.lines.index(line) == self.lines.index(row[-1]) + 1
            reach = TAB if is_next or _is_bare(row) else 0.5
            if line in self.heads or gap_across(row[-1].box, line.box) > reach * head.size:
                break
            row.append(line)
        return row

    def _block(self, row: list[Line]) -> list[Line]:
        block = list(row)
        # A manuscript may double-space its captions, so the first step may be as long as the running text's.
        leading = max(LEADING, LEADING_TOLERANCE * self.body.leading / self.body.size)
        while following := self._row_under(block, last := _longest(row)):
            step = (_longest(following).baseline - last.baseline) / max(last.size, _longest(following).size)
            if step > (max(leading, TITLE_LEADING) if _is_bare(block) else leading):
                break
            if not _is_set_alike(block, following) or self._ends_between(block, last, following):
                break
            if not _is_bare(block):
                leading = min(leading, max(LEADING, step * LEADING_TOLERANCE))
            block += (row := following)
        return block

    def _row_under(self, block: Sequence[Line], last: Line) -> list[Line]:
        box = _box(block)
        below = [line for line in self.lines if line.baseline > last.baseline and not same_row(line, last)]
        below = [line for line in below if line not in block]
        under = [line for line in below if gap_across(line.box, box) < 0]
        if not under:
            return []
        nearest = min(under, key=lambda line: line.box.centre[1])
        return sorted((line for line in under if same_row(line, nearest)), key=lambda line: line.box.left)

    def _ends_between(self, block: Sequence[Line], last: Line, row: Sequence[Line]) -> bool:
        """Whether the row opens another caption, resumes the running text, or lies past a rule or drawing."""
        first = _longest(row)
        if any(line in self.heads for line in row):
            return True
        if last.text.endswith(".") and self.body.fills_column(first) and not _is_bare(block):
            is_short = last.box.width < first.box.width - TAB * last.size
            if not self.body.sets(last) or (is_short and first.box.width > _box(block).width + last.size):
                return True
        between = _box(row)._replace(top=last.baseline, bottom=first.box.top)
        # Underlining and symbols are too short to part two rows.
        least = max(TAB * last.size, 0.9 * between.width)
        return any(box.width > least and box.top > between.top and gap(box, between) <= 0 for box in self.graphics)

    def _flows_to(self, block: Sequence[Line], top: Line) -> bool:
        box = _box(block)
        return (
            same_row(top, block[0])
            and 0 < top.box.left - box.right < TAB * top.size
            and abs(top.box.width - box.width) < TAB * top.size
            and same_size(top.size, block[-1].size)
            and not (self.body.sets(top) or top in self.heads)
            and not any(
                line.baseline < top.box.top and gap_down(line.box, top.box) < top.size / 2
                for line in self.lines
                if gap_across(line.box, top.box) < 0
            )
        )


def _box(lines: Sequence[Line]) -> Box:
    return enclosing(line.box for line in lines)


def _longest(row: Sequence[Line]) -> Line:
    return max(row, key=lambda line: line.box.width)


def _is_bare(lines: Sequence[Line]) -> bool:
    """Whether a caption has only its label so far."""
    label = leading_label(lines[0].text)
    return len(lines) == 1 and label is not None and not label.rest


def _is_set_alike(block: Sequence[Line], row: Sequence[Line]) -> bool:
    """Whether a row looks like more of this caption, and not like the head of a table or a section."""
    box, below = _box(block), _box(row)
    em = max(line.size for line in block)
    last = _box([line for line in block if same_row(line, block[-1])])
    hanging = [word.box.left for line in block for word in line.words][:LABEL_WORDS] if last == box else []
    aligned = (
        any(abs(below.left - start) < em / 2 for start in [last.left, *hanging])
        or abs(below.centre[0] - last.centre[0]) < em
        or 0 <= last.left - below.left < TAB * em
    )
    justified = abs(below.right - box.right) < em / 4
    spaces = (gap_across(first.box, second.box) for first, second in pairwise(row))
    unbroken = max(spaces, default=0) < (TAB if justified else SPACE) * em
    return aligned and unbroken and (_is_bare(block) or _longest(row).size < HEADING_SIZE * em)
