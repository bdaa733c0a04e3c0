"""Options that several commands share."""

from argparse import Namespace

from core.api import chart_fallback
from core.errors import InputError
from core.evidence.readers import Readers


def readers_from(arguments: Namespace) -> Readers:
    if arguments.chart_base_url:
        return chart_fallback(arguments.chart_base_url, arguments.chart_model)
    if arguments.chart_model:
        raise InputError("--chart-model needs --chart-base-url, the server that runs it.")
    return Readers()
