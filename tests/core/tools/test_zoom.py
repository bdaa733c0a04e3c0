import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from core.evidence.geometry import Box
from core.evidence.pictures import Picture
from core.tools.base import in_pixels
from tests.scripted import answer, call, item, play


def zoom(**arguments):
    image = Image.new("RGB", (400, 200), "white")
    image.paste("red", (200, 0, 400, 100))
    turns = call("image_zoom_in", **arguments), answer()
    return play(*turns, on=item(pictures=[Picture(pixels=image)])).turns[0].observation


@pytest.mark.parametrize(
    "arguments",
    [
        {"box": [500, 0, 1000, 500]},
        {"box": [1000, 500, 500, 0]},
        {"box": "[500, 0, 1000, 500]"},
        {"bbox_2d": ["500", 0.0, 1000, 500]},
    ],
)
def test_the_box_is_on_a_scale_of_1000(arguments):
    found = zoom(**arguments)
    assert found.boxes == (Box(200, 0, 400, 100),)
    assert found.crop.pixels.getcolors() == [(1024 * 512, (255, 0, 0))]


@pytest.mark.parametrize(
    ("box", "advice"),
    [
        ([0, 0, 1600, 900], "not in pixels"),
        ([0.1, 0.1, 0.5, 0.5], "or fractions"),
        ([-5, 0, 100, 100], "from 0 to 1000"),
        (["nan", 0, 100, 100], "from 0 to 1000"),
        ([10, 10, 10, 500], "is empty"),
        ([1, 2, 3], "four numbers"),
        ("the top", "four numbers"),
        (None, "four numbers"),
    ],
)
def test_a_bad_box_fails_with_advice(box, advice):
    found = zoom(box=box)
    assert (found.error, found.crop) == ("failed", None)
    assert advice in found.text


edges = st.lists(st.floats(0, 1000), min_size=2, max_size=2, unique=True).map(sorted)


@given(edges, edges, st.integers(1, 300), st.integers(1, 300))
def test_any_box_covers_some_pixels_of_the_picture(xs, ys, width, height):
    box = in_pixels(Box(xs[0], ys[0], xs[1], ys[1]), Picture(pixels=Image.new("RGB", (width, height))))
    assert 0 <= box.left < box.right <= width
    assert 0 <= box.top < box.bottom <= height
    assert abs(box.left - xs[0] * width / 1000) <= 1
