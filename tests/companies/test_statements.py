import gzip
import json
from decimal import Decimal

import pytest

from research.companies.statements import NO_TOTAL, TWO_BASES, Statements
from research.market.instruments import instrument_for
from research.sync import kinds
from research.sync.refresh import refresh
from tests.support.companies import file_report
from tests.support.desks import instant
from tests.support.recordings import recorded  # noqa: F401

NOW = instant("2024-05-15")
CONTRACTS = "RevenueFromContractWithCustomerExcludingAssessedTax"
WITH_TAX = "RevenueFromContractWithCustomerIncludingAssessedTax"
BANK = {"InterestIncomeExpenseNet": 2700, "NoninterestIncome": 900}


def statements(symbol="ACME", now=NOW):
    refresh([instrument := instrument_for(symbol)], now, [kinds.FACTS])
    return Statements(instrument, now)


def year(number, **tags):
    return [(tag, f"{number}-01-01", f"{number}-12-31", value) for tag, value in tags.items()]


def nine_months(number, value):
    return [("Revenues", f"{number}-01-01", f"{number}-09-30", value)]


def millions(series):
    return {each.period: each.value / 10**6 for each in series}


@pytest.mark.parametrize(
    ("filed", "total"),
    [
        ({CONTRACTS: 600, "RevenuesNetOfInterestExpense": 3600}, 3600),
        ({"Revenues": 5200, "RevenuesNetOfInterestExpense": 3600, CONTRACTS: 600} | BANK, 3600),
        ({"Revenues": 40, CONTRACTS: 1000}, 1000),
        ({"Revenues": 970, CONTRACTS: 1000, "CostsAndExpenses": 800, "OperatingIncomeLoss": 170}, 970),
        ({WITH_TAX: 1300, CONTRACTS: 1000}, 1000),
        ({WITH_TAX: 1300, CONTRACTS: 1000, "CostOfRevenue": 900, "GrossProfit": 400}, 1300),
        ({CONTRACTS: 1000, "OperatingLeaseLeaseIncome": 30}, 1000),
        ({CONTRACTS: 10, "OperatingExpenses": 50, "OperatingIncomeLoss": -40, "NetIncomeLoss": 90}, 10),
        ({CONTRACTS: 600} | BANK, None),
        ({CONTRACTS: 600, "NetIncomeLoss": 720}, None),
        ({CONTRACTS: 80, "OperatingLeaseLeaseIncome": 900}, None),
        ({CONTRACTS: 80, "PremiumsEarnedNet": 900}, None),
    ],
)
def test_revenue_is_the_total_whichever_tag_has_it_and_never_a_part(tape, filed, total):
    file_report(tape, "2024-02-15", "10-K", 2023, "FY", year(2023, **filed))
    found = statements()
    assert millions(found.series("revenue", annual=True)) == ({"FY2023": total} if total else {})
    assert [each.reason for each in found.withheld("net_margin", annual=True)] == ([] if total else [NO_TOTAL])


def test_a_part_that_a_later_filing_repeats_alone_restates_nothing(tape):
    file_report(tape, "2023-02-15", "10-K", 2022, "FY", year(2022, Revenues=3000, **{CONTRACTS: 400}))
    file_report(tape, "2024-02-15", "10-K", 2023, "FY", year(2022, **{CONTRACTS: 400}) + year(2023, Revenues=3600))
    assert millions(statements().series("revenue", annual=True)) == {"FY2022": 3000, "FY2023": 3600}


@pytest.mark.parametrize(
    ("third_report", "annual_report", "fourth_quarter"),
    [
        pytest.param((2850, 3000), (3800, 4000), 1000, id="nothing recast"),
        pytest.param((2850, 3000), (3802, 4000), 1000, id="a slight reclassification"),
        pytest.param((2850, 3000), (2660, 2800), None, id="sold in the fourth quarter"),
        pytest.param((2850, 3000), (3420, 3600), None, id="a smaller sale, which leaves a plausible figure"),
        pytest.param((2000, 2100), (2660, 2800), 700, id="sold earlier in the year"),
        pytest.param((2000, 2100), (2100, 2300), None, id="a second sale in the fourth quarter"),
    ],
)
def test_no_quarter_is_derived_from_two_bases(tape, third_report, annual_report, fourth_quarter):
    """Each report gives the year before, then its own."""
    file_report(tape, "2022-11-01", "10-Q", 2022, "Q3", nine_months(2022, 2850))
    file_report(tape, "2023-02-15", "10-K", 2022, "FY", year(2022, Revenues=3800))
    before, own = third_report
    file_report(tape, "2023-11-01", "10-Q", 2023, "Q3", nine_months(2022, before) + nine_months(2023, own))
    before, own = annual_report
    file_report(tape, "2024-02-15", "10-K", 2023, "FY", year(2022, Revenues=before) + year(2023, Revenues=own))
    found = statements()
    assert millions(found.series("revenue")).get("Q4 FY2023") == fourth_quarter
    reasons = {each.period: each.reason for each in found.withheld("revenue")}
    assert reasons.get("Q4 FY2023") == (None if fourth_quarter else TWO_BASES)


def test_the_quarter_returns_once_its_nine_months_are_recast_too(tape):
    file_report(tape, "2022-02-15", "10-K", 2021, "FY", year(2021, Revenues=3800))
    file_report(tape, "2022-11-01", "10-Q", 2022, "Q3", nine_months(2022, 3000))
    file_report(tape, "2023-02-15", "10-K", 2022, "FY", year(2021, Revenues=2660) + year(2022, Revenues=2800))
    file_report(tape, "2023-11-01", "10-Q", 2023, "Q3", nine_months(2022, 2100) + nine_months(2023, 2200))
    assert millions(statements(now=instant("2023-06-01")).series("revenue")) == {}
    assert millions(statements().series("revenue")) == {"Q4 FY2022": 700}


@pytest.mark.parametrize(
    ("name", "symbol", "known"),
    [
        ("AAPL.json.gz", "AAPL", {"Q4 FY2025": 102466, "Q4 FY2023": 89498}),
        ("GOOGL.json.gz", "GOOGL", {"Q4 FY2023": 86310, "FY2023": 307394}),
        ("NVDA.json.gz", "NVDA", {"Q4 FY2024": 22103, "FY2024": 60922}),
        ("LPA_ifrs.json", "LPA", {}),
    ],
)
def test_real_statements_reconcile(db, recorded, name, symbol, known):  # noqa: F811
    from desk.actions.sources import set_contact
    from research.market.models import Instrument

    reply = (recorded.folder / f"sec/companyfacts_{name}").read_bytes()
    recorded.serve("data.sec.gov/api/xbrl/*", json.loads(gzip.decompress(reply) if name.endswith("gz") else reply))
    set_contact("ana@example.com")
    Instrument.objects.create(symbol=symbol, currency="USD", calendar_code="XNYS", cik=1)
    found = statements(symbol, instant("2026-06-01"))

    def both(line):
        series = [*found.series(line), *found.series(line, annual=True)]
        return millions(each for each in series if each.fiscal_year >= 2015)

    revenue, cost, gross = map(both, ("revenue", "cost_of_revenue", "gross_profit"))
    assert revenue and known.items() <= revenue.items()
    assert [each for each in found.withheld("revenue") if each.fiscal_year >= 2015] == []
    assert all(revenue[period] - cost[period] == gross[period] for period in gross)
    assert both("interest_income")
    for period in (period for period in revenue if all(f"Q{n} {period}" in revenue for n in (1, 2, 3, 4))):
        quarters = sum(revenue[f"Q{n} {period}"] for n in (1, 2, 3, 4))
        assert abs(quarters - revenue[period]) <= Decimal(1), period
