"""Reads the rows of a JSON Lines file or a JSON list, and says where a bad one is."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from core.errors import InputError
from core.storage import first_problem
from train.data.examples import Row

Kind = TypeVar("Kind", bound=Row)


def raw_rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Where each row is, and its fields: names in lower case, and nulls left out."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None
    if text.lstrip().startswith("["):
        rows = [(f"Row {number} of {path.name}", row) for number, row in enumerate(_parsed(text, path.name), 1)]
    else:
        lines = [(f"Line {number} of {path.name}", line) for number, line in enumerate(text.split("\n"), 1)]
        rows = [(where, _parsed(line, where)) for where, line in lines if line.strip()]
    for where, row in rows:
        if not isinstance(row, dict):
            raise InputError(f"{where} is not a JSON object.")
        yield where, {name.strip().lower(): value for name, value in row.items() if value is not None}


def checked(kind: type[Kind], where: str, fields: dict[str, Any]) -> Kind:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"{where}: {first_problem(error)}.") from None


def _parsed(text: str, where: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where} is not valid JSON: {error}.") from None
