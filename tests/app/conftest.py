import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
OWN = ("http://127.0.0.1:", "data:", "blob:", "file:")

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        pytest.skip("No Chromium was found on PATH, so the browser tests cannot run.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def new_page(browser):
    """Each is another visitor. The test fails if a script throws, or if a page asks another machine for anything."""
    pages, faults = [], []

    def new_page(**options):
        pages.append(page := browser.new_page(**{"viewport": {"width": 1440, "height": 1100}} | options))
        page.on("pageerror", faults.append)
        page.route(lambda url: not url.startswith(OWN), lambda route: (faults.append(route.request.url), route.abort()))
        return page

    yield new_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
