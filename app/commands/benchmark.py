"""`toolsciver benchmark`: a reader or a training step beside its best peer, in one run."""

from argparse import Namespace

from app.terminal import show_summary
from core.errors import InputError
from train.benchmarks.readers import benchmark
from train.recipe import read_recipe


def run(arguments: Namespace) -> None:
    if arguments.kind != "grpo":
        show_summary(benchmark(arguments.kind, arguments.folder, arguments.every, arguments.peer_every), arguments.json)
        return
    recipe = read_recipe(arguments.recipe, arguments.overrides)
    if recipe.method != "grpo":
        raise InputError(f"{arguments.recipe} is not a GRPO recipe.")
    from train.benchmarks.grpo_step import benchmark_steps

    show_summary(benchmark_steps(recipe), arguments.json)
