"""What a policy is shown: the messages that a trace stands for."""

import re

from PIL import Image

from core.evidence.pictures import Picture
from core.trace import Message, Trace

LONGEST_SIDE = 2048
# Image processors refuse a side under 28 px, or one side 200 times the other.
SHORTEST_SIDE = 56
NO_CALLS_LEFT = "No calls are left: give your answer now."


def inert(text: str) -> str:
    """Outside text on one line, with anything that could open a tag or a special token broken by a space."""
    return re.sub(r"<(?=[^\s\d=.−-])", "< ", " ".join(text.split()))


def image_name(index: int) -> str:
    return f"image_{index + 1}"


def messages(trace: Trace) -> list[Message]:
    """Observations are user turns, because several chat templates drop tool turns or their images."""
    result = [trace.prompt]
    calls = 0
    for turn in trace.turns:
        result.append(Message(role="assistant", parts=(turn.output,)))
        if not (observation := turn.observation):
            continue
        calls += turn.counts_as_call
        # Only the grammar's own advice may spell out tags.
        lines = [observation.text] if turn.error == "malformed" else map(inert, observation.text.splitlines())
        text = ("Error: " if turn.error else "Result: ") + "\n".join(lines)
        if turn.counts_as_call and calls == trace.budget.calls:
            text += f"\n{NO_CALLS_LEFT}"
        result.append(Message(role="user", parts=(text, observation.crop) if observation.crop else (text,)))
    return result


def as_shown(picture: Picture) -> Image.Image:
    """At a size that every model takes. A sliver is stretched, not padded, so that 0–1000 boxes still hold."""
    image = picture.pixels
    scale = min(1, LONGEST_SIDE / max(image.size))
    width, height = (max(SHORTEST_SIDE, round(side * scale)) for side in image.size)
    return image.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3)
