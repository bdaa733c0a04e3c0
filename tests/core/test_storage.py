import json

import pytest

from core.errors import InputError
from core.storage import from_json, to_json, write_whole
from tests.drawn import LOSS, TRIAL, pictures
from tests.scripted import MALFORMED, ZOOM, answer, call, item, play


@pytest.fixture(scope="module")
def trace():
    turns = call("focus_row", row=2), call("parse_content", image_path="image_2"), MALFORMED, ZOOM, ZOOM, answer()
    return play(*turns, on=item("µ ≤ 3", pictures(TRIAL, LOSS)))


def test_a_trace_opens_whole(trace):
    opened = from_json(to_json(trace))
    assert to_json(opened) == to_json(trace)
    assert list(map(type, opened.prompt.parts)) == list(map(type, trace.prompt.parts))
    assert opened.turns[0].observation.table.grid == trace.turns[0].observation.table.grid
    assert opened.turns[1].observation.chart == trace.turns[1].observation.chart
    assert opened.turns[3].observation.crop.pixels.tobytes() == trace.turns[3].observation.crop.pixels.tobytes()


def test_the_document_stores_each_picture_once(trace):
    document = json.loads(to_json(trace))
    assert (document["version"], document["answer"], document["verdict"]) == (1, "supported", "supported")
    assert (document["turns"][-1]["call"], document["turns"][-1]["observation"]) == (None, None)
    assert len(document["pictures"]) == 3


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 2}, "version 2; upgrade"), ({"pictures": {}}, "not stored"), ({"turns": 3}, "turns: ")],
)
def test_a_trace_that_cannot_be_opened_says_why(trace, change, cause):
    with pytest.raises(InputError, match=cause):
        from_json(json.dumps(json.loads(to_json(trace)) | change))


def test_a_trace_cut_short_is_refused(trace):
    with pytest.raises(InputError, match="not a whole trace"):
        from_json(to_json(trace)[:500])


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_disk(path, content):
        path.write_text("par")
        raise OSError(28, "No space left on device")

    write_whole(target := tmp_path / "trace.json", "old")
    monkeypatch.setattr("pathlib.Path.write_bytes", fill_disk)
    with pytest.raises(InputError, match="No space left"):
        write_whole(target, "new")
    assert (target.read_text(), list(tmp_path.iterdir())) == ("old", [target])
