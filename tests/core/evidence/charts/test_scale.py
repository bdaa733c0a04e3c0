import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.evidence.charts.scale import fit_scale, multiplied, rounded, tick_values
from core.evidence.charts.sheet import Label
from core.evidence.geometry import Box


def fitted(texts, places):
    labels = [Label(text, Box(0, y - 5, 20, y + 5), 10) for text, y in zip(texts, places, strict=True)]
    return fit_scale(labels, places, 10)


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["0", "20.000", "40.000"], [0, 20000, 40000]),
        (["0,0", "0,5", "1,0"], [0, 0.5, 1]),
        (["0.125", "0.250", "0.375"], [0.125, 0.25, 0.375]),
        (["O", "5k", "1.2 million"], [0, 5000, 1.2e6]),
        (["−10%", "$20", "10⁻³"], [-10, 20, 0.001]),
        (["2010-11", "Q1", "1/2"], [None, None, None]),
    ],
)
def test_an_axis_settles_what_its_labels_mean(texts, values):
    assert tick_values(texts) == values


@given(st.integers(-50, 50), st.integers(1, 500), st.floats(25, 120), st.integers(4, 9), st.data())
def test_a_linear_scale_survives_one_misread_label(first, step, pitch, count, data):
    texts = [str((first + index) * step) for index in range(count)]
    texts[data.draw(st.integers(0, count - 1))] = "987654"
    scale = fitted(texts, [1200 - index * pitch for index in range(count)])
    assert not scale.log
    assert scale.value(1200 - 1.5 * pitch) == pytest.approx((first + 1.5) * step, abs=step / 1000)
    assert scale.position(scale.value(700)) == pytest.approx(700)


def test_evenly_spaced_powers_are_a_log_scale():
    assert fitted(["1", "10", "100", "1000"], [400, 300, 200, 100]).value(250) == pytest.approx(10**1.5)


@pytest.mark.parametrize(("note", "value"), [("1e7", 2e7), ("×10⁻³", 0.002), ("+2e3", 2002)])
def test_a_note_at_the_end_of_an_axis_multiplies_or_shifts_it(note, value):
    scale = fitted(["1", "2", "3"], [300, 200, 100])
    assert multiplied(scale, note).value(200) == pytest.approx(value)
    assert multiplied(scale, "Score") is None


@given(st.floats(-1e6, 1e6), st.floats(1e-4, 1e4))
def test_rounding_never_leaves_the_value_outside_its_tolerance(value, tolerance):
    short, widened = rounded(value, tolerance)
    assert abs(short - value) + tolerance <= 1.06 * widened
