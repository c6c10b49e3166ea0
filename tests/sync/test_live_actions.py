"""Corporate actions and holidays, as Yahoo gives them."""

from datetime import date
from decimal import Decimal

import pytest

from desk.actions.calls import NewCall, add_call
from research.books.valuation import value_book
from research.calls.models import Call
from research.core import clock
from research.core.errors import RefusedError
from research.market.instruments import instrument_for
from research.sync import kinds
from research.sync.refresh import refresh
from researchers.briefing.scoring import score
from tests.support.desks import instant, make_book
from tests.support.yahoo import YAHOO, closes_until

BEFORE = closes_until("2025-10-29")


def holding(book):
    refresh(book.instruments(), clock.wall_now(), [kinds.PRICES, kinds.QUOTES, kinds.ANNOUNCEMENTS])
    return value_book(book, clock.wall_now(), 30).lines[0]


def test_a_dividend_is_stored_as_it_was_paid(market):
    market.prices("ACME", BEFORE, splits={"2025-10-20": 4}, dividends={"2025-10-01": 0.25, "2025-10-29": 1.5})
    line = holding(make_book(ACME=10))
    assert [each.amount for each in line.history.actions if each.amount] == [1, Decimal("1.5")]
    assert (line.history.dividend_on(date(2025, 10, 1)), line.day_gain) == (Decimal("0.25"), 5)


def test_an_announced_split_makes_a_pre_market_quote_in_new_shares_no_move(market, set_wall_time):
    market.announce("ACME", "2025-10-30", splitRatio="10:1")
    market.quote("ACME", 10.1, instant("2025-10-30T07:00"), previous=100)
    book = make_book(ACME=10)
    set_wall_time("2025-10-30T07:50")
    assert holding(book).history.quote_change == Decimal("0.01")
    set_wall_time("2025-10-31")
    after = {day: close / 10 for day, close in BEFORE.items()} | {"2025-10-30": 10.2}
    market.prices("ACME", after, splits={"2025-10-30": 10})
    line = holding(book)
    assert (line.quantity, line.day_gain, len(line.history.actions)) == (100, 20, 1)


@pytest.mark.parametrize(("price", "change"), [(10.1, None), (1990, None), (40, Decimal("-0.6"))])
def test_a_pre_market_quote_at_a_splits_ratio_waits_for_the_open(market, price, change):
    market.quote("ACME", price, instant("2025-10-30T07:00"), previous=100)
    assert holding(make_book(ACME=10)).history.quote_change == change


@pytest.mark.parametrize(("close", "quantity"), [(102, 10), (10.2, 100)])
def test_an_announced_split_that_yahoo_never_lists_stands_only_if_the_closes_show_it(
    market, set_wall_time, close, quantity
):
    market.announce("ACME", "2025-10-30", splitRatio="10:1")
    holding(book := make_book(ACME=10))
    set_wall_time("2025-10-31")
    market.prices("ACME", BEFORE | {"2025-10-30": close})
    line = holding(book)
    assert (line.quantity, line.day_gain) == (quantity, 20)


def test_an_announcement_that_is_moved_leaves_no_trace(market, set_wall_time):
    market.announce("ACME", "2025-11-04", eventType="DIVIDEND", amount="0.83")
    assert holding(book := make_book(ACME=1)).history.dividends == {date(2025, 11, 4): Decimal("0.83")}
    set_wall_time("2025-10-31")
    market.announce("ACME", "2025-11-18", eventType="DIVIDEND", amount="0.9")
    assert holding(book).history.dividends == {date(2025, 11, 18): Decimal("0.9")}


def test_a_symbol_that_yahoo_has_dropped_is_followed_to_its_successor(market, vendors, set_wall_time):
    book = make_book(ACME=10)
    set_wall_time("2025-10-31")
    vendors.serve(f"{YAHOO}/v8/finance/chart/ACME", status=404)
    successor = {"symbol": "ROKT", "prevTicker": "ACME", "tickerChangeDate": "2025-10-30"}
    vendors.serve(f"{YAHOO}/v1/finance/search", {"quotes": [{"symbol": "ACMEX"}, successor]})
    market.prices("ROKT", BEFORE | {"2025-10-30": 104})
    line = holding(book)
    assert (line.symbol, line.value, line.day_gain) == ("ROKT", 1040, 40)


def test_no_call_is_made_in_an_open_session_while_quotes_fail(market, vendors, set_wall_time):
    make_book(ACME=1)
    set_wall_time("2025-10-30T14:55")
    vendors.serve(f"{YAHOO}/v7/finance/quote", status=500)
    with pytest.raises(RefusedError, match="quotes for ACME are failing"):
        add_call(NewCall(book="Main", text="ACME above 102 at 1 day"))


@pytest.mark.parametrize("symbol", ["ACME.NS", "600000.SS", "A11.SI", "ACME.JK"])
def test_a_holiday_that_the_calendar_lacks_is_no_stale_price_and_voids_no_call(market, set_wall_time, symbol):
    set_wall_time("2027-03-08T12:00")
    market.prices(symbol, closes := closes_until("2027-03-08", symbol=symbol))
    book = make_book(**{symbol: 1})
    assert add_call(NewCall(book="Main", text=f"{symbol} above 102 at 2 days")).due == date(2027, 3, 10)
    set_wall_time("2027-03-09T12:00")
    assert holding(book).history.fresh
    set_wall_time("2027-03-11T12:00")
    market.prices(symbol, closes | {"2027-03-10": 100, "2027-03-11": 103})
    score(clock.wall_now())
    assert (Call.objects.get().status, Call.objects.get().due) == ("hit", date(2027, 3, 11))


def test_a_published_session_is_a_holiday_only_if_the_whole_market_lacks_it(market, set_wall_time):
    def holidays(*symbols):
        refresh(names := list(map(instrument_for, symbols)), clock.wall_now(), [kinds.PRICES])
        return names[0].holidays

    for symbol in ("ACME", "BOLT", "COIL"):
        market.prices(symbol, {day: close for day, close in BEFORE.items() if day != "2025-10-27"})
    assert holidays("ACME", "BOLT") == ()
    assert holidays("COIL") == (date(2025, 10, 27),)
    set_wall_time("2025-10-31")
    market.prices("ACME", BEFORE | {"2025-10-30": 100})
    assert holidays("ACME") == ()
