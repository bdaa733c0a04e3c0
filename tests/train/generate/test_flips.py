import json

from core.evidence.readers import Readers
from tests.drawn import TRIAL
from train.data.sources import load_examples
from train.generate.flips import write_flips

CLAIMS = [
    ("Placebo has 212 patients.", "supported", "lookup", ["212"]),
    ("Placebo has 250 patients.", "refuted", "lookup", ["212"]),
    ("Placebo responds more than the low dose.", "refuted", "compare", ["18.4", "31.2"]),
]


def test_only_claims_whose_new_label_is_certain_are_flipped_and_the_edit_can_be_read(tmp_path):
    rows = (
        {
            "claim": claim,
            "label": label,
            "subset": subset,
            "images": [str(TRIAL)],
            "evidence": [{"text": t} for t in cells],
        }
        for claim, label, subset, cells in CLAIMS
    )
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    write_flips(str(tmp_path / "in.jsonl"), tmp_path / "out", readers := Readers())
    changed, swapped = load_examples(str(tmp_path / "out/claims.jsonl"))
    assert (changed.id, changed.label, swapped.id, swapped.label) == ("1", "refuted", "3", "supported")
    assert readers.table(changed.item().evidence[0].picture).grid[1][1] == "155"
    assert [row[2] for row in readers.table(swapped.item().evidence[0].picture).grid[1:3]] == ["31.2", "18.4"]
