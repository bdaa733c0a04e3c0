"""Reads a training recipe, with KEY=VALUE overrides."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from core.errors import InputError
from core.policies.card import STARTER, Card
from core.record import Record
from core.storage import first_problem
from core.trace import Budget
from train.data.examples import Listed

RECIPES = Path(__file__).parent / "recipes"


class Recipe(Record, extra="forbid"):
    model: Annotated[str, AfterValidator(lambda name: str(STARTER) if name == "starter" else name)]
    output_dir: Path
    seed: int = 0
    max_steps: PositiveInt
    learning_rate: PositiveFloat
    lora_rank: NonNegativeInt = 8
    """0 trains the whole language model. An adapter keeps the rank that it has."""
    save_steps: PositiveInt = 25
    cache: Path | None = None
    """Keeps what the readers make of each picture. By default it is in `output_dir`."""


class WarmStartRecipe(Recipe):
    method: Literal["warm_start"]
    card: Card
    episodes_per_step: PositiveInt
    claims_per_picture: PositiveInt = 32
    lora_rank: PositiveInt


class GrpoRecipe(Recipe):
    method: Literal["grpo"]
    data: Annotated[list[str], Listed] = Field(min_length=1)
    group_size: int = Field(ge=2)
    groups_per_step: PositiveInt
    rollouts_per_pass: PositiveInt
    """In one forward and backward pass on one device. Rollouts in the same pass compute what they share once."""
    kl_weight: NonNegativeFloat
    temperature: PositiveFloat = 1
    max_turns: PositiveInt = Budget().turns
    efficiency: bool = True
    """Whether the reward has s_eff."""
    compute: bool = False
    """Whether the policy has that tool. Then only rollouts that pass the audit set n*."""
    vllm_memory: float = Field(0, ge=0, lt=1)
    """The share of each GPU for a vLLM engine that makes the rollouts. With 0, transformers makes them."""
    vllm_context: PositiveInt = 16384
    report_to: str = "none"


METHODS: dict[str, type[WarmStartRecipe | GrpoRecipe]] = {"warm_start": WarmStartRecipe, "grpo": GrpoRecipe}


def read_recipe(name: str, overrides: Sequence[str] = ()) -> WarmStartRecipe | GrpoRecipe:
    """`name` is a file, or a recipe that comes with the project."""
    if stray := [override for override in overrides if "=" not in override]:
        raise InputError(f"A setting is written KEY=VALUE, not {stray[0]!r}.")
    settings = _settings(name)
    if "extends" in settings:
        settings = _settings(str(settings.pop("extends"))) | settings
    settings |= dict(override.split("=", 1) for override in overrides)
    if (method := str(settings.get("method"))) not in METHODS:
        raise InputError(f"{name}: method must be {' or '.join(METHODS)}.")
    try:
        return METHODS[method].model_validate(settings)
    except ValidationError as error:
        raise InputError(f"{name}: {first_problem(error)}.") from None


def _settings(name: str) -> dict[str, Any]:
    path = Path(name) if Path(name).is_file() else RECIPES / f"{name.removesuffix('.yaml')}.yaml"
    if not path.is_file():
        known = ", ".join(sorted(recipe.stem for recipe in RECIPES.glob("*.yaml")))
        raise InputError(f"No such recipe: {name}. Give a YAML file, or one of: {known}.")
    try:
        return {**yaml.safe_load(path.read_bytes())}
    except (yaml.YAMLError, TypeError):
        raise InputError(f"{path.name} is not a YAML mapping of settings.") from None
