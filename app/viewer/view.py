"""Works out everything that the viewer shows of a trace, so that its script holds no formula."""

from dataclasses import asdict
from typing import Any

from core import calls
from core.claims.attribution import attribute
from core.claims.labels import LABELS
from core.claims.reward import reward
from core.conversation import as_shown, image_name
from core.evidence.pictures import Picture, png_url
from core.memo import Memo
from core.trace import ModelInfo, Trace

TRAINING = {True: "trained for these tools", False: "not trained for these tools", None: "training unknown"}

_displayed: Memo[str] = Memo(capacity=64)


def view_of(trace: Trace) -> dict[str, Any]:
    pictures: dict[str, Picture] = {}
    return {
        "trace": trace.model_dump(mode="json", context=pictures),
        "pictures": {digest: _for_display(picture) for digest, picture in pictures.items()},
        "model": model_line(trace.model),
        "imageNames": [image_name(index) for index in range(len(trace.item.evidence))],
        "calls": [calls.signature(turn.call) if turn.call else None for turn in trace.turns],
        "rewards": _rewards(trace) if trace.ending and trace.turns else None,
    }


def model_line(model: ModelInfo) -> str:
    return f"{model.name}{f' at {model.server}' if model.server else ''} ({TRAINING[model.trained]})"


def _rewards(trace: Trace) -> list[dict[str, Any]]:
    """For each n* that a person may set, and for each label unless the true one is known."""
    return [
        {
            "label": label,
            "optimal": optimal,
            "terms": asdict(whole := reward(trace, label, optimal)),
            "total": whole.total,
            "turns": [asdict(share) | {"total": share.total} for share in attribute(trace, label, optimal)],
        }
        for optimal in (None, *range(trace.budget.calls + 1))
        for label in ([trace.item.label] if trace.item.label else LABELS)
    ]


def _for_display(picture: Picture) -> dict[str, Any]:
    """Boxes are in the original's pixels, so its size goes with the smaller copy."""
    url = _displayed.get(picture.digest, lambda: png_url(as_shown(picture)))
    return {"url": url, "width": picture.pixels.width, "height": picture.pixels.height}
