"""Repaints the deciding cells of real tables so that each label flips: `python -m train.generate.flips CLAIMS FOLDER`.

A model that reads its evidence changes its answer. One that goes by the claim's wording does not.
"""

import json
import sys
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

from core.claims.audit.comparisons import numbers_in
from core.claims.labels import REFUTED, SUPPORTED
from core.errors import Unreadable
from core.evidence.numbers import parse_number
from core.evidence.readers import Readers
from core.evidence.tables.types import Cell
from train.data.examples import Example
from train.data.sources import load_examples
from train.generate.drawing import font
from train.generate.edits import scaled

COMPARISONS = "compare"
FACTOR = 0.73


def write_flips(data: str, folder: Path, readers: Readers) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows: list[dict[str, Any]] = []
    for example in load_examples(data):
        item = example.item()
        if len(item.evidence) == 1 and (edits := _edits(example, readers)):
            _repainted(item.evidence[0].picture.pixels, edits).save(folder / (name := f"{len(rows) + 1}.png"))
            label = REFUTED if example.label == SUPPORTED else SUPPORTED
            fields = {"id": example.id, "claim": item.text, "label": label, "caption": item.evidence[0].caption}
            rows.append(fields | {"images": [name], "subset": example.subset})
    (folder / "claims.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")


def _edits(example: Example, readers: Readers) -> dict[Cell, str]:
    """Only where the new label is certain: two compared cells are swapped, or a rightly quoted value changes."""
    item = example.item()
    try:
        cells = readers.table(item.evidence[0].picture).cells
    except Unreadable:
        return {}
    found = [
        [cell for cell in cells if cell.text.replace(" ", "") == text.replace(" ", "")] for text in example.deciding
    ]
    stated = set(map(float, numbers_in(item.text)))
    match found:
        case [[first], [second]] if example.subset == COMPARISONS and first.number != second.number:
            return {} if stated & {first.number, second.number} else {first: second.text, second: first.text}
        case [[cell]] if example.label == SUPPORTED and cell.number in stated:
            text = scaled(cell.text, FACTOR)
            return {cell: text} if parse_number(text) != cell.number else {}
    return {}


def _repainted(original: Image.Image, edits: dict[Cell, str]) -> Image.Image:
    image = original.copy()
    draw = ImageDraw.Draw(image)
    for cell, text in edits.items():
        left, top, right, bottom = cell.box
        around = left - 1, top - 1, right + 1, bottom + 1
        colours: Any = original.crop(around).getcolors(2**24) or []
        draw.rectangle(around, max(colours)[1])
        # As wide as the text that it replaces would be in this font.
        size = 100 * cell.box.width / font("DejaVuSans", 100).getlength(cell.text)
        draw.text(cell.box.centre, text, "black", font("DejaVuSans", max(8, round(size))), "mm")
    return image


if __name__ == "__main__":
    write_flips(sys.argv[1], Path(sys.argv[2]), Readers())
