import pytest
from playwright.sync_api import expect

from app.viewer.page import standalone_page
from app.viewer.view import bundle
from core.claims.grammar import write_turn
from core.trace import Call, Evidence, Item
from tests.scripted import FAILED, ZOOM, answer, item, noise, play

MARKUP = '</script><img src=x onerror="document.title=1">$view ${1}<!--'


def test_a_saved_page_works_offline_and_shows_all_text_as_text(page, tmp_path):
    marked = Item(text=MARKUP, evidence=(Evidence(picture=noise(), caption=MARKUP, source=MARKUP),), context=MARKUP)
    turns = write_turn(MARKUP, Call(name="focus_row", arguments={MARKUP: MARKUP})), ZOOM, answer()
    (file := tmp_path / "trace.html").write_text(standalone_page(play(*turns, on=marked)), encoding="utf-8")
    page.goto(file.as_uri())
    expect(page.locator(".tsv-claim")).to_have_text(MARKUP)
    expect(page.locator(".tsv-waterfall")).to_have_count(2)
    for _ in range(3):
        page.get_by_role("button", name="Back").click()
        assert page.locator("img[src=x]").count() == 0
    expect(page.locator("figcaption span")).to_have_text(f"image_1: {MARKUP}")
    assert page.title() == "ToolSciVer trace"


def test_without_a_label_each_label_gets_its_reward_and_the_turns_add_up():
    rewards = bundle({"a": play(FAILED, ZOOM, answer("refuted"), on=item())}, recorded=True)["traces"][0]["rewards"]
    lone = {outcome["label"]: outcome["total"] for outcome in rewards if outcome["optimal"] is None}
    assert lone == pytest.approx({"supported": 0.07, "refuted": 1.07})
    for outcome in rewards:
        assert sum(turn["total"] for turn in outcome["turns"]) == pytest.approx(outcome["total"])
