"""The one place where messages become a model's tokens and image features."""

import inspect
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from core.conversation import as_shown
from core.evidence.pictures import Picture
from core.memo import Memo
from core.policies.card import Card
from core.trace import Message

# Stands in for the policy's words while the chat template shows what it writes around them.
WORDS = "\0words\0"


@dataclass(frozen=True, eq=False)
class View:
    """One picture, through the processor and the vision tower."""

    ids: list[int]
    features: Any
    grid: torch.Tensor | None
    """Its size in patches, for models whose positions have three dimensions."""
    typed: bool
    """Whether the model wants to be told which tokens are image tokens."""


@dataclass(frozen=True)
class Segment:
    ids: list[int]
    views: tuple[View, ...] = ()

    def __add__(self, other: "Segment") -> "Segment":
        return Segment(self.ids + other.ids, self.views + other.views)


class Encoder:
    """Encodes a conversation piece by piece.

    Rendering it whole each turn would re-tokenise sampled text, and lets some templates strip earlier reasoning.
    """

    def __init__(self, model: Any, processor: Any, card: Card, views_kept: int = 64) -> None:
        self._model, self._processor, self._card = model, processor, card
        self._tokenizer = processor.tokenizer
        self._views: Memo[View] = Memo(views_kept)
        special = sorted((token for token in self._tokenizer.get_added_vocab() if _is_markup(token)), key=len)
        self._special = re.compile("|".join(map(re.escape, special)) or "(?!)")

        question = Message(role="user", parts=("?",))
        prompt = self._rendered([question])
        before, _, after = self._rendered([question, Message(role="assistant", parts=(WORDS,)), question]).partition(
            WORDS
        )
        self._opening = opened[0] if (opened := re.search(r"<think>\s*\Z", prompt)) else ""
        self._lead = " " if before == f"{prompt} " else ""
        self.end_of_turn = self._ids(after)[0]
        declared = model.generation_config.eos_token_id or []
        self.end_ids = {self.end_of_turn, *([declared] if isinstance(declared, int) else declared)}
        placeholders = (getattr(model.config, f"{kind}_token_id", None) for kind in ("image", "video", "audio"))
        self.placeholder_ids = [token for token in placeholders if token is not None]

    def prompt(self, message: Message) -> Segment:
        return self._segment(self._rendered([message]), message)

    def continuation(self, written: Sequence[int], message: Message) -> Segment:
        """What follows the policy's turn: its closing, the next message, and the opening of the next turn."""
        earlier = [Message(role="user", parts=("?",)), Message(role="assistant", parts=(WORDS,))]
        segment = self._segment(self._rendered([*earlier, message]).partition(WORDS)[2], message)
        return Segment(segment.ids[written[-1] == self.end_of_turn :], segment.views)

    def written(self, text: str) -> list[int]:
        """The ids of a whole turn, as the policy would have sampled them."""
        ids = self._ids(self._lead + text.removeprefix(self._opening).removeprefix(self._opening.strip()))
        return [*(token for token in ids if token not in self.placeholder_ids), self.end_of_turn]

    def text(self, written: Sequence[int]) -> str:
        # Special tokens are kept: some families spell their calls with them.
        words = [token for token in written if token not in self.end_ids]
        return (self._opening + self._tokenizer.decode(words, clean_up_tokenization_spaces=False)).strip()

    def piece(self, token: int) -> str:
        return self._tokenizer.decode([token])

    def collapsed(self, segment: Segment) -> list[int]:
        """With one token for each picture, for an engine that expands them itself."""
        placeholder = self._model.config.image_token_id
        ids, done = [], 0
        for view in segment.views:
            start = segment.ids.index(placeholder, done) - view.ids.index(placeholder)
            ids += [*segment.ids[done:start], placeholder]
            done = start + len(view.ids)
        return ids + segment.ids[done:]

    def inputs(self, segment: Segment, start: int = 0) -> dict[str, Any]:
        """The arguments of a forward pass over a segment whose first position is `start`."""
        device = self._model.device
        ids = torch.tensor([segment.ids], device=device)
        inputs: dict[str, Any] = {"input_ids": ids}
        positions = torch.arange(len(segment.ids), device=device)[None]
        if segment.views:
            inputs["mm_encoder_outputs"] = {"image": _joined([view.features for view in segment.views])}
            if segment.views[0].typed:
                types = self._processor.create_mm_token_type_ids([segment.ids])
                inputs["mm_token_type_ids"] = torch.tensor(types, device=device)
            if grids := [view.grid for view in segment.views if view.grid is not None]:
                positions, _ = self._model.base_model.get_rope_index(
                    ids, mm_token_type_ids=inputs["mm_token_type_ids"], image_grid_thw=torch.cat(grids)
                )
        return inputs | {"position_ids": positions + start}

    def batch(self, segments: Sequence[Segment]) -> dict[str, Any]:
        """The same for segments of one length, a row each."""
        rows = list(map(self.inputs, segments))
        inputs: dict[str, Any] = {"input_ids": torch.cat([row["input_ids"] for row in rows])}
        positions = torch.broadcast_tensors(*(row["position_ids"] for row in rows))
        if views := [view for segment in segments for view in segment.views]:
            inputs["mm_encoder_outputs"] = {"image": _joined([view.features for view in views])}
        if views and views[0].typed:
            types = [row.get("mm_token_type_ids", torch.zeros_like(row["input_ids"])) for row in rows]
            inputs["mm_token_type_ids"] = torch.cat(types)
        return inputs | {"position_ids": torch.cat(positions, dim=-2)}

    def distribution(self, logits: torch.Tensor, temperature: float) -> torch.Tensor:
        """Log-probabilities, for sampling and training alike. A placeholder would have no image to stand for."""
        placeholders = torch.tensor(self.placeholder_ids, dtype=torch.long, device=logits.device)
        return (logits.float() / temperature).index_fill(-1, placeholders, -torch.inf).log_softmax(-1)

    def _rendered(self, messages: Sequence[Message]) -> str:
        chat = [{"role": message.role, "content": list(map(self._content, message.parts))} for message in messages]
        return self._processor.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)

    def _content(self, part: str | Picture) -> dict[str, str]:
        if isinstance(part, Picture):
            return {"type": "image"}
        return {"type": "text", "text": self._special.sub(lambda token: f"{token[0][0]} {token[0][1:]}", part)}

    def _segment(self, text: str, message: Message) -> Segment:
        first, *pieces = text.split(str(self._processor.image_token))
        pictures = [part for part in message.parts if isinstance(part, Picture)]
        segment = Segment(self._ids(first))
        for picture, piece in zip(pictures, pieces, strict=True):
            view = self.view(picture)
            segment += Segment(view.ids + self._ids(piece), (view,))
        return segment

    def view(self, picture: Picture) -> View:
        return self._views.get(picture.digest, lambda: self._encoded(picture))

    @torch.no_grad()
    def _encoded(self, picture: Picture) -> View:
        inputs = self._processor(
            text=[str(self._processor.image_token)],
            images=[[as_shown(picture)]],
            add_special_tokens=False,
            return_tensors="pt",
            **self._card.image_options,
        ).to(self._model.device, dtype=self._model.dtype)
        encode = self._model.base_model.get_image_features
        wanted = {name: inputs[name] for name in inspect.signature(encode).parameters if name in inputs}
        features = encode(**wanted, return_dict=True)
        features.last_hidden_state = None  # many times larger than what the language model reads
        return View(
            inputs["input_ids"][0].tolist(), features, inputs.get("image_grid_thw"), "mm_token_type_ids" in inputs
        )

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False)


def _is_markup(token: str) -> bool:
    """Tags in angle brackets are broken before they get here; some families use square ones."""
    return len(token) > 2 and token.startswith("[")


def _joined(outputs: Sequence[Any]) -> Any:
    """The vision tower's output for several pictures, from its output for each."""

    def join(parts: Sequence[Any]) -> Any:
        return torch.cat(list(parts)) if isinstance(parts[0], torch.Tensor) else [one for part in parts for one in part]

    fields = {"pooler_output": join([output.pooler_output for output in outputs])}
    if "deepstack_features" in outputs[0]:
        by_layer = zip(*(output.deepstack_features for output in outputs), strict=True)
        fields["deepstack_features"] = [join(layer) for layer in by_layer]
    return type(outputs[0])(**fields)
