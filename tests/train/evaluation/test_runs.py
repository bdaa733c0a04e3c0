import json

import pytest

from core.api import InputError, PolicyError, claim_item, from_json
from core.claims.task import claim_task
from tests.drawn import TRIAL, YIELDS
from tests.scripted import MALFORMED, ScriptedPolicy, answer, call
from train.data.examples import Example
from train.evaluation.runs import evaluate, read_outcomes

TASK = claim_task()


def example(id, label, image=TRIAL, claim="A beats B.", **known):
    return Example(id, label, lambda: claim_item(claim, image, label=label), id, **known)


def run(folder, examples, *scripts, model="one"):
    def load():
        assert scripts, "nothing was left to run"
        return ScriptedPolicy(*scripts)

    return evaluate(TASK, load, examples, folder, {"model": model}, batch_size=8)


def test_the_summary(tmp_path):
    examples = [
        example("row", "supported", subset="table", deciding=("44.6", "15.3")),
        example("wrong row", "refuted", subset="table", deciding=("44.6",)),
        example("../chart", "refuted", YIELDS, subset="chart", deciding=("86",)),
        example("silent", "refuted", subset="table"),
        example("gone", "refuted", tmp_path / "gone.png", subset="chart"),
    ]
    summary = run(
        tmp_path,
        examples,
        [call("focus_row", row="High dose"), answer("supported")],
        [call("focus_row", row="Placebo"), answer("supported")],
        [call("focus_row", row=2), call("parse_content"), answer("refuted")],
        [MALFORMED],
    )
    assert summary == json.loads((tmp_path / "summary.json").read_text())
    expected = {"n": 5, "accuracy": 0.4, "balanced_accuracy": 0.625, "majority_baseline": 0.8, "coverage": 0.6}
    expected |= {"accuracy_when_decided": 0.6667, "calls_per_item": 1, "failed_call_rate": 0.25}
    expected |= {"malformed_turn_rate": 0.5333, "evidence_fetched": 0.6667, "accuracy_when_fetched": 1}
    assert {name: summary[name] for name in expected} == expected
    assert summary["interval"] == [0.1176, 0.7693]
    assert {name: each["accuracy"] for name, each in summary["by_subset"].items()} == {"chart": 0.5, "table": 0.3333}
    assert {kind: each["right_tool"] for kind, each in summary["routing"].items()} == {"table": 1, "chart": 0.5}
    assert [each["id"] for each in summary["errors"]] == ["gone"]
    chart = read_outcomes(tmp_path)[2]
    assert (tmp_path / chart.trace).parent == tmp_path / "traces"
    assert from_json((tmp_path / chart.trace).read_bytes()).answer == "refuted"


def test_a_second_start_runs_only_what_is_missing_failed_or_edited(tmp_path):
    examples = [example("done", "supported"), example("failed", "refuted"), example("edited", "refuted")]
    assert run(tmp_path, examples, [answer()], [PolicyError("Down.")], [answer()])["accuracy"] == 0.3333
    examples[2:] = example("edited", "refuted", claim="B beats A."), example("new", "refuted")
    summary = run(tmp_path, examples, *[[answer("refuted")]] * 3)
    assert (summary["accuracy"], summary["errors"]) == (1, [])
    assert run(tmp_path, examples) == summary


def test_another_models_run_is_left_alone(tmp_path):
    run(tmp_path, [example("a", "supported")], [answer()])
    with pytest.raises(InputError, match="another model"):
        run(tmp_path, [example("a", "supported")], [answer("refuted")], model="two")
    assert read_outcomes(tmp_path)[0].answer == "supported"
