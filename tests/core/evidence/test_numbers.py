import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.evidence.numbers import parse_number, uses_decimal_comma

NUMBERS = {
    "1,234": 1234,
    "1,234,567.5": 1234567.5,
    "1.234,5": 1234.5,
    "12 345": 12345,
    "0,75": 0.75,
    "0,750": 0.75,
    "0·75": 0.75,
    ".5": 0.5,
    "−3.2": -3.2,
    "- 0.1": -0.1,
    "+2": 2,
    "76.1 ± 0.3": 76.1,
    "12 (4.5%)": 12,
    "45%": 45,
    "<0.001": 0.001,
    "***0.18": 0.18,
    "−$4,500": -4500,
    "7B": 7,
    "0.31–2.27": 0.31,
    "46.3²": 46.3,
    "1.2e-3": 0.0012,
    "1.2E−03": 0.0012,
    "3×10⁻⁵": 3e-5,
    "3 · 10^{-5}": 3e-5,
    "10⁵": 1e5,
    "−10⁻²": -0.01,
    "(1.2 ± 0.1) × 10⁻³": 0.0012,
}
NAMES = ["", "–", "ResNet-50", "F1", "5-shot", "3D-CNN", "2nd", "2021-03-04", "1.2.3", "1,2,3", "12:30", "1e999", "nan"]


@pytest.mark.parametrize(("text", "value"), NUMBERS.items())
def test_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", NAMES)
def test_names_have_no_number(text):
    assert parse_number(text) is None


def test_the_convention_settles_only_what_is_ambiguous():
    assert [parse_number(text, decimal_comma=True) for text in ("1,234", "1.234", "1.5")] == [1.234, 1234, 1.5]
    assert uses_decimal_comma(["1,234", "0,75", "12"])
    assert not uses_decimal_comma(["1,234", "2,500,000"], default=True)
    assert not uses_decimal_comma(["1,234", "0.75"], default=True)
    assert uses_decimal_comma(["1,234", "12"], default=True)


@settings(derandomize=True)
@given(st.floats(-1e12, 1e12), st.sampled_from([".2f", ",.1f", ".3e", "g"]), st.sampled_from(["", "%", " ± 0.1", "*"]))
def test_a_printed_number_comes_back(value, style, suffix):
    text = format(value, style)
    assert parse_number(text.replace("-", "−") + suffix) == float(text.replace(",", ""))


@settings(derandomize=True, max_examples=300)
@given(st.text("0123456789.,e×^⁻⁵ −±()%x"))
def test_any_text_is_a_finite_number_or_none(text):
    value = parse_number(text)
    assert value is None or math.isfinite(value)
