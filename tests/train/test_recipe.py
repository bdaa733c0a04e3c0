import pytest

from core.errors import InputError
from train.recipe import RECIPES, read_recipe


@pytest.mark.parametrize("name", sorted(recipe.stem for recipe in RECIPES.glob("*.yaml")))
def test_every_recipe_takes_overrides(name):
    recipe = read_recipe(name, ["max_steps=3", "output_dir=some where/a=b"])
    assert (recipe.max_steps, str(recipe.output_dir)) == (3, "some where/a=b")


@pytest.mark.parametrize(
    ("override", "cause"), [("max_steps", "KEY=VALUE"), ("max_steps=0", "max_steps"), ("steps=3", "steps")]
)
def test_a_bad_override_names_its_cause(override, cause):
    with pytest.raises(InputError, match=cause):
        read_recipe("starter", [override])
