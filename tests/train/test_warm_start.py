from itertools import islice

import pytest

from core.claims.task import claim_task
from core.claims.verdict import judge
from core.errors import InputError
from core.policies.card import Card
from core.policies.weights import load_policy
from core.trace import ModelInfo
from tests.scripted import FAILED, ZOOM, answer, play
from tests.tiny_models import save_tiny_model, tiny_policy
from train.demonstrations import Demonstration, demonstrations
from train.generate.problems import problems
from train.recipe import read_recipe
from train.warm_start import to_imitate, warm_start


def test_demonstrations_use_the_real_tools_and_nearly_all_pass_the_starters_audit():
    worked = list(demonstrations(claim_task(), Card(), islice(problems("train", 0, 32), 150)))
    assert {turn.call.name for each in worked for turn in each.trace.turns if turn.call} >= {"compute", "focus_column"}
    traces = [each.trace.model_copy(update={"model": ModelInfo(name="", starter=True)}) for each in worked]
    verdicts = [(judge(trace).verdict, trace.item.label) for trace in traces]
    assert all(verdict in (label, "inconclusive") for verdict, label in verdicts)
    assert sum(verdict == label for verdict, label in verdicts) > 0.75 * len(verdicts) > 60


def test_only_the_turns_to_imitate_carry_a_loss():
    encoder = tiny_policy("smolvlm")[0].encoder
    transcript = to_imitate(encoder, Demonstration(play(FAILED, ZOOM, answer()), imitated=(1,)))
    assert [transcript.segment.ids[index] for index in transcript.written] == encoder.written(ZOOM)
    assert transcript.written[-1] == len(transcript.segment.ids) - 1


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
