"""The app as strangers meet it: the queue, privacy, the API and Spaces."""

import os
import pickle
import subprocess
import sys
import time
from pathlib import Path

import gradio as gr
import httpx
import pytest
import yaml
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from playwright.sync_api import expect

from app.cli import main
from app.hosting.zerogpu import LentPolicy
from app.web import page as layout
from app.web.library import Library
from core import episode, limits
from core.api import InputError
from core.claims.task import claim_task
from core.memo import Memo
from tests.app.driving import Waiting, app_at, press, upload, verify
from tests.drawn import TRIAL, YIELDS
from tests.scripted import ZOOM, ScriptedPolicy, answer, item, play
from tests.servers import mock_server


def test_visitors_see_their_place_in_a_bounded_queue_and_nothing_of_each_other(new_page, monkeypatch):
    monkeypatch.setattr(layout, "MOST_WAITING", 1)
    first, second, third = pages = [new_page() for _ in range(3)]
    with app_at(Waiting()) as url:
        for page, image in zip(pages, (TRIAL, YIELDS, YIELDS), strict=True):
            page.goto(url)
            upload(page, image)
        verify(first, "The first visitor's claim.")
        expect(first.get_by_alt_text("The region, enlarged")).to_be_visible()
        verify(second, "The second visitor's claim.")
        expect(second.locator(".block.message")).to_contain_text("queue: 1/1")
        verify(third, "The third visitor's claim.")
        expect(third.locator(".notice")).to_contain_text("The queue is full")
        expect(third.get_by_role("button", name="Verify")).to_be_enabled()
        press(first, "Stop")
        expect(second.locator(".tsv-claim")).to_have_text("The second visitor's claim.")
        expect(first.locator(".tsv-summary")).to_contain_text("The run was stopped")
        press(second, "Stop")
        expect(second.locator(".tsv-summary")).to_contain_text("The run was stopped")
        assert "trial.png" not in second.content() + third.content()
        assert "second visitor" not in first.content() + third.content()


@pytest.fixture(scope="module")
def url():
    with app_at(ScriptedPolicy([ZOOM, answer()])) as url:
        yield url


def test_the_api_verifies_and_runs_tools(url):
    client, files = Client(url, verbose=False, analytics_enabled=False), [handle_file(TRIAL)]
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {"/verify", "/tool"}
    trace = client.predict(claim="A beats B.", files=files, captions=["Table 1."], api_name="/verify")
    assert (trace["verdict"], trace["item"]["evidence"][0]["caption"]) == ("supported", "Table 1.")
    seen = client.predict(name="focus_row", files=files, arguments={"row": "placebo"}, api_name="/tool")
    assert seen["grid"][1] == ["Placebo", "212", "18.4", "9.7"]
    with pytest.raises(AppError, match="The claim is blank"):
        client.predict(claim=" ", files=files, api_name="/verify")
    with pytest.raises(AppError, match="not in the list of choices"):
        client.predict(claim="A beats B.", files=files, model="someone/else", api_name="/verify")


def test_a_request_cannot_name_a_url_or_a_server_path(url, tmp_path):
    (secret := tmp_path / "secret.png").write_bytes(TRIAL.read_bytes())
    for marked in ({}, {"meta": {"_type": "gradio.FileData"}}):
        data = ["A.", [{"path": str(secret)} | marked], None, "", "", "", None]
        event = httpx.post(f"{url}gradio_api/call/verify", json={"data": data}).json()["event_id"]
        assert "event: error" in httpx.get(f"{url}gradio_api/call/verify/{event}").text
    assert httpx.get(f"{url}gradio_api/file={secret}").status_code == 403
    with mock_server() as (other, _):
        named = {"data": ["A.", [{"path": f"{other}/a.png", "meta": {"_type": "gradio.FileData"}}]]}
        for response in (
            httpx.post(f"{url}gradio_api/call/verify", json=named),
            httpx.get(f"{url}gradio_api/file={other}"),
        ):
            assert (response.status_code, "fetches no URL" in response.text) == (403, True)
    assert httpx.post(f"{url}viewer/reviews", content=b" " * 5_000_000).status_code == 413


def test_another_sites_form_cannot_post_a_review(url):
    mark = '{"id": "x", "reviewer": "R", "agreed": true}'
    statuses = [
        httpx.post(f"{url}viewer/reviews", content=mark, headers={"Content-Type": kind}).status_code
        for kind in ("application/json", "text/plain")
    ]
    assert statuses == [400, 422]


def test_without_a_run_no_trace_is_shared(url):
    assert httpx.get(f"{url}health").json() == {"status": "ok"}
    assert "rows" not in httpx.get(f"{url}viewer/run").text
    for id in ("", "0", "run:traces/00001.json", "~0"):
        assert "expired" in httpx.get(f"{url}viewer/trace.json", params={"id": id}).json()["error"]


def test_uploads_and_traces_expire(monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_SECONDS", 1)
    monkeypatch.setattr(layout, "SWEEP_SECONDS", 1)
    library = Library()
    id = library.keep(play(answer()))["open"]
    assert library.trace(id).answer == "supported"
    with app_at(None) as url:
        (path,) = httpx.post(f"{url}gradio_api/upload", files={"files": ("draft.png", os.urandom(64))}).json()
        deadline = time.monotonic() + 30
        while Path(path).exists() and time.monotonic() < deadline:
            time.sleep(0.2)
        assert not Path(path).exists()
    Memo.forget_expired()
    assert len(library._kept) == 0
    with pytest.raises(InputError, match="expired"):
        library.trace(id)


def test_a_lent_gpu_gets_and_gives_only_what_pickles():
    def lend(work):
        return lambda *given: pickle.loads(pickle.dumps(work(*pickle.loads(pickle.dumps(given)))))

    (trace,) = episode.run(claim_task(), LentPolicy(ScriptedPolicy([ZOOM, answer()]), lend), [item()])
    assert (trace.calls, trace.answer) == (1, "supported")


@pytest.mark.parametrize(
    ("message", "told"), [("GPU task aborted", "taken back after 60 s"), ('Over <a href="x">quota</a>', "Over quota")]
)
def test_a_gpu_that_is_refused_or_taken_back_ends_the_trace_with_the_reason(message, told):
    def refuse(*_):
        raise gr.Error(message)

    (trace,) = episode.run(claim_task(), LentPolicy(ScriptedPolicy(), lambda _: refuse), [item()])
    assert (trace.verdict, told in trace.verdict_reason) == ("inconclusive", True)


@pytest.mark.parametrize(
    ("kind", "sdk", "entry"), [("zerogpu", "gradio", "space.py"), ("docker", "docker", "Dockerfile")]
)
def test_a_staged_space_holds_the_whole_product(kind, sdk, entry, tmp_path):
    assert main(["space", kind, "--out", str(tmp_path)]) == 0
    card = yaml.safe_load((tmp_path / "README.md").read_text().split("---")[1])
    assert (card["sdk"], card.get("app_file", "Dockerfile"), (tmp_path / entry).is_file()) == (sdk, entry, True)
    check = "from app.web.examples import *; [each.recorded() for each in examples()]; print(FOLDER)"
    assert subprocess.check_output([sys.executable, "-c", check], cwd=tmp_path, text=True).startswith(str(tmp_path))


def test_the_host_chooses_the_checkpoint_by_a_variable(monkeypatch, capsys):
    monkeypatch.setenv("TOOLSCIVER_MODEL", "starter, ./missing")
    assert main(["serve"]) == 2
    assert "No such model folder: ./missing" in capsys.readouterr().err
