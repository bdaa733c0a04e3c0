"""A policy that says what a test tells it to, and small items and traces to go with it."""

import numpy as np
from PIL import Image

from core import episode
from core.claims.grammar import write_turn
from core.claims.task import claim_task
from core.evidence.pictures import Picture
from core.policies.base import Completion
from core.policies.card import Card
from core.trace import Call, Evidence, Item, ModelInfo


class ScriptedPolicy:
    """Takes a list of turns for each episode. A turn is text, a Completion or an error; the last one repeats."""

    card = Card()

    def __init__(self, *scripts, info=None):
        self.scripts = scripts
        self.info = info or ModelInfo(name="scripted")

    def writer(self, awaits_result, stop):
        def turn(script, trace):
            line = script[min(len(trace.turns), len(script) - 1)]
            return Completion(line, 10) if isinstance(line, str) else line

        return lambda traces: {key: turn(self.scripts[key], trace) for key, trace in traces.items()}


def call(name, **arguments):
    return write_turn("I need evidence.", Call(name=name, arguments={"image_path": "image_1"} | arguments))


def answer(label="supported"):
    return write_turn("That settles it.", label)


ZOOM = call("image_zoom_in", box=[0, 0, 500, 500])
FAILED = call("image_zoom_in", box=[0, 0, 5000, 500])
MALFORMED = "Hmm."


def noise(width=120, height=80, seed=0):
    return Picture(pixels=Image.fromarray(np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)))


def item(text="A beats B.", pictures=None, **fields):
    return Item(text=text, evidence=tuple(Evidence(picture=picture) for picture in pictures or [noise()]), **fields)


def play(*turns, on=None, task=None, info=None):
    return episode.run(task or claim_task(), ScriptedPolicy(turns, info=info), [on or item(label="supported")])[0]


class ComputingPolicy(ScriptedPolicy):
    """Makes one call, and answers by the result of the latest, whoever made that."""

    def __init__(self, expression, info=None):
        super().__init__(info=info)
        self.opening = call("compute", expression=expression)

    def writer(self, awaits_result, stop):
        def turn(trace):
            if not trace.turns:
                return self.opening
            return answer("refuted" if trace.turns[-1].observation.text.startswith("False") else "supported")

        return lambda traces: {key: Completion(turn(trace), 10) for key, trace in traces.items()}
