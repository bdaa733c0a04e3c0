import io
from itertools import product

import numpy as np
import pytest
from PIL import Image, ImageOps

from core.errors import Unreadable
from core.evidence.charts.reader import read_chart
from core.evidence.geometry import Box
from core.evidence.pictures import Picture
from tests.core.evidence.charts.drawing import axes, misses, picture_of, random_chart
from tests.core.evidence.tables.drawing import booktabs

ORGANS = ["Liver", "Kidney", "Heart", "Lung"]


def by_organ(values):
    return {("", organ): value for organ, value in zip(ORGANS, values, strict=True)}


KINDS = ["grouped", "stacked", "horizontal", "journal", "line", "scatter", "box", "pie"]
KNOWN_MISSES = {
    ("horizontal", 2): "black grid lines strike through the printed values",
    ("horizontal", 3): "grid lines show through the legend's names",
    ("scatter", 3): "the spines cut two markers in half",
}


@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        pytest.param(*case, marks=[pytest.mark.xfail(reason=KNOWN_MISSES[case])] if case in KNOWN_MISSES else [])
        for case in product(KINDS, range(4))
    ],
)
def test_every_value_is_within_its_own_tolerance(kind, seed):
    drawing = random_chart(kind, seed)
    assert misses(read_chart(drawing.picture), drawing.values) == []


def test_a_value_says_where_it_came_from():
    with axes() as plot:
        bars = plot.bar(ORGANS, [12.5, 47.3, 30.1, 21.8])
        plot.bar_label(bars, ["12.5", "47.3", "30.1", ""], padding=3)
        plot.set(xlabel="Organ of the donor", ylabel="Emissions (Mt)", title="Uptake by organ", ylim=(0, 55))
        chart = read_chart(picture_of(plot))
    *printed, measured = chart.series[0].points
    assert [(point.value, point.source) for point in printed] == [
        (12.5, "printed"),
        (47.3, "printed"),
        (30.1, "printed"),
    ]
    assert measured.source == "measured"
    assert abs(measured.value - 21.8) <= measured.tolerance < 0.6
    assert measured.box.contains(*bars[3].get_window_extent().get_points().mean(axis=0) * [1, -1] + [0, 440])
    assert (chart.title, chart.category_axis.title) == ("Uptake by organ", "Organ of the donor")
    assert chart.value_axis.title == "Emissions (Mt)"


def test_a_printed_number_that_disagrees_with_its_bar_is_not_taken():
    with axes() as plot:
        plot.bar_label(plot.bar(ORGANS, [10, 40, 30, 20]), ["10.0", "40.0", "90.0", "20.0"], padding=3)
        heart = read_chart(picture_of(plot)).series[0].points[2]
    assert (heart.source, round(heart.value)) == ("measured", 30)


@pytest.mark.parametrize(
    ("values", "scale"),
    [([3, 450, 28, 9000], "log"), ([1.2e7, 4.5e7, 3.1e7, 2.2e7], "linear"), ([-4.2, 7.5, -1.5, 3], "linear")],
    ids=["log", "multiplier", "negative"],
)
def test_scales(values, scale):
    with axes() as plot:
        plot.bar(ORGANS, values, log=scale == "log")
        chart = read_chart(picture_of(plot, 120))
    assert chart.value_axis.scale == scale
    assert misses(chart, by_organ(values)) == []


@pytest.mark.parametrize("align", ["center", "right"])
def test_points_are_placed_by_the_ticks_however_the_labels_are_aligned(align):
    with axes() as plot:
        plot.plot([150000, 420000, 770000], [3, 9, 5], "o")
        ticks = range(0, 1000001, 200000)
        plot.set_xticks(ticks, map(str, ticks), ha=align)
        points = read_chart(picture_of(plot, 120)).series[0].points
    assert [point.position for point in points] == pytest.approx([150000, 420000, 770000], abs=5000)


def test_a_dense_curve_is_compact_and_keeps_its_extremes():
    steps = np.linspace(0, 100, 2000)
    values = np.sin(steps / 9) + 2 * np.exp(-((steps - 63) ** 2) / 4)
    with axes() as plot:
        plot.plot(steps, values)
        points = read_chart(picture_of(plot)).series[0].points
    read = [point.value for point in points]
    assert len(read) <= 40
    assert (min(read), max(read)) == pytest.approx((values.min(), values.max()), abs=0.06)
    assert np.abs(np.interp(steps, [point.position for point in points], read) - values).mean() < 0.06


def test_a_box_picks_one_panel():
    with axes(size=(10, 4), ncols=2) as (left, right):
        left.bar(ORGANS, [1, 4, 3, 2])
        right.bar(ORGANS, [80, 20, 50, 65])
        picture = picture_of(left)
    assert misses(read_chart(picture, Box(500, 0, 1000, 400)), by_organ([80, 20, 50, 65])) == []
    with pytest.raises(Unreadable, match="several panels"):
        read_chart(picture)


def test_numbers_written_on_pale_segments_do_not_cut_them():
    lower, upper = [11, 14, 29, 22], [42, 60, 57, 70]
    with axes() as plot:
        for name, values, base, colour in (("Unconfirmed", lower, 0, "navy"), ("Confirmed", upper, lower, "0.72")):
            bars = plot.bar(ORGANS, values, 0.3, base, color=colour, label=name)
            plot.bar_label(bars, label_type="center", color="white" if colour == "navy" else "black", weight="bold")
        plot.legend(loc="upper left", bbox_to_anchor=(1, 1))
        grid = read_chart(picture_of(plot)).grid
    assert [[round(float(value)) for value in row[1:]] for row in grid[1:]] == np.transpose([lower, upper]).tolist()


def test_a_label_without_a_bar_is_reported():
    with axes() as plot:
        plot.bar(ORGANS, [10, 0, 30, 20])
        assert read_chart(picture_of(plot)).notes == ('No bar was found for "Kidney".',)


def compressed(image):
    image.save(file := io.BytesIO(), "JPEG", quality=70)
    return Image.open(file)


@pytest.mark.parametrize(
    "change",
    [ImageOps.invert, compressed, lambda image: image.resize((image.width * 3, image.height * 3))],
    ids=["dark", "jpeg", "3x"],
)
def test_a_saved_copy_reads_the_same(change):
    with axes() as plot:
        plot.bar(ORGANS, [12.5, 47.3, 30.1, 21.8])
        picture = Picture(pixels=change(picture_of(plot).pixels))
    assert misses(read_chart(picture), by_organ([12.5, 47.3, 30.1, 21.8])) == []


def two_axes():
    with axes() as plot:
        plot.plot(ORGANS, [1, 4, 3, 2])
        plot.twinx().plot(ORGANS, [80, 20, 50, 65], color="red")
        return picture_of(plot).pixels


def areas():
    with axes() as plot:
        plot.stackplot(range(5), [1, 4, 3, 2, 5], [2, 2, 3, 4, 1])
        return picture_of(plot).pixels


def table_of_steps():
    return booktabs([["Dose", "1", "2", "3"], *([str(40 - 10 * row), "7.5", "12.1", "3.3"] for row in range(4))]).image


def noise():
    return Image.fromarray(np.random.default_rng(0).integers(0, 255, (40, 60, 3), np.uint8)).resize((600, 400))


@pytest.mark.parametrize("draw", [two_axes, areas, table_of_steps, noise, lambda: Image.new("RGB", (2000, 3))])
def test_what_cannot_be_measured_is_refused(draw):
    with pytest.raises(Unreadable, match="cannot read this chart"):
        read_chart(Picture(pixels=draw()))
