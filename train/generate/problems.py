"""Puts drawn evidence and claims together as labelled items."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from random import Random

from core.claims.labels import REFUTED, SUPPORTED
from core.conversation import image_name
from core.evidence.pictures import Picture
from core.trace import Evidence, Item
from train.data.examples import Example, ImageType
from train.generate import panels
from train.generate.checks import Check, Panel, chart_check, micrograph_check, table_check
from train.generate.claims import worded
from train.generate.drawing import draw_chart, draw_table, table_grid
from train.generate.sheets import Sheet, bar_sheet, curve_sheet, table_sheet

# Encoding and parsing a picture costs more than training on a claim, so each picture serves several.
CLAIMS_PER_PICTURE = 5


@dataclass(frozen=True)
class Problem:
    item: Item
    checks: tuple[Check, ...]
    image_types: tuple[ImageType, ...]

    def example(self, id: str) -> Example:
        subset = "two parts" if len(self.checks) > 1 else "two images" if self.image_types[1:] else self.image_types[0]
        return Example(id, str(self.item.label), lambda: self.item, id, subset, self.image_types)


@dataclass(frozen=True)
class Scene:
    image_type: ImageType
    picture: Picture
    caption: str
    check: Callable[[str], Check]
    """Makes a new check on this picture, given the name that it goes by."""


def problems(seed: int | str) -> Iterator[Problem]:
    """An endless run, the same for the same seed."""
    for number in count():
        random = Random(f"{seed}/{number}")
        scenes = [_table_scene(random), random.choice([_chart_scene, _chart_scene, _figure_scene])(random)]
        for scene in scenes:
            yield from (_problem(random, [scene], [0]) for _ in range(CLAIMS_PER_PICTURE))
        yield _problem(random, random.sample(scenes, 2), random.choice([[0, 1], [0, 1], [1, 0], [0], [1]]))
        yield _problem(random, *random.choice([(scenes, [0, 1]), (scenes[:1], [0, 0])]))


def _problem(random: Random, scenes: list[Scene], used: list[int]) -> Problem:
    """The claim has a part for each scene in `used`. In a refuted claim, one part fails."""
    failing = random.choice([None, random.randrange(len(used))])
    checks = []
    for part, index in enumerate(used):
        while (check := scenes[index].check(image_name(index))).holds != (part != failing):
            pass
        checks.append(check)
    text = worded(random, "opening") + worded(random, "joint").join(check.text for check in checks)
    captioned = random.random() < 0.4
    item = Item(
        text=text[0].upper() + text[1:] + random.choice([".", ".", ""]),
        evidence=tuple(Evidence(picture=scene.picture, caption=scene.caption * captioned) for scene in scenes),
        label=SUPPORTED if failing is None else REFUTED,
    )
    return Problem(item, tuple(checks), tuple(scene.image_type for scene in scenes))


def _table_scene(random: Random) -> Scene:
    sheet = table_sheet(random)
    transposed = (
        len(sheet.names) <= 5 and len(sheet.measures) > 2 and not sheet.measures[0].group and random.random() < 0.5
    )
    return Scene(
        "table",
        Picture(pixels=draw_table(random, table_grid(random, sheet, transposed))),
        f"Table {random.randint(1, 6)}: Results for each {sheet.heading.lower()}.",
        lambda image: table_check(random, image, sheet, transposed),
    )


def _chart_sheet(random: Random) -> Sheet:
    return random.choice([bar_sheet, curve_sheet])(random)


def _chart_scene(random: Random) -> Scene:
    sheet = _chart_sheet(random)
    return Scene(
        "chart",
        Picture(pixels=draw_chart(random, sheet)),
        f"Figure {random.randint(1, 6)}: {sheet.quantity} by {sheet.heading.lower()}.",
        lambda image: chart_check(random, image, sheet),
    )


def _figure_scene(random: Random) -> Scene:
    contents = [
        _chart_sheet(random)
        if random.random() < 0.4
        else panels.Micrograph(random.choice(list(panels.STAINS)), random.choice(panels.SCALE_BARS))
        for _ in range(random.choice([2, 4]))
    ]
    drawn = [
        draw_chart(random, each, panels.PANEL_SIZE) if isinstance(each, Sheet) else panels.draw_micrograph(random, each)
        for each in contents
    ]

    def check(image: str) -> Check:
        index = random.randrange(len(contents))
        letter, content = panels.LETTERS[index], contents[index]
        name = random.choice([f"panel {letter}", f"panel {letter}", f"panel ({letter.lower()})", f"Figure 2{letter}"])
        panel = Panel(name, panels.panel_box(index, len(contents)))
        if isinstance(content, Sheet):
            return chart_check(random, image, content, panel)
        return micrograph_check(random, image, content, panel)

    return Scene("other", Picture(pixels=panels.compose(drawn)), f"Figure 2: Results in {len(contents)} panels.", check)
