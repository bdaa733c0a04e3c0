"""Starts the app with a scripted model, and does what a visitor does."""

from contextlib import closing, contextmanager

from playwright.sync_api import expect

from app.web.server import launch
from core.api import Verifier
from core.policies.base import Completion
from tests.scripted import ZOOM, ScriptedPolicy
from tests.servers import free_port


@contextmanager
def app_at(policy, run=None):
    verifier = Verifier()
    verifier._policy = policy
    with closing(launch([verifier], "127.0.0.1", free_port(), run=run)) as app:
        yield app.local_url


@contextmanager
def app_with(page, policy, run=None):
    with app_at(policy, run) as url:
        page.goto(url)
        yield url


class Waiting(ScriptedPolicy):
    """Zooms once, and then writes nothing until it is stopped."""

    def writer(self, awaits_result, stop):
        return lambda traces: {} if traces[0].turns and stop.wait(90) else {0: Completion(ZOOM, 10)}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def upload(page, *paths):
    page.set_input_files("#files input[type=file]", paths)
    expect(page.locator("#files")).to_contain_text("B ⇣")


def verify(page, claim):
    page.get_by_role("textbox", name="Claim").fill(claim)
    press(page, "Verify")


def step(page, name):
    page.get_by_role("navigation", name="Steps").get_by_role("button", name=name).click()


def download(page, control, folder):
    with page.expect_download() as started:
        control.click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path
