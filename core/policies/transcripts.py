"""A whole episode as the tokens that the model read and wrote, for training."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.conversation import messages
from core.policies.tokens import Encoder, Segment
from core.trace import Trace


@dataclass(frozen=True, eq=False)
class Transcript:
    segment: Segment
    turns: tuple[range, ...]
    """Where the policy's own tokens are."""

    @property
    def written(self) -> list[int]:
        return [index for turn in self.turns for index in turn]


def transcript_of(encoder: Encoder, trace: Trace, written: Sequence[Sequence[int]]) -> Transcript:
    """`written` holds each turn's ids, which are taken as they are. It ends with the last of them."""
    prompt, *rest = messages(trace)
    whole, turns = encoder.prompt(prompt), []
    for count, ids in enumerate(written):
        if count:
            whole += encoder.continuation(written[count - 1], rest[2 * count - 1])
        turns.append(range(len(whole.ids), len(whole.ids) + len(ids)))
        whole += Segment(list(ids))
    return Transcript(whole, tuple(turns))
