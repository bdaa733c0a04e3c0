"""The one-click examples in assets/examples. `python -m app.web.examples` records their traces from the starter."""

import re
from pathlib import Path

from core.api import Trace, Verifier, to_json
from core.policies.card import ASSETS
from core.record import Record
from core.storage import open_trace, write_whole

FOLDER = ASSETS / "examples"


class Example(Record):
    id: str
    claim: str
    label: str
    images: list[str]
    caption: list[str]

    @property
    def files(self) -> list[Path]:
        return [FOLDER / image for image in self.images]

    @property
    def trace_file(self) -> Path:
        return FOLDER / "traces" / f"{re.sub('[^a-z0-9]+', '-', self.id.lower())}.json"

    def recorded(self) -> Trace:
        return open_trace(self.trace_file)


def examples() -> list[Example]:
    return [Example.model_validate_json(line) for line in (FOLDER / "examples.jsonl").read_bytes().splitlines()]


def record() -> None:
    verifier = Verifier()
    for example in examples():
        trace = verifier.verify(example.claim, example.files, captions=example.caption, label=example.label)
        write_whole(example.trace_file, to_json(trace))


if __name__ == "__main__":
    record()
