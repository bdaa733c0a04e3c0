"""The endpoints for `gradio_client`. They wait in the same queue as the page."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr

from app.web.jobs import Jobs
from app.web.stage import TOOLS_QUEUE
from core import episode
from core.api import InputError, PolicyError, claim_item, to_json
from core.evidence.pictures import png_url
from core.trace import Call


def add_api(jobs: Jobs) -> None:
    """Hidden components, since only their files are checked to be uploads."""
    verifiers = {verifier.name: verifier for verifier in reversed(jobs.verifiers)}
    with gr.Row(visible=False):
        given = gr.File(file_count="multiple")
        text, extra, label, use = (gr.Textbox("") for _ in range(4))
        captions, result = gr.JSON(), gr.JSON()
        model = gr.Dropdown(list(verifiers), value=jobs.verifiers[0].name)

    def verify(
        claim: str,
        files: list[str] | None,
        captions: Any = None,
        context: str = "",
        label: str = "",
        use: str = "",
        model: str = jobs.verifiers[0].name,
    ) -> dict[str, Any]:
        """Checks a claim against images or a PDF, and returns the trace."""
        with _reported():
            captions = list(map(str, captions)) if isinstance(captions, list) else str(captions or "")
            verifier = verifiers[model or jobs.verifiers[0].name]
            trace = verifier.verify(
                claim or "", files or [], captions=captions, context=context or "", label=label, use=use
            )
        return json.loads(to_json(trace))

    def tool(name: str, files: list[str] | None, arguments: Any = None, use: str = "") -> dict[str, Any]:
        """Runs one tool with no model, and returns the observation."""
        with _reported():
            if not isinstance(arguments := arguments or {}, dict):
                raise InputError("arguments must map names to values.")
            item = claim_item("none", files or [], use=use).model_copy(update={"text": ""})
            seen = episode.observe(jobs.task, item, Call(name=name or "", arguments=arguments))
            if seen.error:
                raise InputError(seen.text)
        parse = seen.table or seen.chart
        crop = seen.crop and png_url(seen.crop.pixels)
        return seen.model_dump(mode="json") | {"crop": crop, "grid": parse and parse.grid}

    form = [text, given, captions, extra, label, use, model]
    given.select(verify, form, result, api_name="verify", concurrency_id="model")
    given.select(tool, [text, given, captions, use], result, api_name="tool", **TOOLS_QUEUE)


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except (InputError, PolicyError) as error:
        raise gr.Error(str(error), print_exception=False) from None
