"""With two books, every page and form knows which one it is about."""

import re

import pytest

from desk.actions.book_edits import delete_book
from desk.actions.consult import QuestionIn, ask
from desk.actions.pins import list_pins
from desk.web.open_book import GONE
from tests.support.desks import make_book, write


@pytest.fixture
def second(book, admin_client):
    second = make_book("Second", BOLT=7)
    admin_client.post("/books/switch/", {"book": book.pk})
    return second


def open_in(page):
    return re.search(r'<option value="\d+" selected>([^<]*)', page.text)[1]


def test_a_second_books_page_opens_that_book_and_it_stays_open(book, second, admin_client):
    brief = write("Second")
    for path in (
        f"/books/{second.pk}/",
        f"/books/{second.pk}/decisions/",
        f"/research/briefs/{brief.id}/",
        f"/research/feed/?book={second.pk}",
    ):
        assert open_in(admin_client.post("/books/switch/", {"book": book.pk}, follow=True)) == "Main"
        assert open_in(admin_client.get(path)) == "Second", path
        assert open_in(admin_client.get("/symbols/BOLT/")) == "Second", path


def test_a_tabs_links_keep_its_book_whatever_another_tab_opens(book, second, admin_client):
    tab = admin_client.get(f"/?book={second.pk}").text
    links = re.findall(r'href="(/(?:research/|consult/|symbols/BOLT/)(?:\?[^"]*)?)"', tab)
    assert len(links) >= 3
    for link in links:
        admin_client.get(f"/books/{book.pk}/")
        assert open_in(admin_client.get(link)) == "Second", link


def test_a_form_in_a_deleted_books_tab_changes_no_other_book(second, admin_client):
    asked = ask(QuestionIn(question="How has ACME stock done this year?", book="Second"))
    tab = admin_client.get(f"/consult/{asked.conversation}/").text
    action, named = re.search(r'action="([^"]*/pin/)".*?name="book" value="(\d+)"', tab, re.S).groups()
    assert named == str(second.pk)
    delete_book("Second")
    assert GONE in admin_client.post(action, {"book": named}).text
    assert list_pins("Main") == []
    assert admin_client.get(f"/research/?book={named}").status_code == 404
    assert open_in(admin_client.get("/")) == "Main"
