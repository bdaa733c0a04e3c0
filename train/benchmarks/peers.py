"""The best public readers of tables and charts, each as a function from a picture to a grid."""

from collections.abc import Sequence

import numpy as np
import torch
from matplotlib.font_manager import findfont
from PIL import ImageOps
from rapidocr import RapidOCR
from torchvision.transforms.functional import pil_to_tensor
from transformers import AutoImageProcessor, AutoModelForImageTextToText, AutoModelForObjectDetection, AutoProcessor

from core.evidence.geometry import Box, Word
from core.evidence.pictures import Picture
from train.benchmarks.metrics import Grid


class TableTransformer:
    """Table Transformer (Smock et al., 2022) finds rows, columns and merged cells, and PP-OCRv6 reads the text."""

    name = "Table Transformer + PP-OCRv6"
    CHECKPOINT = "microsoft/table-transformer-structure-recognition"
    # The same weights, laid out so that they load without the timm package.
    REVISION = "no_timm"
    # It was trained on tables with this many pixels of page around them, at this size.
    MARGIN, SHORT_SIDE, LONG_SIDE = 30, 800, 1000
    LEAST_SCORE = 0.5

    def __init__(self) -> None:
        size = {"shortest_edge": self.SHORT_SIDE, "longest_edge": self.LONG_SIDE}
        self._processor = AutoImageProcessor.from_pretrained(self.CHECKPOINT, size=size)
        self._model = AutoModelForObjectDetection.from_pretrained(self.CHECKPOINT, revision=self.REVISION)
        # The angle classifier turns short upright words over.
        self._ocr = RapidOCR(params={"Global.use_cls": False, "Global.log_level": "error"})

    @torch.inference_mode()
    def __call__(self, picture: Picture) -> Grid:
        page = ImageOps.expand(picture.pixels, self.MARGIN, "white")
        outputs = self._model(**self._processor(page, return_tensors="pt"))
        [found] = self._processor.post_process_object_detection(outputs, self.LEAST_SCORE, [(page.height, page.width)])
        parts: dict[str, list[Box]] = {name: [] for name in self._model.config.label2id}
        for label, box in zip(found["labels"].tolist(), found["boxes"].tolist(), strict=True):
            parts[self._model.config.id2label[label]].append(Box(*box))

        text = vars(self._ocr(np.array(page)))
        lines = zip(text["txts"], text["boxes"], strict=True) if text.get("txts") else ()
        words = [Word(line, Box(*corners.min(axis=0), *corners.max(axis=0))) for line, corners in lines]
        return fill_grid(words, parts["table row"], parts["table column"], parts["table spanning cell"])


def fill_grid(words: Sequence[Word], rows: Sequence[Box], columns: Sequence[Box], merged: Sequence[Box]) -> Grid:
    """Puts each word in the row and column that it overlaps most, and a merged cell's text in all its slots."""
    if not (words and rows and columns):
        return []
    rows, columns = sorted(rows, key=lambda row: row.top), sorted(columns)
    slots = {(row, column): "" for row in rows for column in columns}
    for text, box, _ in words:
        row = max(rows, key=lambda row: min(row.bottom, box.bottom) - max(row.top, box.top))
        column = max(columns, key=lambda column: min(column.right, box.right) - max(column.left, box.left))
        slots[row, column] += f" {text}"
    for cell in merged:
        covered = [(row, column) for row, column in slots if cell.contains(column.centre[0], row.centre[1])]
        slots |= dict.fromkeys(covered, "".join(slots[slot] for slot in covered))
    return [[slots[row, column].strip() for column in columns] for row in rows]


class DePlot:
    """DePlot (Liu et al., 2023) writes a chart's table token by token."""

    name = "DePlot"
    CHECKPOINT = "google/deplot"
    INSTRUCTION = "Generate underlying data table of the figure below:"
    MOST_TOKENS = 512

    def __init__(self) -> None:
        self._processor = AutoProcessor.from_pretrained(self.CHECKPOINT)
        self._model = AutoModelForImageTextToText.from_pretrained(self.CHECKPOINT, dtype=torch.bfloat16)

    @torch.inference_mode()
    def __call__(self, picture: Picture) -> Grid:
        images = self._processor.image_processor
        # The instruction is drawn above the chart. Left to do that itself, the processor downloads a font.
        page = images.render_header(pil_to_tensor(picture.pixels), self.INSTRUCTION, font_path=findfont("DejaVu Sans"))
        patches = images(page, is_vqa=False, return_tensors="pt").to(self._model.dtype)
        # The checkpoint's own setting turns the key-value cache off, and a chart then takes minutes.
        [tokens] = self._model.generate(**patches, use_cache=True, max_new_tokens=self.MOST_TOKENS, max_length=None)
        return parse_deplot(self._processor.decode(tokens, skip_special_tokens=True))


def parse_deplot(text: str) -> Grid:
    """Its rows end in a line feed written as a byte token, and the first may be the chart's title."""
    rows = [[cell.strip() for cell in row.split("|")] for row in text.split("<0x0A>")]
    return [row for row in rows if not row[0].startswith("TITLE")]
