import random
from datetime import timedelta

import pytest
from lxml import html

from desk.actions import book_edits, book_lists, books
from research.books.contents import contents_at
from research.books.models import Book
from research.core.errors import RefusedError
from research.market.clock import set_market_time
from tests.support.desks import go_to, instant, make_book


def held(name="Main"):
    return {each.symbol: (each.quantity, each.cost_per_share) for each in books.show_book(name).positions}


def edit_form(client, book, symbol):
    page = html.fromstring(client.get(f"/books/{book.pk}/?edit={symbol}").text)
    return dict(page.get_element_by_id("position").form_values()) | {"form": "position"}


def hold(symbol, quantity):
    book_edits.set_position(book_edits.PositionChange(book="Main", symbol=symbol, quantity=quantity))


def test_a_form_left_open_over_a_split_saves_the_shares_that_it_showed(tape, admin_client):
    tape.add("splits", symbol="ACME", date="2024-05-20", ratio=10)
    book = make_book(ACME=10)
    form = edit_form(admin_client, book, "ACME")
    go_to("2024-05-22")
    admin_client.post(f"/books/{book.pk}/", form | {"cost_per_share": "900"})
    assert held() == {"ACME": (100, 90)}


def test_a_changed_symbol_renames_and_every_step_can_be_undone(book, admin_client):
    first = held()
    admin_client.post(f"/books/{book.pk}/", edit_form(admin_client, book, "ACME") | {"symbol": "QQQ"})
    assert held() == {"QQQ": (100, 80), "BOLT": (40, 80)}
    onto_another = admin_client.post(f"/books/{book.pk}/", edit_form(admin_client, book, "QQQ") | {"symbol": "BOLT"})
    assert "already holds BOLT" in onto_another.text
    assert "Removed BOLT" in admin_client.post(f"/books/{book.pk}/remove/", {"position": "BOLT"}, follow=True).text
    removal, rename, creation = book_lists.list_changes("Main")
    assert [rename.summary, creation.summary] == ["Renamed ACME to QQQ", "Created the book"]
    with pytest.raises(RefusedError, match=r"Removed BOLT.*Undo that first"):
        book_edits.undo(book_edits.Undo(book="Main", change=creation.id))
    for change in (rename, removal):
        admin_client.post(f"/books/{book.pk}/history/{change.id}/undo/")
    assert held() == first
    assert admin_client.get(f"/books/{book.pk}/history/").text.count("undone on") == 2
    admin_client.post(f"/books/{book.pk}/history/{removal.id}/redo/")
    assert list(held()) == ["ACME"]


def test_an_import_is_undone_whole(book):
    before = books.show_book("Main")
    holdings = {
        "positions": [{"symbol": "SPY", "quantity": 1, "account": "Joint"}],
        "unpriced": [{"name": "A bond", "value": 9}],
        "cash": 3,
        "watchlist": ["QQQ"],
    }
    books.import_holdings(books.Import(book="Main", holdings=holdings))
    book_edits.undo(book_edits.Undo(book="Main"))
    assert books.show_book("Main") == before


@pytest.mark.parametrize("seed", range(3))
def test_edits_made_in_any_order_of_market_time_give_each_day_its_latest(tape, seed):
    chance, start = random.Random(seed), instant("2024-03-01")
    set_market_time(start)
    make_book(ACME=1)
    edits = {0: ("ACME", 1)}
    for day in chance.sample(range(1, 40), 12):
        set_market_time(start + timedelta(days=day))
        edits[day] = chance.choice(["ACME", "BOLT"]), day + 1
        hold(*edits[day])
    book = Book.objects.get()
    for day in range(41):
        positions = contents_at(book, start + timedelta(days=day)).positions
        expected = dict(edits[each] for each in sorted(edits) if each <= day)
        assert {each.instrument.symbol: each.quantity for each in positions} == expected


def test_an_edit_before_the_first_record_is_not_overwritten_when_that_day_comes(book):
    go_to("2024-03-01")
    hold("ACME", 5)
    go_to("2024-06-03")
    assert held() == {"ACME": (5, 80), "BOLT": (40, 80)}


def test_the_admin_site_validates_and_records_as_the_pages_do(book, admin_client):
    details = {"name": "Main", "benchmark": "SPY", "created_at": "2024-05-15 12:00"}
    address = f"/admin/books/book/{book.pk}/change/"
    assert "as its code" in admin_client.post(address, details | {"currency": "xx1"}).text
    assert admin_client.post(address, details | {"currency": "usd"}).status_code == 302
    assert books.show_book("Main").cash == 1000
    position = book.positions.get(instrument__symbol="ACME")
    address = f"/admin/books/position/{position.pk}/change/"
    fields = {"account": position.account_id, "instrument": position.instrument_id, "quantity_at": "2024-05-15 12:00"}
    assert admin_client.post(address, fields | {"quantity": 5, "cost": -1}).status_code == 200
    assert admin_client.post(address, fields | {"quantity": 5, "cost_currency": "usd"}).status_code == 200
    assert admin_client.post(address, fields | {"quantity": 5, "cost": 50}).status_code == 302
    assert held()["ACME"] == (5, 10)
    book_edits.undo(book_edits.Undo(book="Main"))
    assert held()["ACME"] == (100, 80)
