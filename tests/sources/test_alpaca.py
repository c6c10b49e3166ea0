import json
from datetime import date
from decimal import Decimal

import pytest

from research.sources.base import NotCoveredError, SourceError
from research.sources.records import Listing
from research.sources.vendor import VendorAccess
from research.sources.vendors.alpaca import Alpaca
from tests.support.alpaca import KEYS, serve_alpaca
from tests.support.desks import instant
from tests.support.yahoo import closes_until

NOW = instant("2025-10-30T12:00")


@pytest.fixture
def alpaca():
    return Alpaca(VendorAccess(keys=KEYS))


def test_bars_are_paged_and_the_unfinished_one_is_left_out(vendors, alpaca):
    serve_alpaca(vendors, "BRK.B", closes_until("2025-10-30", sessions=120), splits={"2025-10-28": 2, "2025-11-05": 3})
    prices = alpaca.prices(Listing("BRK-B"), date(2025, 1, 1), NOW)
    assert (len(prices.bars), prices.bars[-1].day) == (119, date(2025, 10, 29))
    assert [(each.day, each.ratio) for each in prices.splits] == [(date(2025, 10, 28), 2)]
    assert {request.url.host for request in vendors.requests} == {"data.alpaca.markets"}


def test_a_dividend_is_known_on_its_ex_date_though_it_is_listed_under_pay_day(vendors, alpaca):
    dividends = [{"ex_date": "2025-10-29", "process_date": "2025-12-12", "rate": rate} for rate in (0.5, 4)]
    serve_alpaca(vendors, "ACME", closes_until("2025-10-29"), dividends=dividends)
    [paid] = alpaca.prices(Listing("ACME"), date(2025, 10, 22), NOW).dividends
    assert (paid.day, paid.amount) == (date(2025, 10, 29), Decimal("4.5"))


def test_a_wrong_key_and_an_unknown_symbol_are_told_apart(vendors, alpaca):
    serve_alpaca(vendors, "ACME", {})
    with pytest.raises(NotCoveredError):
        alpaca.prices(Listing("NOPE"), date(2025, 1, 1), NOW)
    with pytest.raises(SourceError, match="refused the key"):
        Alpaca(VendorAccess(keys=dict.fromkeys(KEYS, "wrong"))).probe()


def test_only_us_shares_are_covered(alpaca):
    assert list(filter(alpaca.covers, ["BRK-B", "VOD.L", "VIX", "US10Y", "ES=F", "BTC-USD", "^GSPC"])) == ["BRK-B"]


def test_the_vendors_own_examples_are_read_and_only_its_parameters_are_sent(vendors, alpaca, test_data):
    contract = json.loads((test_data / "vendors/alpaca/openapi_market_data.json").read_text())
    for path in ("/v2/stocks/bars", "/v2/stocks/snapshots", "/v1beta1/news"):
        examples = contract["paths"][path]["get"]["responses"]["200"]["content"]["application/json"]["examples"]
        example = next(iter(examples.values()))["value"]
        vendors.serve(f"data.alpaca.markets{path}", example | {"next_page_token": None})
    reverse = {"reverse_splits": [contract["components"]["schemas"]["reverse_split"]["example"]]}
    vendors.serve("data.alpaca.markets/v1/corporate-actions", {"corporate_actions": reverse, "next_page_token": None})

    prices = alpaca.prices(Listing("AAPL"), date(2022, 1, 1), NOW)
    assert (prices.bars[0].close, prices.splits[0].ratio) == (Decimal("178.21"), Decimal("0.02"))
    [quote] = alpaca.quotes([Listing("AAPL")], NOW)
    assert (quote.price, quote.previous_close) == (Decimal("172.61"), Decimal("173.03"))
    [story] = alpaca.headlines(Listing("AAPL"), instant("2021-12-30"), NOW)
    assert (story.publisher, story.symbols) == ("Benzinga", ("AAPL",))
    for request in vendors.requests:
        listed = contract["paths"][request.url.path]["get"]["parameters"]
        resolved = [
            contract["components"]["parameters"][each["$ref"].split("/")[-1]] if "$ref" in each else each
            for each in listed
        ]
        assert set(request.url.params) <= {each["name"] for each in resolved}
