"""The starter decides each part of a claim as "FINDING. The claim says THIS. That holds." Each link must be sound."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from core.claims.audit.comparisons import NUMBER, numbers_in
from core.claims.audit.quotes import returned_lines
from core.claims.labels import SUPPORTED
from core.tools.names import best_matches
from core.trace import Observation, Trace

# "About 40" holds within this share of 40, where the value comes from a chart.
ABOUT = Decimal("0.05")
_PART = re.compile(r"(?P<found>.+)\. The claim says (?P<claimed>.+?)\. That (?P<outcome>holds|fails)\.")
_DIRECTION = re.compile(r"(higher|lower|above|below|equal|always rises|always falls|up and down)$")
_SIGN = re.compile(rf"{NUMBER} ([<>=]) {NUMBER}, so ")
_EXHIBIT = re.compile(r"\b(table|figure|fig\.?) ?[0-9]+", re.IGNORECASE)
_SIGNS = {"higher": ">", "above": ">", "lower": "<", "below": "<", "equal": "="}
_TRENDS = {"always rises": {"up"}, "always falls": {"down"}}


def unsound_conclusions(trace: Trace) -> Iterator[str]:
    outcomes = []
    for earlier, turn in pairwise(trace.turns):
        if earlier.observation and not earlier.error and (part := _PART.match(turn.reasoning)):
            holds = part["outcome"] == "holds"
            outcomes.append(holds)
            yield from _unsound_part(part["found"], part["claimed"], holds, trace.item.text, earlier.observation)
    if not outcomes:
        yield "it gave no reasoning that can be checked against the evidence"
    elif all(outcomes) != (trace.answer == SUPPORTED):
        yield "its answer does not follow from its own findings"
    elif trace.answer == SUPPORTED:
        # One false part refutes a claim, but support needs them all.
        met = [f"{turn.reasoning} {turn.observation.text if turn.observation else ''}" for turn in trace.turns]
        checked = set(map(abs, numbers_in(" ".join(met))))
        for number in numbers_in(_EXHIBIT.sub("", trace.item.text)):
            if abs(number) not in checked:
                yield f"it did not check the {number} in the claim"


def _unsound_part(found: str, claimed: str, holds: bool, claim: str, observation: Observation) -> Iterator[str]:
    direction, wanted = _DIRECTION.search(found), _DIRECTION.search(claimed)
    if direction and wanted:
        sound = _follows(direction[1], found, observation) and holds == (direction[1] == wanted[1])
    elif (values := numbers_in(found)) and (stated := numbers_in(claimed)):
        margin = ABOUT * abs(stated[-1]) if observation.chart and " = " not in claimed else 0
        sound = holds == (abs(values[-1] - stated[-1]) <= margin)
        if " = " not in claimed and stated[-1] not in numbers_in(claim):
            yield f"the claim does not say {claimed}"
    else:
        yield "what it saw cannot be checked against the evidence"
        return
    if not sound:
        yield f'"{found}" does not show that "{claimed}" {"holds" if holds else "fails"}'
    # A comparison or a ranking must be about what the claim names.
    ranked = found if direction and direction[1] in ("higher", "lower") else claimed
    for name, _ in (pair for line in returned_lines(observation) for pair in line):
        if re.search(rf"(^|, ){re.escape(name)} = ", ranked) and not _is_named(name, claim):
            yield f"it took the value of {name}, which the claim does not name"


def _follows(direction: str, found: str, observation: Observation) -> bool:
    if direction in _SIGNS:
        return (sign := _SIGN.search(found)) is not None and sign[1] == _SIGNS[direction]
    moves = set(re.findall(r"[0-9] (up|down|level)\b", found))
    values = numbers_in(found)
    series = [[value for _, value in line] for line in returned_lines(observation)]
    if direction in _TRENDS:
        return moves == _TRENDS[direction] and values in series
    return len(moves) > 1 and any(line[: len(values)] == values for line in series)


def _is_named(name: str, claim: str) -> bool:
    """By any level of its header, less the unit."""
    return any(best_matches(level, [[claim]]) for level in re.sub(r"\(.*?\)", "", name).split(" / "))
