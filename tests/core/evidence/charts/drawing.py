"""Draws charts with known data in many styles, and compares a reading with that data."""

import io
import random
from contextlib import contextmanager
from dataclasses import dataclass

import matplotlib.style
import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image

from core.evidence.pictures import Picture

STYLES = ["default", "ggplot", "bmh", "classic", "fivethirtyeight", "dark_background", "seaborn-v0_8-whitegrid"]
STYLES += ["seaborn-v0_8-darkgrid", "tableau-colorblind10", "default", "default"]
FONTS = ["DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono", "STIXGeneral"]
CATEGORIES = [
    ["Control", "Low dose", "High dose", "Placebo", "Sham"],
    ["2018", "2019", "2020", "2021", "2022"],
    ["MNLI", "QQP", "SST-2", "RTE", "CoLA"],
    ["Liver", "Kidney", "Heart", "Lung", "Brain"],
    ["A", "B", "C", "D", "E"],
]
NAMES = [["Baseline", "Ours", "Oracle"], ["Wild type", "Mutant", "Rescue"], ["ResNet-50", "ViT-B", "Swin-T"]]


@dataclass
class Drawing:
    picture: Picture
    values: dict[tuple[str, str], float]
    """By series and category."""


@contextmanager
def axes(style="default", font="DejaVu Sans", size=(6.4, 4.4), **layout):
    with matplotlib.style.context(style), rc_context({"font.family": font}):
        yield Figure(figsize=size, layout="constrained").subplots(**layout)


def picture_of(plot, dpi=100):
    file = io.BytesIO()
    np.ravel(plot)[0].figure.savefig(file, format="png", dpi=dpi)
    return Picture(pixels=Image.open(file))


def random_chart(kind, seed):
    """One of grouped, stacked, horizontal, journal, line, scatter, box and pie, in a style that the seed picks."""
    chance = random.Random(f"{kind}{seed}")
    categories = chance.choice(CATEGORIES)[: chance.randint(3, 5)]
    names = chance.choice(NAMES)[: chance.randint(2 if kind == "stacked" else 1, 3)]
    names = names if len(names) > 1 else [""]
    top = chance.choice([0.9, 8, 60, 100, 4000])
    data = {name: [float(f"{chance.uniform(0.15, 1) * top:.3g}") for _ in categories] for name in names}
    style = chance.choice(["default", "classic"] if kind == "journal" else STYLES)
    with axes(style, chance.choice(FONTS), (chance.uniform(5.5, 7.5), chance.uniform(3.8, 5))) as plot:
        if chance.random() < 0.3:
            plot.grid(linestyle=chance.choice(["-", "--", ":"]))
            plot.set_axisbelow(chance.random() < 0.7)
        if chance.random() < 0.3:
            plot.spines[["top", "right"]].set_visible(False)
        values = _DRAW.get(kind, _bars)(plot, kind, categories, data, chance)
        plot.set_title("Effect of treatment")
        if kind != "pie":
            plot.set(xlabel="Score", ylabel="Group") if kind == "horizontal" else plot.set(
                xlabel="Group", ylabel="Score"
            )
        if len(names) > 1 and kind not in ("pie", "box"):
            outside = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
            if chance.random() < 0.6:
                plot.margins(**{"x" if kind == "horizontal" else "y": 0.45})
                outside = {}
            plot.legend(frameon=chance.random() < 0.7, **outside)
        return Drawing(picture_of(plot, chance.choice([90, 100, 130])), values)


def _tabled(categories, data):
    return {(name, label): value for name, row in data.items() for label, value in zip(categories, row, strict=True)}


def _slant(plot, categories, chance):
    angle = chance.choice([0, 0, 0, 30, 45, 90]) if len(categories[0]) > 1 else 0
    align = chance.choice(["right", "center"]) if 0 < angle < 90 else "center"
    plot.set_xticks(range(len(categories)), categories, rotation=angle, ha=align)


def _bars(plot, kind, categories, data, chance):
    width = 0.7 if kind == "stacked" else 0.8 / len(data)
    hatched, outlined, printed = (chance.random() < share for share in (0.25, 0.4, 0.3))
    errors = kind != "stacked" and not printed and chance.random() < 0.35
    base = np.zeros(len(categories))
    for index, (name, row) in enumerate(data.items()):
        places = np.arange(len(row)) + (0 if kind == "stacked" else (index - (len(data) - 1) / 2) * width)
        style = {"label": name, "hatch": ["//", "..", "xx"][index] if hatched else None, "capsize": 3}
        style |= {"edgecolor": "black"} if outlined else {}
        style |= {"xerr" if kind == "horizontal" else "yerr": np.array(row) * 0.08} if errors else {}
        bars = (plot.barh if kind == "horizontal" else plot.bar)(places, row, width, base, **style)
        if printed:
            plot.bar_label(bars, fontsize=8, label_type="center" if kind == "stacked" else "edge", padding=2)
        base = base + row if kind == "stacked" else base
    if kind == "horizontal":
        plot.set_yticks(range(len(categories)), categories)
    else:
        _slant(plot, categories, chance)
    return _tabled(categories, data)


def _lines(plot, kind, categories, data, chance):
    marked, dashed, errors = (chance.random() < share for share in (0.65, 0.3, 0.2))
    for index, (name, row) in enumerate(data.items()):
        style = {"marker": "os^"[index] if marked else None, "linestyle": ["-", "--", "-."][index * dashed]}
        plot.errorbar(range(len(row)), row, np.array(row) * 0.06 if errors else None, label=name, **style)
    plot.margins(x=0.06)
    _slant(plot, categories, chance)
    return _tabled(categories, data)


def _scatter(plot, kind, categories, data, chance):
    places = iter(chance.sample(range(2, 40, 2), 15))
    values = {}
    for index, (name, row) in enumerate(data.items()):
        xs = [next(places) for _ in row]
        plot.plot(xs, row, chance.choice("os^Dx") if index else "o", label=name)
        values |= _tabled(map(str, xs), {name: row})
    return values


def _boxes(plot, kind, categories, data, chance):
    top = max(next(iter(data.values())))
    fives = [np.cumsum([chance.uniform(0.06, 0.25) * top for _ in range(5)]) for _ in categories]
    keys = ["whislo", "q1", "med", "q3", "whishi"]
    stats = [dict(zip(keys, five, strict=True), fliers=[five[4] + 0.1 * top]) for five in fives]
    plot.bxp(stats, range(len(stats)), patch_artist=chance.random() < 0.5, showfliers=chance.random() < 0.5)
    _slant(plot, categories, chance)
    names = ["minimum", "lower quartile", "median", "upper quartile", "maximum"]
    return _tabled(categories, dict(zip(names, np.transpose(fives), strict=True)))


def _pie(plot, kind, categories, data, chance):
    row = np.array(next(iter(data.values())))
    keyed, printed = chance.random() < 0.4 and len(categories[0]) > 1, chance.random() < 0.6
    wedges = chance.choice([{}, {"edgecolor": "white"}, {"width": 0.6}])
    labels, numbers = None if keyed else categories, "%.1f%%" if printed else None
    plot.pie(row, labels=labels, autopct=numbers, startangle=chance.choice([0, 90]), wedgeprops=wedges)
    if keyed:
        plot.legend(categories, loc="upper left", bbox_to_anchor=(1, 1))
    shares = 100 * row / row.sum()
    return _tabled(categories, {"": shares.round(1) if printed else shares})


def _journal(plot, kind, categories, data, chance):
    """Greys and patterns, with error bars and significance stars, as in a biomedical journal."""
    fills = [("white", None), ("black", None), ("0.6", None), ("white", "///"), ("white", "xxx"), ("0.8", "...")]
    width, top = 0.75 / len(data), max(map(max, data.values()))
    for index, ((name, row), (fill, hatch)) in enumerate(zip(data.items(), chance.sample(fills, 3), strict=False)):
        places = np.arange(len(row)) + (index - (len(data) - 1) / 2) * width
        errors = [np.zeros(len(row)), np.array(row) * 0.12]
        plot.bar(places, row, width, color=fill, hatch=hatch, edgecolor="black", yerr=errors, capsize=4, label=name)
        for place, value in zip(places, row, strict=True):
            if chance.random() < 0.3:
                plot.text(place, value * 1.12 + 0.01 * top, chance.choice(["*", "**", "#"]), ha="center")
    plot.margins(y=0.12)
    _slant(plot, categories, chance)
    return _tabled(categories, data)


_DRAW = {"journal": _journal, "line": _lines, "scatter": _scatter, "box": _boxes, "pie": _pie}


def misses(chart, values):
    """What a reading lacks, adds, or has further from the truth than its own tolerance allows."""
    values = {(name.lower(), label.lower()): value for (name, label), value in values.items()}
    read = {(series.name.lower(), point.label.lower()): point for series in chart.series for point in series.points}
    wrong = [
        f"{key}: {point.value} ± {point.tolerance} for {values[key]:g}"
        for key, point in read.items()
        if key in values and abs(point.value - values[key]) > (point.tolerance or 1e-9)
    ]
    return (
        wrong
        + [f"no {key}" for key in values if key not in read]
        + [f"extra {key}" for key in read if key not in values]
    )
