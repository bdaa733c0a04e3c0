"""A trace's file may have been edited, so what points into it is checked before anything follows the pointers."""

from typing import Any

from core import limits
from core.errors import InputError
from core.trace import Observation, Trace

MOST_SLOTS = 250_000


def checked(trace: Trace) -> Trace:
    for each in trace.lineage:
        observations = [turn.observation for turn in each.turns if turn.observation]
        readings = [reading for seen in observations if seen.computation for reading in seen.computation.readings]
        pointing: list[Any] = [*observations, *readings, *each.changes]
        checks = {
            "a turn names an image that is not there": all(
                getattr(part, "evidence", None) in (None, *range(len(each.item.evidence))) for part in pointing
            ),
            "a change names a turn that is not there": all(0 <= own.turn < len(each.turns) for own in each.changes),
            "a turn has neither an answer nor a result": all(turn.answer or turn.observation for turn in each.turns),
            "a table or a chart in it is not sound": all(map(_is_sound_parse, observations)),
            "it has too many turns": max(len(each.turns), each.budget.calls) <= limits.TRACE_TURNS,
        }
        if fault := next((fault for fault, holds in checks.items() if not holds), None):
            raise InputError(f"This is not a whole trace: {fault}.")
    return trace


def _is_sound_parse(seen: Observation) -> bool:
    if not (table := seen.table):
        return not seen.chart or (bool(seen.chart.series) and seen.evidence is not None)
    starts = (min(cell.row, cell.column, cell.row_span - 1, cell.column_span - 1) for cell in table.cells)
    if min(starts, default=-1) < 0 or seen.evidence is None:
        return False
    height = max(cell.row + cell.row_span for cell in table.cells)
    width = max(cell.column + cell.column_span for cell in table.cells)
    lines = range(height if seen.focus and seen.focus.axis == "row" else width)
    in_range = all(index in lines for index in seen.focus.indices) if seen.focus else True
    return (
        in_range and height * width <= MOST_SLOTS and max(table.header_rows - height, table.label_columns - width) <= 0
    )
