"""Saved runs: browsing, reviewing and exporting."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from app.cli import main
from app.runs.folder import Run
from app.runs.reviews import review_of
from core.claims.task import claim_task
from core.errors import InputError
from core.storage import from_json, to_json, write_whole
from tests.app.driving import app_at, app_with, download, press, step
from tests.scripted import FAILED, ZOOM, ScriptedPolicy, answer, item, noise, play
from train.data.examples import Example
from train.data.sources import load_examples
from train.evaluation.runs import evaluate

MARKUP = "<img src=x onerror=alert(1)>"
SCRIPTS = {
    "Alder beats Birch.": [ZOOM, answer()],
    "Birch beats Cedar.": [FAILED, ZOOM, answer("refuted")],
    f"Cedar beats {MARKUP}": ["Hmm."],
}


@pytest.fixture
def evaluation(tmp_path):
    items = [item(claim, [noise(seed=seed)], label="supported") for seed, claim in enumerate(SCRIPTS)]
    examples = [Example(f"c{n}", "supported", lambda own=own: own, "", MARKUP) for n, own in enumerate(items)]
    evaluate(claim_task(), lambda: ScriptedPolicy(*SCRIPTS.values()), examples, tmp_path / "run", {}, 8)
    return tmp_path / "run"


@pytest.fixture
def training(tmp_path):
    for number, script in enumerate([*SCRIPTS.values(), [ZOOM, ZOOM, answer()]], 1):
        write_whole(tmp_path / f"train/groups/step-00001/group-1/{number}.json", to_json(play(*script)))
    write_whole(tmp_path / "train/log.jsonl", "".join(f'{{"step": {n}, "reward": 0.{n}}}\n' for n in (1, 2, 3)))
    return tmp_path / "train"


def claims(page):
    return expect(page.locator(".tsv-traces .tsv-text"))


def mark(folder, key, reviewer, agreed, turn=None, label=None):
    run = Run(folder)
    run.reviews.add(key, run.trace(key), review_of(run.trace(key), reviewer, turn, agreed, "Why.", label))


def test_a_run_is_filtered_sorted_and_searched(page, evaluation):
    with app_with(page, ScriptedPolicy([ZOOM, answer()]), Run(evaluation)):
        claims(page).to_have_text(list(SCRIPTS))
        expect(page.locator(".tsv-headlines")).to_contain_text("33%")
        expect(page.locator(".tsv-plots .main-svg .barlayer")).to_have_count(4)
        for name, value, found in [
            ("Result", "wrong", [1, 2]),
            ("Error", "failed", [1]),
            ("Tool", "none", [2]),
            ("Audit", "passed", [0, 1]),
        ]:
            page.locator(f"select[data-key={name}]").select_option(value)
            claims(page).to_have_text([list(SCRIPTS)[index] for index in found])
            page.locator(f"select[data-key={name}]").select_option("any")
        page.get_by_label("Reward from").fill("0")
        press(page, "Reward")
        claims(page).to_have_text(list(SCRIPTS)[1::-1])
        page.get_by_label("Search").fill("CEDAR birch")
        claims(page).to_have_text(["Birch beats Cedar."])
        press(page, "Birch beats Cedar.")
        step(page, "1 ⚠ image_zoom_in")
        press(page, "✎ Change this call")
        page.get_by_label("Box: drag").fill("0, 0, 400, 400")
        press(page, "Run on from here")
        expect(page.locator(".tsv-verdict")).to_have_text("✓ Supported")
    assert [trace.answer for trace in Run(evaluation).outlines().values()] == ["supported", "refuted", None]


def test_two_reviewers_at_once_and_after_a_restart(new_page, evaluation, tmp_path):
    pages = {"One": new_page(), "Two": new_page()}
    with app_at(None, Run(evaluation)) as url:
        for name, page in pages.items():
            page.goto(url)
            press(page, "Alder beats Birch.")
            page.get_by_label("Your name").fill(name)
            page.get_by_label("Note").fill(f"{name} says {MARKUP}")
        press(pages["One"], "✗ Disagree")
        pages["Two"].get_by_label("Question").select_option("Is turn 2 sound?")
        press(pages["Two"], "✓ Agree")
        expect(pages["Two"].locator(".tsv-reviews li")).to_contain_text([f"One says {MARKUP}", "Agreed with turn 2"])
    with app_with(page, None, Run(evaluation)):
        page.locator("select[data-key=Review]").select_option("disagreed")
        claims(page).to_have_text(["Alder beats Birch."])
        with zipfile.ZipFile(download(page, page.get_by_role("link", name="Reviews as data"), tmp_path)) as archive:
            archive.extractall(tmp_path / "data")
    (example,) = load_examples(str(tmp_path / "data/claims.jsonl"))
    assert (example.label, example.item().evidence[0].picture.digest) == ("refuted", noise().digest)


def test_a_training_run_exports_as_a_site_with_its_groups(page, training, tmp_path):
    mark(training, "groups/step-00001/group-1/1.json", "Somebody", True)
    site = tmp_path / "site"
    assert main(["export", str(training), "--out", str(site)]) == 0
    assert "sdk: static" in (site / "README.md").read_text()
    assert not any(b"Somebody" in file.read_bytes() for file in site.rglob("*.*"))
    page.goto((site / "index.html").as_uri())
    expect(page.locator(".tsv-plots .scatterlayer .js-line")).to_have_count(1)
    expect(page.locator(".tsv-traces tbody td:nth-child(7)")).to_have_text(["1.1", "0.057", "−0.13", "0.953"])
    page.locator(".tsv-text button").nth(3).click()
    expect(page.locator(".tsv-group .tsv-current")).to_contain_text("m = 2 against n* = 1")
    expect(page.locator(".tsv-frame img").first).to_have_js_property("naturalWidth", 120)
    assert from_json((site / page.get_by_role("link", name="JSON").get_attribute("href")).read_bytes()).calls == 2
    expect(page.get_by_role("button", name="Make a call")).to_have_count(0)
    press(page, "↑ Previous trace")
    expect(page.locator(".tsv-group .tsv-current")).to_contain_text("No answer")


def test_a_trace_exports_alone_and_nothing_is_overwritten(page, evaluation, tmp_path, capsys):
    command = ["export", str(evaluation / "traces/00001-c0.json"), "--out", str(tmp_path / "site")]
    assert (main(command), main(command)) == (0, 2)
    assert "is not an empty folder" in capsys.readouterr().err
    page.goto((tmp_path / "site/index.html").as_uri())
    expect(page.locator(".tsv-claim")).to_have_text("Alder beats Birch.")


def test_no_review_is_lost_among_many_writers(evaluation):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: mark(evaluation, "traces/00001-c0.json", f"R{number}", True), range(24)))
    assert len(Run(evaluation).trace("traces/00001-c0.json").reviews) == 24


def test_a_review_does_not_pass_to_another_episode_under_the_same_name(evaluation):
    mark(evaluation, key := "traces/00001-c0.json", "R", True)
    write_whole(evaluation / key, to_json(play(answer("refuted"))))
    assert Run(evaluation).trace(key).reviews == ()


def test_reviews_export_only_what_is_settled(evaluation, tmp_path, capsys):
    first, second, third = Run(evaluation).outlines()
    for key, reviewer, agreed, label in [
        (first, "A", True, None),
        (first, "B", False, None),
        (second, "A", False, None),
        (second, "A", True, None),
        (third, "A", True, "supported"),
    ]:
        mark(evaluation, key, reviewer, agreed, label=label)
    assert main(["reviews", str(evaluation), "--out", str(tmp_path / "data"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out).items() >= {"claims": 2, "relabelled": 1, "unsettled": 1}.items()
    assert [each.label for each in load_examples(str(tmp_path / "data/claims.jsonl"))] == ["refuted", "supported"]


def test_a_damaged_trace_is_listed_and_no_other_file_can_be_asked_for(evaluation):
    (evaluation / "traces/00002-c1.json").write_text('{"version": 1, "tur')
    run = Run(evaluation)
    assert (len(run.listing()["rows"]), run.listing()["problems"][0][:14]) == (2, "00002-c1.json:")
    for key in ("summary.json", "../run/traces/00001-c0.json", str(evaluation / "traces/00001-c0.json")):
        with pytest.raises(InputError, match="no such trace"):
            run.trace(key)
