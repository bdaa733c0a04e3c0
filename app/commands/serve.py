"""`toolsciver serve`: the app, with the models that the host lists."""

import shutil
from argparse import Namespace

from app.commands.options import hosted_models, readers_from
from app.runs.folder import Run
from core.api import InputError, Verifier

LARGE_MODEL = "Qwen/Qwen3.5-4B"
# Its weights take 9 GB, and the starter and the images need room beside it.
LARGE_MODEL_GPU_BYTES = 14e9


def run(arguments: Namespace) -> None:
    if arguments.port is not None and not 0 < arguments.port < 2**16:
        raise InputError(f"--port must be from 1 to 65535, not {arguments.port}.")
    if not (models := arguments.model or hosted_models()):
        models = [None, LARGE_MODEL] if not arguments.base_url and _has_room_for_large_model() else [None]
    saved = Run(arguments.run) if arguments.run else None
    readers = readers_from(arguments)
    verifiers = [Verifier(model, arguments.base_url, readers) for model in models]

    from app.web.server import serve

    serve(verifiers, arguments.host, arguments.port, arguments.open, saved)


def _has_room_for_large_model() -> bool:
    if not shutil.which("nvidia-smi"):
        return False  # without waiting for torch to import
    from core.policies.devices import gpu_bytes

    return gpu_bytes() >= LARGE_MODEL_GPU_BYTES
