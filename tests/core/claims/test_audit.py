import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.claims.audit.comparisons import false_comparisons
from core.claims.grammar import write_turn
from core.claims.task import claim_task
from core.policies.base import Completion
from core.trace import Calibration, ModelInfo
from tests.drawn import CELLS, LOSS, TRIAL, YIELDS, pictures
from tests.scripted import answer, call, item, play

TASK = claim_task()
STARTER, LARGE = ModelInfo(name="small", starter=True), ModelInfo(name="large")
CLAIM = "The high dose has a response rate of 44.6%."
TRUE = "cell('high dose', 'response rate') == 44.6%"


def run(claim, *turns, info=STARTER, image=TRIAL):
    return play(*turns, on=item(claim, pictures(image)), task=TASK, info=info)


def computing(claim, expression, label="supported", **options):
    return run(claim, call("compute", expression=expression), answer(label), **options)


@pytest.mark.parametrize(
    ("claim", "expression", "label"),
    [
        (CLAIM, TRUE, "supported"),
        ("In Table 2, the 2019 placebo arm had 212 patients.", "cell('placebo', 'patients') == 212", "supported"),
        ("Most on placebo respond, by response rate.", "cell('placebo', 'response rate') > 50%", "refuted"),
        ("Survival is second longest on the high dose.", "rank('high dose', 'Survival (months)') == 2", "supported"),
    ],
)
def test_a_faithful_expression_earns_a_verdict(claim, expression, label):
    trace = computing(claim, expression, label)
    assert (trace.verdict, trace.confidence) == (label, None)


@pytest.mark.parametrize(
    ("claim", "expression", "fault"),
    [
        ("The high dose has a response rate of 48%.", TRUE, "the claim does not say 44.6"),
        ("The top dose has a remission of 44.6%.", TRUE, 'it looked up "response rate", which the claim does not name'),
        (f"{CLAIM} It lasts 17 weeks.", TRUE, "it did not check the 17 in the claim"),
        (f"{CLAIM} So has the combination.", TRUE, 'it did not look at "Combination", which the claim names'),
        ("Placebo is runner-up in patients.", "rank('placebo', 'patients') > 1", "it did not check for place 2"),
        ("Placebo is always over 1.", "all(cells('placebo', 'Patients') > 1)", 'it looked up "Patients"'),
        (CLAIM, TRUE.replace("==", ">"), "compute returned False"),
        (CLAIM, "cell('high dose', 'response rate')", "it gave nothing that can be checked"),
    ],
)
def test_a_starters_expression_must_say_what_the_claim_says(claim, expression, fault):
    trace = computing(claim, expression)
    assert trace.verdict == "inconclusive"
    assert trace.verdict_reason.startswith(f"The model leans to supported, but {fault}")


@pytest.mark.parametrize(
    ("claim", "image", "wrong", "right", "fault"),
    [
        (
            "Placebo has 3 fewer patients than the high dose.",
            TRIAL,
            "cell('placebo', 'patients') - cell('high dose', 'patients') == 3",
            "cell('placebo', 'patients') - cell('high dose', 'patients') == -3",
            "the other way round",
        ),
        (
            "The high dose has more than twice the response rate of placebo.",
            TRIAL,
            "cell('high dose', 'response rate') / cell('placebo', 'response rate') == 3",
            "cell('high dose', 'response rate') / cell('placebo', 'response rate') > 2",
            'equality where the claim says "more than"',
        ),
        (
            "The loss falls steadily before epoch 3.",
            LOSS,
            "always_falls(cells('loss', span('3', '')))",
            "always_falls(cells('loss', span('', '3')))",
            "the wrong side of 3",
        ),
        (
            "Patients peaked on the high dose.",
            TRIAL,
            "rank('Patients', 'high dose', by='lowest') == 1",
            "rank('high dose', 'Patients') == 1",
            'it ranked "Patients"',
        ),
    ],
)
def test_a_starters_expression_must_point_the_claims_way(claim, image, wrong, right, fault):
    assert fault in computing(claim, wrong, "refuted", image=image).verdict_reason
    assert computing(claim, right, image=image).verdict == "supported"


@pytest.mark.parametrize("info", [STARTER, LARGE])
def test_a_claim_about_something_absent_is_inconclusive(info):
    trace = computing(
        "Palladium has a selectivity of 86%.", "cell('Palladium', 'selectivity') == 86%", info=info, image=YIELDS
    )
    assert (trace.verdict, 'called "selectivity"' in trace.verdict_reason) == ("inconclusive", True)


def test_a_large_model_may_check_a_claim_part_by_part():
    false, true = (call("compute", expression=f"cell('placebo', 'patients') {sign} 100") for sign in "<>")
    assert run("Both hold.", false, true, answer("refuted"), info=LARGE).verdict == "refuted"
    assert run("Both hold.", true, true, answer("refuted"), info=LARGE).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("reasoning", "fault"),
    [
        ("31.2 > 44.6, so it holds.", "it wrote 31.2 > 44.6"),
        ("Low dose = 44.6.", "it wrote Low dose = 44.6, which the evidence does not show"),
        ("It reaches 47.3.", "it used 47.3, which neither is in the evidence nor follows from it"),
        ("44.6 against 31.2 is a gap of 14.4.", "it used 14.4"),
        ("44.6 against 31.2 is a gap of 13.4, or 42.9% more.", None),
        ("High dose: 44.6. Its survival is 15.3, in row 4.", None),
        ("The mean of 18.4, 31.2 and 44.6 is 31.4.", None),
        ("The claim says: Low dose = 44.6.", None),
    ],
)
def test_any_models_numbers_must_come_from_the_evidence(reasoning, fault):
    trace = run(CLAIM, call("focus_column", column="response rate"), write_turn(reasoning, "supported"), info=LARGE)
    assert trace.verdict == ("inconclusive" if fault else "supported")
    assert (fault or "own conclusion") in trace.verdict_reason


@pytest.mark.parametrize(
    ("panel", "read", "verdict"), [("B", 20, "supported"), ("B", 50, "inconclusive"), ("A", 20, "inconclusive")]
)
def test_a_crops_number_and_its_panel_are_checked_by_ocr(panel, read, verdict):
    turns = call("image_zoom_in", box=[500, 0, 1000, 1000]), write_turn(f"The scale bar reads {read} µm.", "supported")
    assert run(f"The scale bar in panel {panel} is {read} µm.", *turns, image=CELLS).verdict == verdict


@pytest.mark.parametrize(
    "reasoning",
    [
        "76.1 ± 0.3 > 71.5.",
        "76.1 - 71.5 < 5.",
        "3 > 9 / 4.",
        "1,200 > 900.",
        "900 < 1.2 s.",
        "Is 71.5 > 76.1? No.",
        "The claim needs 71.5 > 76.1.",
        "ResNet-50 > VGG-16, and VGG-16 > 50.",
    ],
)
def test_what_is_no_plain_comparison_is_not_held_against_a_model(reasoning):
    assert list(false_comparisons(reasoning)) == []


@given(st.decimals(-999, 999, places=2), st.decimals(-999, 999, places=2))
def test_a_comparison_fails_exactly_when_it_is_false(first, second):
    assert bool(list(false_comparisons(f"So {first} < {second}."))) == (first >= second)


def test_an_answer_with_no_evidence():
    assert run(CLAIM, answer()).verdict == "inconclusive"
    assert "unchecked opinion" in run(CLAIM, answer(), info=LARGE).verdict_reason


@pytest.mark.parametrize(("logprob", "confidence", "verdict"), [(0, 0.881, "supported"), (-4, 0.5, "inconclusive")])
def test_a_calibrated_model_gives_no_verdict_below_its_threshold(logprob, confidence, verdict):
    calibration = Calibration(weights={"bias": 2, "surprise": -1}, threshold=0.8)
    turn = Completion(call("compute", expression=TRUE), 10, logprobs=[logprob])
    trace = run(CLAIM, turn, answer(), info=STARTER.model_copy(update={"calibration": calibration}))
    assert (trace.verdict, trace.confidence) == (verdict, pytest.approx(confidence, abs=1e-3))
