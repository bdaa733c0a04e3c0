"""Reviewed traces as labelled claims, in the format that `eval` and `train` read."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from core.evidence.pictures import png_bytes
from core.trace import Trace

CLAIMS_FILE = "claims.jsonl"


def write_claims(traces: Iterable[tuple[str, Trace]], folder: Path) -> dict[str, Any]:
    """One row for each reviewed claim, however many rollouts it has. Returns what was written and left out."""
    (folder / "images").mkdir()
    rows: dict[str, dict[str, Any]] = {}
    reviews: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for name, trace in traces:
        item = trace.item
        images = [f"images/{each.picture.digest[:24]}.png" for each in item.evidence]
        row = {"claim": item.text, "images": images, "caption": [each.caption for each in item.evidence]}
        key = json.dumps(row | {"context": item.context})
        rows.setdefault(key, {"id": f"{len(rows) + 1}-{name}", "label": item.label} | json.loads(key))
        reviews[key] += [{"trace": name} | review.model_dump(mode="json") for review in trace.reviews]
        for image, evidence in zip(images, item.evidence, strict=True):
            if not (folder / image).exists():
                (folder / image).write_bytes(png_bytes(evidence.picture.pixels))

    settled, left_out = [], []
    for key, row in rows.items():
        labels = {review["label"] for review in reviews[key]} - {None} or {row["label"]}
        if len(labels) == 1 and None not in labels:
            settled.append(row | {"label": labels.pop(), "label_before": row["label"], "reviews": reviews[key]})
        else:
            why = "its reviewers differ" if len(labels) > 1 else "nobody gave it a label"
            left_out.append(row | {"label": None, "why": why, "reviews": reviews[key]})
    for name, own in ((CLAIMS_FILE, settled), ("unsettled.jsonl", left_out)):
        (folder / name).write_text("".join(f"{json.dumps(row)}\n" for row in own), encoding="utf-8")
    relabelled = sum(row["label_before"] not in (None, row["label"]) for row in settled)
    return {"claims": len(settled), "relabelled": relabelled, "unsettled": len(left_out)}
