"""Finds what is drawn on a page by rendering it, so that clipped, white and hidden objects count for nothing."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from scipy import ndimage

from core.evidence.geometry import Box
from core.evidence.papers.boxes import Size, padded
from core.evidence.papers.document import Document
from core.evidence.papers.text import Line, Page

# Pixels along a page's longer side: about 1.5 a point, which keeps a rule apart from the text beside it.
RESOLUTION = 1250
# Grey levels from the paper's own. Pale shading counts, and the ripples of JPEG do not.
CONTRAST = 10
# A blot that lies mostly within the boxes of text is that text, unless one row of it holds this many points of ink.
TEXT_SHARE, LONG_STROKE = 0.6, 100
# In points. Text larger than this is a watermark or a logo.
LARGEST_TEXT = 36
# Wider than the strokes of letters.
BRUSH = np.ones((5, 5), dtype=np.uint8)
RULE_THICKNESS, RULE_LENGTH = 3, 30
# A frame's border, round corners included, keeps within this many points of its outline.
BORDER = 6


def is_rule(box: Box) -> bool:
    return box.height <= RULE_THICKNESS and box.width >= RULE_LENGTH


class Stationery(NamedTuple):
    """What is printed on every page of one size: logos, rules and watermarks."""

    size: Size
    grey: np.ndarray
    """An unturned page that holds nothing else."""


def learn_stationery(document: Document, pages: Sequence[Page]) -> Stationery | None:
    """Takes the lightest shade at each place on some pages of running text."""
    alike = [page for page in pages if page.size == pages[0].size]
    if len(alike) < 2:
        return None
    greys = np.array([_grey(document, page) for page in alike])
    # Lines of text fall in the same places on every page, so they are painted over with what lies behind them.
    for grey, page in zip(greys, alike, strict=True):
        text = _mask(grey.shape, [page.box_of(line, 0) for line in _legible(page)], page)
        grey[text] = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, BRUSH)[text]
    # Of several pages, one may have a picture over the watermark.
    lightest = np.sort(greys, axis=0)[-2 if len(alike) > 3 else -1]
    return Stationery(pages[0].size, cv2.erode(lightest, BRUSH))


def _grey(document: Document, page: Page) -> np.ndarray:
    return np.asarray(document.render(page.index, 0, page.frame(0), RESOLUTION / max(page.size)).convert("L"))


def _legible(page: Page) -> list[Line]:
    return [line for line in page.lines if line.size <= LARGEST_TEXT]


def _window(box: Box, page: Page) -> tuple[slice, slice]:
    left, top, right, bottom = (max(0, round(edge)) for edge in box.scaled(RESOLUTION / max(page.size)))
    return slice(top, bottom), slice(left, right)


def _mask(shape: tuple[int, ...], boxes: Iterable[Box], page: Page) -> np.ndarray:
    mask = np.zeros(shape, dtype=bool)
    for box in boxes:
        mask[_window(padded(box, 1), page)] = True
    return mask


class Ink:
    """The marks on a page that was given `turn` clockwise quarter turns."""

    def __init__(self, document: Document, page: Page, turn: int, stationery: Stationery | None) -> None:
        self._page = page
        grey = _grey(document, page).astype(np.int16)
        paper = np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
        marks = abs(grey - int(paper)) > CONTRAST
        if stationery and stationery.size == page.size:
            marks &= (stationery.grey > paper - CONTRAST) | (grey + CONTRAST < stationery.grey)
        self._marks = np.ascontiguousarray(np.rot90(marks, -turn))

        # A figure that was cut from another page brings that page's text along, unseen.
        boxes = {line: page.box_of(line, turn) for line in _legible(page)}
        self.lines = {line: box for line, box in boxes.items() if self._marks[_window(box, page)].any()}
        self._text = _mask(self._marks.shape, self.lines.values(), page)
        self._labels, self._boxes = self._blots(self._marks)

    @property
    def graphics(self) -> list[Box]:
        """The blots that are not text."""
        return list(self._boxes.values())

    def cut_around(self, captions: Sequence[Box]) -> None:
        """Drops a frame that takes in a caption, and cuts the caption's rows out of a shaded panel that does."""
        marks = self._marks.copy()
        for label, box in self._boxes.items():
            for caption in captions:
                if box.contains(*caption.centre) and box.width > caption.width / 2:
                    is_frame = not (self._labels[_window(padded(box, -BORDER), self._page)] == label).any()
                    rows = box if is_frame else box._replace(top=caption.top - 1, bottom=caption.bottom + 1)
                    cut = _window(rows, self._page)
                    marks[cut] &= self._labels[cut] != label
        self._labels, self._boxes = self._blots(marks)

    def _blots(self, marks: np.ndarray) -> tuple[np.ndarray, dict[int, Box]]:
        count, labels, stats, _ = cv2.connectedComponentsWithStats(marks.view(np.uint8))
        points = max(self._page.size) / RESOLUTION
        in_text = np.bincount(labels[self._text], minlength=count) / stats[:, cv2.CC_STAT_AREA].clip(1)
        clear = ndimage.find_objects(np.where(self._text, 0, labels), count)
        boxes = {}
        for label, (left, top, width, height, _) in enumerate(stats.tolist()[1:], start=1):
            own = labels[top : top + height, left : left + width]
            has_stroke = width * points > LONG_STROKE and (own == label).sum(axis=1).max() * points > LONG_STROKE
            if in_text[label] >= TEXT_SHARE and not has_stroke:
                continue
            box = Box(left, top, left + width, top + height).scaled(points)
            # Without the letters that touch it, a rule is as thin as it was drawn.
            if rows := clear[label - 1] and clear[label - 1][0]:
                bare = box._replace(top=rows.start * points, bottom=rows.stop * points)
                box = bare if is_rule(bare) else box
            boxes[label] = box
        return labels, boxes
