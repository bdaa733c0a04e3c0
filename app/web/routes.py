"""What the viewer fetches outside Gradio's queue: its own files, downloads, the run and reviews."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import APIRouter
from fastapi.responses import FileResponse, JSONResponse, Response
from pydantic_core import to_json as dumped

from app.runs.folder import PREFIX, Run
from app.runs.reviewed import write_claims
from app.viewer import page as viewer
from app.web.library import Library
from core.api import InputError, to_json
from core.record import Record

SCRIPT = "text/javascript"
PRIVATE = {"Cache-Control": "no-store"}


class Mark(Record):
    id: str
    reviewer: str
    turn: int | None = None
    agreed: bool
    note: str = ""
    label: str | None = None


def router(library: Library) -> APIRouter:
    routes = APIRouter(include_in_schema=False)
    routes.add_api_route("/health", lambda: {"status": "ok"})
    routes.add_api_route("/viewer/plotly.js", lambda: FileResponse(viewer.PLOTLY, media_type=SCRIPT))
    routes.add_api_route("/viewer/viewer.js", lambda: Response(viewer.script(), media_type=SCRIPT))
    routes.add_api_route("/viewer/viewer.css", lambda: Response(viewer.style(), media_type="text/css"))

    @routes.get("/viewer/trace.json")
    def as_json(id: str) -> Response:
        return _download("trace.json", to_json(library.trace(id)))

    @routes.get("/viewer/trace.html")
    def as_page(id: str) -> Response:
        return _download("trace.html", viewer.standalone_page(library.trace(id)))

    @routes.post("/viewer/reviews")
    def review(mark: Mark) -> Response:
        return _json(library.review(**dict(mark)))

    if library.run:
        _add_run(routes, library.run, library)
    return routes


def refusal(_: Any, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, 400)


def _add_run(routes: APIRouter, run: Run, library: Library) -> None:
    routes.add_api_route("/viewer/run", lambda: _json(run.listing()))

    @routes.get("/viewer/run/page")
    def page(id: str) -> Response:
        if not (keys := run.page_of(id.removeprefix(PREFIX))):
            raise InputError("This run has no such trace.")
        return _json(run.bundle({key: run.trace(key) for key in keys}, name=library.shelved))

    @routes.get("/viewer/run/reviews.zip")
    def reviewed() -> Response:
        with TemporaryDirectory() as temporary:
            (folder := Path(temporary, "reviews")).mkdir()
            write_claims(run.reviewed(), folder)
            return _download("reviews.zip", Path(shutil.make_archive(str(folder), "zip", folder)).read_bytes())


def _json(value: Any) -> Response:
    return Response(dumped(value, inf_nan_mode="null"), headers=PRIVATE, media_type="application/json")


def _download(name: str, content: str | bytes) -> Response:
    headers = PRIVATE | {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type="application/octet-stream")
