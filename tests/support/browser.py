"""Chromium, as installed on this system."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PASSWORD = "correct-horse-battery"
# Only faults come back from the browser: describing all that passed takes longer than checking it.
# Preloading would have axe inline the style sheets, which the Content-Security-Policy refuses.
_FAULTS = """async () => {
  const { violations } = await axe.run({ preload: false, resultTypes: ["violations"], selectors: false });
  const faults = violations
    .filter((each) => ["serious", "critical"].includes(each.impact))
    .map((each) => [each.id, each.nodes.slice(0, 3).map((node) => node.html.slice(0, 160))]);
  return document.documentElement.scrollWidth > innerWidth ? [...faults, "scrolls sideways"] : faults;
}"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    names = (os.environ.get("DESK_TEST_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not installed")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    return browser_type_launch_args | {"executable_path": path, "args": quiet}


@pytest.fixture
def page(page):
    """Any console error, a breach of the Content-Security-Policy included, fails the test."""
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield page
    assert errors == []


def create_owner(page, server):
    """Follow the one-time link that a first start prints."""
    page.goto(server.stdout.readline().split()[-1])
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create the account").click()


# The admin's links fade to a new colour scheme, and have too little contrast on the way.
_TRANSITIONS_END = """() => Promise.allSettled(
    document.getAnimations().filter(each => each instanceof CSSTransition).map(each => each.finished))"""


def serious_faults(page):
    """Those of accessibility, and a page that scrolls sideways."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    page.evaluate(_TRANSITIONS_END)
    return page.evaluate(_FAULTS)
