import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.claims.audit import faults
from core.claims.verdict import judge
from core.trace import Budget, Item, Message, ModelInfo, Observation, Trace, Turn

RESULT = "Column 2, Accuracy: VGG-16 = 71.5 | ResNet-50 = 76.1 ± 0.3 | Ours = −0.40"


def trace_of(reasoning, starter=True, result=RESULT):
    fetched = [Turn(output="", observation=Observation(text=result))] if result else []
    return Trace(
        task="claims",
        model=ModelInfo(name="model", starter=starter),
        budget=Budget(),
        item=Item(text="ResNet-50 reaches 80.5%.", evidence=()),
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
        ("The highest is VGG-16 = 76.1.", "it wrote VGG-16 = 76.1, which no tool returned"),
        ("Swin = 81.3.", "it used 81.3, which is in neither the claim nor a tool's result"),
    ],
)
def test_a_false_step_makes_the_verdict_inconclusive(reasoning, fault):
    assert judge(trace_of(reasoning)) == ("inconclusive", f"The model leans to supported, but {fault}.")


@pytest.mark.parametrize(
    "reasoning",
    [
        "ResNet-50 = 76.1, VGG-16 = 71.5. 76.1 > 71.5, so ResNet-50 is higher.",
        "Ours = -0.4. -0.4 < 71.5, so it is below.",
        "80.5, 71.5 down, 76.1 up, so it goes up and down.",
    ],
)
def test_sound_reasoning_passes(reasoning):
    assert judge(trace_of(reasoning))[0] == "supported"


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
