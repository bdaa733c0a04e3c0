"""What holds for all the pages of a paper."""

from collections.abc import Sequence

from core.evidence.papers.body import learn_body
from core.evidence.papers.captions import caption_heads
from core.evidence.papers.document import Document
from core.evidence.papers.ink import learn_stationery
from core.evidence.papers.margins import line_numbers, running_strips
from core.evidence.papers.text import Page

# A page of running text has this many full lines, and a few such pages show what every page has in common.
PROSE_PAGE_LINES, STATIONERY_PAGES = 10, 5


class Paper:
    def __init__(self, document: Document, pages: Sequence[Page]) -> None:
        self.document, self.pages = document, pages
        self.body = learn_body(pages)
        self.heads = caption_heads(pages, self.body)
        self.strips = running_strips(pages, self.body)
        self.line_numbers = line_numbers(pages, self.body)
        plain = {page for page in pages if not any(line in self.heads for line in page.lines)}
        own = [line for page in pages for line in page.lines if page in plain or self.body.fills_column(line)]
        self.fonts = {line.font.name for line in own} | {line.first_font.name for line in self.heads}
        # The first page has a design of its own.
        prose = [page for page in pages[1:] if sum(map(self.body.fills_column, page.lines)) >= PROSE_PAGE_LINES]
        prose.sort(key=lambda page: sum(line in self.heads for line in page.lines))
        self.stationery = learn_stationery(document, prose[:STATIONERY_PAGES])
