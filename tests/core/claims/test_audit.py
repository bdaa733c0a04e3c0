import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.claims.audit import faults
from core.claims.grammar import write_turn
from core.claims.verdict import judge
from core.trace import Budget, Item, Message, ModelInfo, Observation, Trace, Turn
from tests.drawn import CELLS, pictures
from tests.scripted import call, item, play

CLAIM = "ResNet-50 beats VGG-16 and reaches 80.5%."
HOLDS = "That holds."
RESULT = "Column 2, Accuracy: VGG-16 = 71.5 | ResNet-50 = 76.1 ± 0.3 | Ours = −0.40"


def trace_of(reasoning, starter=True, result=RESULT, claim=CLAIM):
    fetched = [Turn(output="", observation=Observation(text=result))] if result else []
    return Trace(
        task="claims",
        model=ModelInfo(name="model", starter=starter),
        budget=Budget(),
        item=Item(text=claim, evidence=()),
        prompt=Message(role="user", parts=()),
        turns=(*fetched, Turn(output="", reasoning=reasoning, answer="supported")),
        answer="supported",
        ending="answered",
    )


@pytest.mark.parametrize(
    ("reasoning", "fault"),
    [
        ("71.5 > 76.1, so VGG-16 is higher.", "it wrote 71.5 > 76.1"),
        ("80.5 > 71.5 > 76.1, so it falls.", "it wrote 71.5 > 76.1"),
        ("80.5, 71.5 down, 76.1 down, so it always falls.", 'it called the step from 71.5 to 76.1 "down"'),
        ("ResNet-50 = 80.5. The claim says 80.5.", "it wrote ResNet-50 = 80.5, which no tool returned"),
        ("Swin = 81.3.", "it used 81.3, which is in neither the claim nor a tool's result"),
        ("The highest is VGG-16 = 71.5.", "it called 71.5 the highest value"),
        (f"ResNet-50 = 76.1. The claim says 76.1. {HOLDS}", "the claim does not say 76.1"),
        (f"ResNet-50 = 76.1. The claim says 80.5. {HOLDS}", '"ResNet-50 = 76.1" does not show that "80.5" holds'),
        ("ResNet-50 = 76.1. The claim says 80.5. That fails.", "its answer does not follow from its own findings"),
        (f"76.1 < 80.5, so it is above. The claim says above. {HOLDS}", "does not show"),
        (f"76.1 < 80.5, so it is below. The claim says above. {HOLDS}", "does not show"),
        (f"71.5, 76.1 up, so it always rises. The claim says it always rises. {HOLDS}", "does not show"),
        (f"ResNet-50 = 76.1, Ours = -0.4. 76.1 > -0.4, so it is higher. The claim says higher. {HOLDS}", "of Ours"),
        (f"The cells are red. The claim says red. {HOLDS}", "what it saw cannot be checked"),
        (f"The highest is ResNet-50 = 76.1. The claim says ResNet-50 = 76.1. {HOLDS}", "did not check the 80.5"),
        ("It looks right.", "it gave no reasoning that can be checked"),
    ],
)
def test_a_false_step_makes_the_verdict_inconclusive(reasoning, fault):
    verdict, reason = judge(trace_of(reasoning))
    assert (verdict, reason.partition(", but ")[0]) == ("inconclusive", "The model leans to supported")
    assert fault in reason


@pytest.mark.parametrize(
    "reasoning",
    [
        "ResNet-50 = 76.1, VGG-16 = 71.5. 76.1 > 71.5, so ResNet-50 is higher. The claim says better, that is higher.",
        "The highest is ResNet-50 = 76.1. The claim says ResNet-50 = 76.1.",
        "Ours = -0.4. -0.4 < 80.5, so it is below. The claim says below.",
    ],
)
def test_sound_reasoning_passes(reasoning):
    claim = CLAIM if "80.5" in reasoning else "In Table 2, ResNet-50 beats VGG-16."
    assert judge(trace_of(f"{reasoning} {HOLDS}", claim=claim))[0] == "supported"


@pytest.mark.parametrize(
    ("panel", "read", "verdict"), [("B", 20, "supported"), ("B", 50, "inconclusive"), ("A", 20, "inconclusive")]
)
def test_a_crops_number_and_its_panel_are_checked_by_ocr(panel, read, verdict):
    claim = item(f"The scale bar in panel {panel} is {read} µm.", pictures(CELLS))
    reasoning = f"The scale bar reads {read} µm. The claim says {read}. {HOLDS}"
    turns = call("image_zoom_in", box=[500, 0, 1000, 1000]), write_turn(reasoning, "supported")
    assert play(*turns, on=claim, info=ModelInfo(name="starter", starter=True)).verdict == verdict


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
        "The gap is 4.6 points.",
    ],
)
def test_what_is_no_plain_comparison_is_not_held_against_another_model(reasoning):
    assert list(faults(trace_of(reasoning, starter=False))) == []


@given(st.decimals(-999, 999, places=2), st.decimals(-999, 999, places=2))
def test_a_comparison_fails_exactly_when_it_is_false(first, second):
    assert bool(list(faults(trace_of(f"So {first} < {second}.", starter=False)))) == (first >= second)


def test_an_answer_with_no_evidence():
    assert judge(trace_of("It looks right.", result=None))[0] == "inconclusive"
    assert "unchecked opinion" in judge(trace_of("It looks right.", starter=False, result=None))[1]
