"""Read Yahoo's statements, which stand in for a company that does not file with the SEC."""

from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from research.core.clock import NEW_YORK
from research.sources.records import UNFILED, FactRecord
from research.sources.yahoo_prices import Json, number

# Yahoo's names for the lines of a statement, and the us-gaap tags that the desk stores them under.
_FLOWS = {
    "TotalRevenue": "Revenues",
    "CostOfRevenue": "CostOfRevenue",
    "GrossProfit": "GrossProfit",
    "ResearchAndDevelopment": "ResearchAndDevelopmentExpense",
    "SellingGeneralAndAdministration": "SellingGeneralAndAdministrativeExpense",
    "OperatingExpense": "OperatingExpenses",
    "OperatingIncome": "OperatingIncomeLoss",
    "InterestIncome": "InvestmentIncomeInterest",
    "InterestExpense": "InterestExpense",
    "PretaxIncome": "IncomeLossFromContinuingOperationsBeforeIncomeTaxesExtraordinaryItemsNoncontrollingInterest",
    "TaxProvision": "IncomeTaxExpenseBenefit",
    "NetIncome": "NetIncomeLoss",
    "OperatingCashFlow": "NetCashProvidedByUsedInOperatingActivities",
    "InvestingCashFlow": "NetCashProvidedByUsedInInvestingActivities",
    "FinancingCashFlow": "NetCashProvidedByUsedInFinancingActivities",
    "DepreciationAndAmortization": "DepreciationDepletionAndAmortization",
    "StockBasedCompensation": "ShareBasedCompensation",
}
_PER_SHARE = {"BasicEPS": "EarningsPerShareBasic", "DilutedEPS": "EarningsPerShareDiluted"}
# Yahoo gives these as negative flows, and filings as positive payments.
_PAYMENTS = {
    "CapitalExpenditure": "PaymentsToAcquirePropertyPlantAndEquipment",
    "RepurchaseOfCapitalStock": "PaymentsForRepurchaseOfCommonStock",
    "CashDividendsPaid": "PaymentsOfDividends",
}
_BALANCES = {
    "CashAndCashEquivalents": "CashAndCashEquivalentsAtCarryingValue",
    "OtherShortTermInvestments": "ShortTermInvestments",
    "AccountsReceivable": "AccountsReceivableNetCurrent",
    "Inventory": "InventoryNet",
    "CurrentAssets": "AssetsCurrent",
    "NetPPE": "PropertyPlantAndEquipmentNet",
    "Goodwill": "Goodwill",
    "OtherIntangibleAssets": "IntangibleAssetsNetExcludingGoodwill",
    "TotalAssets": "Assets",
    "AccountsPayable": "AccountsPayableCurrent",
    "CurrentLiabilities": "LiabilitiesCurrent",
    "LongTermDebt": "LongTermDebt",
    "TotalLiabilitiesNetMinorityInterest": "Liabilities",
    "RetainedEarnings": "RetainedEarningsAccumulatedDeficit",
    "StockholdersEquity": "StockholdersEquity",
}
_TAGS = _FLOWS | _PER_SHARE | _PAYMENTS | _BALANCES
# These lines now come back empty under their names, and are served under codes.
_CODES = {"TotalRevenue": "EQ2CG", "DilutedEPS": "EQ4P8", "BasicEPS": "EQBQ4"}
_SPANS = {12: "annual", 3: "quarterly"}
# Each series that is asked for, with its line and its months. A name comes after its code, and so wins.
_SERIES = {f"{code}_{months}M": (line, months) for line, code in _CODES.items() for months in _SPANS} | {
    span + line: (line, months) for months, span in _SPANS.items() for line in _TAGS
}


def series_to_request() -> list[str]:
    """One request for each span: some networks silently drop an address of over about 2 KB."""
    return [",".join(name for name, (_, months) in _SERIES.items() if months == span) for span in _SPANS]


def facts(series: list[Json], now: datetime) -> list[FactRecord]:
    """Yahoo gives no filing date, and restates for splits, so a figure counts as known since yesterday."""
    known_on = now.astimezone(NEW_YORK).date() - timedelta(days=1)
    rows = {name: list(filter(None, each[name] or [])) for each in series for name in each if name in _SERIES}
    currencies = {row["asOfDate"]: code for each in rows.values() for row in each if (code := row.get("currencyCode"))}
    found = {}
    for name, (line, months) in _SERIES.items():
        for row in rows.get(name, []):
            end, value = (
                date.fromisoformat(row["asOfDate"]),
                number(row.get("reportedValue") or row.get("restatedValue")),
            )
            currency = row.get("currencyCode") or currencies.get(row["asOfDate"])
            if value is None or not currency or end > known_on or row.get("periodType") not in (None, f"{months}M"):
                continue
            found[line, months, end] = FactRecord(
                tag=_TAGS[line],
                unit=currency + ("/shares" if line in _PER_SHARE else ""),
                start=None if line in _BALANCES else end + timedelta(days=1) - relativedelta(months=months),
                end=end,
                value=abs(value) if line in _PAYMENTS else value,
                fiscal_year=end.year if months == 12 else None,
                fiscal_period="FY" if months == 12 else "",
                form="",
                filed_on=known_on,
                accession=f"{UNFILED}{end}:{months}",
            )
    return list(found.values())
