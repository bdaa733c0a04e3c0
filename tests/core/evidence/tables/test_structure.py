"""Rows, columns and merged cells. The text comes from a text layer, so only the layout is under test."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.evidence import ocr
from core.tools.focus import entries
from tests.core.evidence.tables.drawing import RESULTS, Sheet, booktabs

SCORES = [["Tree", "1.5", "2.5", "3.5", "4.5"], ["Forest", "5.5", "6.5", "7.5", "8.5"]]


def test_a_text_layer_is_trusted_and_nothing_is_recognised(monkeypatch):
    monkeypatch.delattr(ocr, "recognise")
    sheet = booktabs()
    sheet.words = [word._replace(text="Mine") if word.text == "Ours" else word for word in sheet.words]
    assert sheet.read_layer().grid == [*RESULTS[:3], ["Mine", *RESULTS[3][1:]]]


@pytest.mark.parametrize("short_rules", [True, False])
def test_two_header_rows_give_each_cell_its_path(short_rules):
    sheet = Sheet([90, 260, 380, 520, 640], 4).fill([["", "Acc", "F1", "Acc", "F1"], *SCORES], 1).rule_above(0, 2, 4)
    sheet.write("Model", 0.5, 0)
    sheet.write("Dev", 0, 1.5)
    sheet.write("Test", 0, 3.5)
    if short_rules:
        sheet.rule_above(1, left=220, right=420).rule_above(1, left=480, right=680)
    table = sheet.read_layer()
    assert table.grid == [["Model", "Dev", "Dev", "Test", "Test"], ["Model", "Acc", "F1", "Acc", "F1"], *SCORES]
    assert table.header_rows == 2
    assert [cell.header for cell in table.slots[3]] == [
        ("Model",),
        ("Dev", "Acc"),
        ("Dev", "F1"),
        ("Test", "Acc"),
        ("Test", "F1"),
    ]


@pytest.mark.parametrize("offset", [0, 0.5], ids=["at the top", "centred"])
@pytest.mark.parametrize("dashed", [False, True])
def test_a_label_spans_its_group_of_rows(offset, dashed):
    body = [["", "Tree", "1.5"], ["", "Forest", "2.5"], ["", "Tree", "3.5"], ["", "Forest", "4.5"]]
    sheet = Sheet([90, 260, 420], 5).fill([["Set", "Model", "Score"], *body])
    sheet.rule_above(0, 1, 5).rule_above(3, dashed=dashed)
    sheet.write("Small", 1 + offset)
    sheet.write("Large", 3 + offset)
    table = sheet.read_layer()
    assert [row[0] for row in table.grid] == ["Set", "Small", "Small", "Large", "Large"]
    assert [row[1:] for row in table.grid[1:]] == [row[1:] for row in body]
    assert table.label_columns == 2


def test_section_rows():
    sheet = Sheet([90, 260, 380, 520, 640], 7).fill([["Model", "A", "B", "C", "D"]]).rule_above(0, 1, 4, 7)
    sheet.fill(SCORES, 2).fill(SCORES, 5)
    sheet.write("Supervised", 1, left=20)
    sheet.write("With no labels at all", 4, left=250)
    table = sheet.read_layer()
    assert table.section_rows == (1, 4)
    assert table.grid[1:5] == [["Supervised"] * 5, *SCORES, ["With no labels at all"] * 5]


def test_a_ruled_grid_with_wrapped_and_merged_cells():
    sheet = Sheet([100, 300, 500], 5).rule_above(0, 1, 3, 4, 5, right=600)
    sheet.fill([["Name", "Use", "Score"], ["Tree", "Small", "1.5"], ["", "Data Sets", ""], ["Forest", "Any", "2.5"]])
    sheet.write("Linear", 4)
    sheet.write("Not run", 4, 1.5)
    for x, last in ((10, 5), (200, 5), (400, 4), (600, 5)):
        sheet.draw.line([x, sheet.y(-0.5), x, sheet.y(last - 0.5)], "black")
    assert sheet.read_layer().grid[1:] == [
        ["Tree", "Small Data Sets", "1.5"],
        ["Forest", "Any", "2.5"],
        ["Linear", "Not run", "Not run"],
    ]


@pytest.mark.parametrize(("leading", "second"), [(1, "and prunes them"), (0.75, "Gini Impurity")])
def test_wrapped_text_without_rules(leading, second):
    sheet = Sheet([80, 220, 480], 5).rule_above(0, 1, 4 + leading)
    sheet.fill([["Name", "Score", "Notes"], ["Tree", "1.5", "Grows many branches"]])
    sheet.write(second, 1 + leading, 2)
    sheet.fill([["Forest", "2.5", "Votes"], ["Linear", "3.5", "Fits a plane"]], 2 + leading)
    assert [row[2] for row in sheet.read_layer().grid] == [
        "Notes",
        f"Grows many branches {second}",
        "Votes",
        "Fits a plane",
    ]


def test_standard_errors_keep_their_own_rows():
    grid = [["Term", "A", "B"], ["Age", "0.12", "0.34"], ["", "(0.02)", "(0.05)"], ["Income", "1.56", "1.78"]]
    assert [row[1:] for row in booktabs(grid).read_layer().grid] == [row[1:] for row in grid]


def test_caption_and_footnote_stay_out_of_the_grid():
    sheet = Sheet([110, 320, 530, 740], 7).fill(RESULTS, 2).rule_above(2, 3, 6)
    sheet.write("Table 2: Accuracy on the test set, and its change", 0, left=20)
    sheet.write("from last year.", 1, left=20)
    sheet.write("Means of five runs.", 6, left=20)
    table = sheet.read_layer()
    assert table.grid == RESULTS
    assert table.caption == "Table 2: Accuracy on the test set, and its change from last year."
    assert table.footnote == "Means of five runs."


def test_each_column_settles_its_own_commas():
    grid = [["Name", "Share", "Count"], ["First", "1,234", "1,234"], ["Second", "0,75", "2,500,000"]]
    assert [cell.number for cell in booktabs(grid).read_layer().slots[1]] == [None, 1.234, 1234]


VALUES = st.sampled_from(["7", "0.25", "−13.5", "1,204", "88.1 ± 0.4", "9 (3%)", "–"])


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(1, 4).flatmap(lambda n: st.lists(st.lists(VALUES, min_size=n, max_size=n), min_size=1, max_size=5)))
def test_any_grid_of_values_comes_back(values):
    grid = [["Model", *(f"Set {name}" for name in "ABCD"[: len(values[0])])]]
    grid += [[f"Run {index}", *row] for index, row in enumerate(values)]
    table = booktabs(grid).read_layer()
    assert (table.grid, table.header_rows, table.label_columns) == (grid, 1, 1)


def test_a_value_centred_between_two_columns_makes_no_third():
    titles = ["Term", "Strong deepening", "Weaker deepening"]
    sheet = Sheet([110, 360, 610], 5).fill([titles, ["Output", "0.284", "0.258"]])
    sheet.fill([["Slope", "1.5", "2.5"], ["Count", "5837", "7394"]], first_row=3).rule_above(0, 1, 5)
    sheet.write("Test", 2)
    sheet.write("0.078", 2, 1.5)
    assert sheet.read_layer().grid[:2] == [titles, ["Output", "0.284", "0.258"]]


def test_the_first_sections_title_is_no_header_of_the_later_ones():
    sheet = Sheet([110, 320, 530], 5).rule_above(0, 1, 2, 3, 4, 5)
    sheet.fill([["Model", "Recall", "Time"], ["Alder", "44.2", "21"]], 1).fill([["Alder", "37.5", "19"]], 4)
    sheet.write("Broadcast news data", 0, 1)
    sheet.write("Short summary data", 3, 1)
    table = sheet.read_layer()
    assert (table.section_rows, table.slots[4][1].header) == ((0, 3), ("Recall",))
    assert [name for name, _ in entries(table, "column", 1)] == [
        "Broadcast news data / Alder",
        "Short summary data / Alder",
    ]
