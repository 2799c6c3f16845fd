import os
import shutil

import pytest

import unriddle

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="module")  # no longer, since Playwright holds the thread's event loop
def browser():
    named = os.environ.get("UNRIDDLE_BROWSER")
    program = shutil.which(named or "chromium")
    if not program:
        (pytest.fail if named else pytest.skip)(f"the web pages' tests need {named or 'chromium'}")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def shared_tab(browser):
    """One tab serves a module, since opening one costs more than most tests."""
    tab, complaints = browser.new_page(), []
    tab.set_default_timeout(120_000)  # only a failure waits that long
    tab.on("console", lambda message: complaints.append(message.text))
    tab.on("pageerror", lambda error: complaints.append(error.stack))
    tab.on(
        "request",
        lambda request: (
            (request.is_navigation_request() and request.url.startswith("file:"))
            or complaints.append(request.url)
        ),
    )
    return tab, complaints


@pytest.fixture
def tab(shared_tab):
    """A test fails on any console message, uncaught error or request."""
    tab, complaints = shared_tab
    complaints.clear()
    tab.set_viewport_size({"width": 1100, "height": 800})
    tab.emulate_media(reduced_motion="reduce", color_scheme="light")
    yield tab
    assert not complaints


@pytest.fixture
def visit(tab, tmp_path):
    """Open an input's page from disk. Without a text, the first argument is the page itself."""

    def visit(puzzle, text=None, **options):
        page = unriddle.explore(puzzle, text, time_limit=0, **options) if text else puzzle
        page.save(tmp_path / "page.html")
        tab.goto((tmp_path / "page.html").as_uri())
        tab.wait_for_selector("[data-ready]")
        return tab

    return visit
