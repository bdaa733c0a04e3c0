import json
from functools import partial
from random import Random

import pytest

from core.claims.task import claim_task
from core.evidence.charts.estimate import estimate_chart
from core.evidence.charts.types import Chart, Point, Series
from core.evidence.geometry import Box
from core.evidence.pictures import Picture
from core.evidence.readers import Readers
from core.tools.chart import described
from tests.drawn import LOSS, TRIAL, YIELDS, pictures
from tests.scripted import answer, call, item, noise, play
from train.generate import panels


def parse(picture, reply=None, **arguments):
    task = claim_task(Readers(partial(estimate_chart, lambda *_: reply))) if reply else None
    return (
        play(call("parse_content", **arguments), answer(), on=item(pictures=[picture]), task=task).turns[0].observation
    )


def values(observation):
    return {point.label: point.value for point in observation.chart.series[0].points}


def test_a_curve_is_read_with_a_box_for_each_value():
    found = parse(*pictures(LOSS))
    assert values(found) == pytest.approx({"1": 0.9, "2": 0.78, "3": 0.7, "4": 0.73, "5": 0.65}, abs=0.005)
    assert found.text.startswith("Line chart of Validation loss by Epoch (values measured)\nValues: 1 = 0.")
    assert len(found.boxes) == 6


def test_a_box_picks_one_panel_and_boxes_stay_in_the_whole_picture():
    micrograph = panels.draw_micrograph(Random(0), panels.Micrograph("red", "5"))
    figure = panels.compose([micrograph, pictures(YIELDS)[0].pixels.resize(panels.PANEL_SIZE)])
    found = parse(Picture(pixels=figure), box=panels.panel_box(1, 2))
    assert values(found)["Palladium"] == pytest.approx(86, abs=1)
    assert all(box.left >= figure.width / 2 - 1 for box in found.boxes[1:])


def test_a_table_is_sent_on_to_its_own_tools():
    found = parse(*pictures(TRIAL))
    assert found.error == "failed"
    assert "focus_row" in found.text


ESTIMATE = json.dumps({"kind": "bar", "title": None, "series": {"Yield": [["Iron", 3], [2020, 4.5]]}})


def test_an_estimate_is_never_passed_off_as_a_reading():
    found = parse(noise(), f"<think>{{}}</think>```json\n{ESTIMATE}\n```")
    assert found.text == "Bar chart (values estimated by a model, not read)\nYield: Iron = 3 | 2020 = 4.5"
    assert all(point.source == "estimated" and point.box is None for point in found.chart.series[0].points)


def test_a_chart_that_can_be_measured_is_not_estimated():
    assert values(parse(*pictures(YIELDS), ESTIMATE))["Iron"] == pytest.approx(21, abs=1)


@pytest.mark.parametrize(
    "reply", ["{}", "No idea.", '{"kind": "bar", "series": {"a": []}}', ESTIMATE.replace("3", "NaN")]
)
def test_a_useless_estimate_is_unreadable(reply):
    assert "neither measured nor estimated" in parse(noise(), reply).text


def test_a_long_series_is_cut_openly_and_keeps_its_extremes():
    points = tuple(Point(label=str(n), value={333: 9, 667: -9}.get(n, 0), source="measured") for n in range(1000))
    text = described(Chart(kind="scatter", series=(Series(name="", points=points),), box=Box(0, 0, 1, 1)))
    assert all(part in text for part in ("202 of 1000 points", " 333 = 9 ", " 667 = -9 "))
