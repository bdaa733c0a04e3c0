import json
import subprocess
import sys

import pytest
from PIL import Image

from app.cli import main
from core.api import from_json
from tests.core.evidence.papers.typesetting import LEFT, ROWS, Sheet, prose_sheet, save
from tests.drawn import CELLS, TRIAL, YIELDS
from tests.scripted import answer, call
from tests.servers import completion, free_port, mock_server

CLAIM = "The high dose is best."


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def paper(tmp_path):
    sheet = Sheet().prose(LEFT, 72, 400).caption(LEFT, 420, "Table 1: Scores.").table(LEFT, 428, 200)
    return save(tmp_path / "paper.pdf", prose_sheet(), sheet.prose(LEFT, 520, 720))


def test_verify_prints_the_trace_and_saves_it(run, tmp_path):
    with mock_server(completion(call("focus_row", row="Placebo")), completion(answer("refuted"))) as (url, _):
        status, out, _ = run("verify", CLAIM, TRIAL, "--base-url", url, "--json", "--out", tmp_path / "new/trace.json")
    printed = json.loads(out)
    assert (status, printed["answer"], printed["verdict"]) == (0, "refuted", "refuted")
    assert [bool(turn["call"]) for turn in printed["turns"]] == [True, False]
    assert printed["turns"][0]["observation"]["text"].startswith("Row 2, Placebo: ")
    assert printed["turns"][1]["observation"] is None
    assert from_json((tmp_path / "new/trace.json").read_bytes()) == from_json(out)


def test_verify_takes_its_evidence_from_a_paper(run, paper):
    with mock_server(completion(call("focus_row", row="Birch")), completion(answer())) as (url, _):
        status, out, err = run("verify", "Table 1 gives Birch −3.2.", paper, "--base-url", url, "--label", "True")
    assert status == 0
    assert "Table 1" in err
    assert "Result: Row 3, Birch: Score = −3.2 | Time = 40" in out
    assert "Verdict: supported." in out
    assert "Reward: 1.100" in out


def test_control_codes_from_a_model_do_not_reach_the_terminal(run):
    with mock_server(completion("<think>\x1b[2Jgone</think><answer>refuted</answer>")) as (url, _):
        assert "\x1b" not in run("verify", CLAIM, TRIAL, "--base-url", url)[1]


BAD_INPUT = {
    "The claim is blank": ["verify", " ", TRIAL],
    "the limit is 5,000": ["verify", "a" * 5001, TRIAL],
    "the limit is 16": ["verify", CLAIM, *[TRIAL] * 17],
    "empty.png is empty": ["verify", CLAIM, "empty.png"],
    "short.png is cut short": ["verify", CLAIM, "short.png"],
    "text.png is damaged or not an image": ["verify", CLAIM, "text.png"],
    "limit of 100 megapixels": ["verify", CLAIM, "huge.png"],
    "No such file: gone.png": ["verify", CLAIM, "gone.png"],
    "The label must be": ["verify", CLAIM, TRIAL, "--label", "maybe"],
    "--out takes": ["verify", CLAIM, TRIAL, "--out", "trace.txt"],
    "No such model folder": ["verify", CLAIM, TRIAL, "--model", "./gone"],
    "Cannot reach": ["verify", CLAIM, TRIAL, "--base-url", f"http://127.0.0.1:{free_port()}/v1"],
    "No such recipe": ["train", "gone"],
    "--port must be": ["serve", "--port", "99999"],
    "invalid choice": ["read", "photo", TRIAL],
}


@pytest.fixture(scope="module")
def bad_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bad")
    for name, content in {"empty": b"", "short": TRIAL.read_bytes()[:900], "text": b"A, B"}.items():
        (folder / f"{name}.png").write_bytes(content)
    Image.new("1", (10001, 10000)).save(folder / "huge.png")
    return folder


@pytest.mark.parametrize("cause", BAD_INPUT)
def test_bad_input_gets_one_line_before_a_model_loads(run, cause, bad_files, monkeypatch):
    monkeypatch.chdir(bad_files)
    monkeypatch.setitem(sys.modules, "core.policies.weights", None)
    status, out, err = run(*BAD_INPUT[cause])
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_read_gives_a_line_for_each_image_whatever_became_of_the_others(run, tmp_path):
    status, out, _ = run("read", "table", tmp_path / "gone.png", CELLS, TRIAL, "--json")
    gone, photograph, table = map(json.loads, out.splitlines())
    assert status == 2
    assert "No such file" in gone["error"]
    assert photograph == {"image": str(CELLS), "error": "no table found"}
    assert table["grid"][1][0] == "Placebo"
    assert table["seconds"] > 0


def test_read_says_how_a_charts_values_were_obtained(run):
    status, out, _ = run("read", "chart", YIELDS)
    assert status == 0
    assert "Bar chart" in out
    assert "Palladium" in out


def test_figures_writes_crops_that_read_as_the_table(run, paper, tmp_path):
    (line,) = map(json.loads, run("figures", paper, "--out", tmp_path / "crops", "--json")[1].splitlines())
    image = line.pop("image")
    assert line == {"kind": "table", "number": "1", "page": 2, "caption": "Table 1: Scores."}
    assert [row[0] for row in json.loads(run("read", "table", image, "--json")[1])["grid"]] == [row[0] for row in ROWS]


def test_the_command_line_the_rewards_and_the_viewer_do_not_import_torch():
    modules = (
        "app.cli, app.commands.verify, app.commands.serve, app.commands.train, app.viewer.page, core.claims.reward"
    )
    subprocess.run([sys.executable, "-c", f"import sys, {modules}; assert 'torch' not in sys.modules"], check=True)


def test_eval_with_and_without_tools_and_compare(run, tmp_path):
    rows = [{"claim": CLAIM, "label": label, "images": [str(TRIAL)]} for label in ("true", "true", "false")]
    (data := tmp_path / "claims.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with mock_server(completion(answer("refuted"))) as (url, requests):
        out = run("eval", data, "--out", tmp_path / "a", "--base-url", url, "--no-tools", "--limit", 2, "--json")[1]
        assert "focus_row" not in json.dumps(requests)
    assert (json.loads(out)["n"], json.loads(out)["accuracy"]) == (2, 0)
    with mock_server(completion(answer())) as (url, requests):
        assert "accuracy: 0.6667" in run("eval", data, "--out", tmp_path / "b", "--base-url", url)[1]
        assert "focus_row" in json.dumps(requests)
    assert json.loads(run("compare", tmp_path / "a", tmp_path / "b", "--json")[1])["gained"] == ["1", "2"]
