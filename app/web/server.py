"""Serves the page, with settings fit for unpublished manuscripts."""

import contextlib
import os
import threading
import time
from collections.abc import Sequence
from pathlib import Path

os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")

import gradio as gr
from starlette.middleware import Middleware

from app.runs.folder import Run
from app.terminal import complain, show
from app.web import examples, routes
from app.web.guard import NoFetching
from app.web.jobs import Jobs
from app.web.library import Library
from app.web.page import SWEEP_SECONDS, build_page
from core import limits
from core.api import InputError, PolicyError, Verifier
from core.memo import Memo


def serve(
    verifiers: Sequence[Verifier], host: str, port: int | None, open_browser: bool = False, run: Run | None = None
) -> None:
    page = launch(verifiers, host, port, open_browser, run)
    show(f"ToolSciVer is at {page.local_url}")
    if not run:  # a reviewer may never need the model
        threading.Thread(target=_preload, args=[verifiers[0]], daemon=True).start()
    with contextlib.closing(page):
        while True:
            time.sleep(SWEEP_SECONDS)
            Memo.forget_expired()


def launch(
    verifiers: Sequence[Verifier], host: str, port: int | None, open_browser: bool = False, run: Run | None = None
) -> gr.Blocks:
    library = Library(run)
    page = build_page(Jobs(verifiers, library))
    try:
        page.launch(
            server_name=host,
            server_port=port,
            inbrowser=open_browser,
            share=False,
            quiet=True,
            prevent_thread_lock=True,
            ssr_mode=False,
            # The default theme fetches its fonts from Google.
            theme=gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]),
            css_paths=Path(__file__).parent / "app.css",
            footer_links=["api"],
            run_history=False,
            enable_monitoring=False,
            max_file_size=limits.PDF_BYTES,
            allowed_paths=[str(examples.FOLDER)],
            app_kwargs={
                "routes": routes.router(library).routes,
                "exception_handlers": {InputError: routes.refusal},
                "middleware": [Middleware(NoFetching)],
            },
        )
    except OSError:
        raise InputError(f"Cannot listen on {host}, port {port or 7860}. Is it in use, or the host wrong?") from None
    return page


def _preload(verifier: Verifier) -> None:
    try:
        verifier.load()
    except (InputError, PolicyError) as error:
        complain(str(error))
