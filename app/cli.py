"""The `toolsciver` command. It only parses arguments; each command's module is imported when that command runs."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from app.terminal import BAD_INPUT, complain
from core.errors import InputError, PolicyError

INTERRUPTED = 130
MODEL_HELP = "a hub name, a folder or a LoRA adapter (default: the starter checkpoint)"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = _parser().parse_args(argv)
        return import_module(f"app.commands.{arguments.command}").run(arguments) or 0
    except (InputError, PolicyError) as error:
        complain(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has enough. Python would report the pipe again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _parser() -> Parser:
    parser = Parser(prog="toolsciver", description="Check a scientific claim against its tables and figures.")
    parser.add_argument("--version", action="version", version=version("toolsciver"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, json: str = "") -> Parser:
        added = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if json:
            added.add_argument("--json", action="store_true", help=f"print {json} as JSON")
        return added

    serve = command("serve", "open the app")
    serve.add_argument("run", metavar="RUN_DIR", nargs="?", type=Path, help="a run to browse and review")
    serve.add_argument("--host", default="127.0.0.1", help="default: %(default)s, this machine only")
    serve.add_argument("--port", type=int, help="default: the first free port from 7860")
    serve.add_argument("--open", action="store_true", help="open the page in a browser")
    _add_model(serve, action="append", help="a model to offer; repeat it for several (default: TOOLSCIVER_MODEL)")

    verify = command("verify", "check one claim against images or a PDF", json="the trace")
    verify.add_argument("claim", metavar="CLAIM")
    verify.add_argument("files", metavar="FILE", nargs="+", type=Path, help="images, one PDF, or both")
    verify.add_argument("--caption", action="append", default=[], help="an image's caption; repeat it in their order")
    verify.add_argument("--context", default="", help="text from around the evidence")
    verify.add_argument("--label", help="the true label, supported or refuted, for the reward")
    verify.add_argument("--use", default="", metavar="NAMES", help='what to take from the PDF: "Table 2, Fig. 3"')
    verify.add_argument("--out", type=Path, metavar="FILE", help="save the trace as .json or .html")
    _add_model(verify)

    read = command("read", "read tables or charts, with no model", json="a line for each image")
    read.add_argument("kind", choices=["table", "chart"])
    read.add_argument("images", metavar="IMAGE", nargs="+")
    _add_chart_fallback(read)

    figures = command("figures", "crop a paper's figures and tables", json="a line for each")
    figures.add_argument("paper", metavar="PAPER.pdf", type=Path)
    figures.add_argument("--out", type=Path, metavar="DIR", required=True)

    evaluate = command("eval", "score a policy on labelled claims", json="the summary")
    evaluate.add_argument("data", metavar="DATA", help="JSON Lines, SciVer, MuSciClaims, or generated:COUNT")
    evaluate.add_argument("--out", type=Path, metavar="RUN_DIR", required=True, help="a run in it is resumed")
    evaluate.add_argument("--no-tools", action="store_true", help="have the model answer from the images alone")
    evaluate.add_argument("--no-compute", action="store_true", help="give it only the paper's four tools")
    evaluate.add_argument(
        "--cache", type=Path, metavar="DIR", help="keep parsed tables and charts there, for other runs"
    )
    evaluate.add_argument("--limit", type=count, metavar="N", help="take the first N claims")
    evaluate.add_argument("--batch-size", type=count, metavar="N", help="default: 8, or 16 for a server")
    _add_model(evaluate)

    compare = command("compare", "compare two evaluation runs, item by item", json="the comparison")
    compare.add_argument("first", metavar="RUN_DIR", type=Path)
    compare.add_argument("second", metavar="OTHER_RUN_DIR", type=Path)

    calibrate = command("calibrate", "fit a checkpoint's confidence to its evaluation runs", json="the calibration")
    calibrate.add_argument("runs", metavar="RUN_DIR", nargs="+", type=Path, help="on claims that it was not trained on")
    calibrate.add_argument("--model", type=Path, metavar="DIR", required=True, help="the checkpoint, which is updated")
    calibrate.add_argument(
        "--threshold", type=float, default=0.75, help="the least confidence for a verdict: %(default)s"
    )

    _add_sharing(command)
    _add_recipe(command("train", "train a policy by a recipe", json="the summary"))

    kinds = command("benchmark", "measure a part beside its best peer").add_subparsers(dest="kind", required=True)
    for kind in ("table", "chart"):
        reader = kinds.add_parser(kind, help=f"score and time the {kind} reader")
        reader.add_argument("folder", metavar="DIR", type=Path, help="images and their truth.jsonl")
        reader.add_argument("--every", type=count, default=1, metavar="N", help="take every Nth image")
        reader.add_argument("--peer-every", type=count, default=1, metavar="N", help="give the peer every Nth of those")
    _add_recipe(kinds.add_parser("grpo", help="time GRPO steps beside a plain loop with TRL's stock update"))
    for benchmark in kinds.choices.values():
        benchmark.add_argument("--json", action="store_true", help="print the summary as JSON")
    return parser


def _add_sharing(command: Callable[..., Parser]) -> None:
    export = command("export", "write a run or a trace as a static site")
    export.add_argument("source", metavar="RUN_DIR|TRACE", type=Path)
    export.add_argument("--with-reviews", action="store_true", help="publish the reviewers' names and notes too")
    reviews = command("reviews", "write reviewed traces as claims for eval and train", json="the counts")
    reviews.add_argument("sources", metavar="RUN_DIR|TRACE", nargs="+", type=Path)
    space = command("space", "stage a Hugging Face Space for upload")
    space.add_argument("kind", choices=["zerogpu", "docker"])
    for parser in (export, reviews, space):
        parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="a new or empty folder")


def _add_recipe(parser: Parser) -> None:
    parser.add_argument("recipe", metavar="RECIPE", help="a YAML file, or the name of a recipe in train/recipes")
    parser.add_argument("overrides", metavar="KEY=VALUE", nargs="*")


def count(text: str) -> int:
    """argparse names this function in its complaint."""
    if int(text) < 1:
        raise ValueError
    return int(text)


def _add_model(parser: Parser, help: str = MODEL_HELP, action: str = "store") -> None:
    parser.add_argument("--model", action=action, help=help)
    parser.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible server; its key is OPENAI_API_KEY")
    _add_chart_fallback(parser)


def _add_chart_fallback(parser: Parser) -> None:
    parser.add_argument("--chart-base-url", metavar="URL", help="a server that estimates charts which resist measuring")
    parser.add_argument("--chart-model", metavar="MODEL", help="the vision model at that server")
