"""Loads a folder of images with their true grids."""

from pathlib import Path

from pydantic import ValidationError

from core import limits
from core.errors import InputError
from core.evidence.pictures import checked_size
from core.record import Record
from core.storage import first_problem

TRUTH_FILE = "truth.jsonl"


class Sample(Record):
    """A line of the truth file."""

    image: str
    """Relative to the folder."""
    grid: list[list[str]]
    source: str = "unnamed"
    layout: str = "wide"
    """A wide grid is a header row, then a row for each category. The metrics apply to no other."""
    values_printed: bool | None = None


def load_samples(folder: Path) -> list[Sample]:
    """The samples that can be scored. A fault anywhere in the folder is raised here, before a model loads."""
    truth = folder / TRUTH_FILE
    try:
        lines = truth.read_bytes().splitlines()
    except OSError as error:
        raise InputError(f"Cannot read {truth}: {error.strerror}.") from None
    samples = []
    for number, line in enumerate(lines, start=1):
        try:
            samples += [Sample.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise InputError(f"Line {number} of {truth} is not a sample: {first_problem(error)}.") from None
    samples = [sample for sample in samples if sample.layout == "wide"]
    if not samples:
        raise InputError(f"{truth} lists no image with a wide grid.")
    for sample in samples:
        checked_size(folder / sample.image, limits.IMAGE_BYTES)
    return samples
