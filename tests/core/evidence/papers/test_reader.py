from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pypdfium2 as pdfium
import pytest

from core.evidence.papers.reader import read_paper
from core.evidence.tables.reader import read_table
from tests.core.evidence.papers.typesetting import (
    COLUMN,
    LEFT,
    RIGHT,
    ROWS,
    Sheet,
    area_of,
    bars_area,
    cells,
    prose_sheet,
    save,
    words_of,
)

MORE_ROWS = [ROWS[0], ["Elm", "55.5", "3"], ["Fir", "60.4", "9"]]


@pytest.fixture
def read(tmp_path):
    return lambda *sheets: read_paper(save(tmp_path / "paper.pdf", *sheets))


def assert_is_chart(exhibit, width, height, colour):
    """The crop holds all of the chart, and no more."""
    assert area_of(exhibit, colour) == pytest.approx(bars_area(width, height), rel=0.03)
    assert exhibit.text.split() == ["Uptake", "Weeks"]
    assert exhibit.picture.pixels.size == pytest.approx((3 * width + 30, 3 * height + 30), abs=12)


@pytest.fixture(scope="module")
def two_columns(tmp_path_factory):
    sheet = Sheet().chart(80, 72, 440, 120, "red").caption(LEFT, 208, "Figure 1: Wide.")
    sheet.prose(LEFT, 230, 400).chart(70, 415, 200, 110, "blue").caption(LEFT, 540, "Figure 2: Uptake by", "week.")
    sheet.prose(LEFT, 570, 720, openings=["Table 3. The mean", "Figure 9 shows"])
    sheet.caption(RIGHT, 240, "Table 1: Scores.").table(RIGHT, 248, 200).prose(RIGHT, 330, 720)
    return save(tmp_path_factory.mktemp("papers") / "paper.pdf", prose_sheet(), sheet)


def test_exhibits_come_in_reading_order_and_mentions_are_not_exhibits(two_columns):
    assert [(each.title, each.page, each.caption) for each in read_paper(two_columns)] == [
        ("Figure 1", 2, "Figure 1: Wide."),
        ("Figure 2", 2, "Figure 2: Uptake by week."),
        ("Table 1", 2, "Table 1: Scores."),
    ]


def test_crops_are_whole_and_hold_neither_caption_nor_prose(two_columns):
    wide, narrow, table = read_paper(two_columns)
    assert_is_chart(wide, 440, 120, "red")
    assert_is_chart(narrow, 200, 110, "blue")
    assert words_of(table) == cells()
    assert not wide.picture.words


def test_words_lie_on_their_ink_and_read_as_a_table(two_columns):
    picture = read_paper(two_columns)[2].picture
    ink = np.asarray(picture.pixels.convert("L")) < 128
    for word in picture.words:
        left, top, right, bottom = map(round, word.box)
        assert ink[top:bottom, left:right].any()
        ink[top - 2 : bottom + 2, left - 2 : right + 2] = False
    assert (ink.sum(axis=1)[ink.any(axis=1)] > 500).all(), "only the rules are left"
    assert [[cell.replace("−", "-") for cell in row] for row in read_table(picture).grid] == [
        [cell.replace("−", "-") for cell in row] for row in ROWS
    ]


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_pages_rotation_and_crop_box_change_nothing(two_columns, tmp_path, rotation):
    with pdfium.PdfDocument(two_columns) as pdf:
        for page in pdf:
            page.set_rotation(rotation)
            page.set_cropbox(20, 30, 600, 770)
        pdf.save(tmp_path / "turned.pdf")
    wide, _, table = read_paper(tmp_path / "turned.pdf")
    assert_is_chart(wide, 440, 120, "red")
    assert words_of(table) == cells()


def test_threads_get_the_same_pictures_even_once_the_file_is_gone(two_columns, tmp_path):
    (copy := tmp_path / "copy.pdf").write_bytes(two_columns.read_bytes())
    with ThreadPoolExecutor(4) as pool:
        papers = list(pool.map(read_paper, [copy] * 4))
        copy.unlink()
        digests = set(pool.map(lambda paper: tuple(each.picture.digest for each in paper), papers))
    assert len(digests) == 1


@pytest.mark.parametrize("captions_above", [True, False])
def test_stacked_tables_go_to_their_own_captions(read, captions_above):
    sheet = prose_sheet()
    for number, (top, rows) in enumerate([(330, ROWS), (420, MORE_ROWS), (496, ROWS[:2])], start=1):
        sheet.table(LEFT, top, 200, rows)
        sheet.caption(LEFT, top - 8 if captions_above else top + 14 * len(rows) + 20, f"Table {number}: Scores.")
    assert [words_of(table) for table in read(sheet)] == [cells(ROWS), cells(MORE_ROWS), cells(ROWS[:2])]


def test_a_table_on_top_of_a_figure_is_parted_from_it(read):
    sheet = prose_sheet().caption(LEFT, 322, "TABLE IV", "SCORES").table(LEFT, 340, 200)
    table, figure = read(sheet.chart(LEFT, 420, 200, 100, "red").caption(LEFT, 535, "Fig. 3. Uptake."))
    assert (table.title, table.caption, words_of(table)) == ("Table IV", "TABLE IV SCORES", cells())
    assert_is_chart(figure, 200, 100, "red")


def test_figures_side_by_side(read):
    sheet = Sheet().prose(LEFT, 72, 300, width=500).chart(60, 330, 220, 100, "red").chart(300, 320, 220, 130, "blue")
    left, right = read(sheet.caption(120, 445, "Figure 1: Left.").caption(360, 465, "Figure 2: Right."))
    assert_is_chart(left, 220, 100, "red")
    assert_is_chart(right, 220, 130, "blue")


@pytest.mark.parametrize(
    ("chart_x", "caption_x", "caption_y"),
    [(LEFT, 380, 380), (200, LEFT, 340), (LEFT, LEFT, 320)],
    ids=["right", "left", "above"],
)
def test_a_caption_beside_or_above_its_figure(read, chart_x, caption_x, caption_y):
    sheet = (
        prose_sheet().chart(chart_x, 330, 300, 140, "red").caption(caption_x, caption_y, "Fig. 1 Uptake in each week")
    )
    [figure] = read(sheet.prose(LEFT, 500, 700).prose(RIGHT, 500, 700))
    assert_is_chart(figure, 300, 140, "red")


def test_a_frame_around_figure_and_caption_is_left_out(read):
    sheet = prose_sheet().box(LEFT, 320, 504, 170, fill=False).chart(150, 332, 300, 120, "red")
    [figure] = read(sheet.caption(LEFT + 8, 478, "Fig. 1 Uptake in each week, for the three doses that were tried"))
    assert_is_chart(figure, 300, 120, "red")


def test_a_table_without_rules_stops_before_the_next_heading(read):
    sheet = prose_sheet().caption(LEFT, 325, "Table 1. Scores.").table(LEFT, 332, 200, ruled=False)
    [table] = read(sheet.text(LEFT, 412, "3 Results", size=11, weight="bold").prose(LEFT, 420, 600))
    assert words_of(table) == cells()


def test_an_axis_label_set_far_off_is_kept(read):
    sheet = prose_sheet().box(70, 360, 200, 100, color="red").text(150, 335, "Uptake", family="DejaVu Sans")
    [figure] = read(sheet.caption(LEFT, 480, "Figure 1: Uptake."))
    assert figure.text == "Uptake"


def test_a_sideways_table_comes_out_upright(read):
    _, sideways = sheets = prose_sheet(), Sheet(sideways=True)
    sideways.caption(100, 200, "Table S2. Scores.").table(100, 210, 500)
    [table] = read(*sheets)
    assert (table.title, words_of(table)) == ("Table S2", cells())
    assert table.picture.pixels.width > 5 * table.picture.pixels.height


@pytest.mark.parametrize("second_caption", ["Table 1 (continued)", "Table 1. Cont.", None])
def test_a_continued_table_is_one_picture_with_one_header(read, second_caption):
    first = Sheet().prose(LEFT, 72, 620, width=500).caption(LEFT, 645, "Table 1. Scores.").table(LEFT, 652, 400)
    first.caption(380, 728, "Continued on next page")
    second = Sheet().table(LEFT, 90, 400, MORE_ROWS).prose(LEFT, 170, 400, width=500)
    [table] = read(first, second.caption(LEFT, 82, second_caption) if second_caption else second)
    assert (table.page, table.caption) == (1, "Table 1. Scores.")
    assert words_of(table) == cells(ROWS + MORE_ROWS[1:])


def test_a_manuscripts_legends_find_their_figures_at_the_end(read):
    legends = prose_sheet().caption(LEFT, 330, "Figure 1. Uptake by week.").caption(LEFT, 360, "Figure 2. Loss.")
    plates = [
        Sheet().caption(LEFT, 80, f"Figure {number}").chart(100, 100, 400, 300, colour)
        for number, colour in [(1, "red"), (2, "blue")]
    ]
    first, second = read(legends, *plates)
    assert [first.caption, second.caption, second.page] == ["Figure 1. Uptake by week.", "Figure 2. Loss.", 3]
    assert_is_chart(second, 400, 300, "blue")


def test_a_full_page_figure_takes_the_caption_overleaf(read):
    overleaf = Sheet().caption(LEFT, 80, "Extended Data Fig. 1 | Uptake.").prose(LEFT, 100, 400)
    [figure] = read(prose_sheet(), Sheet().chart(80, 90, 440, 600, "red"), overleaf)
    assert (figure.title, figure.page) == ("Figure ED1", 2)
    assert_is_chart(figure, 440, 600, "red")


def test_running_heads_logos_line_numbers_and_watermarks_are_left_out(read):
    last = Sheet().chart(LEFT, 72, COLUMN, 330, "red").caption(LEFT, 418, "Figure 1: Uptake.").prose(RIGHT, 72, 420)
    sheets = [prose_sheet(1), prose_sheet(2), prose_sheet(3), last]
    for number, sheet in enumerate(sheets, start=1):
        sheet.text(120, 50, f"Journal of Trees, page {number}").box(LEFT, 36, 40, 24, color="blue").rule(LEFT, 558, 62)
        sheet.text(200, 500, "DRAFT", size=90, color="0.85", rotation=45)
        for line in range(12):
            sheet.text(30, 81 + 12 * line, str(12 * number + line), size=6)
    [figure] = read(*sheets)
    assert_is_chart(figure, COLUMN, 330, "red")


def test_nothing_is_invented_from_a_list_of_figures_or_an_algorithm(read):
    sheet = (
        prose_sheet().caption(LEFT, 330, "Figure 1: Uptake . . . . . . . . 3").caption(LEFT, 360, "Table 1: Scores.")
    )
    assert read(sheet.prose(LEFT, 380, 500).caption(RIGHT, 330, "Algorithm 1 Fit").table(RIGHT, 336, 200)) == []


def test_superscripts_are_kept(read):
    rows = [ROWS[0], ["Alder", r"$\mathrm{10^{-5}}$", r"$\mathrm{4.2^{a}}$"], ["Birch", r"$\mathrm{x_{2}}$", "7"]]
    [table] = read(prose_sheet().caption(LEFT, 325, "Table 1: Rates.").table(LEFT, 332, 200, rows))
    assert words_of(table)[3:] == ["Alder", "10⁻⁵", "4.2ᵃ", "Birch", "x2", "7"]


def test_a_bitmap_table_has_no_words_even_with_a_typeset_note(read, two_columns):
    pixels = read_paper(two_columns)[2].picture.pixels
    sheet = prose_sheet().caption(LEFT, 325, "Table 1: Scores.").bitmap(LEFT, 330, 210, 72, pixels)
    [table] = read(sheet.caption(LEFT, 410, "All values are means of three runs."))
    assert table.picture.words == ()
    assert table.picture.pixels.height > 3 * 72


def test_a_text_layer_that_misnames_a_sign_is_not_passed_on(read):
    [table] = read(
        prose_sheet().caption(LEFT, 325, "Table 1: Rates.").table(LEFT, 332, 200, [*ROWS, ["Elm", "þ3", "1"]])
    )
    assert table.picture.words == ()


def test_hyphens_at_line_ends_go_unless_they_belong_to_the_word(read):
    lines = "Figure 1: Uptake measure-", "ments of dose-", "rate and of anti-", "CD4 cells."
    [figure] = read(prose_sheet().chart(LEFT, 330, 200, 100, "red").caption(LEFT, 445, *lines))
    assert figure.caption == "Figure 1: Uptake measurements of dose-rate and of anti-CD4 cells."


def test_a_sentence_that_resumes_under_a_float_is_no_caption(read):
    sheet = prose_sheet().caption(LEFT, 325, "Table 1: Scores.").table(LEFT, 332, 200)
    sheet.text(LEFT, 420, "Figure 5. The mean rate from each test cell", family="DejaVu Sans Mono").prose(
        LEFT, 423, 600
    )
    sheet.chart(RIGHT, 320, 200, 100, "red").caption(RIGHT, 435, "Fig. 1. Uptake.")
    sheet.chart(RIGHT, 460, 200, 100, "blue").caption(RIGHT, 575, "Fig. 2. Loss.")
    table, *figures = read(sheet)
    assert (words_of(table), [figure.number for figure in figures]) == (cells(), ["1", "2"])


def test_a_table_leaves_the_rule_of_the_algorithm_under_it(read):
    sheet = prose_sheet().caption(LEFT, 325, "Table 1: Scores.").table(100, 332, 140)
    sheet.rule(LEFT, LEFT + COLUMN, 403).caption(LEFT, 412, "Algorithm 1 Fit").table(LEFT, 417, COLUMN)
    [table] = read(sheet)
    assert table.picture.pixels.size == pytest.approx((3 * 140 + 30, 3 * 62 + 30), abs=12)


@pytest.mark.parametrize("sentence", ["Fig. 2: The mean rate from each test cell", "Figure 2."])
def test_a_sentence_set_like_the_captions_yields_to_the_caption_of_that_number(read, sentence):
    sheet = prose_sheet().caption(LEFT, 325, "Table 1: Scores.").table(LEFT, 332, 200)
    sheet.text(LEFT, 420, sentence, family="DejaVu Sans Mono").prose(LEFT, 423, 600)
    for number, top in [(1, 320), (2, 460)]:
        sheet.chart(RIGHT, top, 200, 100, "red")
        sheet.text(RIGHT, top + 115, f"Figure {number}: Uptake.", family="DejaVu Sans Mono")
    assert [each.caption for each in read(sheet)] == ["Table 1: Scores.", "Figure 1: Uptake.", "Figure 2: Uptake."]
