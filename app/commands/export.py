"""`toolsciver export`: a run or a trace as a static site."""

from argparse import Namespace

from app.runs.folder import Run
from app.runs.site import write_run_site, write_trace_site
from app.terminal import show
from core.storage import new_folder, open_trace


def run(arguments: Namespace) -> None:
    source = Run(arguments.source) if arguments.source.is_dir() else open_trace(arguments.source)
    with new_folder(arguments.out) as folder:
        if isinstance(source, Run):
            count = write_run_site(source, folder, arguments.with_reviews)
        else:
            count = write_trace_site(source, folder, arguments.with_reviews)
    show(f"Wrote {count:,} trace{'s' * (count != 1)}. Open {arguments.out / 'index.html'}, or upload the folder.")
