import pytest

from core.claims.task import claim_task
from core.evidence.geometry import Box
from core.evidence.readers import Readers
from core.evidence.tables.types import Cell, Table
from tests.drawn import LOSS, TRIAL, pictures
from tests.scripted import answer, call, item, play


def observe(name, on=None, task=None, **arguments):
    return play(call(name, **arguments), answer(), on=on, task=task).turns[0].observation


def with_table(grid, **fields):
    cells = tuple(
        Cell(row=row, column=column, text=text, box=Box(column, row, column + 1, row + 1), confidence=1)
        for row, texts in enumerate(grid)
        for column, text in enumerate(texts)
        if text
    )
    readers = Readers()
    readers.table = lambda _: Table(cells=cells, **fields)
    return claim_task(readers)


SECTIONS = with_table(
    [
        ["", "Test", "Test"],
        ["Model", "F1", "2019"],
        ["Small", "", ""],
        ["Ours", "70.1", "−3"],
        ["Large", "", ""],
        ["Ours", "80.2", ""],
        ["2", "60.3", "5"],
    ],
    header_rows=2,
    section_rows=(2, 4),
)


def test_a_row_is_read_from_the_picture_with_its_boxes():
    evidence = item(pictures=pictures(TRIAL))
    found = observe("focus_row", evidence, row="high dose")
    assert found.text == "Row 4, High dose: Patients = 215 | Response rate (%) = 44.6 | Survival (months) = 15.3"
    assert (found.evidence, found.focus.indices, len(found.boxes)) == (0, (3,), 4)
    height = evidence.evidence[0].picture.pixels.height
    assert all(0.58 * height < box.centre[1] < 0.78 * height for box in found.boxes)


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("focus_row", {"row": 4}, "Row 4, Small / Ours: Test / F1 = 70.1 | Test / 2019 = −3"),
        ("focus_row", {"row": "4"}, "Row 4, Small / Ours: Test / F1 = 70.1 | Test / 2019 = −3"),
        ("focus_row", {"row": "large ours"}, "Row 6, Large / Ours: Test / F1 = 80.2 | Test / 2019 = (empty)"),
        ("focus_row", {"row": "2"}, "Row 7, Large / 2: Test / F1 = 60.3 | Test / 2019 = 5"),
        ("focus_row", {"row": 2}, "Row 2, Model: Test / F1 = F1 | Test / 2019 = 2019"),
        (
            "focus_column",
            {"column": 2019},
            "Column 3, Test / 2019: Small / Ours = −3 | Large / Ours = (empty) | Large / 2 = 5",
        ),
        (
            "focus_column",
            {"col": "f1"},
            "Column 2, Test / F1: Small / Ours = 70.1 | Large / Ours = 80.2 | Large / 2 = 60.3",
        ),
    ],
)
def test_each_value_comes_with_its_full_header(name, arguments, expected):
    assert observe(name, task=SECTIONS, **arguments).text == expected


def test_a_name_that_fits_two_rows_returns_both():
    assert observe("focus_row", task=SECTIONS, row="Ours").focus.indices == (3, 5)


def test_a_name_that_fits_many_rows_returns_the_candidates():
    task = with_table([["Run", "Loss"], *([f"seed {n}", "1"] for n in range(10, 19))], header_rows=1)
    assert "Choose one by its number: 2 (seed 10) | 3 (seed 11)" in observe("focus_row", task=task, row="seed").text


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"row": 0}, "a number from 1 to 7, or one of: Small / Ours | Large / Ours | Large / 2"),
        ({"row": 8}, "a number from 1 to 7"),
        ({"row": "Theirs"}, 'No row is called "Theirs"'),
        ({"row": "F1"}, "is a column, not a row. Use focus_column"),
        ({"row": [1]}, "Use focus_row(image_path, row)"),
        ({"row": 1, "image_path": "image_2"}, "must be one of: image_1"),
        ({"row": 1, "image_path": str(TRIAL)}, "must be one of: image_1"),
    ],
)
def test_a_failed_call_says_how_to_mend_it(arguments, advice):
    found = observe("focus_row", task=SECTIONS, **arguments)
    assert found.error == "failed"
    assert advice in found.text


def test_a_chart_is_sent_on_to_its_own_tool():
    found = observe("focus_row", item(pictures=pictures(LOSS)), row=1)
    assert found.error == "failed"
    assert "parse_content" in found.text


@pytest.mark.parametrize("path", [TRIAL, LOSS])
def test_a_picture_is_parsed_once_even_if_it_holds_no_table(path, monkeypatch):
    from core.evidence.tables import reader

    parses, read_table, task = [], reader.read_table, claim_task()
    monkeypatch.setattr(reader, "read_table", lambda picture: parses.append(1) or read_table(picture))
    for _ in range(2):
        play(
            call("focus_row", row=2),
            call("focus_column", column=2),
            answer(),
            on=item(pictures=pictures(path)),
            task=task,
        )
    assert len(parses) == 1
