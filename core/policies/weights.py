"""Loads a full checkpoint or a LoRA adapter, from a folder or the hub, onto the best device."""

import json
import os
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from transformers import AutoModelForImageTextToText, AutoProcessor
from transformers.utils import cached_file, logging

from core.errors import PolicyError
from core.policies.card import CARD_FILE, Card, display_name, read_card
from core.policies.cpu import tune_for_decoding
from core.policies.devices import best_device, fastest_dtype
from core.policies.local import LocalPolicy


def load_policy(name: str, temperature: float = 0) -> LocalPolicy:
    model, processor = load_unmerged(name)
    model = model.merge_and_unload() if hasattr(model, "merge_and_unload") else model
    tune_for_decoding(model, frozen=True)
    card = load_card(name)
    return LocalPolicy(model, processor, card.info(display_name(name)), card, temperature)


def load_card(name: str) -> Card:
    path = _file(name, CARD_FILE)
    return read_card(path.parent) if path else Card()


def load_unmerged(name: str, trainable: bool = False) -> tuple[Any, Any]:
    """The model, inside its adapter if it has one, and its processor."""
    logging.disable_progress_bar()
    try:
        adapter = _file(name, "adapter_config.json")
        base = json.loads(adapter.read_bytes())["base_model_name_or_path"] if adapter else name
        device = best_device()
        processor = AutoProcessor.from_pretrained(base)
        # A trainer places the model itself, on its own process's device.
        placement = None if trainable and "RANK" in os.environ else device
        model: Any = AutoModelForImageTextToText.from_pretrained(
            base, dtype=fastest_dtype(device), device_map=placement
        )
        if adapter:
            from peft import PeftModel

            model = PeftModel.from_pretrained(model, name, is_trainable=trainable, torch_device="cpu")
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise PolicyError(f"Cannot load the model {name}: {str(error).strip().partition(chr(10))[0]}") from None
    return model.eval(), processor


def _file(name: str, file: str) -> Path | None:
    found = cached_file(name, file, _raise_exceptions_for_missing_entries=False)
    return Path(found) if found else None
