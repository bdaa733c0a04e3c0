"""Groups the frames found in every view of a sheet into panels, and picks the one that was asked for."""

from collections.abc import Sequence

from core.evidence.charts.frames import Frame, find_frames
from core.evidence.charts.pixels import linked, shared_area
from core.evidence.charts.reading import unreadable
from core.evidence.charts.sheet import Sheet
from core.evidence.geometry import Box

INSET = 0.2  # of the largest panel's area; anything smaller is an inset or a stray column of numbers
SEVERAL_PANELS = "it holds several panels, and a box is needed to choose one"


def choose_panel(sheet: Sheet, wanted: Box | None) -> list[Frame]:
    """One panel's frames: one for each direction in which it has a numeric axis, upright first."""
    panels = linked(_all_frames(sheet), _overlap)
    if not panels:
        return []
    if wanted:
        panels = [
            panel for panel in panels if shared_area(_box(panel), wanted) > 0.5 * min(_area(_box(panel)), _area(wanted))
        ]
        if not panels:
            return []
    panels = [panel for panel in panels if any(frame.ruled for frame in panel)] or [
        max(panels, key=lambda panel: _area(_box(panel)))
    ]
    largest = max(_area(_box(panel)) for panel in panels)
    panels = [panel for panel in panels if _area(_box(panel)) > INSET * largest]
    if len(panels) > 1:
        raise unreadable(SEVERAL_PANELS)
    return [
        frame
        for turned in (False, True)
        if (frame := _main([frame for frame in panels[0] if frame.sheet.turned == turned]))
    ]


def _all_frames(sheet: Sheet) -> list[Frame]:
    frames = []
    for turned in (False, True):
        usual = find_frames(sheet.view(turned=turned, mirrored=False))
        taken = {frame.sheet.to_upright(tick.box) for frame in usual if frame.ruled for tick in frame.scale.ticks}
        opposite = find_frames(sheet.view(turned=turned, mirrored=True))
        frames += usual + [
            frame
            for frame in opposite
            if frame.ruled and not taken & {frame.sheet.to_upright(tick.box) for tick in frame.scale.ticks}
        ]
    return frames


def _main(frames: Sequence[Frame]) -> Frame | None:
    if not frames:
        return None
    main = max(frames, key=lambda frame: (frame.ruled, _span(frame) * (0.7 if frame.sheet.mirrored else 1)))
    for other in frames:
        if (
            other.ruled
            and len(other.scale.ticks) > 2
            and not main.sheet.turned
            and other.sheet.mirrored != main.sheet.mirrored
            and _span(other) > 0.5 * _span(main)
        ):
            middle = main.box.centre[1]
            if abs(other.scale.value(middle) - main.scale.value(middle)) > 3 * main.scale.tolerance(middle):
                raise unreadable("it has two value axes, and which series uses which cannot be measured")
    return main


def _span(frame: Frame) -> float:
    return max(frame.scale.positions) - min(frame.scale.positions)


def _overlap(first: Frame, second: Frame) -> bool:
    boxes = first.upright_box, second.upright_box
    return shared_area(*boxes) > 0.5 * min(map(_area, boxes))


def _box(panel: Sequence[Frame]) -> Box:
    return max((frame.upright_box for frame in panel), key=_area)


def _area(box: Box) -> float:
    return box.width * box.height
