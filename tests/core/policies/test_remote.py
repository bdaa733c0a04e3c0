import os
import sys
import threading
import time
from pathlib import Path

import pytest

from core import episode
from core.api import InputError, PolicyError, Verifier, chart_fallback, to_json
from core.claims.task import claim_task
from core.conversation import messages
from core.policies.card import Card
from core.policies.remote import RemotePolicy
from core.policies.server import Server
from tests.scripted import ZOOM, answer, item, noise, play
from tests.servers import completion, free_port, mock_server, process_listening
from tests.tiny_models import save_tiny_model

KEY = "sk-test-0123456789"


def run(url, **options):
    return episode.run(claim_task(), RemotePolicy(Server(url, "mock", **options)), [item()])[0]


def test_an_episode_sends_its_images_and_keeps_the_key_out_of_the_trace(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with mock_server(completion(ZOOM), completion(answer())) as (url, requests):
        trace = run(url.removesuffix("/v1"))
    assert (trace.answer, trace.tokens, trace.model.trained) == ("supported", 14, None)
    assert [(each["key"], each["path"]) for each in requests] == [(f"Bearer {KEY}", "/v1/chat/completions")] * 2
    assert [each["max_tokens"] for each in requests] == [4096, 4089]
    prompt, said, result = requests[1]["messages"]
    assert said == {"role": "assistant", "content": ZOOM}
    assert all(each["content"][1]["image_url"]["url"].startswith("data:image/png") for each in (prompt, result))
    assert KEY not in to_json(trace)


def test_calls_and_reasoning_that_the_server_parsed_are_put_back():
    function = {"name": "image_zoom_in", "arguments": '{"box": [0, 0, 500, 500]}'}
    parsed = completion(
        None, reasoning="Look closer.", tool_calls=[{"id": "1", "type": "function", "function": function}]
    )
    with mock_server(parsed, completion(answer())) as (url, _):
        turn = run(url).turns[0]
    assert (turn.reasoning, turn.call.name, turn.error) == ("Look closer.", "image_zoom_in", None)


def test_passing_faults_are_retried():
    with mock_server((429, {}), (503, {}), completion(answer())) as (url, requests):
        assert (run(url).answer, len(requests)) == ("supported", 3)


def test_a_model_that_refuses_max_tokens_is_asked_the_newer_way():
    refusal = 400, {"error": {"message": "Unsupported parameter", "param": "max_tokens"}}
    with mock_server(refusal, completion(answer())) as (url, requests):
        assert run(url).answer == "supported"
    assert requests[1]["max_completion_tokens"] == 4096
    assert not {"max_tokens", "temperature"} & requests[1].keys()


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, {}), "refused the key. Set OPENAI_API_KEY"),
        ((400, {"error": {"message": f"bad\nrequest by {KEY}"}}), "request by [key]"),
        ((429, {}), "429"),
        ((200, b"<html>"), "other than a chat completion"),
        ((200, {"choices": []}), "other than a chat completion"),
        (lambda: time.sleep(1) or completion("late"), "no answer in 0.3 s"),
    ],
)
def test_a_failure_is_one_clear_line(reply, cause, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with mock_server(reply) as (url, _):
        trace = run(url, timeout=0.3 if callable(reply) else 30, retries=0)
    assert (trace.ending, trace.verdict) == ("error", "inconclusive")
    assert cause in trace.error
    assert "\n" not in trace.error


def test_a_batch_is_sent_side_by_side():
    together = threading.Barrier(3, timeout=20)
    with mock_server(lambda: (together.wait(), completion(answer()))[1]) as (url, _):
        traces = Verifier(base_url=url).verify_all([item()] * 3)
    assert [trace.answer for trace in traces] == ["supported"] * 3


def test_a_stop_does_not_wait_for_the_server():
    stop, released = threading.Event(), threading.Event()
    with mock_server(lambda: (stop.set(), released.wait(20), completion(answer()))[2]) as (url, _):
        *_, trace = Verifier(base_url=url).stream(item(), stop)
        released.set()
    assert trace.ending == "stopped"


def test_an_unreachable_server_is_named_without_its_password():
    port = free_port()
    with pytest.raises(PolicyError, match=rf"^Cannot reach the server at 127\.0\.0\.1:{port}\. "):
        Server(f"http://me:secret@127.0.0.1:{port}/v1", "mock")


@pytest.mark.parametrize("url", ["localhost:8000", "ftp://localhost", "http://", "http://localhost:port"])
def test_a_malformed_address_is_refused(url):
    with pytest.raises(InputError, match="must look like"):
        Server(url, "mock")


def test_the_model_must_be_named_where_the_server_has_several():
    with mock_server(models=["small", "large"]) as (url, _), pytest.raises(InputError, match="lists small, large"):
        Server(url, None)


def test_the_chart_fallback_has_a_key_of_its_own(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with mock_server(completion('{"kind": "pie", "series": {"": [["A", 60]]}}')) as (url, requests):
        assert chart_fallback(url).chart(noise()).grid[1] == ["A", "60"]
    assert KEY not in requests[0]["key"]


def test_against_a_real_transformers_server(tmp_path):
    model, port = save_tiny_model("qwen3_vl", tmp_path / "model"), free_port()
    program = Path(sys.executable).with_name("transformers")
    command = [program, "serve", model, "--host", "127.0.0.1", "--port", str(port), "--device", "cpu"]
    with process_listening(command, port, tmp_path / "log", env=os.environ | {"HF_HUB_OFFLINE": "1"}):
        server = Server(f"http://127.0.0.1:{port}/v1", model)
        policy = RemotePolicy(server)
        policy.card = Card(turn_tokens=4)
        (trace,) = episode.run(claim_task(), policy, [item()])
        after_zoom = server.complete(messages(play(ZOOM, answer()))[:3], most_tokens=5, temperature=0)
    assert (trace.ending, trace.tokens) == ("out_of_turns", 32), trace.error
    assert after_zoom.tokens == 5
