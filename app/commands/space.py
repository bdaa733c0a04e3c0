"""`toolsciver space`: a Hugging Face Space, staged for upload."""

import shlex
from argparse import Namespace

from app.hosting.staging import stage
from app.terminal import show
from core.storage import new_folder


def run(arguments: Namespace) -> None:
    with new_folder(arguments.out) as folder:
        stage(arguments.kind, folder)
    show(f"Staged. Create the Space, then: hf upload USER/SPACE {shlex.quote(str(arguments.out))} . --repo-type space")
