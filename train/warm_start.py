"""Teaches a model the protocol: supervised LoRA training on worked episodes."""

import math
from dataclasses import replace
from itertools import islice
from typing import Any

import torch
from tqdm import tqdm
from transformers import Trainer, TrainingArguments

from core.claims.task import claim_task
from core.grpo.scoring import score
from core.policies.tokens import Encoder
from core.policies.transcripts import Transcript, transcript_of
from train.demonstrations import Demonstration, demonstrations
from train.generate.problems import problems
from train.recipe import WarmStartRecipe
from train.training import cached_readers, claimed, train_and_save, trainable_model, trainer_settings, without_adapter

# Episodes in one pass read their picture once. With more, attention costs what the sharing saves.
EPISODES_PER_PASS = 4


class _Trainer(Trainer):
    encoder: Encoder

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> torch.Tensor:
        scores = score(model, self.accelerator.unwrap_model(model), self.encoder, inputs["transcripts"])
        return -torch.cat([each.logprobs for each in scores]).mean()


def warm_start(recipe: WarmStartRecipe) -> dict[str, Any]:
    checkpoints = claimed(recipe)
    model, processor = trainable_model(recipe)
    bare = without_adapter(model)
    encoder = Encoder(bare, processor, recipe.card)
    transcripts = _transcripts(recipe, encoder)
    if model.device.type == "cpu":
        # On episodes this short, the fused attention kernel's backward pass is the slower one.
        bare.set_attn_implementation("eager")
    size = math.gcd(recipe.episodes_per_step, EPISODES_PER_PASS)
    trainer = _Trainer(
        model=model,
        train_dataset=[transcripts[start : start + size] for start in range(0, len(transcripts), size)],
        data_collator=lambda passes: {"transcripts": passes[0]},
        args=TrainingArguments(
            **trainer_settings(recipe, checkpoints),
            per_device_train_batch_size=1,
            gradient_accumulation_steps=recipe.episodes_per_step // size,
            warmup_steps=min(15, recipe.max_steps // 10),
            logging_steps=10,
            remove_unused_columns=False,
            report_to="none",
        ),
    )
    trainer.encoder, trainer.model_accepts_loss_kwargs = encoder, False
    train_and_save(trainer, recipe, recipe.card)
    return {"output_dir": str(recipe.output_dir), "steps": trainer.state.global_step, "episodes": len(transcripts)}


def to_imitate(encoder: Encoder, demonstration: Demonstration) -> Transcript:
    """The tokens that the policy would have seen, of which only the turns to imitate count as written."""
    turns = demonstration.trace.turns[: demonstration.imitated[-1] + 1]
    transcript = transcript_of(encoder, demonstration.trace, [encoder.written(turn.output) for turn in turns])
    return replace(transcript, turns=tuple(transcript.turns[index] for index in demonstration.imitated))


def _transcripts(recipe: WarmStartRecipe, encoder: Encoder) -> list[Transcript]:
    count = recipe.max_steps * recipe.episodes_per_step
    made = problems("train", recipe.seed, recipe.claims_per_picture)
    worked = islice(demonstrations(claim_task(cached_readers(recipe)), recipe.card, made, recipe.seed), count)
    return [to_imitate(encoder, demonstration) for demonstration in tqdm(worked, "Making episodes", count)]
