from datetime import date
from decimal import Decimal

import pytest

from desk.actions import book_edits, books
from research.books.accounts import WhichAccountError
from research.books.holdings import Holdings
from research.books.valuation import value_book
from research.market.clock import market_now
from research.market.models import Instrument
from tests.support.desks import go_to, make_book


def file(label="", cash=None, **quantities):
    positions = [{"symbol": symbol, "quantity": each, "account": label} for symbol, each in quantities.items()]
    return Holdings(positions=positions, balances=[] if cash is None else [{"amount": cash, "account": label}])


def load(holdings, **options):
    return books.import_holdings(books.Import(book="Main", holdings=holdings, **options))


def held(shown):
    return {each.name: {one.symbol: one.quantity for one in each.positions} for each in shown.accounts}


@pytest.mark.parametrize("keep_again", [True, False])
@pytest.mark.parametrize("label", ["Pension", ""])
def test_a_second_accounts_cash_counts_and_its_newer_file_replaces_only_it(book, label, keep_again):
    both = load(file(label, 500, ACME=5, SPY=2, QQQ=1), keep_others=True)
    assert (both.cash, {each.symbol: each.quantity for each in both.positions}["ACME"]) == (1500, 105)
    newer = load(file(label, 700, ACME=5, SPY=3), keep_others=keep_again)
    assert held(newer) == {"Main": {"ACME": 100, "BOLT": 40}, label or "Account 2": {"ACME": 5, "SPY": 3}}
    assert newer.cash == 1700


def test_a_file_that_names_its_account_takes_over_the_unnamed_one_and_then_leaves_it_alone(book):
    assert held(load(file("Joint", ACME=90))) == {"Joint": {"ACME": 90}}
    assert held(load(file("Pension", ACME=7))) == {"Joint": {"ACME": 90}, "Pension": {"ACME": 7}}
    book_edits.rename_account("Main", "joint", "Ours")
    assert held(load(file("JOINT", ACME=91))) == {"Ours": {"ACME": 91}, "Pension": {"ACME": 7}}


def test_a_plain_file_of_the_whole_book_doubles_nothing_and_an_unlike_one_is_asked_about(book):
    load(file("Pension", SPY=2), keep_others=True)
    with pytest.raises(WhichAccountError, match="none of Main and Pension"):
        load(file(QQQ=1))
    assert held(load(file(QQQ=1), account="pension"))["Pension"] == {"QQQ": 1}
    assert held(load(file(ACME=100, BOLT=40, QQQ=1))) == {"Main": {"ACME": 100, "BOLT": 40, "QQQ": 1}}


def test_keep_updates_part_of_an_account(book):
    assert held(load(file(ACME=120), keep_others=True)) == {"Main": {"ACME": 120, "BOLT": 40}}


def test_a_blank_cost_keeps_the_stored_one(book):
    assert [each.cost_per_share for each in load(file(ACME=150, BOLT=-10)).positions] == [80, None]
    book_edits.set_position(book_edits.PositionChange(book="Main", symbol="ACME", quantity=20))
    assert books.show_book("Main").positions[0].cost_per_share == 80


def test_a_kept_cost_allows_for_a_split_that_the_desk_had_not_yet_seen(tape):
    tape.add("splits", symbol="ACME", date="2024-05-20", ratio=10)
    make_book(ACME=10)
    go_to("2024-06-03")
    imported = load(file(ACME=100))
    assert (imported.difference.is_empty, imported.positions[0].cost_per_share) == (True, 8)


def test_a_new_base_currency_converts_the_cash(tape):
    tape.company("USDJPY=X", "Yen", 150).closes("USDJPY=X", {"2024-05-14": "150"})
    make_book(cash=5000)
    book_edits.change_book(book_edits.DetailsChange(book="Main", currency="JPY"))
    assert books.show_book("Main").cash == 750_000
    book_edits.undo(book_edits.Undo(book="Main"))
    assert (books.show_book("Main").currency, books.show_book("Main").cash) == ("USD", 5000)


@pytest.mark.parametrize(
    ("file_day", "row", "shares"),
    [
        (date(2024, 2, 20), {}, 100),
        (date(2024, 2, 20), {"price": 1003}, 100),
        (None, {"price": 1003}, 100),
        (None, {"price": 101}, 10),
        (None, {"price": 1003, "price_currency": "SEK"}, 10),
        (None, {"price": 101, "as_of": date(2024, 1, 10)}, 10),
        (date(2024, 3, 1), {"price": 1003}, 100),
        (date(2031, 1, 1), {}, 10),
    ],
)
def test_a_files_date_and_prices_say_which_shares_it_is_in(tape, file_day, row, shares):
    tape.add("splits", symbol="ACME", date="2024-03-01", ratio=10)
    holdings = Holdings(as_of=file_day, positions=[{"symbol": "ACME", "quantity": 10, "cost_per_share": 900} | row])
    [position] = books.create_book(books.NewBook(name="Main", holdings=holdings)).positions
    assert (position.quantity, position.quantity * position.cost_per_share) == (shares, 9000)


def test_weights_are_of_net_value_with_shorts_and_unpriced_holdings(tape):
    tape.closes("ACME", {"2024-05-14": "100"}).closes("BOLT", {"2024-05-14": "50"})
    holdings = file(cash=1000, ACME=100, BOLT=-40).model_dump() | {
        "unpriced": [{"name": "Town of Elm 4% 2031", "kind": "bond", "value": 600}]
    }
    holdings["positions"].append({"symbol": "NOFUND", "quantity": 40, "price": 10})
    shown = books.create_book(books.NewBook(name="Main", holdings=holdings))
    assert shown.value == 10_000
    assert {each.symbol: each.weight for each in shown.positions} == {"ACME": 1.0, "BOLT": -0.2}
    assert {each.name: each.weight for each in shown.unpriced} == {"Town of Elm 4% 2031": 0.06, "NOFUND": 0.04}
    assert load(Holdings(**holdings)).difference.is_empty
    assert load(file(ACME=100)).unpriced == []


def test_gain_on_cost_says_what_it_leaves_out(book, admin_client):
    load(file(SPY=1), keep_others=True)
    assert value_book(book, market_now()).without_gain == ["SPY"]
    assert "leaves out SPY" in admin_client.get("/").text


def test_a_name_in_two_accounts_is_one_line_at_its_average_cost(book):
    change = book_edits.PositionChange(book="Main", symbol="ACME", quantity=300, cost_per_share=100, account="Pension")
    book_edits.set_position(change)
    line = value_book(book, market_now()).lines[0]
    assert (line.quantity, line.cost_per_share) == (400, 95)


def test_a_stated_currency_stays_when_the_listings_turns_out_to_be_another(tape):
    positions = [
        {"symbol": "ACME", "quantity": 1, "cost_per_share": 72, "currency": "USD"},
        {"symbol": "BOLT", "quantity": 1, "cost_per_share": 72},
    ]
    books.create_book(books.NewBook(name="Main", holdings={"positions": positions}))
    Instrument.objects.update(currency="CAD")
    assert {each.symbol: each.currency for each in books.show_book("Main").positions} == {"ACME": "USD", "BOLT": "CAD"}


def test_a_book_is_read_as_it_stood(book):
    go_to("2024-06-03")
    load(file(cash=5, ACME=7))
    for day, shares, cash in (("2024-01-10", 100, 1000), ("2024-05-31", 100, 1000), ("2024-06-04", 7, 5)):
        go_to(day)
        shown = books.show_book("Main")
        assert (shown.positions[0].quantity, shown.cash) == (Decimal(shares), cash)
