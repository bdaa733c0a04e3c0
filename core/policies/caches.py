"""Joins episodes' key-value caches for batched decoding, and parts them again.

Each episode owns an unpadded cache. One shared cache would collect padding between turns, and padding in the
middle changes what a sliding window or a linear-attention state sees.
"""

import copy
from collections.abc import Callable, Sequence
from typing import Any

import torch
from transformers import Cache


def joined(caches: Sequence[Cache]) -> Cache:
    """Shorter rows are padded on the left."""
    return _combined(caches, torch.cat, _left_padded, max(cache.get_seq_length() for cache in caches))


def parted(batch: Cache, row: int, length: int) -> Cache:
    """One row's own cache, `length` tokens long."""
    return _combined(
        [batch],
        lambda states: states[0][row : row + 1].clone(),
        lambda keys: keys[0][row : row + 1, :, -length:].clone(),
        length,
    )


def _left_padded(tensors: list[torch.Tensor]) -> torch.Tensor:
    longest = max(tensor.shape[-2] for tensor in tensors)
    return torch.cat([torch.nn.functional.pad(tensor, (0, 0, longest - tensor.shape[-2], 0)) for tensor in tensors])


def _combined(
    caches: Sequence[Any],
    combine_states: Callable[[list[torch.Tensor]], torch.Tensor],
    combine_keys: Callable[[list[torch.Tensor]], torch.Tensor],
    length: int,
) -> Cache:
    result = copy.copy(caches[0])
    result.layers = []
    for layers in zip(*(cache.layers for cache in caches), strict=True):
        layer = copy.copy(layers[0])
        if getattr(layer, "keys", None) is not None:
            layer.keys = combine_keys([each.keys for each in layers])
            layer.values = combine_keys([each.values for each in layers])
        if hasattr(layer, "cumulative_length"):
            layer.cumulative_length = length
        if hasattr(layer, "recurrent_states"):
            layer.cumulative_length_linear = torch.full_like(layer.cumulative_length_linear, length)
            for name in ("conv_states", "recurrent_states"):
                states = [getattr(each, name) for each in layers]
                setattr(layer, name, {key: combine_states([state[key] for state in states]) for key in states[0]})
        result.layers.append(layer)
    return result
