"""Serves the page, with settings fit for unpublished manuscripts."""

import contextlib
import os
import threading
import time
from collections.abc import Sequence
from pathlib import Path

os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")

import gradio as gr
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from app.terminal import complain, show
from app.viewer import page as viewer
from app.web import examples
from app.web.page import SWEEP_SECONDS, build_page
from core import limits
from core.api import InputError, PolicyError, Verifier
from core.memo import Memo

SCRIPT = "text/javascript"


def serve(verifiers: Sequence[Verifier], host: str, port: int | None, open_browser: bool) -> None:
    page = launch(verifiers, host, port, open_browser)
    show(f"ToolSciVer is at {page.local_url}")
    threading.Thread(target=_preload, args=[verifiers[0]], daemon=True).start()
    with contextlib.closing(page):
        while True:
            time.sleep(SWEEP_SECONDS)
            Memo.forget_expired()


def launch(verifiers: Sequence[Verifier], host: str, port: int | None, open_browser: bool = False) -> gr.Blocks:
    page = build_page(verifiers)
    routes = [
        Route("/viewer/plotly.js", lambda _: FileResponse(viewer.PLOTLY, media_type=SCRIPT)),
        Route("/viewer/viewer.js", lambda _: Response(viewer.script(), media_type=SCRIPT)),
        Route("/viewer/viewer.css", lambda _: Response(viewer.style(), media_type="text/css")),
    ]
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
            footer_links=[],
            run_history=False,
            enable_monitoring=False,
            max_file_size=limits.PDF_BYTES,
            allowed_paths=[str(examples.FOLDER)],
            app_kwargs={"routes": routes},
        )
    except OSError:
        raise InputError(f"Cannot listen on {host}, port {port or 7860}. Is it in use, or the host wrong?") from None
    return page


def _preload(verifier: Verifier) -> None:
    try:
        verifier.load()
    except (InputError, PolicyError) as error:
        complain(str(error))
