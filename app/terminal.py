"""Prints results and progress. Text from models and images never reaches a terminal as control codes."""

import json
import re
import sys
from typing import Any

BAD_INPUT = 2


def show(text: str) -> None:
    print(_plain(text), flush=True)


def show_json(value: Any) -> None:
    print(json.dumps(value), flush=True)


def show_summary(summary: dict[str, Any], as_json: bool) -> None:
    import yaml

    show_json(summary) if as_json else show(yaml.safe_dump(summary, sort_keys=False).rstrip())


def progress(text: str) -> None:
    print(_plain(text), file=sys.stderr, flush=True)


def complain(message: str) -> None:
    progress(f"toolsciver: {' '.join(message.split())}")


def _plain(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "�", text)
