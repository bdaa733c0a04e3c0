import numpy as np
import pytest

from core.evidence.charts.sheet import Sheet
from core.evidence.charts.skyline import bar_spans

BLANK = Sheet(np.full((600, 600, 3), 255, np.uint8))


def spans(pixels, lengths):
    return bar_spans(pixels, np.zeros(pixels.shape[:2], bool), np.array(lengths), BLANK)


def grey(width):
    return np.full((200, width, 3), 120, np.uint8)


def test_touching_bars_are_cut_at_a_step_or_a_new_fill():
    pixels = grey(90)
    pixels[:, 60:] = 200, 30, 30
    assert spans(pixels, [100] * 30 + [150] * 60) == [(0, 30, 100), (30, 60, 150), (60, 90, 150)]


@pytest.mark.parametrize(("width", "height"), [(2, 60), (10, 8), (14, 20)], ids=["stem", "cap", "star"])
def test_what_stands_on_a_bar_is_not_part_of_it(width, height):
    side = [100] * (20 - width // 2)
    assert spans(grey(40), side + [100 + height] * width + side) == [(0, 40, 100)]


def test_cross_hatching_is_one_fill():
    rows, columns = np.indices((200, 40))
    pixels = np.full((200, 40, 3), 255, np.uint8)
    pixels[((rows + columns) % 6 < 2) | ((rows - columns) % 6 < 2)] = 0
    assert spans(pixels, [150] * 40) == [(0, 40, 150)]
