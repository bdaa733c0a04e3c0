"""Draws tables for the reader's tests, in matplotlib's bundled fonts."""

import re
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from core.evidence.geometry import Box, Word
from core.evidence.pictures import Picture
from core.evidence.tables.reader import read_table

FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
SIZE = 24
PITCH = 38
RESULTS = [
    ["Model", "Accuracy", "Change", "Share"],
    ["Baseline", "76.1 ± 0.3", "-3.2", "12 (4.5%)"],
    ["Larger net", "81.4 ± 1.2", "0.75", "130 (48.9%)"],
    ["Ours", "88.0 ± 0.6", "-0.04", "7 (2.6%)"],
]


class Sheet:
    """Rows are numbered from 0 and may be fractional; columns are centred on the given offsets."""

    def __init__(self, centres, rows, font="DejaVuSans.ttf"):
        self.centres, self.font, self.words = centres, font, []
        self.image = Image.new("RGB", (centres[-1] + 140, round(self.y(rows))), "white")
        self.draw = ImageDraw.Draw(self.image)

    def y(self, row):
        return 40 + row * PITCH

    def x(self, column):
        """The centre of a column, or a point between two."""
        whole = min(int(column), len(self.centres) - 2)
        return self.centres[whole] + (column - whole) * (self.centres[whole + 1] - self.centres[whole])

    def write(self, text, row, column=0, left=None, fill="black"):
        """Text in braces is a superscript."""
        runs = [
            (part, ImageFont.truetype(FONTS / self.font, SIZE * (0.7 if index % 2 else 1)), index % 2)
            for index, part in enumerate(re.split("[{}]", text))
        ]
        x = self.x(column) - sum(font.getlength(part) for part, font, _ in runs) / 2 if left is None else left
        for part, font, raised in runs:
            baseline = self.y(row) + 9 - raised * 0.38 * SIZE
            self.draw.text((x, baseline), part, fill, font, anchor="ls")
            for word in re.finditer(r"\S+", part):
                start = (x + font.getlength(part[: word.start()]), baseline)
                self.words.append(Word(word[0], Box(*self.draw.textbbox(start, word[0], font, anchor="ls"))))
            x += font.getlength(part)

    def fill(self, grid, first_row=0, fill="black"):
        for row, texts in enumerate(grid):
            for column, text in enumerate(texts):
                self.write(text, first_row + row, column, fill=fill)
        return self

    def rule_above(self, *rows, left=10, right=None, dashed=False):
        right = right or self.image.width - 10
        for row in rows:
            for start in range(left, right, 24) if dashed else [left]:
                self.draw.line([start, self.y(row - 0.5), start + 12 if dashed else right, self.y(row - 0.5)], "black")
        return self

    def shade(self, row, colour):
        self.draw.rectangle([10, self.y(row - 0.5), self.image.width - 10, self.y(row + 0.5)], colour)

    def read(self):
        return read_table(Picture(pixels=self.image))

    def read_layer(self):
        """Takes the text from the words, as for a PDF, so that a test of structure does not depend on OCR."""
        return read_table(Picture(pixels=self.image, words=tuple(self.words)))


def booktabs(grid=RESULTS, font="DejaVuSans.ttf"):
    sheet = Sheet([110 + 210 * column for column in range(len(grid[0]))], len(grid), font)
    return sheet.fill(grid).rule_above(0, 1, len(grid))


def texts(table):
    """The grid with one kind of dash and no spaces, neither of which OCR fixes exactly."""
    return plain(table.grid)


def plain(grid):
    return [[re.sub("[−–]", "-", text).replace(" ", "") for text in row] for row in grid]
