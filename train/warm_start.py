"""Teaches a model the protocol: supervised LoRA training on worked episodes."""

from itertools import islice
from typing import Any

import torch
from datasets import Dataset
from peft import PeftModel
from torch.nn.functional import cross_entropy
from tqdm import tqdm
from transformers import set_seed
from trl import SFTConfig, SFTTrainer

from core.claims.task import claim_task
from core.errors import InputError
from core.policies.tokens import Encoder
from core.policies.transcripts import transcript_of
from core.policies.weights import load_unmerged
from train.demonstrations import Demonstration, demonstrations
from train.generate.problems import problems
from train.recipe import WarmStartRecipe
from train.training import claimed, lora_config, train_and_save, trainer_settings

NO_LOSS = -100


class _Trainer(SFTTrainer):
    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> torch.Tensor:
        """TRL's loss, from the logits of the policy's tokens alone. On a CPU, TRL computes those of every token."""
        labels = inputs.pop("labels")[0]
        scored = (labels != NO_LOSS).nonzero()[:, 0]
        logits = model(**inputs, use_cache=False, logits_to_keep=scored - 1).logits[0]
        return cross_entropy(logits.float(), labels[scored], reduction="sum") / num_items_in_batch


def warm_start(recipe: WarmStartRecipe) -> dict[str, Any]:
    checkpoints = claimed(recipe)
    model, processor = load_unmerged(recipe.model, trainable=True)
    if isinstance(model, PeftModel):
        raise InputError(f"{recipe.model} is an adapter. A warm start begins from a full model.")
    examples = _examples(recipe, Encoder(model, processor, recipe.card))
    if model.device.type == "cpu":
        # On episodes this short, the fused attention kernel's backward pass is the slower one.
        model.set_attn_implementation("eager")
    set_seed(recipe.seed)
    trainer = _Trainer(
        model=model,
        processing_class=processor,
        train_dataset=Dataset.from_dict({"example": range(len(examples))}),
        data_collator=lambda rows: dict(examples[rows[0]["example"]]),
        peft_config=lora_config(model, recipe.lora_rank),
        args=SFTConfig(
            **trainer_settings(recipe, checkpoints),
            # Episodes differ in length and images; one at a time needs no padding.
            per_device_train_batch_size=1,
            gradient_accumulation_steps=recipe.episodes_per_step,
            warmup_steps=min(15, recipe.max_steps // 10),
            activation_checkpointing=False,
            dataset_kwargs={"skip_prepare_dataset": True},
            remove_unused_columns=False,
            report_to="none",
        ),
    )
    train_and_save(trainer, recipe, recipe.card)
    return {"output_dir": str(recipe.output_dir), "steps": trainer.state.global_step, "episodes": len(examples)}


def labelled(encoder: Encoder, demonstration: Demonstration) -> dict[str, Any]:
    """A forward pass over the tokens that the policy would have seen, with a loss on only the turns to imitate."""
    trace = demonstration.trace
    transcript = transcript_of(encoder, trace, [encoder.written(turn.output) for turn in trace.turns])
    inputs = encoder.inputs(transcript.segment)
    labels = torch.full_like(inputs["input_ids"], NO_LOSS)
    for index, turn in enumerate(transcript.turns):
        if index not in demonstration.mistakes:
            labels[0, turn] = inputs["input_ids"][0, turn]
    return inputs | {"labels": labels, "attention_mask": torch.ones_like(labels)}


def _examples(recipe: WarmStartRecipe, encoder: Encoder) -> list[dict[str, Any]]:
    count = recipe.max_steps * recipe.episodes_per_step
    worked = islice(filter(None, demonstrations(claim_task(), recipe.card, problems(recipe.seed))), count)
    return [labelled(encoder, demonstration) for demonstration in tqdm(worked, "Making episodes", count)]
