import json
import shutil

import pytest

from core.claims.task import claim_task
from core.errors import InputError
from tests.drawn import LOSS, TRIAL
from train.data.sources import load_examples

ROW = {"id": "a", "claim": "A beats B.", "label": "supported", "images": ["images/trial.png"]}
LEAK = "LEAKED"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "images").mkdir()
    for image in (TRIAL, LOSS):
        shutil.copy(image, tmp_path / "images")
    return tmp_path


@pytest.fixture
def load(folder):
    def load(*rows, part="", name="claims.jsonl"):
        (folder / name).write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows))
        return load_examples(f"{folder / name}{part}")

    return load


def prompt(example):
    return "".join(part for part in claim_task().present(example.item(), "").parts if isinstance(part, str))


@pytest.mark.parametrize(
    ("written", "label"),
    [(True, "supported"), ("Yes", "supported"), ("SUPPORT", "supported"), (" entailed", "supported"), (1, "supported")]
    + [(written, "refuted") for written in (False, "no", "NON_SUPPORT", "Refutes", 0)],
)
def test_labels_as_people_write_them(load, written, label):
    (example,) = load(ROW | {"label": written})
    assert example.label == example.item().label == label


def test_a_file_as_windows_and_people_save_it(folder):
    row = {"Claim ": "A beats B.", "LABEL": "true", "image": "images\\trial.png", "caption": None, "id": 7}
    (file := folder / "claims.jsonl").write_bytes(f"\ufeff\r\n{json.dumps(row)}\r\n  \r\n".encode())
    (example,) = load_examples(str(file))
    assert (example.id, example.item().text, len(example.item().evidence)) == ("7", "A beats B.", 1)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"claim": ', "Line 3 of claims.jsonl is not valid JSON"),
        ("3", "Line 3 of claims.jsonl is not a JSON object"),
        (ROW, "Line 3 of claims.jsonl: an earlier row has the id 'a'"),
        (ROW | {"label": "NEUTRAL"}, "Line 3 of claims.jsonl: label: must be supported or refuted, not 'NEUTRAL'"),
        (ROW | {"claim": " "}, "Line 3 of claims.jsonl: claim"),
        (ROW | {"images": []}, "Line 3 of claims.jsonl: images"),
    ],
)
def test_a_bad_row_is_reported_with_its_line(load, row, cause):
    with pytest.raises(InputError, match=cause):
        load(ROW, "", row)


def test_only_the_claim_and_its_evidence_reach_a_prompt(load):
    (example,) = load(ROW | {"id": LEAK, "subset": LEAK, "evidence": [{"text": LEAK}], "caption": "Trial."})
    assert prompt(example) == "image_1:\nCaption: Trial.\nClaim: A beats B."
    assert example.deciding == (LEAK,)


def test_a_split_keeps_each_paper_on_one_side_in_any_order(load):
    rows = [ROW | {"id": number, "paper": number % 60} for number in range(240)]
    train, test = ({each.source for each in load(*rows, part=part)} for part in (":train", ":test"))
    assert (len(train | test), train & test) == (60, set())
    assert 30 < len(train) < 50
    assert {each.source for each in load(*rows[::-1], part=":train")} == train


def test_sciver(folder):
    sections = [
        {"section_id": id, "section_name": f"Part {id}", "text": f"Text {id}."} for id in ("3", "4", "4.2", "41")
    ]
    paper = {"sections": sections, "image_paths": {"1": {"caption": "Loss."}}, "tables": {"1": {"capture": "Trial."}}}
    (folder / "paper.json").write_text(json.dumps(paper))
    common = {"paperid": "2410.1", "claim": "A beats B.", "paper_path": "./SciVer/paper.json", "section": ["4.1"]}
    common |= {"request_id": 1, "origin_statement": LEAK, "perturbed_statement": LEAK, "perturbed_explanation": LEAK}
    one = {"label": True, "claim_type": "direct", "type": "table", "item": 1, "image_path": "./SciVer/images/trial.png"}
    two = {"label": False, "claim_type": "parallel", "item1": "1", "item1_type": "chart", "item2": "1"}
    two |= {"item1_path": "./SciVer/images/loss.png", "item2_type": "table", "item2_path": "./SciVer/images/trial.png"}
    (folder / "testset.json").write_text(json.dumps([common | one, common | two], indent=1))
    direct, parallel = load_examples(str(folder))
    assert (direct.label, direct.subset, direct.image_types) == ("supported", "direct", ("table",))
    assert (parallel.label, parallel.image_types) == ("refuted", ("chart", "table"))
    assert prompt(parallel) == (
        "image_1:\nCaption: Loss.\nimage_2:\nCaption: Trial.\n"
        "Context: Part 4 Text 4. Part 4.2 Text 4.2.\nClaim: A beats B."
    )


def test_musciclaims_from_the_hub(folder, load, monkeypatch):
    row = {"claim_id": f"1_{LEAK}", "claim_text": "A beats B.", "caption": "Cells.", "paper_id": "p"}
    row |= {"label_2class": "NON_SUPPORT", "label_3class": "NEUTRAL", "associated_figure_filepath": "images/loss.png"}
    load(row, name="test_set.jsonl")
    asked = []
    monkeypatch.setattr(
        "huggingface_hub.snapshot_download", lambda *names, **kind: asked.append((names, kind)) or folder
    )
    (example,) = load_examples("StonyBrookNLP/MuSciClaims")
    assert asked == [(("StonyBrookNLP/MuSciClaims",), {"repo_type": "dataset"})]
    assert (example.label, example.source) == ("refuted", "p")
    assert prompt(example) == "image_1:\nCaption: Cells.\nClaim: A beats B."


def test_generated_parts_share_no_claim():
    train, test = ({each.item().text for each in load_examples(f"generated:6{part}")} for part in (":train", ""))
    assert len(train | test) == 12
