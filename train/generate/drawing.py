"""Draws sheets as tables and charts, in styles picked at random."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from pathlib import Path
from random import Random

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

from train.generate.sheets import Sheet

# The fonts that come with matplotlib, so that a seed draws the same picture on every machine.
FONTS = (
    ("DejaVuSans", "DejaVuSans-Bold"),
    ("DejaVuSerif", "DejaVuSerif-Bold"),
    ("STIXGeneral", "STIXGeneralBol"),
    ("STIXGeneral", "STIXGeneral"),
)
PALETTES = ("tab10", "Set1", "Set2", "Dark2")


def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf"), size)


def table_grid(random: Random, sheet: Sheet, transposed: bool) -> list[list[str]]:
    grouped = bool(sheet.measures[0].group)
    columns = [[""] * grouped + [sheet.heading, *sheet.names]]
    for measure, values in zip(sheet.measures, sheet.columns, strict=True):
        if measure.decimals and random.random() < 0.15:
            spread = (measure.high - measure.low) / 20
            values = tuple(f"{value} ± {measure.written(random.uniform(0.2, 1) * spread)}" for value in values)
        columns.append([measure.group] * grouped + [measure.header, *values])
    return columns if transposed else [list(row) for row in zip(*columns, strict=True)]


def draw_table(random: Random, grid: Sequence[Sequence[str]], rules: str = "", size: int = 0) -> Image.Image:
    """An empty corner marks a first row of group headers, each repeated over its columns."""
    header_rows = 1 if grid[0][0] else 2
    rules = rules or random.choice(["booktabs", "booktabs", "grid", "stripes"])
    size = size or random.randint(16, 28)
    body, head = (font(name, size) for name in random.choice(FONTS))
    padding, row_height = size * random.uniform(0.6, 1.2), round(size * random.uniform(1.45, 2))
    widths = [max(map(head.getlength, column)) + 2 * padding for column in zip(*grid, strict=True)]
    xs = [round(x) for x in accumulate(widths, initial=size / 2)]
    ys = [size // 2 + row * row_height for row in range(len(grid) + 1)]
    image = Image.new("RGB", (xs[-1] + size // 2, ys[-1] + size // 2), "white")
    draw = ImageDraw.Draw(image)
    for row, cells in enumerate(grid):
        top, bottom, is_header = ys[row], ys[row + 1], row < header_rows
        if rules == "stripes" and (is_header or (row - header_rows) % 2):
            draw.rectangle((xs[0], top, xs[-1], bottom), fill="#ccd8e8" if is_header else "#edf0f4")
        merging = row < header_rows - 1
        for _, span in groupby(range(len(cells)), cells.__getitem__ if merging else None):
            columns = list(span)
            left, right = xs[columns[0]], xs[columns[-1] + 1]
            x, anchor = ((left + right) / 2, "mm") if columns[0] else (left + padding, "lm")
            draw.text((x, (top + bottom) / 2), cells[columns[0]], "black", head if is_header else body, anchor)
            if rules == "grid":
                draw.rectangle((left, top, right, bottom), outline="black")
            elif merging and columns[0]:
                draw.line((left + padding / 2, bottom, right - padding / 2, bottom), "black")
    for y, thickness in [(ys[0], 2), (ys[header_rows], 1), (ys[-1], 2)] if rules == "booktabs" else []:
        draw.line((xs[0], y, xs[-1], y), "black", thickness)
    return image


def draw_chart(random: Random, sheet: Sheet, size: tuple[int, int] | None = None) -> Image.Image:
    width, height = size or (random.randint(600, 860), random.randint(420, 560))
    figure = Figure((width / 110, height / 110), dpi=110, layout="constrained")
    axes = figure.subplots()
    palette = matplotlib.colormaps[random.choice(PALETTES)]
    first_colour, count = random.randrange(4), len(sheet.measures)
    horizontal = not sheet.over_time and (random.random() < 0.25 or max(map(len, sheet.names)) * len(sheet.names) > 55)
    printed, marker = random.random() < 0.35, random.choice("os^D")
    for index, (measure, texts) in enumerate(zip(sheet.measures, sheet.columns, strict=True)):
        values, colour = list(map(float, texts)), palette(first_colour + index)
        if sheet.over_time:
            axes.plot(sheet.names, values, marker=marker, color=colour, label=measure.header)
            continue
        places = np.arange(len(values)) + (index - (count - 1) / 2) * 0.7 / count
        bars = (axes.barh if horizontal else axes.bar)(places, values, 0.7 / count, color=colour, label=measure.header)
        if printed:
            axes.bar_label(bars, texts, padding=2, fontsize=9)
    categories, quantities = (axes.yaxis, axes.xaxis) if horizontal else (axes.xaxis, axes.yaxis)
    categories.set_ticks(range(len(sheet.names)), sheet.names)
    categories.set_label_text(sheet.heading)
    quantities.set_label_text(sheet.quantity)
    if random.random() < 0.5:
        quantities.grid(True, alpha=0.3)
    axes.set_axisbelow(True)
    axes.margins(0.1)
    axes.spines[["top", "right"]].set_visible(random.random() < 0.5)
    if count > 1:
        figure.legend(loc="outside upper center", ncols=count, frameon=False)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
