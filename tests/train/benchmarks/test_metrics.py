import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from train.benchmarks.metrics import cell_f1, rms_f1

TABLE = [["Model", "Score"], ["Alder", "−3.2"], ["Birch", "10⁵"]]
CHART = [["", "Spring", "Autumn"], ["oak", "10", "20"], ["willow", "0", "1,000"]]
GRIDS = st.lists(st.lists(st.sampled_from(["", "a", "b", "0", "1.5", "nan", "inf"]), max_size=4), max_size=4)


@pytest.mark.parametrize(
    ("read", "score"),
    [
        ([["MODEL", "Sco re"], ["Alder", "-3.2"], ["Birch", "105"]], 1),
        ([TABLE[0], ["Alder", "3.2"], TABLE[2]], 5 / 6),
        ([TABLE[0], TABLE[2]], 8 / 10),
        ([["A caption"], *TABLE], 12 / 13),
        ([["", *row] for row in TABLE], 1),
        ([row[::-1] for row in TABLE], 1 / 2),
        ([], 0),
    ],
    ids=["spelling", "lost sign", "lost row", "extra row", "empty column", "swapped columns", "nothing"],
)
def test_cell_f1(read, score):
    assert cell_f1(TABLE, read) == pytest.approx(score)


@pytest.mark.parametrize(
    ("read", "score"),
    [
        ([CHART[0], CHART[2], CHART[1]], 1),
        (list(zip(*CHART, strict=True)), 1),
        ([CHART[0], ["oak", "10.5", "20%"], CHART[2]], 3.95 / 4),
        ([CHART[0], ["oak", "12", "20"], ["willow", "0.01", "1000"]], 2 / 4),
        ([CHART[0], ["oat", "10", "20"], CHART[2]], (2 + 2 * 8 / 9) / 4),
        ([CHART[0], ["oak", "", "nan"], CHART[2]], 4 / 6),
        ([], 0),
    ],
    ids=["reordered", "transposed", "near value", "far values", "misspelt", "missing values", "nothing"],
)
def test_rms_f1(read, score):
    assert rms_f1(CHART, read) == pytest.approx(score)


def test_a_lone_series_needs_no_name():
    assert rms_f1([["", "Height"], ["oak", "3"], ["elm", "4"]], [["Tree", ""], ["oak", "3"], ["elm", "4"]]) == 1


@settings(derandomize=True)
@given(GRIDS, GRIDS)
def test_scores_stay_in_range_on_ragged_grids(truth, read):
    assert 0 <= cell_f1(truth, read) <= 1
    assert 0 <= rms_f1(truth, read) <= 1
    assert cell_f1(truth, truth) == any(map(any, truth))
