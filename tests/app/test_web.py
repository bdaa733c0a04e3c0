import base64
import sys

import pytest
from playwright.sync_api import expect

from app.web.examples import examples
from tests.app.driving import Waiting, app_with, press, step, upload, verify
from tests.core.evidence.papers.typesetting import LEFT, Sheet, prose_sheet, save
from tests.core.evidence.tables.drawing import booktabs
from tests.drawn import CELLS, LOSS, TRIAL
from tests.scripted import ZOOM, ScriptedPolicy, answer, call
from tests.servers import free_port, process_listening

MODEL_MILLISECONDS = 400_000  # enough to download the base model


def test_the_starter_verifies_a_typed_claim_on_a_drawn_table(page, tmp_path):
    rows = [["Model", "Accuracy", "Latency"], ["Alder", "76.1", "12"], ["Birch", "68.4", "40"], ["Cedar", "81.9", "7"]]
    booktabs(rows).image.save(table := tmp_path / "résultats 1.png")
    port = free_port()
    with process_listening([sys.executable, "-m", "app", "serve", "--port", str(port)], port, tmp_path / "log"):
        page.goto(f"http://127.0.0.1:{port}")
        upload(page, table)
        verify(page, "Birch has a higher accuracy than Alder.")
        expect(page.locator(".tsv-verdict")).to_have_text("✗ Refuted", timeout=MODEL_MILLISECONDS)
        expect(page.locator(".tsv-summary")).to_contain_text("ToolSciVer starter (trained for these tools)")
        expect(page.locator(".tsv-summary")).to_contain_text("Confidence: ")
        step(page, "compute")
        expect(page.locator(".tsv-marked")).to_have_text(["76.1", "68.4"])
        expect(page.locator(".tsv-box")).to_have_count(2)
        expect(page.locator(".tsv-outcome h4")).to_contain_text(
            ["If the claim is supported", "If the claim is refuted"]
        )
        step(page, "Next")
        expect(page.locator(".tsv-answer")).to_have_text("refuted")


def test_each_kind_of_step_is_shown(page):
    turns = [call("focus_row", row="Placebo"), call("parse_content", image_path="image_2"), "Hmm.", ZOOM, answer()]
    with app_with(page, ScriptedPolicy(turns)):
        upload(page, TRIAL, LOSS)
        verify(page, "The loss falls.")
        expect(page.locator(".tsv-verdict")).to_have_text("✓ Supported")
        step(page, "1 focus_row")
        expect(page.locator(".tsv-marked").first).to_have_text("Placebo")
        page.keyboard.press("ArrowRight")
        expect(page.locator(".tsv-parsed .scatterlayer .point")).to_have_count(5)
        step(page, "Next")
        expect(page.locator(".tsv-error")).to_contain_text("Close your reasoning")
        step(page, "Next")
        expect(page.get_by_alt_text("The region, enlarged")).to_be_visible()
        box, frame = (page.locator(name).first.bounding_box() for name in (".tsv-box", ".tsv-frame"))
        assert (box["width"] / frame["width"], box["height"] / frame["height"]) == pytest.approx((0.5, 0.5), abs=0.01)
        expect(page.locator("[aria-current=step]")).not_to_have_css("background-color", "rgb(255, 255, 255)")
        page.locator(".tsv-optimal select").select_option("1")
        expect(page.locator(".tsv-outcome").first).to_contain_text("s_eff to 0.707")


def test_bad_input_gets_one_line_and_the_form_stays(page, tmp_path):
    (broken := tmp_path / "broken.png").write_bytes(TRIAL.read_bytes()[:900])
    with app_with(page, ScriptedPolicy([answer()])):
        page.get_by_role("button", name="Verify").click()
        expect(page.get_by_role("alert")).to_contain_text("The claim is blank")
        press(page, "Dismiss")
        expect(page.get_by_role("alert")).to_have_count(0)
        upload(page, broken)
        verify(page, "A <b>beats</b> B.")
        expect(page.get_by_role("alert")).to_contain_text("broken.png is cut short")
        expect(page.get_by_role("textbox", name="Claim")).to_have_value("A <b>beats</b> B.")
        expect(page.locator("#files")).to_contain_text("broken")
        page.locator("#files").get_by_label("Clear").click()
        expect(page.get_by_role("alert")).to_have_count(0)


def test_turns_appear_as_they_are_made_and_a_run_can_be_stopped(page):
    with app_with(page, Waiting()):
        press(page, "Zoom")
        expect(page.locator(".tsv-summary .tsv-badge")).to_have_text("Recorded")
        press(page, "Verify")
        expect(page.locator(".tsv-verdict")).to_have_text("Working…")
        expect(page.locator(".tsv-summary .tsv-badge")).to_have_count(0)
        expect(page.get_by_alt_text("The region, enlarged")).to_be_visible()
        page.get_by_role("button", name="Stop").click()
        expect(page.locator(".tsv-summary")).to_contain_text("The run was stopped")
        expect(page.get_by_role("button", name="Verify")).to_be_enabled()
        expect(page.get_by_role("textbox", name="Claim")).to_have_value(examples()[-1].claim)


def test_pasted_images_add_up(page):
    paste = """async (url) => {
        const clipboardData = new DataTransfer();
        clipboardData.items.add(new File([await (await fetch(url)).blob()], "image.png", {type: "image/png"}));
        document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
    }"""
    with app_with(page, ScriptedPolicy([answer()])):
        expect(page.locator(".tsv-empty")).to_be_visible()
        for count, image in enumerate([TRIAL, CELLS], start=1):
            page.evaluate(paste, "data:image/png;base64," + base64.b64encode(image.read_bytes()).decode())
            expect(page.locator("#files tr")).to_have_count(count)
        verify(page, "A beats B.")
        step(page, "Evidence")
        expect(page.locator(".tsv-picture")).to_have_count(2)


def test_the_evidence_taken_from_a_paper_is_shown_and_can_be_changed(page, tmp_path):
    sheet = Sheet().chart(80, 72, 440, 120, "red").caption(LEFT, 208, "Figure 1: Uptake.").prose(LEFT, 230, 400)
    sheet.caption(LEFT, 420, "Table 1: Scores.").table(LEFT, 428, 200).prose(LEFT, 520, 720)
    with app_with(page, ScriptedPolicy([answer()])):
        upload(page, save(tmp_path / "paper.pdf", prose_sheet(), sheet))
        verify(page, "Cedar scores 81.9.")
        expect(page.locator(".tsv-selection")).to_contain_text("Table 1")
        page.get_by_label("From the paper").click()
        page.get_by_role("option", name="Figure 1").click()
        page.keyboard.press("Escape")
        verify(page, "Cedar scores 81.9.")
        expect(page.locator(".tsv-selection")).to_have_text("From the paper: You chose Figure 1.")
