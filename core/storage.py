"""Writes traces as self-contained JSON, and opens them again."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image
from pydantic import TypeAdapter, ValidationError

from core import limits
from core.errors import InputError
from core.evidence.pictures import Picture
from core.soundness import checked
from core.trace import Trace

PICTURES = TypeAdapter(dict[str, Picture])
DOCUMENT = TypeAdapter(dict[str, Any])
BLANK = Picture(pixels=Image.new("RGB", (1, 1)))


def to_json(trace: Trace) -> str:
    pictures: dict[str, Picture] = {}
    document = trace.model_dump(mode="json", context=pictures)
    return json.dumps(document | {"pictures": PICTURES.dump_python(pictures, mode="json")}, ensure_ascii=False)


def from_json(text: str | bytes, outline: bool = False) -> Trace:
    """An `outline` is quick to open: its pictures are blank, and it has no parsed tables or charts."""
    try:
        document = DOCUMENT.validate_json(text)
        version = document.get("version")
        if isinstance(version, int) and version > Trace.model_fields["version"].default:
            raise InputError(f"This trace has format version {version}; upgrade ToolSciVer to open it.")
        stored = DOCUMENT.validate_python(document.get("pictures", {}))
        if outline:
            return Trace.model_validate(_without_parses(document), context=dict.fromkeys(stored, BLANK))
        return checked(Trace.model_validate(document, context=dict(_pictures(stored))))
    except ValidationError as error:
        raise InputError(f"This is not a whole trace: {first_problem(error)}.") from None


def open_trace(path: Path, outline: bool = False) -> Trace:
    try:
        return from_json(path.read_bytes(), outline)
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _pictures(stored: dict[str, Any]) -> Iterator[tuple[str, Picture]]:
    """A small file can hold many huge, flat pictures."""
    room = (limits.IMAGES_PER_CLAIM + 1) * limits.IMAGE_PIXELS
    for digest, fields in stored.items():
        picture = Picture.model_validate(fields)
        if (room := room - picture.pixels.width * picture.pixels.height) < 0:
            raise InputError("This trace holds more pixels than a claim may have.")
        yield digest, picture


def _without_parses(document: dict[str, Any]) -> dict[str, Any]:
    with suppress(KeyError, TypeError, AttributeError):  # validation names what is wrong
        for turn in document["turns"]:
            (turn["observation"] or {}).update(table=None, chart=None)
    return document


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")]))


def write_whole(path: Path, content: str | bytes) -> None:
    """Leaves the old file or the new one, never part of either."""
    with _beside(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yields a folder to fill, which then takes the place of `path`. Nothing that is there already is touched."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} is not an empty folder; remove it or choose another --out.")
    with _beside(path.resolve()) as partial:
        partial.mkdir()
        yield partial
        partial.replace(path.resolve())


def stamp_run(stamp: Path, settings: str, used: bool, refusal: str, normalised: Callable[[str], str] = str) -> None:
    """Records a run's settings. A folder that is `used` already is refused unless it has the same."""
    try:
        same = normalised(stamp.read_text(encoding="utf-8")) == settings
    except (OSError, ValueError):
        same = False
    if used and not same:
        raise InputError(refusal)
    write_whole(stamp, settings)


def check_writable(path: Path) -> None:
    """Fails before the work is done, and not after it."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    with _beside(path) as partial:
        partial.touch()


@contextmanager
def _beside(path: Path) -> Iterator[Path]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
            yield Path(folder, path.name)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
