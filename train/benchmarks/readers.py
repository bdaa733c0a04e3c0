"""Runs one of our readers and its best peer on the same images, and sums up their scores and times."""

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import Any, Literal, NamedTuple

from core.errors import InputError, PolicyError, Unreadable
from core.evidence.pictures import Picture, open_picture
from train.benchmarks.metrics import Grid, cell_f1, rms_f1
from train.benchmarks.samples import Sample, load_samples

Kind = Literal["table", "chart"]
Metric = Callable[[Grid, Grid], float]
METRICS: dict[Kind, Metric] = {"table": cell_f1, "chart": rms_f1}
DECIMALS = 4


class Reader(NamedTuple):
    name: str
    read: Callable[[Picture], Grid]


class Result(NamedTuple):
    sample: Sample
    score: float
    seconds: float
    unreadable: bool


def benchmark(kind: Kind, folder: Path, every: int = 1, peer_every: int = 1) -> dict[str, Any]:
    """Reads every `every`th image of the folder, and has the peer read every `peer_every`th of those."""
    if min(every, peer_every) < 1:
        raise InputError("To take every Nth image, N must be 1 or more.")
    samples = load_samples(folder)[::every]
    return {"kind": kind, **compare(*_readers(kind), METRICS[kind], folder, samples, peer_every)}


def _readers(kind: Kind) -> tuple[Reader, Reader]:
    # Imported only now, so that a bad folder is refused without waiting for torch.
    from core.evidence.charts.reader import read_chart
    from core.evidence.tables.reader import read_table
    from train.benchmarks.peers import DePlot, TableTransformer

    read = read_table if kind == "table" else read_chart
    model = TableTransformer if kind == "table" else DePlot
    try:
        peer = Reader(model.name, model())
    except OSError as error:
        raise PolicyError(f"Cannot load {model.CHECKPOINT}: {str(error).splitlines()[0]}") from error
    return Reader("ToolSciVer", lambda picture: read(picture).grid), peer


def compare(
    ours: Reader, peer: Reader, metric: Metric, folder: Path, samples: Sequence[Sample], peer_every: int
) -> dict[str, Any]:
    results: dict[Reader, list[Result]] = {ours: [], peer: []}
    # The first call loads what is loaded lazily, and is not counted.
    for reader in results:
        _attempt(reader, metric, folder, samples[0])
    for index, sample in enumerate(samples):
        # They take turns image by image, so that a busy spell on the machine slows both.
        for reader in (ours,) if index % peer_every else (ours, peer):
            results[reader].append(result := _attempt(reader, metric, folder, sample))
            progress = f"{index + 1}/{len(samples)} {sample.image}: {reader.name}"
            print(f"{progress} scores {result.score:.3f} in {result.seconds:.2f} s", file=sys.stderr)

    shared = results[ours][::peer_every]
    return {
        "metric": metric.__name__,
        "ours": _summary(ours, results[ours]),
        "ours_on_peer_images": _summary(ours, shared),
        "peer": _summary(peer, results[peer]),
        "speed_ratio": round(_median_seconds(results[peer]) / _median_seconds(shared), 2),
    }


def _attempt(reader: Reader, metric: Metric, folder: Path, sample: Sample) -> Result:
    picture = open_picture(folder / sample.image)
    start = time.perf_counter()
    try:
        grid = reader.read(picture)
    except Unreadable:
        grid = []
    seconds = time.perf_counter() - start
    return Result(sample, metric(sample.grid, grid), seconds, unreadable=not grid)


def _summary(reader: Reader, results: Sequence[Result]) -> dict[str, Any]:
    sources = sorted({result.sample.source for result in results})
    summary = {
        "name": reader.name,
        **_mean(results),
        "by_source": {name: _mean([each for each in results if each.sample.source == name]) for name in sources},
        "unreadable": sum(result.unreadable for result in results),
        "median_seconds": round(_median_seconds(results), DECIMALS),
    }
    if unprinted := [result for result in results if result.sample.values_printed is False]:
        summary["values_not_printed"] = _mean(unprinted)
    return summary


def _mean(results: Sequence[Result]) -> dict[str, float]:
    return {"n": len(results), "score": round(fmean(result.score for result in results), DECIMALS)}


def _median_seconds(results: Sequence[Result]) -> float:
    return median(result.seconds for result in results)
