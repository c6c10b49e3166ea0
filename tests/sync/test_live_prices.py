"""One basis for stored closes, whatever the vendor sends."""

from datetime import date, timedelta
from decimal import Decimal

import pytest

from desk.actions.calls import NewCall, add_call
from desk.actions.sources import Keys, set_keys
from research.books.valuation import value_book
from research.calls.models import Call
from research.core import clock
from research.core.calendar import calendar_for
from research.feed.models import Item, Kind
from research.market.history import history_of
from research.market.instruments import UnknownSymbolError, instrument_for
from research.market.models import Bar, Instrument
from research.market.store import store_prices
from research.sources.records import Prices, SplitRecord
from research.sync import kinds
from research.sync.models import Fetch
from research.sync.refresh import available, refresh, refresh_prices
from researchers.briefing.scoring import score
from tests.support.alpaca import KEYS, serve_alpaca
from tests.support.desks import instant, make_book, write
from tests.support.sec import serve_sec
from tests.support.yahoo import YAHOO, closes_until

BEFORE = closes_until("2025-10-29")


def fetched(symbol="ACME"):
    instrument, now = instrument_for(symbol), clock.wall_now()
    refresh([instrument], now, [kinds.PRICES, kinds.QUOTES])
    return history_of(instrument, now)


def call(text):
    return Call.objects.get(pk=add_call(NewCall(book="Main", text=text)).id)


def status(made):
    score(clock.wall_now())
    made.refresh_from_db()
    return made.status


def divided(closes, ratio):
    return {day: round(close / ratio, 4) for day, close in closes.items()}


def test_a_close_from_a_year_ago_is_stale_and_gets_no_call(market):
    market.prices("CB", closes_until("2024-10-29", 284.45))
    make_book(CB=10)
    brief = write()
    assert "The price of CB is stale since 29 Oct 2024: no later close is known." in brief.gaps
    assert brief.calls == []


def test_an_unfinished_bar_never_settles_a_call(market, set_wall_time):
    make_book(ACME=1)
    made = call("ACME above 104 at 1 day")
    market.prices("ACME", BEFORE | {"2025-10-30": 110}, traded_at=instant("2025-10-30T11:59"))
    for moment in ("12:00", "15:01"):
        set_wall_time(f"2025-10-30T{moment}")
        assert status(made) == "open"
    market.prices("ACME", BEFORE | {"2025-10-30": 101}, traded_at=instant("2025-10-30T15:00"))
    set_wall_time("2025-10-30T15:30")
    assert status(made) == "miss"


def test_a_close_that_is_filled_in_later_settles_the_call_then(market, set_wall_time):
    make_book(ACME=1)
    made = call("ACME above 104 at 1 day")
    for close, morning, expected in ((None, "2025-11-03", "open"), (105, "2025-11-04", "hit")):
        market.prices("ACME", BEFORE | {"2025-10-30": close, "2025-10-31": 100})
        set_wall_time(morning)
        assert status(made) == expected


def test_a_split_rescales_the_call_and_the_book_and_is_no_move(market, set_wall_time):
    book = make_book(ACME=10)
    made = call("ACME above 100.5 within 5 days")
    after = divided(BEFORE, 10) | {"2025-10-30": 10, "2025-10-31": 10.1}
    market.prices("ACME", after, splits={"2025-10-31": 10})
    set_wall_time("2025-11-03")
    assert status(made) == "hit"
    assert Bar.objects.get(instrument__symbol="ACME", day="2025-10-29").close == 100
    assert value_book(book, clock.wall_now()).total == 1010
    assert not Item.objects.filter(kind=Kind.MOVER).exists()


def test_history_that_is_adjusted_before_the_split_is_listed_waits_for_it(market, set_wall_time):
    fetched()
    after = divided(BEFORE, 4) | {"2025-10-30": 25}
    market.prices("ACME", after)
    set_wall_time("2025-10-31")
    assert fetched().close == 100
    assert "no split explains it" in Fetch.objects.get(kind="prices", symbol="ACME").error
    market.prices("ACME", after, splits={"2025-10-30": 4})
    set_wall_time("2025-10-31T08:00")
    assert (fetched().close, fetched().move.change) == (25, 0)


@pytest.mark.parametrize("ratio", [10, 1.5, 0.1])
def test_a_split_that_is_listed_before_the_history_is_adjusted_changes_no_stored_close(market, set_wall_time, ratio):
    fetched()
    splits, after = {"2025-10-30": ratio}, {"2025-10-30": round(102 / ratio, 4)}
    for moment, closes in (
        ("2025-10-30T08:31", BEFORE),
        ("2025-10-30T15:31", BEFORE | after),
        ("2025-10-31T08:31", divided(BEFORE, ratio) | after),
    ):
        market.prices("ACME", closes, splits=splits)
        set_wall_time(moment)
        history = fetched()
        stored = Bar.objects.filter(day__lt="2025-10-30").values_list("close", flat=True)
        assert ({round(close) for close in stored}, len(stored)) == ({100, 101}, 70)
    assert round(history.move.change, 3) == Decimal("0.02")


def test_a_book_keeps_its_value_during_the_session_of_a_split(market, set_wall_time):
    book = make_book(ACME=10)
    set_wall_time("2025-10-30T10:00")
    now = clock.wall_now()
    market.prices("ACME", divided(BEFORE, 10) | {"2025-10-30": 10.2}, splits={"2025-10-30": 10}, traded_at=now)
    market.quote("ACME", 10.2, now, previous=10)
    assert (fetched().close, fetched().quote_change) == (10, Decimal("0.02"))
    assert value_book(book, now).total == 1000


def test_closes_first_stored_in_a_coming_splits_shares_are_put_right_after_it(market, set_wall_time):
    market.prices("ACME", divided(BEFORE, 4))
    fetched()
    for moment, after in (("2025-10-30T08:31", {}), ("2025-10-30T15:31", {"2025-10-30": 25})):
        market.prices("ACME", divided(BEFORE, 4) | after, splits={"2025-10-30": 4})
        set_wall_time(moment)
        history = fetched()
    assert {round(close) for close in history.closes} == {25}


def test_a_quote_in_new_shares_is_no_crash_but_a_real_crash_shows(market, set_wall_time):
    market.quote("ACME", 10.1, instant("2025-10-30T07:00"), previous=10)
    assert fetched().quote is None
    market.quote("ACME", 40, instant("2025-10-30T07:50"), previous=100)
    set_wall_time("2025-10-30T07:55")
    assert fetched().quote_change == Decimal("-0.6")


def test_a_quote_stamped_just_after_the_run_began_is_used(market):
    market.quote("ACME", 103, clock.wall_now() + timedelta(seconds=8), previous=100)
    assert fetched().quote == (103, clock.wall_now())


def test_alpaca_keeps_scoring_going_through_a_yahoo_outage_and_a_split(market, vendors, set_wall_time):
    make_book(ACME=10)
    made = call("ACME above 101 at 2 days")
    set_keys(Keys(source="alpaca", values=KEYS))
    serve_alpaca(vendors, "ACME", BEFORE | {"2025-10-30": 100, "2025-10-31": 51}, splits={"2025-10-31": 2})
    vendors.serve(f"{YAHOO}/v8/*", "Edge: Too Many Requests", status=429)
    set_wall_time("2025-11-03")
    assert status(made) == "hit"
    from_alpaca = history_of(made.instrument, clock.wall_now()).closes
    market.prices("ACME", divided(BEFORE, 2) | {"2025-10-30": 50, "2025-10-31": 51}, splits={"2025-10-31": 2})
    set_wall_time("2025-11-03T08:00")
    assert fetched().closes == from_alpaca
    assert made.instrument.bars.latest("day").source == "yahoo"


def test_pence_are_not_pounds_and_a_bar_in_the_wrong_unit_is_missing(market, set_wall_time):
    pence = closes_until("2025-10-29", 243.08, symbol="TW.L")
    market.prices("TW.L", pence | {"2025-10-01": 2.43}, currency="GBp")
    book = make_book(**{"TW.L": 1000})
    assert value_book(book, clock.wall_now()).total == Decimal("2430.80")
    made = call("TW.L below 200 at 1 day")
    market.prices("TW.L", pence | {"2025-10-30": 2.44}, currency="GBp")
    set_wall_time("2025-10-30T18:00")
    assert (status(made), Item.objects.filter(kind=Kind.MOVER).count()) == ("open", 0)
    market.prices("TW.L", divided(pence, 100) | {"2025-10-30": 2.44}, currency="GBP")
    set_wall_time("2025-10-30T19:00")
    assert (status(made), fetched("TW.L").close) == ("miss", 244)


def test_tokyo_and_hong_kong_keep_their_own_currency_and_calendar(market, set_wall_time):
    set_wall_time("2025-11-03")  # A holiday in Tokyo.
    market.prices("7203.T", closes_until("2025-10-31", 3000, symbol="7203.T"), currency="JPY")
    market.prices("9992.HK", closes_until("2025-11-03", 200, symbol="9992.HK"), currency="HKD")
    for pair, rate in (("JPYUSD=X", 0.0065), ("HKDUSD=X", 0.125)):
        market.prices(pair, closes_until("2025-10-31", rate, symbol=pair))
    valuation = value_book(make_book(**{"7203.T": 100, "09992.HK": 40}), clock.wall_now())
    assert valuation.total == 1950 + 1000
    assert {symbol: (each.close_day.day, each.fresh) for symbol, each in valuation.histories.items()} == {
        "7203.T": (31, True),
        "9992.HK": (3, True),
    }


@pytest.mark.parametrize("code", ["XBOM", "XSHG"])
def test_india_and_shanghai_trade_on_past_their_published_holidays(code):
    calendar = calendar_for(code)
    beyond = calendar.shift(calendar.first_after(calendar.published_until), 252)
    assert calendar.last_completed(calendar.close_at(beyond)) == beyond > date(2027, 12, 1)


def test_a_name_added_with_no_network_gets_its_name_and_currency_later(market, monkeypatch, set_wall_time):
    market.prices("CSPX.L", closes_until("2025-10-29", 700, symbol="CSPX.L"), name="Core S&P 500", currency="USD")
    monkeypatch.setenv("DESK_OFFLINE", "1")
    book = make_book(**{"CSPX.L": 1})
    monkeypatch.setenv("DESK_OFFLINE", "")
    set_wall_time("2025-10-30T08:00")
    refresh_prices(book, clock.wall_now())
    assert Instrument.objects.values_list("name", "currency").get(symbol="CSPX.L") == ("Core S&P 500", "USD")
    assert book.positions.get().paid_in == "USD"


def test_berkshires_spellings_are_one_name_with_prices_and_filings(market, vendors):
    market.prices("BRK-B", BEFORE)
    serve_sec(vendors, **{"BRK-B": [("10-Q", "2025-08-04T10:01:00.000Z", "")]})
    [berkshire] = {instrument_for(text) for text in ("BRK.B", "brk-b", "BRK/B")}
    refresh([berkshire], clock.wall_now(), [kinds.PRICES, kinds.FILINGS])
    assert (berkshire.bars.count(), berkshire.filings.count()) == (70, 1)
    with pytest.raises(UnknownSymbolError, match="NOPE"):
        instrument_for("nope")


def test_many_new_symbols_are_looked_up_together(market, vendors):
    symbols = [f"A{n}" for n in range(150)]
    for symbol in symbols:
        market.quote(symbol, 1, clock.wall_now(), 1)
    assert [each.symbol for each in available([*symbols, "NOPE"])] == symbols
    assert (len(vendors.asked("finance/quote")), len(vendors.asked("chart/A"))) == (2, 0)


def test_a_split_that_two_vendors_date_differently_counts_once(market):
    acme = instrument_for("ACME")
    for source, day in (("yahoo", 27), ("alpaca", 28)):
        store_prices(acme, Prices([], [SplitRecord(date(2025, 10, day), Decimal(2))]), source, clock.wall_now())
    assert acme.actions.count() == 1
