from hypothesis import given, settings
from hypothesis import strategies as st

from core.evidence.geometry import Box
from core.evidence.papers.boxes import gap, turned, turned_size

SIZE = (600, 800)
BOXES = st.builds(lambda x, y, width, height: Box(x, y, x + width, y + height), *[st.integers(0, 300)] * 4)


def test_a_clockwise_turn_takes_the_top_left_corner_to_the_top_right():
    assert turned(Box(0, 0, 30, 10), SIZE, 1) == Box(790, 0, 800, 30)


@settings(derandomize=True)
@given(BOXES, BOXES, st.integers(-4, 4))
def test_turning_keeps_gaps_and_can_be_undone(first, second, turns):
    assert gap(turned(first, SIZE, turns), turned(second, SIZE, turns)) == gap(first, second)
    assert turned(turned(first, SIZE, turns), turned_size(SIZE, turns), -turns) == first
