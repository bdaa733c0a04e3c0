"""Reading by OCR: the same table however it is pictured, and no table where there is none."""

import io
from concurrent.futures import ThreadPoolExecutor

import matplotlib.cbook
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageOps

from core.errors import Unreadable
from core.evidence.pictures import Picture
from core.evidence.tables.reader import read_table
from tests.core.evidence.tables.drawing import RESULTS, Sheet, booktabs, plain, texts

PROSE = [
    "We trained each model for ten epochs and",
    "report the mean of five runs on the test set,",
    "which was not used to choose any setting of",
    "the optimiser or of the network that it trains.",
]


def scaled(image, factor):
    return image.resize((round(image.width * factor), round(image.height * factor)), Image.Resampling.LANCZOS)


def compressed(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=50)
    return Image.open(file)


@pytest.mark.parametrize("font", ["DejaVuSans.ttf", "DejaVuSerif-Bold.ttf", "STIXGeneral.ttf", "DejaVuSansMono.ttf"])
def test_signs_and_points_survive(font):
    table = booktabs(font=font).read()
    assert texts(table) == plain(RESULTS)
    assert [cell.number for cell in table.slots[1]] == [None, 76.1, -3.2, 12]
    assert all(0 < cell.confidence <= 1 for cell in table.cells)
    assert table.slots[0][0].confidence > 0.9


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda image: image.rotate(90, expand=True), id="sideways"),
        pytest.param(lambda image: image.rotate(-90, expand=True), id="sideways the other way"),
        pytest.param(lambda image: image.rotate(180), id="upside down"),
        pytest.param(lambda image: image.rotate(2, Image.Resampling.BICUBIC, True, fillcolor="white"), id="skewed"),
        pytest.param(lambda image: image.point(lambda level: 230 - level * 200 // 255), id="dark mode"),
        pytest.param(lambda image: ImageOps.expand(image, 250, "#222"), id="in a dark viewer"),
        pytest.param(lambda image: scaled(image, 3), id="3x"),
        pytest.param(lambda image: scaled(image, 0.45), id="low resolution"),
        pytest.param(compressed, id="jpeg"),
    ],
)
def test_reads_the_same_and_boxes_follow_the_picture(change):
    sheet = booktabs()
    table = read_table(Picture(pixels=change(sheet.image)))
    assert texts(table) == plain(RESULTS)

    # The same change, made to a picture of one cell's box alone, shows where that box should end up.
    blank, marked = (Image.new("RGB", sheet.image.size, "white") for _ in range(2))
    ImageDraw.Draw(marked).rectangle(next(word.box for word in sheet.words if word.text == "0.75"), "black")
    ys, xs = np.nonzero(abs(np.subtract(change(marked).convert("L"), change(blank).convert("L"), dtype=int)) > 100)
    expected = [xs.min(), ys.min(), xs.max(), ys.max()]
    assert list(table.slots[2][2].box) == pytest.approx(expected, abs=0.12 * max(np.ptp(xs), np.ptp(ys)))


def test_a_sideways_table_of_plain_integers_finds_its_way_up():
    grid = [["ID", "2019", "2020"], ["11", "347", "52"], ["12", "725", "43"], ["13", "574", "27"]]
    for angle in (90, -90):
        assert read_table(Picture(pixels=booktabs(grid).image.rotate(angle, expand=True))).grid == grid


@pytest.mark.parametrize("font", ["DejaVuSans.ttf", "STIXGeneral.ttf"])
def test_superscripts_are_kept(font):
    grid = [["Name", "Rate", "Steps"], ["Slow", "3 × 10{−5}", "10{4}"], ["Fast", "2.5 × 10{12}", "104"]]
    sheet = booktabs(grid, font)
    for table in (sheet.read(), sheet.read_layer()):
        assert texts(table)[1:] == [["Slow", "3×10⁻⁵", "10⁴"], ["Fast", "2.5×10¹²", "104"]]
        assert [cell.number for cell in table.cells[3:]] == [None, 3e-5, 1e4, None, 2.5e12, 104]


def test_a_footnote_mark_does_not_change_a_number():
    cell = booktabs([["Name", "Mean"], ["First", "46.3{2}"], ["Second", "12.5"]]).read().slots[1][1]
    assert (cell.text, cell.number) == ("46.3²", 46.3)


def test_dashes_and_ticks_are_cells():
    grid = [["Name", "Used", "Score"], ["First", "✓", "–"], ["Second", "✗", "4.5"], ["Third", "✓", "1.5"]]
    assert booktabs(grid).read().grid == grid


def test_the_first_section_is_not_taken_into_the_header():
    grid = [
        ["Trait", "Count"],
        ["Sex", ""],
        ["Men", "24"],
        ["Women", "26"],
        ["Age", ""],
        ["Young", "20"],
        ["Old", "30"],
    ]
    table = Sheet([110, 320], len(grid)).fill(grid).rule_above(0, 3, len(grid)).read()
    assert (table.header_rows, table.section_rows) == (1, (1, 4))


def test_shaded_rows_and_a_dark_header():
    sheet = Sheet([110, 320, 530, 740], 4)
    sheet.shade(0, "#1f3f7f")
    sheet.shade(2, "#b5b5b5")
    sheet.shade(3, "#ffe0a0")
    table = sheet.fill(RESULTS[:1], fill="white").fill(RESULTS[1:], 1).read()
    assert (texts(table), table.header_rows) == (plain(RESULTS), 1)


def test_gutters_no_wider_than_a_space():
    grid = [["Set", "A", "B", "C"], ["Dev", "76.14", "75.22", "80.93"], ["Test", "64.05", "66.78", "70.36"]]
    assert Sheet([60, 180, 259, 338], 3).fill(grid).rule_above(0, 1, 3).read().grid == grid


def test_a_label_printed_upwards_spans_its_rows():
    sheet = Sheet([50, 200, 400], 5).rule_above(0, 1, 5)
    sheet.fill([["Set", "Model", "Score"], *(["", name, "1.5"] for name in ("Tree", "Forest", "Linear", "Ours"))])
    label = Sheet([70, 80], 0.5)
    label.write("Held out", 0)
    sheet.image.paste(label.image.crop((0, 25, 140, 55)).rotate(90, expand=True), (35, round(sheet.y(2.5)) - 70))
    assert [row[0] for row in sheet.read().grid] == ["Set", *["Held out"] * 4]


def test_threads_read_alike():
    picture = Picture(pixels=booktabs().image)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(read_table, [picture] * 3)) == [read_table(picture)] * 3


def chart(kind):
    figure = Figure((6, 4))
    axes = figure.subplots()
    names, values = ["Tree", "Forest", "Linear", "Ours"], [31.5, 54.2, 42.8, 77.1]
    drawn = getattr(axes, kind)(names, values)
    if kind != "plot":
        axes.bar_label(drawn)
    file = io.BytesIO()
    figure.savefig(file)
    return Image.open(file)


def prose(*lefts, markers=False):
    sheet = Sheet([100, lefts[-1] + 480], len(PROSE))
    for row, line in enumerate(PROSE):
        for left in lefts:
            sheet.write(line, row, left=left)
        if markers:
            sheet.write(f"{row + 1}.", row, left=10)
    return sheet.image


@pytest.mark.parametrize(
    "draw",
    [
        pytest.param(lambda: Image.open(matplotlib.cbook.get_sample_data("grace_hopper.jpg", False)), id="photograph"),
        pytest.param(lambda: chart("bar"), id="bars"),
        pytest.param(lambda: chart("barh"), id="horizontal bars"),
        pytest.param(lambda: chart("plot"), id="line"),
        pytest.param(lambda: prose(20), id="paragraph"),
        pytest.param(lambda: prose(20, 640), id="two columns of prose"),
        pytest.param(lambda: prose(80, markers=True), id="list"),
        pytest.param(lambda: Sheet([100, 300], 1).fill([["Only", "one"]]).image, id="one line"),
        pytest.param(lambda: Sheet([100, 300], 4).rule_above(0, 1, 2, 3).image, id="empty rules"),
        pytest.param(lambda: Image.new("RGB", (1, 1)), id="one pixel"),
        pytest.param(lambda: Image.new("RGB", (1756, 85), "white"), id="blank"),
        pytest.param(
            lambda: Image.fromarray(np.random.default_rng(0).integers(0, 256, (300, 400), np.uint8)), id="noise"
        ),
    ],
)
def test_no_table(draw):
    with pytest.raises(Unreadable, match=r"^no table found$"):
        read_table(Picture(pixels=draw()))


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 800), st.integers(0, 150), st.integers(1, 500), st.integers(1, 200))
def test_any_crop_is_a_sound_table_or_unreadable(left, top, width, height):
    image = booktabs().image.crop((left, top, left + width, top + height))
    try:
        table = read_table(Picture(pixels=image))
    except Unreadable:
        return
    covered = sum(cell is not None for row in table.slots for cell in row)
    assert covered == sum(cell.row_span * cell.column_span for cell in table.cells)
    assert 0 < table.header_rows < len(table.slots)
    for cell in table.cells:
        assert 0 <= cell.box.left < cell.box.right <= width
        assert 0 <= cell.box.top < cell.box.bottom <= height


def test_a_table_pasted_into_a_pdf_as_an_image_is_recognised():
    sheet = Sheet([110, 320, 530, 740], 5)
    sheet.write("Table 1: Results.", 0, left=20)
    caption_only = tuple(sheet.words)
    table = read_table(Picture(pixels=sheet.fill(RESULTS, 1).rule_above(1, 2, 5).image, words=caption_only))
    assert (table.caption, texts(table)) == ("Table 1: Results.", plain(RESULTS))


def test_letters_with_level_tops_are_not_taken_for_upside_down():
    grid = [["T", "V", "V", "T"], ["V", "T", "Y", "V"], ["Y", "V", "T", "T"]]
    assert [[text.upper() for text in row] for row in booktabs(grid).read().grid] == grid
