"""What the warm start and GRPO share: a run's folder, its adapter, and its settings for the trainer."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import set_seed

from core.errors import InputError
from core.evidence.readers import Readers
from core.policies.card import CARD_FILE, Card
from core.policies.devices import best_device, fastest_dtype
from core.policies.weights import load_unmerged
from core.storage import stamp_run, write_whole
from train.recipe import Recipe


def claimed(recipe: Recipe) -> Path:
    """The folder for saves. Resuming from another recipe's would give a model that neither describes."""
    checkpoints = recipe.output_dir / "checkpoints"
    used = any(checkpoints.glob("checkpoint-*")) or any(recipe.output_dir.glob("*.safetensors"))
    refusal = f"{recipe.output_dir} holds a run with other settings; choose another output_dir."

    def settings(own: Recipe) -> str:
        return own.model_dump_json(exclude={"output_dir", "cache"})

    def normalised(saved: str) -> str:
        """An earlier release wrote fewer settings."""
        return settings(type(recipe).model_validate(json.loads(saved) | {"output_dir": recipe.output_dir}))

    stamp_run(checkpoints / "recipe.json", settings(recipe), used, refusal, normalised)
    return checkpoints


def cached_readers(recipe: Recipe) -> Readers:
    return Readers(folder=recipe.cache or recipe.output_dir / "checkpoints" / "parses")


def trainable_model(recipe: Recipe) -> tuple[Any, Any]:
    """An adapter goes on being trained as it is, so that the result is again one adapter on the same base."""
    set_seed(recipe.seed)
    model, processor = load_unmerged(recipe.model, trainable=True)
    if isinstance(model, PeftModel):
        if not recipe.lora_rank:
            raise InputError(f"{recipe.model} is an adapter, and cannot be fine-tuned in full. Give a lora_rank.")
        return model, processor
    if recipe.lora_rank:
        return get_peft_model(model, _lora_config(model, recipe.lora_rank)), processor
    model.to(torch.float32).requires_grad_(False)  # bfloat16 would round small updates away
    for part in (model.get_decoder(), model.get_output_embeddings()):
        part.requires_grad_(True)
    return model, processor


def without_adapter(model: Any) -> Any:
    """The model inside PEFT's wrapper. Its layers still run the adapter."""
    return model.get_base_model() if isinstance(model, PeftModel) else model


def _lora_config(model: Any, rank: int) -> LoraConfig:
    """The vision tower stays frozen, which is what lets each picture be encoded once."""
    decoder = next(name for name, module in model.named_modules() if module is model.get_decoder())
    layers = rf"{decoder}\.layers\.\d+\.(self_attn|linear_attn|mlp)\.\w*proj\w*"
    return LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=layers)


def trainer_settings(recipe: Recipe, checkpoints: Path) -> dict[str, Any]:
    device = best_device()
    return {
        "output_dir": str(checkpoints),
        "max_steps": recipe.max_steps,
        "learning_rate": recipe.learning_rate,
        "bf16": fastest_dtype(device) == torch.bfloat16,
        "use_cpu": device == "cpu",
        "save_steps": recipe.save_steps,
        "save_total_limit": 2,
        "seed": recipe.seed,
        "dataloader_pin_memory": False,
    }


def train_and_save(trainer: Any, recipe: Recipe, card: Card) -> None:
    """Goes on from the last whole save, and writes the result to the recipe's `output_dir`."""
    with redirect_stdout(sys.stderr):
        trainer.train(resume_from_checkpoint=_last_whole_save(Path(trainer.args.output_dir)))
    if isinstance(trainer.model, PeftModel) and trainer.accelerator.num_processes == 1:
        trainer.model.to(torch.bfloat16)  # halves the adapter
    if isinstance(trainer.model, PeftModel) and "ref" in trainer.model.peft_config:
        trainer.model.delete_adapter("ref")
    trainer.save_model(str(recipe.output_dir))
    if trainer.is_world_process_zero():
        write_whole(recipe.output_dir / CARD_FILE, card.model_dump_json(indent=2) + "\n")


def _last_whole_save(checkpoints: Path) -> str | None:
    """The trainer writes its state last, so a save that a kill cut short has none."""
    whole = [state.parent for state in checkpoints.glob("checkpoint-*/trainer_state.json") if state.stat().st_size]
    return str(max(whole, key=lambda save: int(save.name.partition("-")[2]))) if whole else None
