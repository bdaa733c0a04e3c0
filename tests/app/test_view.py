"""What the viewer is handed: where numbers were read, CSV, and a group's standings."""

import csv
import io

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from app.viewer import mentions, rewards
from app.viewer.spreadsheet import as_csv
from core.claims.reward import group_rewards
from core.tools.compute import computed
from tests.scripted import FAILED, ZOOM, answer, play
from train.generate.scenes import read_scenes

(SCENE,) = read_scenes(
    "## table: \nModel | Top-1 | Epochs\nNet-50 | 76.14 | 50\nNet-18 | 76.14 | 90\nOther | 3.5 | 7\n"
)
SEEN = computed("cell('Net-18', 'Top-1') == cell('Net-50', 'Top-1')", lambda: [SCENE.sheet], [])


def places(pieces):
    return [(text, [(int(spot.box.top), int(spot.box.left)) for spot in spots]) for text, spots in pieces if spots]


def test_equal_values_in_a_result_each_get_their_own_cell():
    assert places(mentions.in_result(SEEN)) == [("76.14", [(2, 1)]), ("76.14", [(1, 1)])]


def test_reasoning_is_tied_by_value_and_a_name_or_a_count_is_not():
    pieces = mentions.in_reasoning("Net-50 has 76.1 after 50 epochs, and 4 rows have 12.5.", [SEEN])
    assert places(pieces) == [("76.1", [(2, 1), (1, 1)]), ("50", [(1, 2)])]


@given(st.text("0123456789.,-−e ±=|\nN", max_size=40))
def test_pieces_join_up_to_the_text(text):
    for pieces in (mentions.in_reasoning(text, [SEEN]), mentions.in_result(SEEN.model_copy(update={"text": text}))):
        assert "".join(piece for piece, _ in pieces) == text


@given(st.lists(st.text('=+-@ \t\r\n",;1a(', max_size=6), min_size=1, max_size=4))
def test_no_cell_of_a_csv_is_a_formula_and_none_is_lost(row):
    (read,) = csv.reader(io.StringIO(as_csv([row])[1:], newline=""))
    for before, after in zip(row, read, strict=True):
        assert after in (before, f"'{before}")
        assert not after.lstrip().startswith(tuple("=+-@")) or not after[1:].strip("1,")


def test_a_negative_number_stays_a_number():
    assert as_csv([["−3.2", "-3.2 ± 1"]]) == '\ufeff"-3.2","\'-3.2 ± 1"\r\n'


def test_a_groups_standings_are_those_of_training():
    group = [play(ZOOM, answer()), play(ZOOM, FAILED, answer()), play(answer("refuted")), play("Hmm.")]
    totals = torch.tensor([each.total for each in group_rewards(group)])
    (standing,) = rewards.standings(group, efficiency=True, audited=False)
    assert (standing["optimal"], standing["rollouts"][1]["total"]) == (1, pytest.approx(0.922628))
    expected = (totals - totals.mean()) / (totals.std() + 1e-4)
    assert [each["advantage"] for each in standing["rollouts"]] == pytest.approx(expected.tolist(), abs=1e-5)
