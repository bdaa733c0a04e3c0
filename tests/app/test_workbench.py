"""One trace in the browser: looking, branching, running tools by hand, and sharing."""

import csv

import pytest
from playwright.sync_api import expect

from core.storage import open_trace
from tests.app.driving import app_with, download, press, step, upload, verify
from tests.drawn import CELLS, TRIAL, YIELDS
from tests.scripted import FAILED, ZOOM, ComputingPolicy, ScriptedPolicy, answer

CLAIM = "The high dose has a response rate of 48.6%."
POLICY = ComputingPolicy("cell('high dose', 'response rate') == 48.6%")


def verdict(page):
    return expect(page.locator(".tsv-verdict"))


def cell(page, text):
    return page.locator(".tsv-value", has_text=text)


def test_a_number_lights_up_where_it_was_read_and_the_image_zooms(page):
    with app_with(page, POLICY):
        upload(page, TRIAL)
        verify(page, CLAIM)
        verdict(page).to_have_text("✗ Refuted")
        page.locator(".tsv-mention", has_text="44.6").hover()
        expect(page.locator("td.tsv-lit")).to_have_text("44.6")
        assert page.locator(".tsv-light").bounding_box() == page.locator(".tsv-box").bounding_box()
        cell(page, "9.7").hover()
        assert page.locator(".tsv-light").bounding_box()["y"] < page.locator(".tsv-box").bounding_box()["y"]

        before = page.locator(".tsv-frame").bounding_box()["width"]
        press(page, "Zoom in")
        page.keyboard.press("ArrowLeft")
        expect(page.locator("[aria-current=step]")).to_have_text("1 compute")
        assert page.locator(".tsv-frame").bounding_box()["width"] == pytest.approx(1.5 * before, rel=0.05)
        page.get_by_text("Exact prompt and raw output: 10 tokens").click()
        expect(page.locator(".tsv-exact pre")).to_contain_text([f"Claim: {CLAIM}", "<tool_call>"])
        expect(page.locator(".tsv-formula").last).to_contain_text("= 1 · (1 + 0.1 · 1) + 0.1 · 0 + 0.1 · 0 = 1.1")


def test_a_cell_is_corrected_by_keyboard_and_the_branch_is_shared(page, new_page, tmp_path):
    with app_with(page, POLICY) as url:
        upload(page, TRIAL)
        verify(page, CLAIM)
        verdict(page).to_have_text("✗ Refuted")
        page.get_by_role("button", name="Download CSV").focus()
        for key in ("Tab", "ArrowUp", "ArrowDown", "Enter", "Control+a", *"48.6", "Enter"):
            page.keyboard.press(key)
        verdict(page).to_have_text("✓ Supported")
        expect(page.locator(".tsv-change")).to_contain_text("High dose / Response rate (%) from 44.6 to 48.6")
        expect(page.locator(".tsv-corrected")).to_have_text("48.6✎")
        page.get_by_label("Note").fill("The 8 is smudged.")
        press(page, "✓ Agree")
        expect(page.locator(".tsv-reviews")).to_contain_text("The 8 is smudged.")
        saved = [download(page, page.get_by_role("link", name=kind), tmp_path) for kind in ("HTML", "JSON")]
        press(page, "Original: ✗ Refuted")
        expect(cell(page, "44.6")).to_be_visible()

        other = new_page()
        other.goto(url)
        upload(other, TRIAL)
        verify(other, CLAIM)
        verdict(other).to_have_text("✗ Refuted")
        other.set_input_files("#files input[type=file]", saved[1])
        verdict(other).to_have_text("✓ Supported")
    page.goto(saved[0].as_uri())
    for shown in (page, other):
        expect(shown.locator(".tsv-summary .tsv-badge")).to_have_text(["Recorded", "✎ Changed by a person"])
        expect(shown.get_by_role("navigation", name="Branches").get_by_role("button")).to_have_count(2)
        expect(shown.locator(".tsv-reviews")).to_contain_text("The 8 is smudged.")


def test_a_call_is_changed_and_a_box_is_drawn(page, tmp_path):
    with app_with(page, POLICY):
        upload(page, TRIAL)
        verify(page, CLAIM)
        verdict(page).to_have_text("✗ Refuted")
        step(page, "1 compute")
        press(page, "✎ Change this call")
        page.get_by_label("Expression").fill("1" * 3000)
        press(page, "Run on from here")
        expect(page.get_by_role("alert")).to_contain_text("A call may have 2,000 characters")
        expect(page.get_by_label("Expression")).to_have_value("1" * 3000)
        page.get_by_label("Expression").fill("cell('high dose', 'response rate') > 40")
        press(page, "Run on from here")
        expect(page.locator(".tsv-reason")).to_contain_text("an expression that a person wrote")

        press(page, "✎ Make a call instead")
        page.get_by_role("combobox", name="Tool").select_option("image_zoom_in")
        frame = page.locator(".tsv-frame").bounding_box()
        for share, act in ((0.75, page.mouse.down), (0.25, page.mouse.up)):
            page.mouse.move(frame["x"] + share * frame["width"], frame["y"] + share * frame["height"])
            act()
        press(page, "Run on from here")
        expect(page.get_by_role("navigation", name="Branches").get_by_role("button")).to_have_count(3)
        expect(page.get_by_alt_text("The region, enlarged")).to_be_visible()
        trace = open_trace(download(page, page.get_by_role("link", name="JSON"), tmp_path))
    assert [change.call.name for change in trace.changes] == ["compute", "image_zoom_in"]
    assert trace.turns[1].call.arguments["box"] == pytest.approx([250, 250, 750, 750], abs=6)
    assert len(trace.lineage) == 3


def test_tools_run_by_hand_with_no_model(page, tmp_path):
    with app_with(page, policy=None):
        upload(page, TRIAL, YIELDS)
        press(page, "Tools only")
        verdict(page).to_have_text("Tools run by hand")
        expect(page.locator(".tsv-parsed .barlayer .point")).to_have_count(5)
        page.get_by_role("combobox", name="Tool").select_option("compute")
        page.get_by_label("Expression").fill("cell('high dose', 'patients') - cell('placebo', 'patients')")
        press(page, "Run")
        expect(page.locator(".tsv-result")).to_contain_text("3 Patients: High dose = 215")
        cell(page, "215").click()
        page.get_by_label("It should be").fill("=A()")
        press(page, "Correct")
        expect(page.locator(".tsv-error")).to_contain_text("is =A(), not a number")
        page.get_by_role("combobox", name="Tool").select_option("focus_row")
        page.get_by_role("textbox", name="Row").fill("placebo")
        press(page, "Run")
        expect(page.locator(".tsv-result")).to_contain_text("Row 2, Placebo")
        saved = download(page, page.get_by_role("button", name="Download CSV"), tmp_path)
    rows = list(csv.reader(saved.read_text(encoding="utf-8-sig").splitlines()))
    assert (rows[1], rows[3][1]) == (["Placebo", "212", "18.4", "9.7"], "'=A()")


def test_a_sampled_group_says_why_one_rollout_beat_another(page):
    scripts = [[ZOOM, answer()], [ZOOM, ZOOM, answer()], [FAILED, answer("refuted")], *[[ZOOM, answer()]] * 5]
    with app_with(page, ScriptedPolicy(*scripts)):
        upload(page, CELLS)
        verify(page, "The cells are green.")
        press(page, "Sample a group")
        rows = page.locator(".tsv-group tbody tr")
        expect(rows).to_have_count(8)
        expect(page.locator(".tsv-group")).to_contain_text("n* = 1")
        expect(rows.locator(".tsv-why")).to_contain_text(["Best", "m = 2 against n* = 1", "Wrong answer, 1 failed"])
        press(page, "Rollout 2")
        expect(page.locator(".tsv-outcome").first).to_contain_text("R = 0.953")
        page.get_by_label("If the claim is").select_option("refuted")
        expect(rows.nth(2)).to_contain_text("Best")


def test_nothing_runs_off_a_phone(new_page):
    page = new_page(viewport={"width": 390, "height": 800}, color_scheme="dark")
    with app_with(page, POLICY):
        for example in ("Figure 1", "Rank"):
            page.get_by_role("button", name=example).click()
            expect(page.locator(".tsv-parsed")).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
