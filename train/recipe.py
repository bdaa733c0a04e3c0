"""Reads a training recipe, with KEY=VALUE overrides."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import yaml
from pydantic import PositiveFloat, PositiveInt, ValidationError

from core.errors import InputError
from core.policies.card import Card
from core.record import Record
from core.storage import first_problem

RECIPES = Path(__file__).parent / "recipes"


class Recipe(Record, extra="forbid"):
    method: Literal["warm_start"]
    model: str
    output_dir: Path
    card: Card
    seed: int = 0
    max_steps: PositiveInt
    episodes_per_step: PositiveInt
    learning_rate: PositiveFloat
    lora_rank: PositiveInt
    save_steps: PositiveInt = 25


def read_recipe(name: str, overrides: Sequence[str] = ()) -> Recipe:
    """`name` is a file, or a recipe that comes with the project."""
    path = Path(name) if Path(name).is_file() else RECIPES / f"{name.removesuffix('.yaml')}.yaml"
    if not path.is_file():
        known = ", ".join(sorted(recipe.stem for recipe in RECIPES.glob("*.yaml")))
        raise InputError(f"No such recipe: {name}. Give a YAML file, or one of: {known}.")
    if stray := [override for override in overrides if "=" not in override]:
        raise InputError(f"A setting is written KEY=VALUE, not {stray[0]!r}.")
    try:
        settings = yaml.safe_load(path.read_bytes())
        return Recipe.model_validate(settings | dict(override.split("=", 1) for override in overrides))
    except (yaml.YAMLError, TypeError):
        raise InputError(f"{path.name} is not a YAML mapping of settings.") from None
    except ValidationError as error:
        raise InputError(f"{path.name}: {first_problem(error)}.") from None
