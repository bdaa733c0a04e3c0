import pytest
import torch

from core.claims.task import claim_task
from core.grpo import layouts
from core.grpo.rollouts import sample
from core.grpo.scoring import score
from core.policies.card import Card
from tests.core.policies.test_local import BRIEF, steer
from tests.scripted import MALFORMED, ZOOM, answer, call, item, noise
from tests.tiny_models import FAMILIES, tiny_policy

OTHER_ZOOM = call("image_zoom_in", box=[500, 500, 999, 999])
SCRIPTS = [
    [ZOOM, answer()],
    [ZOOM, answer("refuted")],
    [OTHER_ZOOM, ZOOM, answer()],
    [ZOOM, answer()],
    [MALFORMED, answer()],
    [ZOOM, answer()],
]
# The last has the same ids as the first, and another picture.
ITEMS = [item()] * 5 + [item(pictures=[noise(seed=1)])]


def scored(policy, rollouts):
    transcripts = [rollout.transcript for rollout in rollouts]
    return score(policy.model, policy.model, policy.encoder, transcripts, policy.temperature)


def steered_group(family):
    policy, _ = tiny_policy(family, BRIEF, temperature=0.7)
    steer(policy, SCRIPTS)
    return policy, sample(claim_task(), policy, ITEMS)


@pytest.mark.parametrize("family", FAMILIES)
def test_training_and_sampling_agree_on_every_written_token_with_zooms(family):
    policy, rollouts = steered_group(family)
    for rollout, scores in zip(rollouts, scored(policy, rollouts), strict=True):
        assert len(rollout.logprobs) == rollout.trace.tokens
        torch.testing.assert_close(scores.logprobs, torch.tensor(rollout.logprobs), atol=2e-3, rtol=0)
    assert rollouts[0].logprobs != rollouts[5].logprobs


def test_ids_that_no_tokeniser_would_make_are_trained_as_they_were_sampled():
    policy, _ = tiny_policy("smolvlm", Card(instructions=False, turn_tokens=12), temperature=1)
    rollouts = sample(claim_task(), policy, [item()] * 2)
    assert any("�" in turn.output for turn in rollouts[0].trace.turns)
    for rollout, scores in zip(rollouts, scored(policy, rollouts), strict=True):
        torch.testing.assert_close(scores.logprobs, torch.tensor(rollout.logprobs), atol=1e-4, rtol=0)


@pytest.mark.parametrize("family", ["smolvlm", "qwen3_vl", "internvl"])
def test_a_tree_gives_the_gradients_of_a_padded_batch_from_fewer_tokens(family, monkeypatch):
    policy, rollouts = steered_group(family)
    sizes = []
    policy.model.register_forward_pre_hook(
        lambda _, __, inputs: sizes.append(inputs["input_ids"].numel()), with_kwargs=True
    )

    def gradients():
        loss = sum(weight * scores.logprobs.mean() for weight, scores in enumerate(scored(policy, rollouts)))
        return torch.autograd.grad(loss, list(policy.model.get_decoder().layers.parameters()))

    tree = gradients()
    monkeypatch.setattr(layouts, "LONGEST_TREE", 0)
    torch.testing.assert_close(tree, gradients(), atol=1e-3, rtol=1e-2)
    assert sizes[0] < 0.6 * sizes[1]


def test_a_group_reads_its_prompt_once():
    policy, _ = tiny_policy("smolvlm", BRIEF, temperature=1)
    steer(policy, [[ZOOM, answer()]] * 4)
    lengths = []
    policy.model.register_forward_pre_hook(
        lambda _, __, inputs: lengths.append(inputs["input_ids"].shape[1]), with_kwargs=True
    )
    sample(claim_task(), policy, [item()] * 4)
    assert sum(length > 1 for length in lengths) == 2
