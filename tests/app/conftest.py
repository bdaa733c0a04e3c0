import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
OWN = ("http://127.0.0.1:", "data:", "blob:", "file:")


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        pytest.skip("No Chromium was found on PATH, so the browser tests cannot run.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser):
    """Fails the test if a script throws, or if the page asks any other machine for anything."""
    page, faults = browser.new_page(viewport={"width": 1440, "height": 1100}), []
    page.on("pageerror", faults.append)
    page.route(lambda url: not url.startswith(OWN), lambda route: (faults.append(route.request.url), route.abort()))
    yield page
    page.close()
    assert faults == []
