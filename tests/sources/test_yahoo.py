from datetime import date
from decimal import Decimal

import pytest

from research.sources.base import NotCoveredError, SourceError, StatusError
from research.sources.records import DividendRecord, Listing
from research.sources.vendors.yahoo import Yahoo
from tests.support.desks import instant
from tests.support.yahoo import YAHOO, Market, chart

NOW = instant("2025-10-30")


def recorded_prices(recorded, name, symbol):
    recorded.serve(f"{YAHOO}/v8/finance/chart/{symbol}", recorded.folder / f"yahoo/chart_{name}.json")
    return Yahoo().prices(Listing(symbol), date(2017, 1, 1), NOW)


def summary(recorded, name, **options):
    recorded.serve(f"{YAHOO}/v10/*", recorded.folder / f"yahoo/quoteSummary_{name}.json", **options)
    return Yahoo()


def closes(prices):
    return {str(bar.day): str(bar.close) for bar in prices.bars}


def test_closes_are_put_back_into_the_shares_of_their_day(vendors):
    adjusted = {"2025-10-27": 120.88800048828125, "2025-10-28": 121.79000091552734}
    Market(vendors).prices("ACME", adjusted, splits={"2025-10-28": 10})
    prices = Yahoo().prices(Listing("ACME"), date(2025, 10, 1), NOW)
    assert closes(prices) == {"2025-10-27": "1208.880", "2025-10-28": "121.7900"}
    assert [bar.volume for bar in prices.bars] == [100, 1000]
    assert int(vendors.asked("chart")[0].url.params["period2"]) > NOW.timestamp()  # So no later split is unlisted.


@pytest.mark.parametrize(
    ("now", "traded_at", "is_final"),
    [("12:00", "11:59", False), ("15:01", "14:59", False), ("15:01", "15:00", True), ("15:31", "14:10", True)],
)
def test_a_bar_is_withheld_until_it_is_final(vendors, now, traded_at, is_final):
    Market(vendors).prices("ACME", {"2025-10-29": 10, "2025-10-30": 11}, traded_at=instant(f"2025-10-30T{traded_at}"))
    prices = Yahoo().prices(Listing("ACME"), date(2025, 10, 1), instant(f"2025-10-30T{now}"))
    assert ("2025-10-30" in closes(prices)) == is_final


@pytest.mark.parametrize(("now", "last"), [("2025-10-31T07:45", "2025-10-30"), ("2025-11-01T09:00", "2025-10-31")])
def test_an_exchange_rates_close_is_the_next_opening_quote(vendors, now, last):
    rates = {"2025-10-29": 1.1, "2025-10-30": 1.2, "2025-10-31": 1.3}
    Market(vendors).prices("EURUSD=X", rates)
    prices = Yahoo().prices(Listing("EURUSD=X"), date(2025, 10, 1), instant(now))
    assert closes(prices) == {day: str(rate) for day, rate in rates.items() if day <= last}


def test_revenue_and_eps_are_read_from_their_new_codes_through_short_addresses(vendors):
    Market(vendors).statements("ACME.DE", "2024-12-31", {"TotalRevenue": 900, "DilutedEPS": 2.5, "NetIncome": 90})
    assert {each.tag: (each.value, each.unit) for each in Yahoo().facts(Listing("ACME.DE"), NOW)} == {
        "Revenues": (900, "EUR"),
        "EarningsPerShareDiluted": (Decimal("2.5"), "EUR/shares"),
        "NetIncomeLoss": (90, "EUR"),
    }


def test_a_404_costs_one_request(vendors):
    Market(vendors).prices("ACME", {"2025-10-29": 100})
    Yahoo().listing("ACME")
    vendors.requests.clear()
    with pytest.raises(NotCoveredError):
        Yahoo().listing("NOPE")
    assert len(vendors.requests) == 1


def test_a_session_is_dated_in_its_own_zone(vendors):
    Market(vendors).prices("BHP.AX", {"2025-10-29": 43}, currency="AUD")  # It opened on the 28th, in UTC.
    assert closes(Yahoo().prices(Listing("BHP.AX"), date(2025, 10, 1), NOW)) == {"2025-10-29": "43"}


@pytest.mark.parametrize("body", ["<html>Sorry</html>", {"chart": {"result": None}}, {"chart": {"result": [{}]}}])
def test_a_200_of_the_wrong_shape_is_a_failure(vendors, body):
    vendors.open_yahoo()
    vendors.serve(f"{YAHOO}/v8/*", body)
    with pytest.raises(SourceError) as caught:
        Yahoo().prices(Listing("ACME"), date(2025, 10, 1), NOW)
    assert not isinstance(caught.value, NotCoveredError)


def test_a_rate_limit_is_reported_as_one(vendors):
    vendors.open_yahoo()
    vendors.serve(f"{YAHOO}/v8/*", "Edge: Too Many Requests", status=429)
    with pytest.raises(StatusError, match="429"):
        Yahoo().listing("ACME")


def test_the_vix_is_asked_for_in_yahoos_spelling(vendors):
    vendors.open_yahoo()
    vendors.serve(f"{YAHOO}/v8/finance/chart/^VIX", chart("VIX", {"2025-10-29": 17}))
    assert closes(Yahoo().prices(Listing("VIX"), date(2025, 10, 1), NOW)) == {"2025-10-29": "17"}


def test_a_consensus_in_another_currency_than_the_price_is_left_out(vendors):
    due = {"earningsDate": [int(NOW.timestamp()) + 86400], "earningsAverage": 2.5, "revenueAverage": 10**12}
    result = {"calendarEvents": {"earnings": due}, "financialData": {"financialCurrency": "TWD"}}
    vendors.open_yahoo()
    vendors.serve(f"{YAHOO}/v10/*", {"quoteSummary": {"result": [result]}})
    [found] = Yahoo().earnings(Listing("TSM", currency="USD"), NOW)
    assert (found.day, found.revenue_estimate) == (date(2025, 10, 31), None)


def test_closes_keep_their_dividends_and_lose_only_listed_splits(recorded):
    prices = recorded_prices(recorded, "NVDA_split", "NVDA")
    assert [(each.day, each.ratio) for each in prices.splits] == [(date(2021, 7, 20), 4)]
    assert prices.bars[0].close == Decimal("13.237") * 4  # Its adjclose is 13.203.


@pytest.mark.parametrize(
    ("name", "symbol", "count", "currency"),
    [
        ("WSU.DE_null_row", "WSU.DE", 2, "EUR"),
        ("WSU.DE_null_row_later_filled", "WSU.DE", 3, "EUR"),
        ("600497.SS_shanghai_2017", "600497.SS", 8, "CNY"),
        ("fund_null_last_row", "0P0000XTS7", 1, "USD"),
        ("AAPL_empty_weekend", "AAPL", 0, "USD"),
        ("OCDO.L_pence", "OCDO.L", 1, "GBp"),
        ("WSKT.JK_jakarta", "WSKT.JK", 1, "IDR"),
    ],
)
def test_empty_rows_are_skipped_and_the_currency_is_kept(recorded, name, symbol, count, currency):
    prices = recorded_prices(recorded, name, symbol)
    assert (len(prices.bars), prices.listing.currency) == (count, currency)


def test_recorded_dividends_and_exchange_rates(recorded):
    assert recorded_prices(recorded, "AAPL_split_and_dividend", "AAPL").dividends == [
        DividendRecord(date(2020, 11, 6), Decimal("0.205"))
    ]
    assert closes(recorded_prices(recorded, "EURUSD_fx", "EURUSD=X"))["2020-01-02"] == "1.117081"


def test_an_unknown_symbol_is_not_covered(recorded):
    recorded.serve(f"{YAHOO}/v8/*", recorded.folder / "yahoo/chart_unknown_symbol_404.json", status=404)
    recorded.serve(f"{YAHOO}/v7/*", recorded.folder / "yahoo/quote_v7_unknown_symbol.json")
    with pytest.raises(NotCoveredError):
        Yahoo().listing("SIX")
    assert Yahoo().quotes([Listing("SIX")], NOW) == []


def test_a_quote_is_the_latest_price_beside_the_close_before_it(recorded):
    apple, _ = Yahoo().quotes([Listing("AAPL"), Listing("MSFT")], NOW)
    assert (apple.price, apple.previous_close) == (Decimal("270.75"), Decimal("269.7"))


def test_a_range_of_dates_is_an_estimate_and_the_last_call_is_ignored(recorded):
    yahoo = summary(recorded, "AAPL_calendarEvents")
    [due] = yahoo.earnings(Listing("AAPL"), instant("2025-02-24"))
    assert (due.day, due.at, due.estimated, due.eps_estimate) == (date(2025, 4, 30), None, True, Decimal("1.61696"))
    assert yahoo.announcements(Listing("AAPL"), NOW) == [DividendRecord(date(2025, 2, 10), None)]
    assert yahoo.earnings(Listing("AAPL"), NOW) == []
    assert len(recorded.asked("quoteSummary")) == 1


def test_after_results_the_next_quarters_consensus_is_not_given_to_the_old_date(recorded):
    yahoo = summary(recorded, "META_calendarEvents_formatted")
    assert yahoo.earnings(Listing("META"), instant("2025-10-28"))[0].eps_estimate == Decimal("8.03834")
    assert [(each.day, each.eps_estimate) for each in yahoo.earnings(Listing("META"), NOW)] == [
        (date(2025, 10, 29), None)
    ]


def test_a_fund_has_no_calendar(recorded):
    with pytest.raises(NotCoveredError):
        summary(recorded, "QQQ_calendarEvents_404", status=404).earnings(Listing("QQQ"), NOW)


def test_ratings_name_firms_and_zero_is_no_target(recorded):
    ratings = summary(recorded, "GOOGL_upgradeDowngradeHistory").ratings(Listing("GOOGL"), NOW)
    assert (len(ratings), sum(each.action in ("upgrade", "downgrade") for each in ratings)) == (921, 35)
    assert (ratings[0].firm, ratings[0].analyst, ratings[0].target) == ("Keybanc", "", 300)
    assert 0 not in {target for each in ratings for target in (each.target, each.prior_target)}


def test_a_profile_and_the_markets_movers(recorded):
    assert (
        summary(recorded, "AAPL_assetProfile").profile(Listing("AAPL")).headquarters == "Cupertino, CA, United States"
    )
    assert all(Decimal("0.03") < each.change < 1 for each in Yahoo().movers(NOW)) and Yahoo().movers(NOW)


def test_search_finds_shares_and_funds_but_no_options(recorded):
    recorded.serve(f"{YAHOO}/v1/finance/search", recorded.folder / "yahoo/search_AAPL_with_news.json")
    recorded.serve(f"{YAHOO}/v1/finance/search", recorded.folder / "yahoo/search_BJ0CDD2_no_news.json", q="BJ0CDD2")
    found = [each.symbol for each in Yahoo().search("AAPL")]
    assert found[:2] == ["AAPL", "AAPU"] and max(map(len, found)) < 10
    assert [each.symbol for each in Yahoo().search("BJ0CDD2")] == ["MNTN.L"]
