"""Makes a true claim false by editing a cell, so that no wording can give a label away."""

import re
from dataclasses import replace
from random import Random

from core.errors import FailedCall
from core.evidence.numbers import parse_number
from train.generate.scenes import Claim, Scene

TRIES = 30
_LEADING = re.compile(r"\d[\d,]*(?:\.(\d+))?|\.(\d+)")


def holds(scene: Scene, claim: Claim) -> bool | None:
    """None where the scene leaves it in doubt."""
    try:
        computation = scene.compute(claim)
    except FailedCall:
        return None
    return None if computation.doubts else computation.value is True


def falsified(random: Random, scene: Scene, claim: Claim) -> Scene:
    """With one value edited, or two swapped, so that the claim clearly fails. Unchanged if none is found."""
    readings = scene.compute(claim).readings
    places = [(int(each.box.top), int(each.box.left)) for each in readings if each.box]
    for _ in range(TRIES if places else 0):
        grid = [list(row) for row in scene.grid]
        row, column = random.choice([places[0], random.choice(places)])
        other = random.choice([index for index, texts in enumerate(grid) if index and len(texts) > column])
        if scene.kind == "pie" or random.random() < 0.5:
            grid[row][column], grid[other][column] = grid[other][column], grid[row][column]
        else:
            grid[row][column] = scaled(grid[row][column], random.uniform(1.08, 1.5) ** random.choice([-1, 1]))
        edited = replace(scene, grid=tuple(map(tuple, grid)))
        if holds(edited, claim) is False:
            return edited
    return scene


def scaled(text: str, factor: float) -> str:
    def rewritten(digits: re.Match[str]) -> str:
        grouping = "," * ("," in digits[0])
        return f"{(parse_number(digits[0]) or 0) * factor:{grouping}.{len(digits[1] or digits[2] or '')}f}"

    return _LEADING.sub(rewritten, text, count=1)
