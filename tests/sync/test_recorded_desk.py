"""A live desk, through the real clients, on vendors' recorded replies."""

from datetime import date
from decimal import Decimal

import pytest

from desk.actions.sources import set_contact
from research.companies.models import Filing
from research.companies.statements import reported
from research.documents.results.quarters import quarter_in
from research.documents.results.store import read_release
from research.feed.models import Item, Kind
from research.market.history import history_of
from research.market.instruments import instrument_for, store_listing
from research.sources.records import Listing
from research.sync import kinds
from research.sync.refresh import refresh
from tests.support.desks import instant, make_book, write
from tests.support.yahoo import YAHOO


@pytest.fixture(autouse=True)
def live_desk(db, recorded, set_wall_time):
    set_wall_time("2025-10-30")
    set_contact("ana@example.com")


def figures(symbol, metric, now="2026-03-30", **options):
    instrument = store_listing(Listing(symbol))
    refresh([instrument], instant(now), [kinds.FACTS])
    return {each.period: each for each in reported(instrument, metric, instant(now), **options)}


def test_a_brief_is_written_and_calls_the_old_price_stale(recorded):
    make_book(AAPL=10, MSFT=5, NVDA=20)
    brief = write()

    assert "The price of NVDA is stale since 28 Jan 2022: no later close is known." in brief.gaps
    assert not [gap for gap in brief.gaps if "failed" in gap or ("stale" in gap and "NVDA" not in gap)]
    assert "NVDA" not in {call.symbol for call in brief.calls}
    apple = history_of(instrument_for("AAPL"), instant("2025-10-30"))
    assert (apple.close, apple.close_day, apple.quote.value) == (
        Decimal("269.7"),
        date(2025, 10, 29),
        Decimal("270.75"),
    )
    assert (apple.instrument.name, apple.instrument.cik) == ("Apple Inc.", 320193)
    assert Item.objects.get(kind=Kind.FILING, at__gt=instant("2025-10-29"), filing__form="8-K").symbols == ["MSFT"]
    assert not Filing.objects.filter(accepted_at__gt=instant("2025-10-30")).exists()
    assert history_of(instrument_for("VIX"), instant("2025-10-30")).close == Decimal("16.92")
    assert history_of(instrument_for("US10Y"), instant("2025-10-30")).close == Decimal("4.2")
    agencies = {request.url.host for request in recorded.requests if "ana@" in request.headers.get("user-agent", "")}
    assert agencies == {"www.sec.gov", "data.sec.gov", "www.bls.gov"}


def test_adobes_release_yields_revenue_eps_and_guidance():
    filing = Filing.objects.create(
        instrument=store_listing(Listing("ADBE")),
        accession="0000796343-23-000044",
        form="8-K",
        items="2.02,9.01",
        filed_on=date(2023, 3, 15),
        accepted_at=instant("2023-03-15T15:06"),
    )
    read_release(filing)
    quarter = quarter_in(filing)

    assert quarter.source_url.endswith("/adbeex991q123.htm")
    assert (quarter.figures["revenue"].value, quarter.figures["eps"].value) == (4655 * 10**6, Decimal("2.71"))
    assert quarter.card.guided("revenue").quote == "Total revenue: $4.75 billion to $4.78 billion"
    assert quarter.card.guided("eps", "year").low == Decimal("10.85")


def test_apples_revenue_and_its_derived_fourth_quarter():
    assert figures("AAPL", "revenue", annual=True)["FY2023"].shown == "$383,285 million"
    quarters = figures("AAPL", "revenue")
    assert (quarters["Q4 FY2025"].shown, quarters["Q4 FY2025"].derived) == ("$102,466 million", True)
    assert quarters["Q1 FY2025"].end == date(2024, 12, 28)


def test_nvidias_revenue_is_read_across_its_change_of_tag():
    years = figures("NVDA", "revenue", annual=True)
    assert (years["FY2024"].shown, years["FY2021"].shown) == ("$60,922 million", "$16,675 million")
    assert figures("NVDA", "eps", annual=True)["FY2024"].value == Decimal("1.19")


def test_alphabets_revenue_goes_on_after_it_leaves_its_tag():
    quarters = figures("GOOGL", "revenue")
    assert [quarters[f"Q{n} FY2025"].value / 10**6 for n in (1, 2, 3, 4)] == [90_234, 96_428, 102_346, 113_829]
    assert quarters["Q3 FY2024"].shown == "$88,268 million"
    assert figures("GOOGL", "revenue", annual=True)["FY2025"].shown == "$402,836 million"


def test_a_fourth_quarters_eps_is_never_passed_off_as_reported():
    quarters = figures("AAPL", "eps")
    assert (quarters["Q3 FY2025"].value, quarters["Q3 FY2025"].derived) == (Decimal("1.57"), False)
    assert (quarters["Q4 FY2025"].value, quarters["Q4 FY2025"].derived) == (Decimal("1.84"), True)


def test_a_foreign_filers_figures_are_read_from_ifrs(recorded):
    recorded.serve("data.sec.gov/api/xbrl/companyfacts/*", recorded.folder / "sec/companyfacts_LPA_ifrs.json")
    store_listing(Listing("LPA", cik=1997711))
    assert figures("LPA", "revenue", annual=True)["FY2024"].shown == "$43.9 million"


def test_a_company_outside_the_sec_gets_yahoos_statements(recorded):
    recorded.serve(f"{YAHOO}/ws/*", recorded.folder / "yahoo/timeseries_7203.T_income_annual.json")
    year = figures("7203.T", "revenue", "2025-10-30", annual=True)["FY2025"]
    assert (year.shown, year.start) == ("¥48,036,704 million", date(2024, 4, 1))


def test_filed_figures_replace_yahoos_and_are_never_mixed_with_them(recorded):
    recorded.serve(f"{YAHOO}/ws/*", recorded.folder / "yahoo/timeseries_7203.T_income_annual.json")
    set_contact("")
    assert {each.currency for each in figures("AAPL", "revenue", annual=True).values()} == {"JPY"}
    set_contact("ana@example.com")
    assert {each.currency for each in figures("AAPL", "revenue", annual=True).values()} == {"USD"}
