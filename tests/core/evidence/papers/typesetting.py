"""Sets small papers with matplotlib. Positions are in points from a page's top left corner."""

import random

import matplotlib
import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.transforms import Affine2D

WIDTH, HEIGHT = 612, 792
LEFT, RIGHT, COLUMN = 54, 316, 242
SIZE, LEADING = 9, 12
# A fixed-width font and words of one length make justified lines.
ADVANCE = 0.602 * SIZE
WORDS = ["data", "rate", "test", "mean", "dose", "cell", "with", "from", "were", "each"]
ROWS = [["Model", "Score", "Time"], ["Alder", "76.1", "12"], ["Birch", "−3.2", "40"], ["Cedar", "81.9", "7"]]


class Sheet:
    def __init__(self, sideways=False, seed=0):
        self.figure = Figure(figsize=(WIDTH / 72, HEIGHT / 72))
        self.angle = 90 if sideways else 0
        upright = Affine2D().scale(1, -1).translate(0, HEIGHT)
        place = Affine2D.from_values(0, 1, 1, 0, 0, 0) if sideways else upright
        self.transform = place.scale(1 / WIDTH, 1 / HEIGHT) + self.figure.transFigure
        self.random = random.Random(seed)

    def text(self, x, y, text, size=SIZE, family="DejaVu Serif", **style):
        style = {"rotation": self.angle, "rotation_mode": "anchor"} | style
        self.figure.text(x, y, text, size=size, family=family, transform=self.transform, **style)
        return self

    def caption(self, x, y, *lines):
        for index, line in enumerate(lines):
            self.text(x, y + 10 * index, line, size=8)
        return self

    def prose(self, x, top, bottom, width=COLUMN, openings=()):
        """Fills a column. `openings` replace the starts of its lines, from the second on."""
        for index, y in enumerate(range(top + SIZE, bottom, LEADING)):
            line = " ".join(self.random.choices(WORDS, k=int(width / ADVANCE + 1) // 5))
            opening = openings[index - 1] if 0 < index <= len(openings) else ""
            self.text(x, y, opening + line[len(opening) :], family="DejaVu Sans Mono")
        return self

    def rule(self, left, right, y):
        self.figure.add_artist(Line2D([left, right], [y, y], color="black", lw=0.7, transform=self.transform))
        return self

    def box(self, x, y, width, height, **style):
        self.figure.add_artist(Rectangle((x, y), width, height, transform=self.transform, **style))
        return self

    def chart(self, x, y, width, height, colour):
        """Three bars of one colour between a title and an axis label, filling the box."""
        for index, share in enumerate((1, 0.5, 0.75)):
            tall = (height - 28) * share
            self.box(x + index * width * 0.375, y + height - 14 - tall, width / 4, tall, color=colour, lw=0)
        self.text(x + width / 2, y + 7, "Uptake", family="DejaVu Sans", ha="center")
        return self.text(x + width / 2, y + height - 2, "Weeks", family="DejaVu Sans", ha="center")

    def table(self, x, y, width, rows=ROWS, ruled=True):
        """It is 14 points a row, and 6 more."""
        for index, row in enumerate(rows):
            for column, cell in enumerate(row):
                self.text(x + 4 + column * width / len(row), y + 11 + 14 * index + 2 * bool(index), cell)
        for offset in (0, 15, 14 * len(rows) + 6) if ruled else ():
            self.rule(x, x + width, y + offset)
        return self

    def bitmap(self, x, y, width, height, pixels):
        axes = self.figure.add_axes((x / WIDTH, 1 - (y + height) / HEIGHT, width / WIDTH, height / HEIGHT))
        axes.imshow(pixels, aspect="auto", interpolation="none")
        axes.axis("off")
        return self


def prose_sheet(seed=1):
    return Sheet(seed=seed).prose(LEFT, 72, 300).prose(RIGHT, 72, 300)


def save(path, *sheets):
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(path) as pdf:
        for sheet in sheets:
            pdf.savefig(sheet.figure)
    return path


def area_of(exhibit, colour):
    """The square points of the crop that have this colour."""
    wanted = np.array(matplotlib.colors.to_rgb(colour)) * 255
    return (np.abs(np.asarray(exhibit.picture.pixels) - wanted).max(axis=2) < 8).sum() / 9


def bars_area(width, height):
    return width / 4 * (height - 28) * 2.25


def words_of(exhibit):
    return [word.text for word in exhibit.picture.words]


def cells(rows=ROWS):
    return [cell for row in rows for cell in row]
