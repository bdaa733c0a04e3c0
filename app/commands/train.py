"""`toolsciver train`: runs a recipe."""

from argparse import Namespace

from app.terminal import show_summary
from train.recipe import read_recipe


def run(arguments: Namespace) -> None:
    recipe = read_recipe(arguments.recipe, arguments.overrides)
    from train.warm_start import warm_start  # slow to import, so a bad recipe is refused first

    show_summary(warm_start(recipe), arguments.json)
