"""The viewer as a part of the Gradio page, with its notices, its Stop button and its way into the queue."""

import html
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from app.viewer.view import Bundle
from app.web.jobs import Job, Jobs
from app.web.library import new_id
from core import limits
from core.api import InputError, PolicyError
from core.tools.base import ImageTool

# Gradio rewrites the selectors of a style sheet that it is handed, so the viewer's is linked.
HEAD = '<link rel="stylesheet" href="viewer/viewer.css"><script src="viewer/viewer.js"></script>'
QUIET: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private"}
# Outside the queue, so that Stop and bad input are answered however full that is.
AT_ONCE: dict[str, Any] = QUIET | {"queue": False}
TOOLS_QUEUE: dict[str, Any] = {"concurrency_id": "tools", "concurrency_limit": 2}
WITH_TOOLS = QUIET | TOOLS_QUEUE
DISMISS = 'element.addEventListener("click", ({ target }) => target.closest("button")?.parentElement.remove());'
FULL = "The queue is full, or the server did not answer. Nothing was lost: try again in a minute."

Updates = dict[Any, Any]


class Stage:
    def __init__(self, jobs: Jobs, shows_run: bool = False) -> None:
        self._jobs = jobs
        with gr.Row(elem_classes="status"):
            self.message = gr.HTML(js_on_load=DISMISS, elem_classes="message", padding=False)
            self._stop = gr.Button("Stop", visible=False, scale=0, min_width=80)
        self.viewer = gr.HTML(
            html_template="",
            js_on_load=(Path(__file__).parent / "mount.js").read_text(encoding="utf-8"),
            head=HEAD,
            apply_default_css=False,
            shows_run=shows_run,
            tools=[_described(tool) for tool in jobs.task.tools],
        )
        self._job = gr.State(None, time_to_live=limits.UPLOAD_SECONDS)
        # Changes only when a job is accepted, so that bad input never joins the queue.
        self._ticket = gr.Textbox(visible="hidden")
        self._starters: list[gr.Button] = []

    def wire(self, starters: Sequence[gr.Button] = ()) -> None:
        """`starters` are off while a model runs for this visitor."""
        self._starters = list(starters)

        def branch(event: gr.EventData, running: Job | None) -> Updates:
            return self.accepted(lambda: self._jobs.branch(event.request), running)

        def group(event: gr.EventData, running: Job | None) -> Updates:
            return self.accepted(lambda: self._jobs.group(event.request), running)

        def by_hand(event: gr.EventData) -> Updates:
            return self.shown(lambda: self._jobs.tool(event.request))

        self.with_model(self.viewer.branch, branch, [])
        self.with_model(self.viewer.group, group, [])
        self.with_tools(self.viewer.tool, by_hand, [])
        # Gradio writes the visitor's place in the queue beside the notice.
        place: Any = QUIET | {"show_progress": "minimal", "show_progress_on": self.message, "trigger_mode": "multiple"}
        run = self._ticket.change(self._run, self._job, [self.viewer, *self._controls], concurrency_id="model", **place)
        run.failure(lambda: self._running(None, alert(FULL)), None, self._controls, **AT_ONCE)
        self._stop.click(self._stopped, self._job, self._controls, **AT_ONCE)

    def with_model(self, listen: Callable[..., Any], accept: Callable[..., Updates], inputs: Sequence[Any]) -> None:
        """`accept` is given the inputs and the visitor's running job, and returns what `accepted` does."""
        listen(accept, [*inputs, self._job], [self._ticket, *self._controls], **AT_ONCE)

    def with_tools(self, listen: Callable[..., Any], work: Callable[..., Updates], inputs: Sequence[Any]) -> None:
        """For work that needs no model, and so does not wait behind it."""
        listen(work, list(inputs), [self.message, self.viewer], **WITH_TOOLS)

    def accepted(self, make: Callable[[], Job], running: Job | None) -> Updates:
        if running:
            return {self.message: alert("A model is still running for you. Wait for it, or stop it.")}
        try:
            return self._running(make(), notice("Waiting for the model…")) | {self._ticket: new_id()}
        except InputError as error:
            return {self.message: alert(str(error))}

    def shown(self, make: Callable[[], Bundle]) -> Updates:
        try:
            return {self.viewer: make(), self.message: ""}
        except InputError as error:
            return {self.message: alert(str(error))}

    @property
    def _controls(self) -> list[Any]:
        return [self._job, self.message, self._stop, *self._starters]

    def _running(self, job: Job | None, message: str = "") -> Updates:
        starters = {button: gr.update(interactive=not job) for button in self._starters}
        return starters | {self._job: job, self.message: message, self._stop: gr.update(visible=bool(job))}

    def _stopped(self, job: Job | None) -> Any:
        """A job that is still waiting is dropped, and one that has begun ends at its next token."""
        # A second press frees the page even if the run's last word was lost on the way.
        is_running = job and not job.stop.is_set() and not job.begun.acquire(blocking=False)
        if job:
            job.stop.set()
        return gr.skip() if is_running else self._running(None)

    def _run(self, job: Job | None) -> Iterator[Any]:
        if not (job and job.begun.acquire(blocking=False)):
            yield gr.skip()
            return
        problem, working = "", notice(job.notice)
        try:
            if not job.verifier.is_loaded:
                yield {
                    self.message: notice(f"Loading {job.verifier.name}. The first time, this downloads its weights.")
                }
                job.verifier.load()
            yield {self.message: working}
            for bundle in job.work(job.stop):
                problem = next(filter(None, (view["trace"]["error"] for view in bundle["traces"])), "")
                yield {self.message: working, self.viewer: bundle}
        except (InputError, PolicyError) as error:
            problem = str(error)
        yield self._running(None, problem and alert(problem))


def notice(text: str) -> str:
    return f'<p class="notice" role="status">{html.escape(text)}</p>'


def alert(text: str) -> str:
    """The id makes it a new value, so that it shows again after it was dismissed."""
    button = '<button aria-label="Dismiss">✕</button>'
    return f'<p class="notice" role="alert" data-id="{new_id()}"><span>{html.escape(text)}</span>{button}</p>'


def _described(tool: Any) -> dict[str, Any]:
    """What the viewer builds a tool's form from."""
    fields = [{"name": name, "required": own.is_required()} for name, own in tool.model_fields.items()]
    return {
        "name": tool.name,
        "manual": tool.manual,
        "takesImage": issubclass(tool, ImageTool),
        "fields": [each for each in fields if each["name"] != "image_path"],
    }
