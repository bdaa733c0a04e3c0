from itertools import islice

import pytest

from core.claims.audit import faults
from core.claims.task import claim_task
from core.errors import InputError
from core.policies.card import Card
from core.policies.weights import load_policy
from core.trace import ModelInfo
from tests.scripted import FAILED, ZOOM, answer, play
from tests.tiny_models import save_tiny_model, tiny_policy
from train.demonstrations import Demonstration, demonstrations
from train.generate.problems import problems
from train.recipe import read_recipe
from train.warm_start import NO_LOSS, labelled, warm_start


def test_demonstrations_use_the_real_tools_and_pass_the_starters_audit():
    worked = list(filter(None, demonstrations(claim_task(), Card(), islice(problems(1), 36))))
    assert len(worked) > 28
    assert {turn.call.name for each in worked for turn in each.trace.turns if turn.call} >= {
        "focus_row",
        "focus_column",
        "parse_content",
    }
    for each in worked:
        assert each.trace.answer == each.trace.item.label
        found = faults(each.trace.model_copy(update={"model": ModelInfo(name="", starter=True)}))
        assert set(found) <= {"what it saw cannot be checked against the evidence"}


def test_only_the_turns_to_imitate_carry_a_loss():
    encoder = tiny_policy("smolvlm")[0].encoder
    inputs = labelled(encoder, Demonstration(play(FAILED, ZOOM, answer()), mistakes=frozenset([0])))
    labels = inputs["labels"][0]
    assert labels[labels != NO_LOSS].tolist() == encoder.written(ZOOM) + encoder.written(answer())
    assert (inputs["input_ids"][0] == labels)[labels != NO_LOSS].all()


def test_a_warm_start_writes_an_adapter_that_loads_and_is_not_overwritten(tmp_path):
    save_tiny_model("smolvlm", base := tmp_path / "base")
    (recipe := tmp_path / "recipe.yaml").write_text(
        f"{{method: warm_start, model: {base}, output_dir: {tmp_path / 'run'}, max_steps: 2, episodes_per_step: 1,"
        " learning_rate: 0.01, lora_rank: 2, card: {task: claims, instructions: false}}"
    )
    assert warm_start(read_recipe(str(recipe)))["steps"] == 2
    trained, untrained = load_policy(str(tmp_path / "run")), load_policy(str(base))
    assert (trained.info.trained, trained.card.instructions, untrained.info.trained) == (True, False, False)
    pairs = zip(trained.model.named_parameters(), untrained.model.parameters(), strict=True)
    changed = [name for (name, after), before in pairs if not after.equal(before)]
    assert changed
    assert not any("vision" in name for name in changed)
    with pytest.raises(InputError, match="other settings"):
        warm_start(read_recipe(str(recipe), ["seed=1"]))
