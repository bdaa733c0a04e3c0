"""`toolsciver train`: runs a recipe."""

import os
from argparse import Namespace

from app.terminal import show_summary
from train.recipe import read_recipe


def run(arguments: Namespace) -> None:
    recipe = read_recipe(arguments.recipe, arguments.overrides)
    # These are slow to import, so a bad recipe is refused first.
    from train.grpo import grpo
    from train.warm_start import warm_start

    summary = grpo(recipe) if recipe.method == "grpo" else warm_start(recipe)
    if os.environ.get("RANK", "0") == "0":
        show_summary(summary, arguments.json)
