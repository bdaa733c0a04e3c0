"""Draws scenes, and puts them together with their claims as labelled items."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from random import Random
from typing import Literal

from core.claims.labels import REFUTED, SUPPORTED
from core.evidence.pictures import Picture
from core.trace import Evidence, Item
from train.data.examples import Example, ImageType
from train.generate import panels
from train.generate.drawing import draw_scene
from train.generate.edits import falsified, holds
from train.generate.scenes import Claim, Scene, all_scenes

Part = Literal["train", "test"]
HELD_OUT_EVERY = 8
# Encoding and parsing a picture costs more than a claim does, so each picture serves several.
CLAIMS_PER_PICTURE = 4
CAPTIONED = 0.6
# For each claim about a scene alone, the chance of a further one of these kinds.
TWO_IMAGES, WRONG_IMAGE, MICROGRAPH = 0.04, 0.012, 0.035
JOINTS = (", and ", ", while ", "; ", "; also, ", " and ", ", whereas ")
CITED = 0.12
CITATIONS = (
    "In {exhibit}, {lower}.",
    "{exhibit} shows that {lower}.",
    "As {exhibit} shows, {lower}.",
    "{claim} in {exhibit}.",
    "{claim} ({exhibit}).",
    "{claim}, see {exhibit}",
)


@dataclass(frozen=True)
class Problem:
    item: Item
    subset: str
    image_types: tuple[ImageType, ...]
    claim: Claim | None = None
    headers: tuple[str, ...] = ()
    """Every level of the true rows' and columns' headers."""
    detail: panels.Detail | None = None
    """What only a zoom shows."""

    def example(self, id: str) -> Example:
        return Example(id, str(self.item.label), lambda: self.item, id, self.subset, self.image_types)


def problems(part: Part, seed: int = 0, claims_per_picture: int = CLAIMS_PER_PICTURE) -> Iterator[Problem]:
    """An endless run, the same for the same seed. No scene, and so no wording, is in both parts."""
    scenes = [each for index, each in enumerate(all_scenes()) if (index % HELD_OUT_EVERY == 0) == (part == "test")]
    earlier: list[Problem] = []
    waiting: list[Problem] = []
    for lap in count():
        for number, scene in enumerate(Random(f"{seed}/{lap}").sample(scenes, len(scenes))):
            random = Random(f"{part}/{seed}/{lap}/{number}")
            own = _about_one_scene(random, scene, _next_claims(scene, seed, lap, claims_per_picture))
            yield from own
            for problem in own if earlier else []:
                if random.random() < TWO_IMAGES:
                    yield _about_two_images(random, problem, random.choice(earlier))
                if random.random() < WRONG_IMAGE:
                    yield _about_the_wrong_image(problem, earlier[0])
                if random.random() < MICROGRAPH:
                    waiting = waiting or _about_micrographs(random)
                    yield waiting.pop()
            earlier = own


def _next_claims(scene: Scene, seed: int, lap: int, most: int) -> list[Claim]:
    """None comes again before all have come."""
    claims = Random(f"{seed}/{scene.caption}").sample(scene.claims, len(scene.claims))
    return [claims[(lap * most + index) % len(claims)] for index in range(min(most, len(claims)))]


def _about_one_scene(random: Random, scene: Scene, claims: list[Claim]) -> list[Problem]:
    """One edit may refute several claims, so an edit is kept only if at most half then fail."""
    captioned = random.random() < CAPTIONED
    claims = [each for each in claims if holds(scene, each) and (captioned or "mentions(" not in each.hinted)]
    failing, most = 0, (len(claims) + random.randrange(2)) // 2
    for claim in claims:
        if failing < most and holds(scene, claim):
            edited = falsified(random, scene, claim)
            if (now := sum(holds(edited, each) is False for each in claims)) <= most:
                scene, failing = edited, now
    evidence = Evidence(picture=Picture(pixels=draw_scene(random, scene)), caption=scene.caption * captioned)
    return [
        Problem(
            Item(text=claim.text, evidence=(evidence,), label=SUPPORTED if true else REFUTED),
            claim.kind,
            ("table" if scene.kind == "table" else "chart",),
            claim,
            scene.headers,
        )
        for claim in [_cited(random, scene, each) for each in random.sample(claims, len(claims))]
        if (true := holds(scene, claim)) is not None
    ]


def _cited(random: Random, scene: Scene, claim: Claim) -> Claim:
    """Some claims say where to look, with a number that belongs in no expression."""
    exhibit = re.match(r"(Table|Figure) \d+", scene.caption)
    if not exhibit or random.random() > CITED or re.search("table|fig", claim.text, re.IGNORECASE):
        return claim
    wording = random.choice(CITATIONS)
    text = wording.format(exhibit=exhibit[0], claim=claim.text.rstrip("."), lower=_continuing(claim).rstrip("."))
    return replace(claim, text=text)


def _continuing(claim: Claim) -> str:
    """Its text as it reads in the middle of a sentence. A name keeps its capital."""
    return claim.text if claim.text.split()[0] in claim.expression else claim.text[0].lower() + claim.text[1:]


def _about_two_images(random: Random, first: Problem, second: Problem) -> Problem:
    """The claim is about both, or the second only distracts."""
    assert first.claim
    assert second.claim
    shown = random.sample([first, second], 2)
    claim, label = first.claim, first.item.label
    if second.item.label == SUPPORTED and " or " not in claim.hinted + second.claim.hinted:
        text = claim.text.rstrip(".") + random.choice(JOINTS) + _continuing(second.claim)
        claim = Claim(text, f"{claim.hinted} and {second.claim.hinted}")
    return Problem(
        Item(text=claim.text, evidence=tuple(each.item.evidence[0] for each in shown), label=label),
        "two images",
        tuple(each.image_types[0] for each in shown),
        claim,
        first.headers + second.headers,
    )


def _about_the_wrong_image(problem: Problem, other: Problem) -> Problem:
    item = problem.item.model_copy(update={"evidence": other.item.evidence, "label": REFUTED})
    return replace(problem, item=item, subset="wrong image", image_types=other.image_types, headers=())


def _about_micrographs(random: Random) -> list[Problem]:
    micrographs = [panels.any_micrograph(random) for _ in range(random.choice([2, 2, 4]))]
    figure = panels.compose([panels.draw_micrograph(random, each) for each in micrographs])
    caption = f"Figure {random.randint(1, 6)}: Micrographs of {len(micrographs)} cultures."
    evidence = Evidence(picture=Picture(pixels=figure), caption=caption * (random.random() < CAPTIONED))
    claims = [panels.any_claim(random, micrographs) for _ in range(CLAIMS_PER_PICTURE + 2)]
    return [
        Problem(Item(text=text, evidence=(evidence,), label=label), "zoom", ("other",), detail=detail)
        for text, label, detail in claims
    ]
