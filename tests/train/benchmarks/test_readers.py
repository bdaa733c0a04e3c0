import json

import pytest
from PIL import Image

from core.errors import InputError, Unreadable
from train.benchmarks.metrics import cell_f1
from train.benchmarks.readers import Reader, benchmark, compare
from train.benchmarks.samples import load_samples

GRID = [["a", "b"], ["c", "d"]]


@pytest.fixture
def folder(tmp_path):
    """Five images, told apart by their widths. The last has a layout that cannot be scored."""
    lines = []
    for width in range(1, 6):
        Image.new("RGB", (width, 1)).save(tmp_path / f"{width}.png")
        sample = {"image": f"{width}.png", "grid": GRID, "source": "odd" if width % 2 else "even"}
        lines.append(json.dumps(sample | {"values_printed": width > 2, "layout": "wide" if width < 5 else "long"}))
    (tmp_path / "truth.jsonl").write_text("\n".join(lines) + "\n\n")
    return tmp_path


def test_readers_warm_up_take_turns_and_are_compared_on_the_same_images(folder, monkeypatch, capsys):
    calls, clock = [], [0.0]
    monkeypatch.setattr("train.benchmarks.readers.time.perf_counter", lambda: clock[0])

    def ours(picture):
        calls.append(f"ours {picture.pixels.width}")
        clock[0] += picture.pixels.width
        if picture.pixels.width == 2:
            raise Unreadable("no table found")
        return GRID

    def peer(picture):
        calls.append(f"peer {picture.pixels.width}")
        clock[0] += 20
        return [["a", "b"], ["x", "y"]]

    summary = compare(Reader("Ours", ours), Reader("Peer", peer), cell_f1, folder, load_samples(folder), peer_every=2)
    assert calls == ["ours 1", "peer 1", "ours 1", "peer 1", "ours 2", "ours 3", "peer 3", "ours 4"]
    assert json.loads(json.dumps(summary))["ours"] == {
        "name": "Ours",
        "n": 4,
        "score": 0.75,
        "by_source": {"even": {"n": 2, "score": 0.5}, "odd": {"n": 2, "score": 1}},
        "values_not_printed": {"n": 2, "score": 0.5},
        "unreadable": 1,
        "median_seconds": 2.5,
    }
    assert [(summary[key]["n"], summary[key]["score"]) for key in ("ours_on_peer_images", "peer")] == [(2, 1), (2, 0.5)]
    assert summary["speed_ratio"] == 10
    output = capsys.readouterr()
    assert (output.out, output.err.count("\n")) == ("", 6)


@pytest.mark.parametrize(
    ("truth", "cause"),
    [
        (b"", "lists no image"),
        (b"\xff{", "Line 1 .* Invalid JSON"),
        (b'\n{"image": "1.png"}', "Line 2 .* grid: Field required"),
        (b'{"image": "gone.png", "grid": []}', "No such file"),
    ],
)
def test_a_bad_truth_file_is_refused(folder, truth, cause):
    (folder / "truth.jsonl").write_bytes(truth)
    with pytest.raises(InputError, match=cause):
        benchmark("table", folder)


def test_a_missing_folder_and_a_bad_step_are_refused(folder):
    with pytest.raises(InputError, match=r"Cannot read .*truth\.jsonl"):
        benchmark("chart", folder / "gone")
    with pytest.raises(InputError, match="1 or more"):
        benchmark("chart", folder, peer_every=0)
