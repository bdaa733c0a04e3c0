"""The log-probability of each token that the policy wrote. No other token reaches the output layer."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

from core.grpo.layouts import lay_out
from core.policies.tokens import Encoder
from core.policies.transcripts import Transcript


class Scores(NamedTuple):
    logprobs: torch.Tensor
    entropies: torch.Tensor


def score(
    model: Any, bare: Any, encoder: Encoder, transcripts: Sequence[Transcript], temperature: float = 1
) -> list[Scores]:
    """`bare` is `model` without the wrappers of distributed training."""
    layout = lay_out(encoder, transcripts, bare.config, bare.dtype)
    written = [transcript.written for transcript in transcripts]
    before = [places[index - 1] for places, own in zip(layout.places, written, strict=True) for index in own]
    tokens = [each.segment.ids[index] for each, own in zip(transcripts, written, strict=True) for index in own]
    device = layout.inputs["input_ids"].device
    needed, rows = torch.tensor(before, dtype=torch.long, device=device).unique(return_inverse=True)

    # `logits_to_keep` would take the same columns of every row.
    with bare.get_output_embeddings().register_forward_pre_hook(lambda _, given: given[0].flatten(0, 1)[None, needed]):
        logits = model(**layout.inputs, use_cache=False).logits[0]
    logprobs = encoder.distribution(logits, temperature)
    entropies = torch.special.entr(logprobs.detach().exp()).sum(-1)
    counts = list(map(len, written))
    return list(map(Scores, logprobs[rows, tokens].split(counts), entropies[rows].split(counts)))
