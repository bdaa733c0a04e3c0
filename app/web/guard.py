"""Gradio fetches any public URL that a request gives in place of a file. This refuses such requests first."""

import json
from typing import Any

from gradio_client.utils import is_http_url_like
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# The longest context, with every character escaped, fits.
MOST_BYTES = 4_000_000
NO_URLS = "This app takes uploaded files, and fetches no URL."


class NoFetching:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        # An upload streams to the disk, under Gradio's own limit.
        if scope["method"] == "POST" and not scope["path"].endswith("/gradio_api/upload"):
            body = b""
            async for chunk in request.stream():
                if len(body := body + chunk) > MOST_BYTES:
                    return await _refusal(f"A request may have {MOST_BYTES // 10**6} MB.", 413)(scope, receive, send)
            if _names_a_url(body):
                return await _refusal(NO_URLS, 403)(scope, receive, send)
            receive = _replaying(body, receive)
        if "http:" in scope["path"] or "https:" in scope["path"]:
            return await _refusal(NO_URLS, 403)(scope, receive, send)
        return await self._app(scope, receive, send)


def _names_a_url(body: bytes) -> bool:
    paths: list[Any] = []
    try:
        json.loads(body, object_hook=lambda fields: paths.append(fields.get("path")))
    except ValueError:
        return False  # nor will Gradio read it
    except RecursionError:
        return True
    return any(map(is_http_url_like, paths))


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay


def _refusal(reason: str, status: int) -> JSONResponse:
    return JSONResponse({"error": reason, "detail": reason}, status)
