from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from desk.actions import books
from desk.jobs.models import Job
from research.books.lookup import QUICK_REQUESTS
from research.books.models import Book
from research.books.reading import read_holdings
from research.books.reading.choices import Choices
from research.core.errors import InputError, RefusedError
from research.market import providers
from research.sources.base import NotCoveredError, Source, SourceError
from research.sources.records import Listing
from tests.support.desks import go_to

PLAIN = "symbol,quantity,cost\n"
APPLE = "ISIN,Quantity,Cost\nUS0378331005,10,5\n"


def create(text, quick=False, **options):
    return books.create_book(books.NewBook(name="Main", holdings=read_holdings(text), **options), quick=quick)


def load(text, keep=False, **choices):
    holdings = read_holdings(text, Choices(**choices))
    return books.import_holdings(books.Import(book="Main", holdings=holdings, keep_others=keep))


def quantities(shown):
    return {each.symbol: each.quantity for each in shown.positions}


class Remote(Source):
    """Stands where a vendor would, and notes each question and whether a transaction was open."""

    name = label = "remote"

    def __init__(self):
        self.asked, self.depths, self.down = [], set(), False

    def listing(self, symbol):
        self.asked.append(symbol)
        self.depths.add(len(connection.atomic_blocks))
        if self.down:
            raise SourceError("No answer.")
        if symbol == "NOPE":
            raise NotCoveredError("Not listed.")
        return Listing(symbol, f"{symbol} Inc.", "USD")

    def search(self, query):
        return [Listing("AAPL")] if query == "US0378331005" else []


@pytest.fixture
def remote(tape, monkeypatch):
    source = Remote()
    monkeypatch.setattr(providers, "active_sources", lambda: [source])
    return source


def test_two_accounts_count_the_bad_row_is_named_and_a_second_import_changes_nothing(tape):
    text = "account,symbol,quantity,cost\nA,ACME,10,100\nB,ACME,20,101\nA,Cash,500,\nA,NOPE,1,1\n"
    created = create(text)
    assert (quantities(created), created.cash) == ({"ACME": 30}, 500)
    assert "Unknown symbol NOPE" in created.skipped[0]
    again = load(text)
    assert again.difference.is_empty
    assert again.positions == created.positions


def test_a_new_file_replaces_the_positions_and_shows_the_difference(book):
    imported = load(PLAIN + "ACME,120,82\nSPY,1,400")
    assert quantities(imported) == {"ACME": 120, "SPY": 1}
    assert [(each.symbol, each.kind, each.quantity_before) for each in imported.difference.changes] == [
        ("ACME", "changed", 100),
        ("SPY", "added", None),
        ("BOLT", "removed", 40),
    ]
    assert imported.cash == 1000


@pytest.mark.parametrize(
    ("text", "keep"),
    [
        (PLAIN + "ACME,100,80", True),
        (PLAIN + "ACME,100,80\nBOLT,forty,80", False),
        ("symbol,isin,quantity\nACME,,100\n,US0378331005,40", False),
        ("SPY\nQQQ", False),
    ],
)
def test_nothing_is_lost_to_a_file_that_does_not_show_it_is_gone(book, text, keep):
    imported = load(text, keep)
    assert quantities(imported) == {"ACME": 100, "BOLT": 40}
    assert {each.cost_per_share for each in imported.positions} == {80}


def test_a_file_with_nothing_usable_stores_nothing(tape):
    with pytest.raises(RefusedError, match="Unknown symbol NOPE"):
        create(PLAIN + "NOPE,1,1")
    with pytest.raises(InputError, match="Give its symbol"):
        create(APPLE)
    with pytest.raises(InputError, match="future"):
        create("symbol,quantity,as of\nACME,1,2031-01-01")
    assert not Book.objects.exists()


def test_the_symbol_given_for_an_isin_is_remembered(book):
    load(PLAIN + "ACME,10,5")
    assert load(APPLE, symbols={"US0378331005": "acme"}).difference.is_empty
    assert quantities(load(APPLE.replace(",10,", ",12,"))) == {"ACME": 12}


def test_rows_on_both_sides_of_a_split_add_up_in_todays_shares(tape):
    tape.add("splits", symbol="ACME", date="2024-03-01", ratio=10)
    trades = (
        "Date,Action,Symbol,Qty,Price\n2024-01-10,Buy,ACME,10,900\n2024-04-10,Sell,ACME,10,100\n2024-04-11,Buy,BOLT,1,5"
    )
    shown = create(trades)
    assert [(each.quantity, each.cost_per_share) for each in shown.positions] == [(90, 90), (1, 5)]
    assert load(trades).difference.is_empty
    assert quantities(load("symbol,quantity,cost,date\nACME,3,900,2024-02-29")) == {"ACME": 30}
    go_to("2024-02-20")
    assert quantities(books.show_book("Main")) == {"ACME": 3}


def test_cash_is_never_passed_off_as_another_currency(book):
    imported = load("symbol,quantity,value,currency\nACME,100,1,USD\nCash,,70,EUR")
    assert imported.cash == 0
    assert [(each.amount, each.currency) for each in imported.accounts[0].cash] == [(70, "EUR")]
    assert any("Cash in EUR is kept, but is not in the book's value" in notice for notice in imported.notices)


def test_an_isin_is_looked_up_and_the_sources_currency_is_believed(remote):
    shown = create("symbol,isin,quantity,cost\n,US0378331005,10,5\nCSPX.L,,1,500\nNOPE,,1,1", quick=True)
    assert {each.symbol: each.currency for each in shown.positions} == {"AAPL": "USD", "CSPX.L": "USD"}
    assert any("found by its ISIN" in notice for notice in shown.notices)


def test_two_thousand_positions_take_few_requests_and_few_queries(remote):
    text = PLAIN + "\n".join(f"S{number}X,1,2.5" for number in range(2000))
    outside = len(connection.atomic_blocks)
    with CaptureQueriesContext(connection) as queries:
        shown = create(text, quick=True)
    assert len(shown.positions) == 2000
    assert sum(each.cost_per_share for each in shown.positions) == Decimal(5000)
    assert len(remote.asked) <= QUICK_REQUESTS
    assert remote.depths == {outside}
    assert len(queries) < 150
    assert Job.objects.filter(kind="refresh").exists()


def test_a_source_that_is_down_is_not_asked_again_and_again(remote):
    remote.down = True
    _, plan = books.plan_new_book(books.NewBook(name="Main", watch=[f"S{number}X" for number in range(20)]))
    assert len(plan.difference.watched) == 20
    assert len(remote.asked) == 3
    assert "could not be checked" in plan.resolved.notices[0]


def test_a_source_that_answers_in_batches_confirms_a_full_book(remote, monkeypatch):
    batches = []

    def listings(self, symbols):
        batches.append(symbols)
        return [Listing(symbol, "A name") for symbol in symbols if symbol != "NOPE"]

    monkeypatch.setattr(Remote, "listings", listings)
    shown = create(PLAIN + "NOPE,1,1\n" + "\n".join(f"S{number}X,1,1" for number in range(1999)), quick=True)
    assert (len(batches), remote.asked, len(shown.positions), shown.notices) == (20, ["NOPE"], 1999, [])


def test_the_listing_shown_for_an_isin_is_the_one_that_is_saved(remote, admin_client, monkeypatch):
    page = admin_client.post("/books/new/", {"name": "Main", "pasted": APPLE})
    monkeypatch.setattr(remote, "search", lambda query: [Listing("APC.DE")])
    form = html.fromstring(page.text).xpath("//main//form[.//input[@name='carried']]")[0]
    admin_client.post("/books/new/", dict(form.form_values()) | {"confirm": ""})
    assert quantities(books.show_book("Main")) == {"AAPL": 10}
