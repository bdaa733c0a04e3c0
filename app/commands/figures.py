"""`toolsciver figures`: crops a paper's numbered figures and tables."""

from argparse import Namespace
from collections import Counter

from app.terminal import progress, show, show_json
from core.evidence.papers.reader import read_paper
from core.evidence.pictures import png_bytes
from core.storage import write_whole


def run(arguments: Namespace) -> None:
    exhibits = read_paper(arguments.paper)
    if not exhibits:
        progress(f"No numbered figure or table was found in {arguments.paper.name}.")
    seen: Counter[str] = Counter()
    for exhibit in exhibits:
        # The paper's name keeps two papers in one folder apart. A supplement may count from 1 again.
        name = f"{arguments.paper.stem}-{exhibit.kind}-{exhibit.number}"
        seen[name] += 1
        path = arguments.out / (f"{name}.png" if seen[name] == 1 else f"{name}-again-{seen[name]}.png")
        write_whole(path, png_bytes(exhibit.picture.pixels))
        if arguments.json:
            show_json(exhibit.model_dump(include={"kind", "number", "page", "caption"}) | {"image": str(path)})
        else:
            show(f"{exhibit.title}, page {exhibit.page}: {path}")
