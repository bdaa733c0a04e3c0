"""Finds and reads text in a picture with PP-OCR. The engine loads on first use and is shared between threads."""

import os
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

from PIL import Image

from core.errors import InputError
from core.evidence.geometry import Box, Word


class Engine(Protocol):
    def detect(self, image: Image.Image) -> list[Box]: ...

    def recognise(self, crops: Sequence[Image.Image]) -> list[tuple[str, float]]: ...


_loading = threading.Lock()


@cache
def _load(name: str, models: str) -> Engine:
    if name == "paddleocr":
        from core.evidence.ocr.paddle import PaddleEngine

        return PaddleEngine(Path(models).expanduser() if models else None)
    if name != "rapidocr":
        raise InputError(f"TOOLSCIVER_OCR is {name!r}; it can be rapidocr or paddleocr.")
    if models:
        raise InputError("TOOLSCIVER_OCR_MODELS needs TOOLSCIVER_OCR=paddleocr.")
    from core.evidence.ocr.rapid import RapidEngine

    return RapidEngine()


def _engine() -> Engine:
    with _loading:
        return _load(os.environ.get("TOOLSCIVER_OCR") or "rapidocr", os.environ.get("TOOLSCIVER_OCR_MODELS", ""))


def detect(image: Image.Image) -> list[Box]:
    """A box around each run of text, with a margin, from top to bottom. Slanted text gets its upright bounds."""
    return sorted(_engine().detect(image), key=lambda box: (box.top, box.left))


def recognise(crops: Sequence[Image.Image]) -> list[tuple[str, float]]:
    """The text and confidence of each upright, single-line crop; ("", 0.0) where there is none.

    Time is proportional to the crops' summed width-to-height ratios. A margin of a quarter of the text's height
    reads best.
    """
    usable = [crop for crop in crops if crop.width and crop.height]
    readings = iter(_engine().recognise(usable) if usable else ())
    found = [next(readings) if crop.width and crop.height else ("", 0.0) for crop in crops]
    return [(text.strip(), confidence) if text.strip() else ("", 0.0) for text, confidence in found]


def read_words(image: Image.Image) -> list[Word]:
    """Every run of horizontal text."""
    boxes = detect(image)
    readings = recognise([image.crop(box) for box in boxes])
    return [Word(text, box, confidence) for box, (text, confidence) in zip(boxes, readings, strict=True) if text]
