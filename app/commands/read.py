"""`toolsciver read`: the tools' readers on their own."""

import time
from argparse import Namespace

from app.commands.options import readers_from
from app.terminal import BAD_INPUT, complain, show, show_json
from core.errors import InputError, PolicyError, Unreadable
from core.evidence.charts.types import Chart
from core.evidence.pictures import open_picture
from core.evidence.tables.types import Table
from core.tools.chart import heading, sources


def run(arguments: Namespace) -> int:
    """A bad file does not keep the others from being read. A picture that holds no table is a result, not a fault."""
    readers, status = readers_from(arguments), 0
    for image in arguments.images:
        readers.forget()  # so that `seconds` is never a cache hit
        started = time.perf_counter()
        try:
            picture = open_picture(image)
            parse = readers.table(picture) if arguments.kind == "table" else readers.chart(picture)
        except (InputError, PolicyError, Unreadable) as error:
            if not isinstance(error, Unreadable):
                complain(str(error))
                status = BAD_INPUT
            if arguments.json:
                show_json({"image": image, "error": str(error)})
            elif isinstance(error, Unreadable):
                show(f"{image}: {error}\n")
            continue
        seconds = round(time.perf_counter() - started, 3)
        if arguments.json:
            provenance = {"sources": sources(parse)} if isinstance(parse, Chart) else {}
            show_json({"image": image, "grid": parse.grid, "seconds": seconds} | provenance)
        else:
            show(_as_text(image, parse))
    return status


def _as_text(image: str, parse: Table | Chart) -> str:
    grid = parse.grid
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    rows = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in grid)
    return "\n".join([f"{image}: {heading(parse)}" if isinstance(parse, Chart) else f"{image}:", *rows, ""])
