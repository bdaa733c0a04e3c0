"""Run by test_grpo under torchrun: one group of four, two rollouts on each process."""

import json
import os
import sys
from pathlib import Path

from tests.core.policies.test_local import steer
from tests.scripted import ZOOM, answer
from train.grpo import build_trainer
from train.recipe import read_recipe

rank = int(os.environ["RANK"])
trainer, policy = build_trainer(read_recipe(sys.argv[1], sys.argv[2:]))
# Only the first process has a rollout that is right with one call.
calls = [[1, 3], [2, 3]][rank]
steer(policy, [[*[ZOOM] * count, answer()] for count in calls])
compute_loss, advantages = trainer._compute_loss, {}


def recording(model, inputs):
    advantages.update(zip((each.trace.calls for each in inputs["images"]), inputs["advantages"].tolist(), strict=True))
    return compute_loss(model, inputs)


trainer._compute_loss = recording
trainer.train()
weights = sum(float(weight.detach().abs().sum()) for weight in trainer.model.parameters() if weight.requires_grad)
Path(sys.argv[1]).with_name(f"{rank}.json").write_text(json.dumps({"advantages": advantages, "weights": weights}))
