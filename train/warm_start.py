"""Teaches a model the protocol: supervised LoRA training on worked episodes."""

import sys
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from peft import LoraConfig
from torch.nn.functional import cross_entropy
from tqdm import tqdm
from transformers import set_seed
from transformers.trainer_utils import get_last_checkpoint
from trl import SFTConfig, SFTTrainer

from core.claims.task import claim_task
from core.conversation import messages
from core.errors import InputError
from core.policies.card import CARD_FILE
from core.policies.tokens import Encoder, Segment
from core.policies.weights import load_weights
from core.storage import write_whole
from core.task import Task
from train.demonstrations import Demonstration, demonstrations
from train.generate.problems import problems
from train.recipe import Recipe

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


def warm_start(recipe: Recipe) -> dict[str, Any]:
    """Writes an adapter to the recipe's `output_dir`, going on from the last save there. Returns a summary."""
    checkpoints = _claimed(recipe)
    task = claim_task()
    model, processor = load_weights(recipe.model)
    examples = _examples(recipe, task, Encoder(model, processor, recipe.card))
    if model.device.type == "cpu":
        # On episodes this short, the fused attention kernel's backward pass is the slower one.
        model.set_attn_implementation("eager")
    set_seed(recipe.seed)
    trainer = _Trainer(
        model=model,
        processing_class=processor,
        train_dataset=Dataset.from_dict({"example": range(len(examples))}),
        data_collator=lambda rows: dict(examples[rows[0]["example"]]),
        peft_config=LoraConfig(
            r=recipe.lora_rank, lora_alpha=2 * recipe.lora_rank, target_modules=_language_layers(model)
        ),
        args=SFTConfig(
            output_dir=str(checkpoints),
            max_steps=recipe.max_steps,
            # Episodes differ in length and images; one at a time needs no padding.
            per_device_train_batch_size=1,
            gradient_accumulation_steps=recipe.episodes_per_step,
            learning_rate=recipe.learning_rate,
            warmup_steps=min(15, recipe.max_steps // 10),
            bf16=model.dtype == torch.bfloat16,
            use_cpu=model.device.type == "cpu",
            activation_checkpointing=False,
            save_steps=recipe.save_steps,
            save_total_limit=2,
            seed=recipe.seed,
            dataset_kwargs={"skip_prepare_dataset": True},
            remove_unused_columns=False,
            dataloader_pin_memory=False,
            report_to="none",
        ),
    )
    with redirect_stdout(sys.stderr):
        trainer.train(resume_from_checkpoint=get_last_checkpoint(checkpoints))
    adapter: Any = trainer.model
    adapter.to(torch.bfloat16).save_pretrained(recipe.output_dir)
    write_whole(recipe.output_dir / CARD_FILE, recipe.card.model_dump_json(indent=2) + "\n")
    return {"output_dir": str(recipe.output_dir), "steps": trainer.state.global_step, "episodes": len(examples)}


def labelled(encoder: Encoder, demonstration: Demonstration) -> dict[str, Any]:
    """A forward pass over the tokens that the policy would have seen, with a loss on only its own turns."""
    prompt, *rest = messages(demonstration.trace)
    whole = encoder.prompt(prompt)
    labels = [NO_LOSS] * len(whole.ids)
    for index, (turn, reply) in enumerate(zip(demonstration.trace.turns, [*rest[1::2], None], strict=True)):
        written = encoder.written(turn.output)
        following = encoder.continuation(written, reply) if reply else Segment([])
        whole += Segment(written) + following
        labels += [NO_LOSS] * len(written) if index in demonstration.mistakes else written
        labels += [NO_LOSS] * len(following.ids)
    inputs = encoder.inputs(whole)
    return inputs | {"labels": torch.tensor([labels]), "attention_mask": torch.ones_like(inputs["input_ids"])}


def _claimed(recipe: Recipe) -> Path:
    """The folder for saves. Resuming from another recipe's would give a model that neither describes."""
    checkpoints = recipe.output_dir / "checkpoints"
    stamp, settings = checkpoints / "recipe.json", recipe.model_dump_json(exclude={"output_dir"})
    used = any(checkpoints.glob("checkpoint-*")) or (recipe.output_dir / CARD_FILE).exists()
    if used and not (stamp.exists() and stamp.read_text(encoding="utf-8") == settings):
        raise InputError(f"{recipe.output_dir} holds a run with other settings; choose another output_dir.")
    write_whole(stamp, settings)
    return checkpoints


def _examples(recipe: Recipe, task: Task, encoder: Encoder) -> list[dict[str, Any]]:
    count = recipe.max_steps * recipe.episodes_per_step
    worked = islice(filter(None, demonstrations(task, recipe.card, problems(recipe.seed))), count)
    return [labelled(encoder, demonstration) for demonstration in tqdm(worked, "Making episodes", count)]


def _language_layers(model: Any) -> str:
    """The vision tower stays frozen, which is what lets each picture be encoded once."""
    decoder = next(name for name, module in model.named_modules() if module is model.get_decoder())
    return rf"{decoder}\.layers\.\d+\.(self_attn|linear_attn|mlp)\.\w*proj\w*"
