from core.evidence.geometry import Box, Word
from train.benchmarks.peers import fill_grid, parse_deplot


def test_words_fill_their_slots_and_a_merged_cell_repeats():
    rows, columns = [Box(0, 10, 100, 20), Box(0, 0, 100, 10)], [Box(50, 0, 100, 20), Box(0, 0, 50, 20)]
    words = [Word("Test", Box(30, 1, 48, 9)), Word("set", Box(52, 1, 70, 9)), Word("7", Box(45, 9, 80, 19))]
    assert fill_grid(words, rows, columns, [Box(0, 0, 100, 10)]) == [["Test set", "Test set"], ["", "7"]]
    assert fill_grid(words, [], columns, []) == []


def test_deplots_title_is_no_row():
    assert parse_deplot("TITLE | Trees <0x0A> Kind | Height <0x0A> oak | 3") == [["Kind", "Height"], ["oak", "3"]]
