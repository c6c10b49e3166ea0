import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from research.books.models import Book
from tests.support.desks import make_book

PLAIN = "symbol,quantity,cost\n"


def press(client, page, button, **typed):
    """Send the preview's form as a browser would."""
    form = html.fromstring(page.content.decode()).xpath("//main//form[.//input[@name='carried']]")[0]
    return client.post(page.request["PATH_INFO"], dict(form.form_values()) | typed | {button: ""})


def held(book):
    return dict(book.positions.values_list("instrument__symbol", "quantity"))


def test_the_first_book_is_previewed_corrected_and_then_leads_on_to_the_model(admin_client, tape):
    assert 'aria-label="Set-up"' in admin_client.get("/books/new/").text
    file = SimpleUploadedFile("x.csv", (PLAIN + "ACME,10,5\nBLOT,2,5\nQQQ,1,1\nSPY,<b>,1").encode())
    page = admin_client.post("/books/new/", {"name": "Mine", "file": file})
    assert "Unknown symbol BLOT" in page.text
    assert "“&lt;b&gt;” is not a number (line 5)" in page.text
    page = press(admin_client, page, "confirm", **{"symbol:BLOT": "bolt", "symbol:QQQ": "-"})
    assert "corrections are applied" in page.text
    assert not Book.objects.exists()
    assert press(admin_client, page, "confirm").url == "/setup/model/"
    assert held(Book.objects.get(pk=admin_client.cookies["sessionid_book"].value)) == {"ACME": 10, "BOLT": 2}


def test_a_later_book_of_watched_names_goes_to_its_day_one_brief(admin_client, book):
    sent = admin_client.post("/books/new/", {"name": "Ideas", "watch": "acme bolt"})
    assert sent.url == f"/research/writing/{Book.objects.get(name='Ideas').runs.get().pk}/"


def test_unknown_headings_are_put_right_on_the_preview(admin_client, tape):
    page = admin_client.post("/books/new/", {"name": "Mine", "pasted": "Jel\tDarab\nACME\t7"})
    assert "No column was found" in page.text
    page = press(admin_client, page, "update", **{"column:Jel": "symbol", "column:Darab": "quantity"})
    press(admin_client, page, "confirm")
    assert held(Book.objects.get()) == {"ACME": 7}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"watch": "NOPE"}, "Unknown symbol NOPE"),
        ({"pasted": 'a,b\n"open,1\nx,2'}, "quotation mark"),
        ({"pasted": PLAIN}, "no rows"),
        ({"pasted": PLAIN + "ACME,1,1", "name": "main"}, "already a book"),
        ({"carried": "%%%"}, "Choose it again"),
    ],
)
def test_a_mistake_is_explained_and_what_was_typed_is_kept(admin_client, book, typed, message):
    given = {"name": "Second"} | typed
    page = admin_client.post("/books/new/", given)
    assert message in page.text
    assert f'value="{given["name"]}"' in page.text
    assert Book.objects.count() == 1


def test_an_empty_book_says_what_to_do(admin_client, tape):
    assert "Add a position or a symbol to watch" in admin_client.post("/books/new/", {"name": "E"}, follow=True).text


def test_importing_again_shows_the_difference_first(admin_client, book):
    page = admin_client.post(f"/books/{book.pk}/import/", {"pasted": PLAIN + "ACME,120,80"})
    assert "Removed" in page.text
    assert held(book) == {"ACME": 100, "BOLT": 40}
    for _ in range(2):
        assert press(admin_client, page, "confirm").url == f"/books/{book.pk}/"
        assert held(book) == {"ACME": 120}


def test_a_book_is_edited_in_the_browser(admin_client, book):
    def send(page="", **fields):
        return admin_client.post(f"/books/{book.pk}/{page}", fields, follow=True).text

    send(form="position", symbol="spy", quantity="1,200", cost_per_share="$4.50")
    send("remove/", position="BOLT")
    assert held(book) == {"ACME": 100, "SPY": 1200}
    assert 'value="4.5"' in admin_client.get(f"/books/{book.pk}/?edit=SPY").text
    assert "is not a number" in send(form="position", symbol="ACME", quantity="lots")
    assert "too large" in send(form="position", symbol="ACME", quantity="9e12", cost_per_share="9e12")
    assert "Stop watching QQQ" in send(form="watch", symbols="qqq")
    assert "Stop watching QQQ" not in send("remove/", watched="QQQ")
    assert "&lt;i&gt;Never sell" in send(form="note", text="<i>Never sell")
    assert "Never sell" not in send("remove/", note=book.notes.get().pk)
    send(form="details", name="Renamed", currency="USD")
    send(form="cash", amount="-25", currency="USD")
    assert list(Book.objects.values_list("name", "balances__amount")) == [("Renamed", -25)]
    assert "Nothing was deleted" in send("delete/", confirm="Main")
    send("delete/", confirm="renamed")
    assert not Book.objects.exists()


def test_the_book_page_takes_no_more_queries_for_more_rows(admin_client, tape):
    counts = []
    for each in (make_book("Small", ACME=1), make_book("Large", watch=["QQQ"], ACME=1, BOLT=2, SPY=3)):
        with CaptureQueriesContext(connection) as queries:
            assert admin_client.get(f"/books/{each.pk}/").status_code == 200
        counts.append(len(queries))
    assert counts[1] <= counts[0]


def test_a_file_that_misses_its_total_is_saved_only_once_it_is_accepted(admin_client, tape):
    pasted = "Symbol,Quantity,Value\nACME,10,1000\nBOLT,2,80\nTotal,,"
    page = admin_client.post("/books/new/", {"name": "Mine", "pasted": pasted + "1080"})
    assert "adds up to your file&#x27;s total of 1,080.00" in page.text
    page = admin_client.post("/books/new/", {"name": "Mine", "pasted": pasted + "1580"})
    assert "500.00 less than your file&#x27;s total" in page.text
    page = press(admin_client, page, "confirm")
    assert not Book.objects.exists()
    press(admin_client, page, "confirm", accept="on")
    assert held(Book.objects.get()) == {"ACME": 10, "BOLT": 2}


def test_a_confirmed_layout_is_remembered_until_it_is_confirmed_otherwise(admin_client, tape):
    def preview(name, row):
        return admin_client.post("/books/new/", {"name": name, "pasted": f"Symbol;Darab;Shares\n{row}"})

    page = press(admin_client, preview("One", "ACME;1.250;3"), "update", **{"column:Darab": "quantity"})
    press(admin_client, press(admin_client, page, "update", decimal_mark=","), "confirm")
    page = preview("Two", "BOLT;2.500;4")
    assert "as you confirmed it before" in page.text
    press(admin_client, page, "confirm")
    page = press(admin_client, preview("Three", "BOLT;2;4"), "update", **{"column:Darab": ""})
    press(admin_client, page, "confirm")
    assert {book.name: held(book) for book in Book.objects.all()} == {
        "One": {"ACME": 1250},
        "Two": {"BOLT": 2500},
        "Three": {"BOLT": 4},
    }
    assert "as you confirmed it before" not in preview("Four", "ACME;1;2").text
