"""Options that several commands share."""

import os
from argparse import Namespace

from core.api import chart_fallback
from core.errors import InputError
from core.evidence.readers import Readers

MODEL_VARIABLE = "TOOLSCIVER_MODEL"


def hosted_models() -> list[str | None]:
    """The checkpoints that a Space or a container is told to offer."""
    names = filter(None, map(str.strip, os.environ.get(MODEL_VARIABLE, "").split(",")))
    return [None if name == "starter" else name for name in names]


def readers_from(arguments: Namespace) -> Readers:
    if arguments.chart_base_url:
        return chart_fallback(arguments.chart_base_url, arguments.chart_model)
    if arguments.chart_model:
        raise InputError("--chart-model needs --chart-base-url, the server that runs it.")
    return Readers()
