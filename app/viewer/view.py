"""Works out everything that the viewer shows of some traces. The app, saved pages and exported sites all use this."""

import base64
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from PIL import Image

from app.viewer import mentions, rewards
from app.viewer.spreadsheet import as_csv
from core import calls
from core.conversation import image_name, messages
from core.evidence.pictures import Picture, png_bytes
from core.memo import Memo
from core.trace import Change, Correction, ModelInfo, Trace

TRAINING = {True: "trained for these tools", False: "not trained for these tools", None: "training unknown"}
LONGEST_SIDE = 4096
# Past this, a PNG of a photograph takes seconds to write and to send.
MOST_LOSSLESS_PIXELS = 3_000_000

Bundle = dict[str, Any]
"""What the viewer is handed: `traces`, their `pictures`, and which one to `open`."""

_displayed: Memo[tuple[str, bytes]] = Memo(capacity=2**27, size=lambda image: len(image[1]))


def displayed(picture: Picture) -> tuple[str, bytes]:
    """The format and the bytes of the copy that a browser gets."""
    return _displayed.get(picture.digest, lambda: _encoded(picture.pixels))


def data_url(picture: Picture) -> str:
    kind, content = displayed(picture)
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def bundle(traces: Mapping[str, Trace], recorded: bool, url: Callable[[Picture], str] = data_url) -> Bundle:
    """`traces` are keyed by the ids that the viewer will ask for them by. It opens the last."""
    pictures: dict[str, Picture] = {}
    views = [_view(trace, pictures) | {"id": key, "recorded": recorded} for key, trace in traces.items()]
    return {
        "traces": views,
        "open": views[-1]["id"],
        # Boxes are in the original's pixels, so its size goes with the smaller copy.
        "pictures": {
            digest: {"url": url(picture), "width": picture.pixels.width, "height": picture.pixels.height}
            for digest, picture in pictures.items()
        },
    }


def group_bundle(
    traces: Mapping[str, Trace],
    recorded: bool,
    efficiency: bool,
    audited: bool,
    url: Callable[[Picture], str] = data_url,
) -> Bundle:
    standings = rewards.standings(list(traces.values()), efficiency, audited)
    return bundle(traces, recorded, url) | {"open": next(iter(traces)), "standings": standings}


def numbered(traces: Sequence[Trace]) -> dict[str, Trace]:
    """Ids for a page that has no server to ask."""
    return {str(number): trace for number, trace in enumerate(traces)}


def model_line(model: ModelInfo) -> str:
    if model.person:
        return "none; the tools were run by hand"
    return f"{model.name}{f' at {model.server}' if model.server else ''} ({TRAINING[model.trained]})"


def _view(trace: Trace, pictures: dict[str, Picture]) -> dict[str, Any]:
    return {
        "trace": trace.model_dump(mode="json", exclude={"parent", "prompt"}, context=pictures),
        "model": model_line(trace.model),
        "imageNames": [image_name(index) for index in range(len(trace.item.evidence))],
        "messages": [
            {"role": each.role, "text": "".join(part if isinstance(part, str) else "[image]" for part in each.parts)}
            for each in messages(trace)
        ],
        "turns": list(_turns(trace)),
        "changes": [_described(change) for change in trace.changes],
        "earlierModels": list(
            dict.fromkeys(each.model.name for each in trace.lineage if each.model.name != trace.model.name)
        ),
        "rewards": rewards.outcomes(trace) if trace.ending and trace.turns else None,
    }


def _turns(trace: Trace) -> Iterator[dict[str, Any]]:
    for index, turn in enumerate(trace.turns):
        earlier = [each.observation for each in trace.turns[:index] if each.observation]
        parse = turn.observation and (turn.observation.table or turn.observation.chart)
        yield {
            "call": turn.call and calls.signature(turn.call),
            "reasoning": mentions.in_reasoning(turn.reasoning, earlier),
            "result": turn.observation and mentions.in_result(turn.observation),
            "csv": parse and as_csv(parse.grid),
        }


def _described(change: Change) -> str:
    if isinstance(change, Correction):
        return f"corrected {change.name} from {change.before or 'empty'} to {change.after or 'empty'}"
    return f"made the call {calls.signature(change.call)}"


def _encoded(image: Image.Image) -> tuple[str, bytes]:
    if image.width * image.height <= MOST_LOSSLESS_PIXELS:
        return "png", png_bytes(image)
    scale = min(1, LONGEST_SIDE / max(image.size))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    buffer = io.BytesIO()
    image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2).save(buffer, "JPEG", quality=92, subsampling=0)
    return "jpeg", buffer.getvalue()
