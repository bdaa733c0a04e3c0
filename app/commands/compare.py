"""`toolsciver compare`: two evaluation runs, paired item by item."""

from argparse import Namespace

from app.terminal import show_summary
from train.evaluation.runs import read_outcomes
from train.evaluation.summary import compare


def run(arguments: Namespace) -> None:
    show_summary(compare(read_outcomes(arguments.first), read_outcomes(arguments.second)), arguments.json)
