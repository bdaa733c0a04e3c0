"""Lays out the page and wires its events."""

import html
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from app.web import runs
from app.web.examples import Example, examples
from core import limits
from core.api import InputError, Verifier
from core.claims.labels import LABELS

# Gradio rewrites the selectors of a style sheet that it is handed, so the viewer's is linked.
HEAD = """<link rel="stylesheet" href="viewer/viewer.css">
<script src="viewer/plotly.js"></script><script src="viewer/viewer.js"></script>"""
SWEEP_SECONDS = 60
MOST_WAITING = 32


def build_page(verifiers: Sequence[Verifier]) -> gr.Blocks:
    with gr.Blocks(
        title="ToolSciVer",
        analytics_enabled=False,
        delete_cache=(SWEEP_SECONDS, limits.UPLOAD_SECONDS),
        fill_width=True,
    ) as page:
        gr.HTML(_title(verifiers), elem_id="title")
        with gr.Row():
            with gr.Column(scale=1, min_width=320):
                files = gr.File(
                    label="Images (drop or paste) or a PDF", file_count="multiple", height=170, elem_id="files"
                )
                use = gr.Dropdown(
                    [],
                    label="From the paper",
                    info="Leave it empty to take what the claim names or best matches.",
                    multiselect=True,
                    visible=False,
                )
                claim = gr.Textbox(label="Claim", lines=3, placeholder="ResNet-50 is more accurate than VGG-16.")
                with gr.Accordion("Captions, context and true label", open=False):
                    captions = gr.Textbox(label="Captions", info="A line for each image, in their order.", lines=2)
                    context = gr.Textbox(label="Context", info="Text from around the evidence.", lines=2)
                    label = gr.Radio(
                        [runs.UNKNOWN_LABEL, *LABELS],
                        value=runs.UNKNOWN_LABEL,
                        label="True label",
                        info="For the reward only. The model never sees it.",
                    )
                # A browser picks from this list, and cannot name a model of its own.
                offered = [(verifier.name, index) for index, verifier in enumerate(verifiers)]
                model = gr.Dropdown(offered, value=0, label="Model", visible=len(offered) > 1)
                with gr.Row():
                    verify = gr.Button("Verify", variant="primary", min_width=100)
                    stop = gr.Button("Stop", interactive=False, min_width=100)
                with gr.Row(elem_id="examples"):
                    buttons = [(gr.Button(f"Example: {each.id}", size="sm"), each) for each in examples()]
            with gr.Column(scale=3, min_width=320):
                message = gr.HTML(elem_id="message")
                viewer = gr.HTML(
                    html_template='<div class="viewer-slot"></div>',
                    js_on_load=(Path(__file__).parent / "mount.js").read_text(encoding="utf-8"),
                    head=HEAD,
                    apply_default_css=False,
                    padding=False,
                )
        run = gr.State(None, time_to_live=limits.UPLOAD_SECONDS)
        starters = [verify, *(button for button, _ in buttons)]

        def running(busy: bool) -> dict[Any, Any]:
            return {button: gr.update(interactive=not busy) for button in starters} | {
                stop: gr.update(interactive=busy)
            }

        def accept(chosen_model: int, uploads: list[str] | None, *typed: Any) -> dict[Any, Any]:
            try:
                # A field that was never touched comes as None.
                accepted = runs.Run(runs.accept(uploads or [], *(field or "" for field in typed)), chosen_model)
            except InputError as error:
                return {run: None, message: runs.alert(str(error))}
            return {run: accepted, message: runs.notice("Waiting for the model…"), viewer: None} | running(True)

        def stream(accepted: runs.Run | None) -> Iterator[Any]:
            yield from runs.updates(accepted, verifiers[accepted.model]) if accepted else [gr.skip()]

        def list_exhibits(uploads: list[str] | None, accepted: runs.Run | None) -> tuple[Any, Any]:
            try:
                choices, problem = runs.exhibit_choices(uploads or []), ""
            except InputError as error:
                choices, problem = [], runs.alert(str(error))
            return gr.update(choices=choices, value=[], visible=bool(choices)), gr.skip() if accepted else problem

        quiet: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private"}
        at_once: dict[str, Any] = quiet | {"concurrency_limit": None}

        def start(listen: Any) -> None:
            form = [model, files, claim, captions, context, label, use]
            accepted = listen(accept, form, [run, message, viewer, stop, *starters], **at_once)
            streamed = accepted.success(stream, run, [message, viewer], concurrency_id="model", **quiet)
            streamed.then(lambda: running(False) | {run: None}, None, [run, stop, *starters], **at_once)

        start(partial(gr.on, [verify.click, claim.submit]))
        for button, example in buttons:
            start(
                button.click(
                    partial(_filled, example), None, [files, claim, captions, context, label, use], **at_once
                ).success
            )
        stop.click(lambda accepted: accepted and accepted.stop.set(), run, **at_once)
        gr.on([files.upload, files.delete, files.clear], list_exhibits, [files, run], [use, message], **at_once)
    return page.queue(max_size=MOST_WAITING, api_open=False)


def _filled(example: Example) -> tuple[Any, ...]:
    return (
        list(map(str, example.files)),
        example.claim,
        "\n".join(example.caption),
        "",
        example.label,
        gr.update(choices=[], value=[], visible=False),
    )


def _title(verifiers: Sequence[Verifier]) -> str:
    servers = {host for each in verifiers for host in (each.server, each.task.readers.server) if host}
    privacy = (
        f"Your claim and evidence are sent to the model server at {', '.join(sorted(servers))}."
        if servers
        else "Uploads stay on the machine that runs this app, and are deleted after an hour."
    )
    return f"<h1>ToolSciVer</h1><p>Check a claim against its tables and figures. {html.escape(privacy)}</p>"
