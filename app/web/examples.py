"""The one-click examples in assets/examples."""

from pathlib import Path

from core.policies.card import ASSETS
from core.record import Record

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


def examples() -> list[Example]:
    return [Example.model_validate_json(line) for line in (FOLDER / "examples.jsonl").read_bytes().splitlines()]
