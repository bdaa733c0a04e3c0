"""Lays out the page and wires its form."""

import html
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from app.web import uploads
from app.web.api import add_api
from app.web.examples import Example, examples
from app.web.jobs import Jobs
from app.web.stage import AT_ONCE, WITH_TOOLS, Stage, Updates, alert
from core import limits
from core.api import InputError, Verifier
from core.claims.labels import LABELS

SWEEP_SECONDS = 60
MOST_WAITING = 32


def build_page(jobs: Jobs) -> gr.Blocks:
    with gr.Blocks(
        title="ToolSciVer",
        analytics_enabled=False,
        delete_cache=(SWEEP_SECONDS, limits.UPLOAD_SECONDS),
        fill_width=True,
    ) as page:
        paste = (Path(__file__).parent / "paste.js").read_text(encoding="utf-8")
        gr.HTML(_title(jobs.verifiers), js_on_load=paste, elem_id="title")
        if jobs.library.run:
            with gr.Tab("Run"):
                Stage(jobs, shows_run=True).wire()
            with gr.Tab("Verify a claim"):
                _verifying(jobs)
        else:
            _verifying(jobs)
        add_api(jobs)
    return page.queue(max_size=MOST_WAITING, api_open=False)


def _verifying(jobs: Jobs) -> None:
    with gr.Row():
        with gr.Column(scale=1, min_width=300):
            files = gr.File(label="Images, a PDF or a saved trace", file_count="multiple", height=170, elem_id="files")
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
                    [uploads.UNKNOWN_LABEL, *LABELS],
                    value=uploads.UNKNOWN_LABEL,
                    label="True label",
                    info="For the reward only. The model never sees it.",
                )
            # A browser picks from this list, and cannot name a model of its own.
            offered = [(verifier.name, index) for index, verifier in enumerate(jobs.verifiers)]
            model = gr.Dropdown(offered, value=0, label="Model", visible=len(offered) > 1)
            with gr.Row():
                verify = gr.Button("Verify", variant="primary", min_width=100)
                read = gr.Button("Tools only", min_width=100)
            gr.HTML("Recorded examples", elem_id="examples-title", padding=False)
            with gr.Row(elem_id="examples"):
                buttons = [(gr.Button(each.id[0].upper() + each.id[1:], size="sm"), each) for each in examples()]
        with gr.Column(scale=4, min_width=320):
            stage = Stage(jobs)
    form = [files, claim, captions, context, label, use]

    def accept(chosen_model: int | None, *fields: Any) -> Updates:
        *typed, running = fields
        return stage.accepted(lambda: jobs.verify(chosen_model or 0, uploads.accept(*_typed(typed))), running)

    def read_evidence(*typed: Any) -> Updates:
        return stage.shown(lambda: jobs.read(uploads.accept_evidence(*_typed(typed))))

    def open_example(example: Example) -> Updates:
        values = [
            list(map(str, example.files)),
            example.claim,
            "\n".join(example.caption),
            "",
            example.label,
            _choices([]),
        ]
        return dict(zip(form, values, strict=True)) | stage.shown(
            lambda: jobs.library.keep_recorded(example.recorded())
        )

    def on_upload(given: list[str] | None) -> Updates:
        try:
            if trace := uploads.saved_trace(given or []):
                rest = uploads.without_traces(given or []) or None
                return {files: rest} | stage.shown(lambda: jobs.library.keep_recorded(trace))
            return {use: _choices(uploads.exhibit_choices(given or [])), stage.message: ""}
        except InputError as error:
            return {use: _choices([]), stage.message: alert(str(error))}

    stage.wire([verify, read, *(button for button, _ in buttons)])
    stage.with_model(partial(gr.on, [verify.click, claim.submit]), accept, [model, *form])
    stage.with_tools(read.click, read_evidence, form)
    for button, example in buttons:
        button.click(partial(open_example, example), None, [*form, stage.message, stage.viewer], **AT_ONCE)
    outputs = [files, use, stage.message, stage.viewer]
    gr.on([files.upload, files.delete, files.clear], on_upload, files, outputs, **WITH_TOOLS)


def _typed(fields: Sequence[Any]) -> list[Any]:
    """A field that was never touched comes as None."""
    return [field or "" for field in fields]


def _choices(exhibits: list[tuple[str, str]]) -> dict[str, Any]:
    return gr.update(choices=exhibits, value=[], visible=bool(exhibits))


def _title(verifiers: Sequence[Verifier]) -> str:
    servers = {host for each in verifiers for host in (each.server, each.task.readers.server) if host}
    privacy = (
        f"Your claim and evidence are sent to the model server at {', '.join(sorted(servers))}."
        if servers
        else "Uploads stay on the machine that runs this app, and are deleted after an hour."
    )
    return f"<h1>ToolSciVer</h1><p>Check a claim against its tables and figures. {html.escape(privacy)}</p>"
