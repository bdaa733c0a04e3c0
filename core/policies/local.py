"""A transformers model as a policy. Each episode's cache carries over between turns, so no token is read twice."""

import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import torch

from core.conversation import messages
from core.errors import PolicyError
from core.policies import caches
from core.policies.base import Completion, Writer, tokens_left
from core.policies.card import Card
from core.policies.tokens import Encoder, Segment
from core.policies.transcripts import transcript_of
from core.trace import ModelInfo, Trace


@dataclass
class Episode:
    """What the model has read of one episode."""

    cache: Any = None
    length: int = 0
    position: int = 0
    """Trails `length` where an image's tokens share positions."""
    written: list[int] = field(default_factory=list)
    """The latest turn. Its last token is not in the cache yet."""
    logprobs: list[float] = field(default_factory=list)
    allowance: int = 0
    history: tuple[Hashable, ...] = ()
    """All that it has read and written. Episodes that agree in this are read once."""


class LocalPolicy:
    def __init__(self, model: Any, processor: Any, info: ModelInfo, card: Card, temperature: float = 0) -> None:
        self.model, self.info, self.card, self.temperature = model, info, card, temperature
        self.encoder = Encoder(model, processor, card)
        self._context = model.config.get_text_config().max_position_embeddings
        self._busy = threading.Lock()

    def writer(self, awaits_result: Callable[[str], bool], stop: threading.Event) -> Writer:
        episodes: dict[int, Episode] = {}

        def write(traces: Mapping[int, Trace]) -> dict[int, Completion | PolicyError]:
            nonlocal episodes
            episodes = {key: episodes.get(key) or Episode() for key in traces}
            try:
                with self._busy, torch.inference_mode():
                    return self._write(traces, episodes, awaits_result, stop)
            except torch.OutOfMemoryError:
                return dict.fromkeys(traces, PolicyError(f"{self.info.name} ran out of memory."))

        return write

    def _write(
        self,
        traces: Mapping[int, Trace],
        episodes: Mapping[int, Episode],
        awaits_result: Callable[[str], bool],
        stop: threading.Event,
    ) -> dict[int, Completion | PolicyError]:
        results: dict[int, Completion | PolicyError] = {}
        logits = {}
        already_read: dict[Hashable, tuple[Episode, torch.Tensor]] = {}
        for key, trace in traces.items():
            if stop.is_set():
                return {}
            try:
                logits[key] = self._read(episodes[key], trace, already_read)
            except PolicyError as error:
                results[key] = error

        batch: list[Episode] = []
        cache = None
        while logits and not stop.is_set():
            writing = {}
            distributions = self.encoder.distribution(torch.stack(list(logits.values())), self.temperature or 1)
            tokens = self._sample(distributions)
            for key, token, logprob in zip(
                logits, tokens, distributions[range(len(tokens)), tokens].tolist(), strict=True
            ):
                written, logprobs = episodes[key].written, episodes[key].logprobs
                written.append(token)
                logprobs.append(logprob)
                if self._is_over(episodes[key], awaits_result):
                    results[key] = Completion(self.encoder.text(written), len(written), written, logprobs)
                else:
                    writing[key] = episodes[key]
            if len(writing) != len(batch):
                cache = _regrouped(cache, batch, list(writing.values()))
                batch = list(writing.values())
            logits = dict(zip(writing, self._step(batch, cache), strict=True)) if batch else {}
        return results

    def _read(
        self, episode: Episode, trace: Trace, already_read: dict[Hashable, tuple[Episode, torch.Tensor]]
    ) -> torch.Tensor:
        """Reads what is new since the episode's last turn, and returns the logits of the next token."""
        if episode.written:
            news = self.encoder.continuation(episode.written, messages(trace)[-1])
            segment = Segment(episode.written[-1:]) + news
        elif trace.turns:
            # It takes over an episode that it has not read, as in a branch.
            written = [self.encoder.written(turn.output) for turn in trace.turns]
            segment = transcript_of(self.encoder, trace, [*written, []]).segment
        else:
            segment = self.encoder.prompt(trace.prompt)
        episode.length += len(segment.ids)
        if episode.length >= self._context:
            raise PolicyError(
                f"The claim and its evidence take {episode.length:,} tokens, and {self.info.name} holds "
                f"{self._context:,}. Shorten the context or use fewer images."
            )
        episode.history += (*episode.written, *segment.ids, *segment.views)
        episode.written, episode.logprobs = [], []
        episode.allowance = min(tokens_left(trace, self.card), self._context - episode.length)
        if episode.history in already_read:
            twin, logits = already_read[episode.history]
            episode.cache, episode.position = caches.parted(twin.cache, 0, twin.length), twin.position
            return logits
        inputs = self.encoder.inputs(segment, episode.position)
        output = self.model(**inputs, cache=episode.cache, use_cache=True, logits_to_keep=1)
        episode.cache, episode.position = output.cache, int(inputs["position_ids"].max()) + 1
        already_read[episode.history] = episode, output.logits[0, -1]
        return output.logits[0, -1]

    def _sample(self, logprobs: torch.Tensor) -> list[int]:
        return (torch.multinomial(logprobs.exp(), 1)[:, 0] if self.temperature else logprobs.argmax(-1)).tolist()

    def _is_over(self, episode: Episode, awaits_result: Callable[[str], bool]) -> bool:
        written = episode.written
        if written[-1] in self.encoder.end_ids or len(written) >= episode.allowance:
            return True
        # Decoding the whole turn at every token would take quadratic time.
        return ">" in self.encoder.piece(written[-1]) and awaits_result(self.encoder.text(written))

    def _step(self, batch: list[Episode], cache: Any) -> torch.Tensor:
        def column(values: list[int]) -> torch.Tensor:
            return torch.tensor(values, device=self.model.device)[:, None]

        positions = column([episode.position for episode in batch])
        for episode in batch:
            episode.length += 1
            episode.position += 1
        lengths = [episode.length for episode in batch]
        mask = None
        if min(lengths) < max(lengths):
            mask = (torch.arange(max(lengths), 0, -1, device=self.model.device) <= column(lengths)).long()
        ids = column([episode.written[-1] for episode in batch])
        output = self.model(input_ids=ids, position_ids=positions, attention_mask=mask, cache=cache, use_cache=True)
        return output.logits[:, -1]


def _regrouped(cache: Any, leaving: list[Episode], joining: list[Episode]) -> Any:
    """Hands each episode of the old batch its own cache back, and joins those of the new batch."""
    for row, episode in enumerate(leaving):
        episode.cache = cache if len(leaving) == 1 else caches.parted(cache, row, episode.length)
    own = [episode.cache for episode in joining]
    for episode in joining:
        episode.cache = None
    return caches.joined(own) if len(own) > 1 else next(iter(own), None)
