"""Headless Chromium for tests. Set SCREENSHOTS to a folder to keep a picture of each page."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.test import Client
from playwright.sync_api import Error, expect, sync_playwright

DESKTOP = {"width": 1366, "height": 860}
PHONE = {"width": 375, "height": 740}
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]


@pytest.fixture(scope="module")
def browser():
    installed = shutil.which("chromium") or shutil.which("google-chrome")
    # Playwright keeps an event loop running, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        try:
            chromium = playwright.chromium.launch(executable_path=installed, args=QUIET)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("No browser. Get one with: .venv/bin/playwright install chromium")
        expect.set_options(timeout=20_000)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens a page in a fresh browser profile. A script error or CSP breach fails the test."""
    contexts, errors = [], []

    def open_page(base_url):
        contexts.append(browser.new_context(base_url=base_url, viewport=DESKTOP))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda m: "Content Security Policy" in m.text and errors.append(m.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page_as(live_server, new_page):
    """A page on the live server, signed in as the given user, or as nobody."""

    def open_page(user=None):
        page = new_page(live_server.url)
        if user:
            client = Client()
            client.force_login(user)
            session = client.cookies["sessionid"].value
            page.context.add_cookies(
                [{"name": "sessionid", "value": session, "url": live_server.url}]
            )
        return page

    return open_page


@contextmanager
def before_script(page, name):
    """Loads the page afresh, and holds one of its scripts back until the block ends."""
    held = []
    page.route(f"**/js/{name}*.js", lambda route: held.append(route), times=1)
    with page.expect_request(f"**/js/{name}*.js"):
        page.reload(wait_until="commit")
    yield
    held[0].continue_()
    page.wait_for_load_state()


def check_page(page, name):
    """The page passes axe, and fits a desktop and a phone without scrolling sideways."""
    found = Axe().run(page, options={"runOnly": WCAG, "preload": False, "reporter": "no-passes"})
    assert found.violations_count == 0, found.generate_report()
    for device, size in (("phone", PHONE), ("desktop", DESKTOP)):
        page.set_viewport_size(size)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{device}.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], device
