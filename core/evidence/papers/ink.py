"""Finds what is drawn on a page by rendering it, so that clipped, white and hidden objects count for nothing."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from core.evidence.geometry import Box
from core.evidence.papers.boxes import padded
from core.evidence.papers.document import Document
from core.evidence.papers.text import Page

# Pixels along a page's longer side: about 1.5 a point, which keeps a rule apart from the text beside it.
RESOLUTION = 1250
# Grey levels from the paper's own. Pale shading counts, and the ripples of JPEG do not.
CONTRAST = 10
# A blot that lies mostly within the boxes of text is that text.
TEXT_SHARE = 0.6
RULE_THICKNESS, RULE_LENGTH = 3, 30
# A frame's border, round corners included, keeps within this many points of its outline.
BORDER = 6


def is_rule(box: Box) -> bool:
    return box.height <= RULE_THICKNESS and box.width >= RULE_LENGTH


class Ink:
    """The marks on a page that was given `turn` clockwise quarter turns."""

    def __init__(self, document: Document, page: Page, turn: int) -> None:
        self._scale = RESOLUTION / max(page.size)
        grey = np.asarray(document.render(page.index, turn, page.frame(turn), self._scale).convert("L"))
        paper = np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
        self._marks = cv2.absdiff(grey, np.full_like(grey, paper)) > CONTRAST
        self.lines = [line for line in page.lines if self._marks[self._window(page.box_of(line, turn))].any()]
        """The lines that can be seen. A figure cut from another page brings the rest of that page's text along."""
        self._text = np.zeros_like(self._marks)
        for line in self.lines:
            self._text[self._window(padded(page.box_of(line, turn), 1))] = True

    def graphics(self, captions: Sequence[Box] = ()) -> list[Box]:
        """The blots that are not text. A frame or a shaded panel around a caption is cut off from it."""
        marks = self._marks.copy()
        labels, boxes = self._blots(marks)
        for label, box in boxes.items():
            for caption in captions:
                if box.contains(*caption.centre) and box.width > caption.width / 2:
                    if (labels[self._window(padded(box, -BORDER))] == label).any():
                        band = Box(box.left, caption.top - 1, box.right, caption.bottom + 1)
                        marks[self._window(band)] &= labels[self._window(band)] != label
                    else:
                        marks[labels == label] = False
        return list((self._blots(marks)[1] if captions else boxes).values())

    def _blots(self, marks: np.ndarray) -> tuple[np.ndarray, dict[int, Box]]:
        count, labels, stats, _ = cv2.connectedComponentsWithStats(marks.view(np.uint8))
        in_text = np.bincount(labels[self._text], minlength=count)
        drawn: Iterable[int] = np.flatnonzero(in_text < TEXT_SHARE * stats[:, cv2.CC_STAT_AREA]).tolist()
        corners = np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]]) / self._scale
        return labels, {label: Box(*corners[label].tolist()) for label in drawn if label}

    def _window(self, box: Box) -> tuple[slice, slice]:
        left, top, right, bottom = (max(0, round(edge * self._scale)) for edge in box)
        return slice(top, bottom), slice(left, right)
