"""Runs a GRPO recipe."""

import copy
import json
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import parse_flag_from_env
from peft import PeftModel
from trl import GRPOConfig

from core.claims.task import PAPER_TOOLS, TOOLS, claim_task
from core.errors import InputError
from core.grpo.trainer import EpisodeTrainer
from core.policies.cpu import tune_for_decoding
from core.policies.local import LocalPolicy
from core.policies.weights import load_card
from core.storage import write_whole
from core.trace import Budget
from train.data.sources import load_examples
from train.recipe import GrpoRecipe
from train.training import cached_readers, claimed, train_and_save, trainable_model, trainer_settings, without_adapter


def grpo(recipe: GrpoRecipe) -> dict[str, Any]:
    trainer, policy = build_trainer(recipe)
    train_and_save(trainer, recipe, policy.card)
    steps = [entry for entry in trainer.state.log_history if "reward" in entry]
    if trainer.is_world_process_zero():
        write_whole(recipe.output_dir / "log.jsonl", "".join(f"{json.dumps(entry)}\n" for entry in steps))
    return {"output_dir": str(recipe.output_dir), "steps": trainer.state.global_step}


def build_trainer(recipe: GrpoRecipe) -> tuple[EpisodeTrainer, LocalPolicy]:
    examples = [example for name in recipe.data for example in load_examples(name)]
    if len(examples) < recipe.groups_per_step:
        raise InputError(f"A step takes {recipe.groups_per_step} claims, and the data holds {len(examples)}.")
    if recipe.vllm_memory and not find_spec("vllm"):
        raise InputError("This recipe makes its rollouts with vLLM. Install toolsciver[vllm], or set vllm_memory=0.")
    if _is_sharded() and not recipe.vllm_memory:
        raise InputError("Under FSDP the rollouts need vLLM, since processes write turns of different lengths.")
    config = grpo_config(recipe)
    # A bad image would otherwise end the run hours in.
    for example in examples:
        example.item()
    model, processor = trainable_model(recipe)
    task = claim_task(
        cached_readers(recipe), TOOLS if recipe.compute else PAPER_TOOLS, recipe.efficiency, recipe.compute
    )
    task = replace(task, budget=Budget(turns=recipe.max_turns))
    # A calibration describes the weights that it was fitted to.
    card = load_card(recipe.model).model_copy(update={"task": task.name, "calibration": None})
    bare = without_adapter(model)
    if config.use_cpu:
        tune_for_decoding(bare, frozen=isinstance(model, PeftModel))
    policy = LocalPolicy(
        _for_pictures(bare, config.device) if _is_sharded() else bare,
        processor,
        card.info(recipe.output_dir.name),
        card,
        recipe.temperature,
    )
    items = [example.item for example in examples]
    return EpisodeTrainer(model, processor, policy, task, items, config, recipe.output_dir / "groups"), policy


def _is_sharded() -> bool:
    return parse_flag_from_env("ACCELERATE_USE_FSDP")


def _for_pictures(model: Any, device: torch.device) -> Any:
    """A copy of the frozen vision tower, since FSDP gathers weights only inside a pass that all processes make."""
    left_out = {id(model.get_decoder().layers): torch.nn.ModuleList()}
    return copy.deepcopy(model, left_out).requires_grad_(False).to(device)


def grpo_config(recipe: GrpoRecipe) -> GRPOConfig:
    settings = trainer_settings(recipe, claimed(recipe))
    at_once = recipe.rollouts_per_pass * PartialState(cpu=settings["use_cpu"]).num_processes
    passes, left_over = divmod(recipe.groups_per_step * recipe.group_size, at_once)
    if left_over:
        raise InputError(f"A step's rollouts must divide into passes of {at_once}: rollouts_per_pass on each process.")
    return GRPOConfig(
        **settings,
        num_generations=recipe.group_size,
        per_device_train_batch_size=recipe.rollouts_per_pass,
        gradient_accumulation_steps=passes,
        temperature=recipe.temperature,
        # The paper's objective, where TRL's defaults are DAPO's.
        loss_type="grpo",
        scale_rewards="group",
        beta=recipe.kl_weight,
        use_bias_correction_kl=False,
        lr_scheduler_type="constant",
        activation_checkpointing=not settings["use_cpu"],
        use_vllm=recipe.vllm_memory > 0,
        # With an engine in each process, a rollout's turns need no step in common with the other processes.
        vllm_mode="colocate",
        vllm_gpu_memory_utilization=recipe.vllm_memory,
        vllm_max_model_length=recipe.vllm_context,
        disable_dropout=True,
        logging_steps=1,
        log_multimodal=False,
        report_to=recipe.report_to,
    )
