import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.evidence.papers.choice import choose
from core.evidence.papers.types import Exhibit


def exhibit(title, caption, text=""):
    kind, number = title.split()
    return Exhibit(kind=kind.lower(), number=number, page=1, caption=f"{title}: {caption}", text=text, draw=pytest.fail)


PAPER = [
    exhibit("Figure 1", "The architecture of the model."),
    exhibit("Table 1", "Statistics of the data sets.", "Corpus Papers Tokens News 12,400 3.1M"),
    exhibit("Figure 2", "Training loss of the model."),
    exhibit("Table 2", "Accuracy of each model.", "Model Accuracy Alder 76.10 Birch 81.9"),
    exhibit("Figure 3", "Latency against batch size.", "Alder Birch"),
    exhibit("Figure 4", "Attention maps."),
    exhibit("Table IV", "Ablations.", "Model Accuracy Alder 70.2 without dropout 68.4"),
    exhibit("Table S1", "Settings."),
    exhibit("Figure A.1", "Further samples."),
]


@pytest.mark.parametrize(
    ("claim", "titles"),
    [
        ("Table 2 shows a gain.", ["Table 2"]),
        ("see fig. 3b", ["Figure 3"]),
        ("Fig.3(a–c) and FIGURE 1A agree", ["Figure 3", "Figure 1"]),
        ("Tables 1 and 2 agree", ["Table 1", "Table 2"]),
        ("Figures 1, 2a, and 4", ["Figure 1", "Figure 2", "Figure 4"]),
        ("Figs. 2-4", ["Figure 2", "Figure 3", "Figure 4"]),
        ("Tab. IV", ["Table IV"]),
        ("tab. iv", ["Table IV"]),
        ("Table 4", ["Table IV"]),
        ("Tables I–II", ["Table 1", "Table 2"]),
        ("Supplementary Table 1 and table s1", ["Table S1"]),
        ("Figure A1", ["Figure A.1"]),
        ("In Table 2, 1 model wins", ["Table 2"]),
        ("In Table 2 - 76.1% is best", ["Table 2"]),
        ("Table 2 and 30 runs agree", ["Table 2"]),
        ("It is in Table 2.", ["Table 2"]),
    ],
)
def test_named_exhibits(claim, titles):
    choice = choose(claim, PAPER)
    assert [each.title for each in choice.exhibits] == titles
    assert choice.reason.startswith(f"The claim names {titles[0]}")


@pytest.mark.parametrize(
    ("claim", "title"),
    [
        ("Alder reaches an accuracy of 76.1%.", "Table 2"),
        ("Alder's accuracy is 70.2.", "Table IV"),
        ("Latencies grow with larger batches.", "Figure 3"),
        ("There are 12400 articles.", "Table 1"),
        ("In the table a model without dropout is worse.", "Table IV"),
        ("The figure I saw has a falling training loss.", "Figure 2"),
        ("The loss is stable 5 epochs on.", "Figure 2"),
    ],
)
def test_best_match(claim, title):
    choice = choose(claim, PAPER)
    assert [each.title for each in choice.exhibits] == [title]
    assert choice.reason.startswith(f"{title} best matches")


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ("Table 7 shows accuracy.", "names Table 7"),
        ("Figs. 3-5", "names Figure 5"),
        ("Penguins have 2 feet.", "Nothing in the paper matches"),
        ("", "Nothing in the paper matches"),
    ],
)
def test_a_refusal_lists_what_the_paper_has(claim, cause):
    with pytest.raises(InputError, match=f"{cause}.*Figure 1, Table 1, .* and Figure A.1"):
        choose(claim, PAPER)


def test_a_paper_without_exhibits():
    with pytest.raises(InputError, match="No numbered figure or table"):
        choose("Table 1", [])


@settings(derandomize=True)
@given(
    st.lists(st.sampled_from(["Tables ", "fig.", "1", "2", "IV", "S", "-", ", ", " and ", "."]) | st.text(max_size=3))
)
def test_any_claim_gets_a_choice_or_one_line(pieces):
    try:
        choice = choose("".join(pieces), PAPER)
        message = choice.reason
        assert choice.exhibits
    except InputError as error:
        message = str(error)
    assert len(message.splitlines()) == 1
