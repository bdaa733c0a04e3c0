"""Relations between boxes on a page, in points from its top left corner."""

from collections.abc import Iterable

from core.evidence.geometry import Box

Size = tuple[float, float]


def gap_across(first: Box, second: Box) -> float:
    """The horizontal space between two boxes; negative by as much as they overlap."""
    return max(first.left, second.left) - min(first.right, second.right)


def gap_down(first: Box, second: Box) -> float:
    """The vertical space between two boxes; negative by as much as they overlap."""
    return max(first.top, second.top) - min(first.bottom, second.bottom)


def gap(first: Box, second: Box) -> float:
    return max(gap_across(first, second), gap_down(first, second))


def inside(area: Box, boxes: Iterable[Box]) -> list[Box]:
    """The boxes whose centres lie in the area."""
    return [box for box in boxes if area.contains(*box.centre)]


def padded(box: Box, margin: float) -> Box:
    return Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)


def clipped(box: Box, frame: Box) -> Box:
    return Box(*map(max, box[:2], frame[:2]), *map(min, box[2:], frame[2:]))


def turned_size(size: Size, turns: int) -> Size:
    return (size[1], size[0]) if turns % 2 else size


def turned(box: Box, size: Size, turns: int) -> Box:
    """Where a box lies once its page, of this width and height, is given clockwise quarter turns."""
    width, height = size
    for _ in range(turns % 4):
        box = Box(height - box.bottom, box.left, height - box.top, box.right)
        width, height = height, width
    return box
