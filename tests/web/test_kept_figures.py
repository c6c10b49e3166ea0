"""Pages keep a book's figures between requests, and never show one from before a change."""

import re
import subprocess
import sys
from datetime import date
from decimal import Decimal

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from desk.actions import book_edits
from desk.actions.calls import NewCall, add_call, score_calls
from desk.actions.review import SectorChange, correct_sector
from research.books import kept
from research.books.models import Book
from research.books.stamp import add_triggers, current_stamp
from research.feed.models import Item
from research.market.actions import store_actions
from research.market.models import Bar, DeskState, Instrument, Quote
from research.sources.records import SplitRecord
from research.sync.refresh import refresh_prices
from tests.support.desks import go_to, instant, write
from tests.support.theses import hold


@pytest.fixture
def watched_book(book):
    add_triggers()  # As every command does at its start.
    return book


def pages_of(client, book):
    paths = ["/", "/review/", "/research/", "/research/calls/", "/sources/"]
    paths += [f"/books/{book.pk}/{page}" for page in ("", "state-card/", "theses/", "theses/ACME/")]
    replies = {path: client.get(path) for path in paths}
    assert {reply.status_code for reply in replies.values()} == {200}
    return {path: re.sub(r"\b\w{64}\b", "", reply.text) for path, reply in replies.items()}  # Less the CSRF tokens.


def put_quote(at, price):
    Quote.objects.create(instrument=Instrument.objects.get(symbol="ACME"), at=instant(at), price=price)


def test_each_kind_of_change_shows_on_the_next_page(watched_book, admin_client):
    book, acme = watched_book, Instrument.objects.get(symbol="ACME")
    write()

    def a_week_later():
        refresh_prices(book, go_to("2024-05-22"))

    changes = {
        "a position": lambda: book_edits.set_position(
            book_edits.PositionChange(book="Main", symbol="BOLT", quantity=7)
        ),
        "an undo": lambda: book_edits.undo(book_edits.Undo(book="Main")),
        "the benchmark": lambda: book_edits.change_book(book_edits.DetailsChange(book="Main", benchmark="QQQ")),
        "a corrected close": lambda: Bar.objects.filter(instrument=acme, day="2024-05-14").update(close=103),
        "a quote": lambda: put_quote("2024-05-15T07:30", 108),
        "a sector": lambda: correct_sector(SectorChange(symbol="ACME", sector="Space")),
        "a thesis": lambda: hold("close under 90"),
        "a Call": lambda: add_call(NewCall(book="Main", text="BOLT above 51 at 2 days", probability=0.4)),
        "new closes": a_week_later,
        "a settled Call": score_calls,
        "a split": lambda: store_actions(acme, [SplitRecord(date(2024, 5, 20), Decimal(2))], "tape"),
        "the clock going back": lambda: go_to("2024-05-16"),
    }
    before = pages_of(admin_client, book)
    for name, change in changes.items():
        change()
        shown = pages_of(admin_client, book)
        kept.forget()
        assert shown == pages_of(admin_client, book) != before, name
        before = shown


def test_a_second_look_values_nothing_and_adds_up_no_call(watched_book, admin_client):
    add_call(NewCall(book="Main", text="BOLT above 51 at 2 days"))

    def costly_queries():
        with CaptureQueriesContext(connection) as queries:
            for path in ("/", "/review/", "/research/calls/", f"/books/{watched_book.pk}/state-card/"):
                assert admin_client.get(path).status_code == 200
        signs = ('"books_position"."quantity"', 'SUM("calls_call"', "GROUP_CONCAT", "STRING_AGG", 'AVG("market_bar"')
        return [each["sql"] for each in queries if any(sign in each["sql"] for sign in signs)]

    assert len(costly_queries()) > 4
    assert costly_queries() == []


def test_on_a_live_desk_figures_last_until_something_becomes_known(watched_book):
    refresh_prices(watched_book, instant("2024-05-20"))
    put_quote("2024-05-15T07:50", 108)
    DeskState.objects.update(market_time=None)
    first, later, quoted, open_, closed = (
        kept.valued(watched_book, instant(f"2024-05-15T{time}"))
        for time in ("07:46", "07:49", "07:50", "14:59", "15:00")
    )
    assert later.lines is first.lines
    assert later.now == instant("2024-05-15T07:49")
    assert (later.gain_since_close, quoted.lines[0].history.quote.value) == (None, 108)
    assert (open_.close_day, closed.close_day) == (date(2024, 5, 14), date(2024, 5, 15))
    assert kept.valued(watched_book, instant("2024-05-15T07:46")).close_day == date(2024, 5, 14)


def test_nothing_is_kept_from_a_rolled_back_write_or_an_outdated_row(watched_book):
    now = instant("2024-05-15")
    with transaction.atomic():
        watched_book.balances.update(amount=5)
        assert kept.valued(watched_book, now).cash == 5
        transaction.set_rollback(True)
    watched_book.balances.update(amount=6)
    assert kept.valued(watched_book, now).cash == 6

    Book.objects.update(currency="EUR")
    assert kept.valued(watched_book, now).rates.base == "USD"
    assert kept.valued(Book.objects.get(), now).rates.base == "EUR"


def test_what_reads_a_table_without_triggers_is_not_kept(watched_book):
    count_items, now = kept.kept(lambda book, now: Item.objects.count()), instant("2024-05-15")
    before = count_items(watched_book, now)
    Item.objects.create(key="new", at=now)
    assert count_items(watched_book, now) == before + 1


def test_nothing_is_kept_while_a_trigger_is_missing(watched_book):
    now, stamp = instant("2024-05-15"), current_stamp()
    kept.valued(watched_book, now)
    with connection.cursor() as cursor:
        name = "_update" if connection.vendor == "sqlite" else " ON books_cashbalance"
        cursor.execute(f"DROP TRIGGER stamp_books_cashbalance{name}")
    watched_book.balances.update(amount=5)
    assert kept.valued(watched_book, now).cash == 5
    connection.check_constraints()
    add_triggers()
    assert current_stamp() not in (None, stamp)


READ_AROUND_A_COMMAND = """
import subprocess, sys
from desk.startup import start
start()
from research.books.kept import valued
from research.market.clock import market_now
from tests.support.desks import make_book
book = make_book(ACME=1, cash=10)
first, second = valued(book, market_now()), valued(book, market_now())
subprocess.run([sys.executable, "-m", "desk", "book", "set", "Main", "--cash", "20"], check=True, capture_output=True)
print(second.lines is first.lines, int(second.cash), int(valued(book, market_now()).cash))
"""


@pytest.mark.processes
def test_a_change_by_another_process_shows(desk, other_database):
    environment = desk.environment | {"DATABASE_URL": other_database, "DESK_NOW": "2024-05-15T07:45"}
    command = [sys.executable, "-c", READ_AROUND_A_COMMAND]
    assert subprocess.check_output(command, env=environment, text=True).split() == ["True", "10", "20"]
