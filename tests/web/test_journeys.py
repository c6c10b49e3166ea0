"""Chromium against real desk processes, queue and all."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import create_owner, serious_faults
from tests.support.processes import Desk

pytestmark = [pytest.mark.browser, pytest.mark.processes]
WIDE, NARROW = ("light", 1360), ("dark", 390)


def show_as(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})


class Newcomer:
    """Gets about by links and buttons alone. Each page that a step ends on is checked for faults."""

    def __init__(self, page):
        self.page, self.main = page, page.get_by_role("main")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).first.click()

    def sees(self, *texts):
        for text in texts:
            expect(self.main).to_contain_text(text)
        assert serious_faults(self.page) == [], self.page.url

    def imports(self, holdings):
        self.page.get_by_label("Name").fill("Main")
        self.page.locator("input[type=file]").set_input_files(holdings)
        self.sees("Name")
        self.main.locator("form button.primary").first.click()
        self.sees("ACME", "BOLT")
        self.page.get_by_role("button", name=re.compile("^Create")).click()
        self.sees("Write the day-one brief")
        self.press("Write the day-one brief")
        expect(self.page.get_by_role("heading", name=re.compile("Day-one brief"))).to_be_visible()

    def writes_a_thesis(self):
        for link in ("Desk", "Theses", "ACME"):
            self.follow(link)
        self.page.get_by_label("Why you hold or watch it").fill("Launches are growing.")
        self.page.get_by_label("It breaks if").fill("close under 95")
        self.press("Save and test")
        self.sees("As it stands", "Holds")

    def makes_a_call(self):
        self.follow("Research")
        self.follow("Calls")
        self.page.get_by_text("Make your own Call").click()
        self.page.get_by_label("Your Call").fill("ACME below 97 within 1 day")
        self.press("Make the Call")
        self.sees("ACME below $97.00 within 1 day")

    def comes_back_the_next_morning(self):
        self.press("Next session")
        self.sees("Theses that need you", "close under 95", "Schedule off")
        expect(self.main.get_by_role("listitem").filter(has_text="ACME below $97.00")).to_contain_text("Hit")

    def reads_a_brief(self):
        self.press("Write a brief")
        self.sees("your thesis is broken", "Ideas, not orders.")
        self.main.locator(".figure", has_text="10.0%").first.click()
        expect(self.page.get_by_role("tooltip")).to_contain_text("close-to-close change, Wed 15 May: −10.00%")
        expect(self.page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)
        self.sees("Acme Rockets loses a launch order")
        self.press("Useful")
        expect(self.page.get_by_role("button", name="Useful", exact=True)).to_have_attribute("aria-pressed", "true")

    def asks_about_the_book(self):
        self.follow("Consult")
        self.page.get_by_label("Your question").fill("How much did I lose on Acme yesterday?")
        self.press("Ask")
        self.sees("$1,000")

    def reviews(self):
        self.follow("Review")
        self.sees("Main: $11,000 at the close of 15 May 2024", "What you hold", "What if")


@pytest.mark.parametrize("screen", [WIDE, NARROW], ids=["wide", "narrow"])
def test_from_an_empty_desk_to_the_review(desk, page, tmp_path, screen):
    """Acme falls from $100 to $90 on the day that the desk is set up."""
    desk.tape.closes("ACME", {"2024-05-14": 100, "2024-05-15": 90}).closes("BOLT", {"2024-05-15": 50})
    desk.tape.headline("2024-05-15T14:00:00Z", "Acme Rockets loses a launch order")
    (tmp_path / "holdings.csv").write_text("symbol,quantity,cost\nACME,100,80\nBOLT,40,55\n")
    show_as(page, *screen)
    with desk.serving(now="2024-05-15") as server:
        create_owner(page, server)
        owner = Newcomer(page)
        owner.imports(tmp_path / "holdings.csv")
        owner.writes_a_thesis()
        owner.makes_a_call()
        owner.comes_back_the_next_morning()
        owner.reads_a_brief()
        owner.asks_about_the_book()
        owner.reviews()


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("demo") / "home").serving("demo") as server:
        yield server.url


def test_the_sample_desk_by_keyboard_alone(sample, page):
    press = page.keyboard.press
    page.goto(sample)
    expect(page.get_by_role("button", name="Enter the sample desk")).to_be_focused()
    press("Enter")
    page.wait_for_url(f"{sample}/")
    press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    press("Escape")
    press("/")
    page.keyboard.type("zorbit\n")
    page.wait_for_url("**/search/*")
    for _ in range(page.locator("[data-row]").count()):
        press("j")
    press("k")
    title = page.locator("[data-row]:focus .item-title").inner_text()
    press("p")
    expect(page.get_by_role("button", name="Pinned")).to_be_visible()
    page.keyboard.type("gd")
    page.wait_for_url(f"{sample}/")
    while page.evaluate("document.activeElement.textContent") != "Write a brief":
        press("Tab")
    press("Enter")
    expect(page.get_by_text(f"Pinned: “{title}”")).to_be_visible()


# A link in a chart is an SVG element, which has no `pathname`.
PATHS_OF_LINKS = "all => all.map(a => a.getAttribute('href').split('#')[0])"


def faults_on_both_screens(page):
    faults = []
    for screen in (WIDE, NARROW):
        show_as(page, *screen)
        faults += [(screen, fault) for fault in serious_faults(page)]
    return faults


def test_no_page_has_a_serious_accessibility_fault_or_scrolls_sideways(sample, page):
    """One page of each kind that a link leads to. It is loaded once, and then resized."""
    page.goto(sample)
    faults = {"sign-in": faults_on_both_screens(page)}
    page.get_by_role("button", name="Enter the sample desk").click()
    waiting = ["/", "/search/?q=zorbit"]
    while waiting:
        path = waiting.pop()
        kind = re.sub(r"(?<=/)(\d+|[A-Z]+)(?=/)|\?.*", "", re.sub(r"^/admin/\w+/\w+/", "/admin/table/", path))
        if kind in faults or kind.startswith("/api/"):
            continue
        faults[kind], headers = [], page.request.get(sample + path).headers
        if "text/html" in headers["content-type"] and "attachment" not in headers.get("content-disposition", ""):
            page.goto(sample + path)
            faults[kind] = faults_on_both_screens(page)
            waiting += page.eval_on_selector_all("a[href^='/']", PATHS_OF_LINKS)
    assert len(faults) > 25
    assert {kind: found for kind, found in faults.items() if found} == {}
