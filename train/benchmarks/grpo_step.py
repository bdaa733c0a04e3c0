"""Times GRPO steps beside the plain way of doing the same work."""

import resource
import sys
import time
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from datasets import Dataset
from trl import GRPOTrainer

from core.conversation import as_shown, messages
from core.evidence.pictures import Picture
from core.grpo.rollouts import Rollout
from core.grpo.trainer import for_trl, rewards_in_groups
from core.policies.card import Card
from core.task import Task
from core.trace import Message
from train.grpo import build_trainer, grpo_config
from train.recipe import GrpoRecipe
from train.training import trainable_model


class PlainTrainer(GRPOTrainer):
    """TRL's stock update, after a loop that calls `generate` for each turn of each rollout on the whole conversation.

    It generates as many tokens as the recorded turn has, and then trains on the recorded ones: the work is the same.
    """

    def __init__(self, recipe: GrpoRecipe, card: Card, task: Task, steps: Sequence[list[Rollout]]) -> None:
        model, processor = trainable_model(recipe)
        processor.image_processor = type(processor.image_processor).from_dict(
            processor.image_processor.to_dict() | card.image_options
        )
        self._task, self._steps = task, steps
        super().__init__(
            model=model,
            processing_class=processor,
            args=grpo_config(recipe),
            train_dataset=Dataset.from_dict({"prompt": ["recorded"] * recipe.groups_per_step * len(steps)}),
            rollout_func=lambda *_: self._roll_out(),
            reward_funcs=self.reward,
        )

    @property
    def _rollouts(self) -> list[Rollout]:
        return self._steps[self.state.global_step]

    def reward(self, **_: Any) -> list[float | None]:
        traces = [rollout.trace for rollout in self._rollouts]
        return [each.total for each in rewards_in_groups(self._task, traces, self.num_generations)]

    def _roll_out(self) -> dict[str, Any]:
        for rollout in self._rollouts:
            conversation = messages(rollout.trace)
            for count, turn in enumerate(rollout.trace.turns):
                self._generate_turn(conversation[: 2 * count + 1], turn.tokens)
        return for_trl(self._rollouts)

    def _generate_turn(self, conversation: Sequence[Message], tokens: int) -> None:
        chat = [{"role": message.role, "content": list(map(_content, message.parts))} for message in conversation]
        processor: Any = self.processing_class
        inputs = processor.apply_chat_template(
            chat, add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
        )
        model: Any = self.model
        with torch.no_grad():
            model.generate(**inputs.to(model.device), do_sample=True, min_new_tokens=tokens, max_new_tokens=tokens)

    def _generate(self, prompts: list[str]) -> tuple[Any, ...]:
        *generated, _ = super()._generate(prompts)
        read = (messages(each.trace)[: 2 * len(each.trace.turns)] for each in self._rollouts)
        return *generated, [
            [as_shown(part) for message in own for part in message.parts if isinstance(part, Picture)] for own in read
        ]


def _content(part: str | Picture) -> dict[str, Any]:
    return {"type": "image", "image": as_shown(part)} if isinstance(part, Picture) else {"type": "text", "text": part}


def benchmark_steps(recipe: GrpoRecipe) -> dict[str, Any]:
    """Ours runs first, so the plain way's peak memory is only known where it is the higher."""
    with TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        ours, policy = build_trainer(recipe.model_copy(update={"output_dir": Path(folder, "ours")}))
        steps: list[list[Rollout]] = []
        ours.on_rollouts = steps.append
        results, task, card = {"ours": _timed(ours)}, ours.task, policy.card
        del ours, policy
        results["plain"] = _timed(
            PlainTrainer(recipe.model_copy(update={"output_dir": Path(folder, "plain")}), card, task, steps)
        )
    ratio = results["plain"]["seconds_per_step"] / results["ours"]["seconds_per_step"]
    return {"steps": len(steps), **results, "speed_ratio": round(ratio, 2)}


def _timed(trainer: GRPOTrainer) -> dict[str, Any]:
    trainer.args.save_strategy = "no"
    started = time.perf_counter()
    trainer.train()
    seconds = time.perf_counter() - started
    logs = [entry for entry in trainer.state.log_history if "grad_norm" in entry]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {
        "seconds_per_step": round(seconds / len(logs), 2),
        "peak_gigabytes": round(peak / 1e9, 2),
        **{name: [round(entry[name], 5) for entry in logs] for name in ("reward", "loss", "grad_norm")},
    }
