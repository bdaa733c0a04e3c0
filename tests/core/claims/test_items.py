import pytest

from core.claims.items import claim_item
from core.errors import InputError
from tests.drawn import LOSS, TRIAL


def test_captions_go_with_the_images_in_order():
    item = claim_item("  A beats B. ", [TRIAL, LOSS], captions="First", context="Nearby.", label="TRUE")
    assert (item.text, item.context, item.label) == ("A beats B.", "Nearby.", "supported")
    assert [(each.source, each.caption) for each in item.evidence] == [("trial.png", "First"), ("loss.png", "")]


def test_input_at_the_limits_is_taken():
    assert len(claim_item("x" * 5000, [TRIAL] * 16).evidence) == 16


@pytest.mark.parametrize(
    ("claim", "files", "details", "cause"),
    [
        (" \n\u200b", [TRIAL], {}, "blank"),
        ("x" * 5001, [TRIAL], {}, "5,001 characters; the limit is 5,000"),
        ("x", [], {}, "no evidence"),
        ("x", [TRIAL] * 17, {}, "17 images; the limit is 16"),
        ("x", ["missing.png"], {}, "No such file: missing.png"),
        ("x", [TRIAL.parent], {}, "is a folder"),
        ("x", [TRIAL], {"captions": ["a", "b"]}, r"more captions \(2\) than images \(1\)"),
        ("x", [TRIAL], {"label": "maybe"}, "supported or refuted"),
        ("x", [TRIAL], {"context": "x" * 200_001}, "context has 200,001"),
        ("x", [TRIAL], {"use": "Table 2"}, "no PDF"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_its_cause(claim, files, details, cause):
    with pytest.raises(InputError, match=cause):
        claim_item(claim, files, **details)
