"""`toolsciver benchmark`: a reader beside its best peer, in one run."""

from argparse import Namespace

from app.terminal import show_summary
from train.benchmarks.readers import benchmark


def run(arguments: Namespace) -> None:
    show_summary(benchmark(arguments.kind, arguments.folder, arguments.every, arguments.peer_every), arguments.json)
