import pytest

from core.evidence.tables.typography import with_usual_spelling


@pytest.mark.parametrize(
    ("read", "printed"),
    [("Age [years)", "Age (years)"), ("n (%}", "n (%)"), ("n {%}", "n (%)"), ("95% Cl", "95% CI")],
)
def test_slips_of_small_print_are_mended(read, printed):
    assert with_usual_spelling(read) == printed


@pytest.mark.parametrize("text", ["[0, 1)", "(0.5, 2]", "Female (96)", "NaCl", "(see [3])", "f(x[i])"])
def test_what_a_writer_may_mean_stands(text):
    assert with_usual_spelling(text) == text
