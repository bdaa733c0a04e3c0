"""Draws the app's examples: `python -m train.generate.examples assets/examples`."""

import json
import sys
from pathlib import Path
from random import Random

from core.claims.labels import REFUTED, SUPPORTED
from train.generate import panels
from train.generate.drawing import draw_chart, draw_table
from train.generate.scenes import Scene

# The accuracies and losses are those in Figure 1 of the ToolSciVer paper. All other numbers are made up.
ACCURACY = [
    ["Model", "Top-1 Acc. (%)"],
    ["VGG-16", "71.5"],
    ["DenseNet-121", "74.1"],
    ["ResNet-50", "76.1"],
    ["EfficientNet-B0", "77.1"],
    ["Swin-T", "81.3"],
]
LOSS = ("0.90", "0.78", "0.70", "0.73", "0.65")
YIELDS = ("48", "35", "86", "72", "21")
TRIAL = [
    ["Treatment", "Patients", "Response rate (%)", "Survival (months)"],
    ["Placebo", "212", "18.4", "9.7"],
    ["Low dose", "208", "31.2", "12.9"],
    ["High dose", "215", "44.6", "15.3"],
    ["Combination", "199", "41.8", "17.1"],
]
CAPTIONS = {
    "accuracy": "Table 2: Top-1 accuracy (%) on CIFAR-100.",
    "loss": "Figure 3: Validation loss across epochs.",
    "trial": "Table 1: Outcomes of a made-up trial.",
    "yields": "Figure 1: Made-up yields of five catalysts.",
    "cells": "Figure 4: Drawn micrographs of two cultures.",
}
CLAIMS = [
    (
        "the paper's Figure 1",
        "ResNet-50 achieves higher Top-1 accuracy than DenseNet-121 on CIFAR-100, and the validation-loss curve "
        "in Figure 3 decreases monotonically from epoch 1 to epoch 5.",
        REFUTED,
        ["accuracy", "loss"],
    ),
    ("difference", "The high dose lifts the response rate by 26.2 points over placebo.", SUPPORTED, ["trial"]),
    ("table row", "The high dose is above placebo on every measure.", SUPPORTED, ["trial"]),
    ("table column", "Every treatment has a response rate above 20%.", REFUTED, ["trial"]),
    ("rank", "Platinum gives the highest yield of the five catalysts.", REFUTED, ["yields"]),
    ("trend", "The validation loss shows a downward trend.", SUPPORTED, ["loss"]),
    ("zoom", "The scale bar in panel B is 20 µm.", SUPPORTED, ["cells"]),
]


def draw_examples(folder: Path) -> None:
    def chart(kind: str, heading: str, names: str, quantity: str, values: tuple[str, ...]) -> Scene:
        return Scene(kind, "", ((heading, quantity), *zip(names.split(), values, strict=True)), ())

    yields = chart("bar", "Catalyst", "Nickel Copper Palladium Platinum Iron", "Yield (%)", YIELDS)
    cultures = [("green", "50"), ("red", "20")]
    random = Random(1)
    images = {
        "accuracy": draw_table(Random(1), ACCURACY, "booktabs", 28),
        "loss": draw_chart(Random(2), chart("line", "Epoch", "1 2 3 4 5", "Validation loss", LOSS), (660, 440)),
        "trial": draw_table(Random(1), TRIAL, "booktabs", 24),
        "yields": draw_chart(Random(6), yields, (720, 460)),
        "cells": panels.compose([panels.draw_micrograph(random, panels.Micrograph(*each)) for each in cultures]),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, image in images.items():
        image.save(folder / f"{name}.png", optimize=True)
    lines = (
        {
            "id": title,
            "claim": claim,
            "label": label,
            "images": [f"{name}.png" for name in names],
            "caption": [CAPTIONS[name] for name in names],
        }
        for title, claim, label, names in CLAIMS
    )
    (folder / "examples.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    draw_examples(Path(sys.argv[1]))
