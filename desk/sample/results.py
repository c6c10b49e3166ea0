"""The releases, filings, figures and calls that report the fictional quarters."""

from collections.abc import Iterator
from datetime import datetime

from desk.sample.cast import FIRST_DAY, Company
from desk.sample.documents import document_row, release, report
from desk.sample.prices import Row
from desk.sample.quarters import SampleQuarter, at


def result_rows(quarters: list[SampleQuarter]) -> Iterator[tuple[str, Row]]:
    """Rows by the name of their file."""
    for index, quarter in enumerate(quarters):
        symbol, form = {"symbol": quarter.company.symbol}, "10-K" if quarter.number == 4 else "10-Q"
        for fact in _facts(quarter, quarters[index + 1 - quarter.number : index + 1], form):
            yield "facts", symbol | fact
        if quarter.day < FIRST_DAY:
            continue
        estimates = {
            "eps_estimate": round(quarter.eps(quarter.day) / (1 + 2 * quarter.surprise), 2),
            "revenue_estimate": round(quarter.revenue / (1 + quarter.surprise)) * 10**6,
        }
        yield "earnings", symbol | {"date": quarter.day, "at": at(quarter.day, 16, 5).isoformat()} | estimates
        texts = {"8-K": release(quarter, quarters[index - 4] if index >= 4 else None), form: report(quarter)}
        for kind, when in (("8-K", at(quarter.day, 16, 5)), (form, at(quarter.filed, 16, 30))):
            accession = quarter.accession(kind)
            yield (
                "filings",
                filing_row(quarter.company, kind, when, accession, "2.02,9.01" if kind == "8-K" else "")
                | {"report_date": quarter.end},
            )
            as_filed = "EX-99.1" if kind == "8-K" else kind
            yield "documents", document_row(quarter.company, as_filed, when, accession, texts[kind])
        call = {"fiscal_year": quarter.year, "quarter": quarter.number, "held_at": at(quarter.day, 18).isoformat()}
        for speaker, title, text in _call(quarter):
            yield "transcripts", symbol | call | {"speaker": speaker, "title": title, "text": text}


def filing_row(company: Company, form: str, when: datetime, accession: str, items: str) -> Row:
    known = {"filing_date": when.date(), "accepted_at": when.isoformat(), "url": f"https://filings.example/{accession}"}
    return {"symbol": company.symbol, "form": form, "items": items, "accession": accession} | known


def _flows(quarter: SampleQuarter) -> dict[str, int]:
    return {
        "Revenues": quarter.revenue,
        "GrossProfit": round(quarter.revenue * quarter.margin),
        "OperatingIncomeLoss": quarter.operating,
        "NetIncomeLoss": quarter.net,
        "DepreciationDepletionAndAmortization": round(quarter.revenue * 0.04),
        "NetCashProvidedByUsedInOperatingActivities": round(quarter.net * 1.22),
        "PaymentsToAcquirePropertyPlantAndEquipment": round(quarter.revenue * 0.05),
    }


def _facts(quarter: SampleQuarter, year_so_far: list[SampleQuarter], form: str) -> Iterator[Row]:
    filed = {"end": quarter.end, "fy": quarter.year, "fp": "FY" if form == "10-K" else f"Q{quarter.number}"}
    filed |= {"form": form, "filed": quarter.filed, "accession": quarter.accession(form), "unit": "USD"}
    for span in [[quarter], year_so_far] if form == "10-K" else [[quarter]]:
        for tag in _flows(quarter):
            yield filed | {"tag": tag, "start": span[0].start, "value": sum(_flows(each)[tag] for each in span) * 10**6}
        eps = round(sum(each.eps(quarter.filed) for each in span), 2)
        yield filed | {"tag": "EarningsPerShareDiluted", "unit": "USD/shares", "start": span[0].start, "value": eps}
    shares = {
        "Assets": 50,
        "Liabilities": 21,
        "StockholdersEquity": 29,
        "CashAndCashEquivalentsAtCarryingValue": 9,
        "LongTermDebt": 11,
    }
    for tag, tenths in shares.items():
        yield filed | {"tag": tag, "value": quarter.revenue * tenths * 10**5}


def _call(quarter: SampleQuarter) -> list[tuple[str, str, str]]:
    company = quarter.company
    demand = "ran ahead of our plan" if quarter.surprise > 0 else "was softer than we planned"
    return [
        ("Operator", "Operator", f"Welcome to the {company.name} call for the {quarter.label} of {quarter.year}."),
        (
            company.chief,
            "CEO",
            f"Demand for {company.product} {demand}. Our priority for the rest of the year is to add "
            "capacity without giving up price, and to depend less on our largest customers.",
        ),
        (
            company.treasurer,
            "CFO",
            f"Revenue was ${quarter.revenue:,} million and gross margin was {quarter.margin:.1%}. "
            f"Our guidance for next quarter is revenue of about ${quarter.outlook:,} million.",
        ),
        (
            "Operator",
            "Operator",
            "We will now begin the question-and-answer session. Our first question is from Orla Winterbottom.",
        ),
        ("Orla Winterbottom", "Analyst", "Can you hold this gross margin if competitors start to cut prices?"),
        (
            company.treasurer,
            "CFO",
            "Most of next year's volume is under contract, so we expect the margin to stay close to "
            "where it is. Input costs are the thing that we watch.",
        ),
    ]
