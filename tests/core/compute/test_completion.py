import pytest

from core.errors import FailedCall
from core.tools.compute import computed
from train.generate.scenes import read_scenes

PARSERS, MASKS, RISKS = (
    scene.sheet
    for scene in read_scenes("""
## table: Table 5: Parsing.
Parser | Czech / IoU | Czech / LAS | Korean / IoU | Korean / LAS
With tags
Alder | 91 | 81 | 71 | 61
Birch | 92 | 82 | 72 | 60
Without tags
Alder | 93 | 83 | 73 | 63
Birch | 94 | 80 | 74 | 64

## table: Table 1: Masking.
Model | 1 | 2 | 5
Alder | 10 | 15 | 20
Birch | 30 | 20 | 25

## table: Table 2: Risk.
Tertile | Adjusted OR / Cases | Adjusted OR / ORb | Ala/Ala | Val/Ala
All women | n=196 | - | - | -
Lower | 73 | 0.9 | 1 | 2
Upper | 53 | 0.7 | 3 | 4
Nonsmokers | n=147 | - | - | -
Lower | 59 | 0.8 | 5 | 6
Upper | 40 | 1.1 | 7 | 8
""")
)


def compute(claim, expression, sheet):
    return computed(expression, lambda: [sheet], [], claim).computation


@pytest.mark.parametrize(
    ("claim", "expression", "sheet", "added"),
    [
        (
            "Without tags, Alder has a Korean LAS of 63.",
            "cell('Alder', 'LAS') == 63",
            PARSERS,
            {"Korean", "Without tags"},
        ),
        ("With tags, Alder has a Czech LAS of 81.", "cell('Alder', 'Czech', 'LAS') == 81", PARSERS, {"With tags"}),
        ("Birch improves on us in Czech LAS, at 82.", "cell('Birch', 'Czech', 'with tags') == 82", PARSERS, {"LAS"}),
        ("Without tags Alder leads Czech LAS.", "rank('Alder', 'Czech', 'LAS') == 1", PARSERS, {"Without tags"}),
        ("At 2, Birch is 5 above Alder.", "cell('Birch') - cell('Alder') == 5", MASKS, {"2"}),
        ("Alder's Czech scores fall.", "falls(cells('with tags', 'Czech'))", PARSERS, {"Alder"}),
        ("", "cell('lower', 'nonsmokers', 'adjusted OR') == 0.8", RISKS, set()),
        ("", "cell('upper', 'all women', 'Ala/Ala') == 3", RISKS, set()),
    ],
)
def test_a_name_that_the_expression_leaves_out_is_taken_from_the_claim(claim, expression, sheet, added):
    computation = compute(claim, expression, sheet)
    assert (computation.value, set(computation.added), computation.doubts) == (True, added, ())


@pytest.mark.parametrize(
    ("claim", "expression", "sheet"),
    [
        ("With tags, Alder's LAS tops 70 on Czech and Korean.", "cell('Alder', 'LAS') > 70", PARSERS),
        ("Birch is over 5 above Alder.", "cell('Birch') - cell('Alder') > 5", MASKS),
        ("In Table 1, Birch is over 22.", "cell('Birch') > 22", MASKS),
        ("At 2, masking gives Alder over 12.", "cell('masking') > 12", MASKS),
        ("", "cell('Birch')", MASKS),
    ],
)
def test_it_does_not_guess(claim, expression, sheet):
    with pytest.raises(FailedCall, match="fits several values"):
        compute(claim, expression, sheet)


@pytest.mark.parametrize(
    ("expression", "value", "doubted"),
    [
        ("cell('Birch') > cell('Alder')", True, False),
        ("rank('Alder') == 1", False, False),
        ("cell('Alder') == 17", False, False),
        ("cell('Alder') == 15", True, True),
    ],
)
def test_a_condition_that_is_the_same_for_each_choice_needs_none(expression, value, doubted):
    computation = compute("", expression, MASKS)
    assert (computation.value, bool(computation.doubts)) == (value, doubted)
