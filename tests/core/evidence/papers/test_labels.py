import pytest

from core.evidence.papers.labels import leading_label


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Figure 12: Loss", ("figure", "12", ":", "Loss")),
        ("FIG. 3. Loss", ("figure", "3", ".", "Loss")),
        ("Fig.3 | Loss", ("figure", "3", "|", "Loss")),
        ("Figure 2.1 Loss", ("figure", "2.1", "", "Loss")),
        ("TABLE XIV", ("table", "XIV", "", "")),
        ("T A B L E 1 Scores", ("table", "1", "", "Scores")),
        ("Table A.1—Scores", ("table", "A.1", "—", "Scores")),
        ("Supplementary Table 2. Scores", ("table", "S2", ".", "Scores")),
        ("Supplementary Figure S2", ("figure", "S2", "", "")),
        ("Algorithm 1 Fit", ("other", "1", "", "Fit")),
    ],
)
def test_labels(text, label):
    assert leading_label(text) == label


@pytest.mark.parametrize(
    "text", ["Tables 1 and 2", "(Table 2).", "table 2.", "Table of Contents", "Table 2019", "TABLES"]
)
def test_what_is_no_label(text):
    assert leading_label(text) is None
