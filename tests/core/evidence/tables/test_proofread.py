import pytest

from core.evidence.geometry import Box
from core.evidence.tables.layout import Block
from core.evidence.tables.proofread import REPAIRED_CONFIDENCE, proofread


def checked(text, confidence, others):
    column = [
        Block(Box(0, 0, 1, 1), 0, [], text=reading, confidence=sureness, readings=[reading])
        for reading, sureness in [(text, confidence), *((other, 1.0) for other in others)]
    ]
    proofread(column)
    return column[0].text, column[0].confidence


@pytest.mark.parametrize(
    ("misread", "printed", "others"),
    [
        ("16 (3396)", "16 (33%)", ["20 (56%)", "2 (6%)", "18 (50%)"]),
        ("025", "0.25", ["0.19", "1.15", "0.40"]),
        ("O.5l", "O.5l", ["0.19", "1.15", "0.40"]),
        ("1.B2", "1.82", ["0.19", "1.15", "0.40"]),
    ],
)
def test_one_slip_is_mended_to_the_form_of_the_column(misread, printed, others):
    assert checked(misread, 0.9, others) == (printed, 0.9 if misread == printed else REPAIRED_CONFIDENCE)


@pytest.mark.parametrize(
    ("text", "confidence", "others"),
    [
        ("1,234", 0.999, ["0.125", "1.150", "0.400"]),
        ("1,234", 0.9, ["0.125", "1.150", "0.400", "2,500"]),
        ("025", 0.9, ["0.19", "1.15"]),
        ("7B", 0.9, ["12", "34", "56"]),
        ("1396", 0.9, ["12%", "34%", "56%", "1204"]),
    ],
)
def test_a_reading_that_may_be_right_stands(text, confidence, others):
    assert checked(text, confidence, others) == (text, confidence)
