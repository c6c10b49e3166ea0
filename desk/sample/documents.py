"""Fictional releases, reports and insiders' forms, laid out as EDGAR has them."""

from collections.abc import Iterator
from datetime import date, datetime

from desk.sample.cast import COMPANIES, REPLAY_TO, Company
from desk.sample.prices import Row
from desk.sample.quarters import SampleQuarter, at
from research.core.calendar import calendar_for

_RISKS = (
    ("A few customers take much of our output.",
     "Our three largest customers take much of our {product}, and losing one would reduce our revenue."),
    ("Competition in {theme} is intense, and could lower our prices.",
     "If rivals cut prices, our gross margin could fall."),
    ("We depend on a few suppliers for what we need.",
     "A shortage, a tariff or a new export rule could delay our deliveries."),
)  # fmt: skip
_NEW_RISK = (
    "Two large customers have begun to build what they now buy from us.",
    "Both told us of their plans during the quarter. Their contracts end next year and may not be renewed.",
)
_NEW_RISK_FROM = date(2026, 6, 30)


def document_row(company: Company, form: str, when: datetime, accession: str, content: str, items: str = "") -> Row:
    """`content` is for the file that `path` names."""
    name = f"{accession}-{form}".replace(".", "-")
    known = {"filing_date": when.date(), "accepted_at": when.isoformat(), "url": f"https://filings.example/{name}"}
    file = {"path": f"documents/{name}.{'xml' if form == '4' else 'htm'}", "content": content}
    return {"symbol": company.symbol, "form": form, "accession": accession, "items": items} | known | file


def release(quarter: SampleQuarter, year_ago: SampleQuarter | None) -> str:
    change = quarter.revenue / year_ago.revenue - 1 if year_ago else 0
    growth = f", {'up' if change > 0 else 'down'} {abs(change):.0%} from a year ago" if year_ago else ""
    columns = [each for each in (quarter, year_ago) if each]
    figures = [_statement(each, quarter.day) for each in columns]
    rows = [
        ["", *(f"Three Months Ended {each.end:%B} {each.end.day}, {each.year}" for each in columns)],
        *([label, *(column[label] for column in figures)] for label in figures[0]),
    ]
    return _page(
        f"<b>{quarter.company.name} announces results for the {quarter.label} of {quarter.year}</b>",
        f"Revenue for the quarter was ${quarter.revenue:,} million{growth}.",
        f"Diluted earnings per share were ${quarter.eps(quarter.day):.2f}. Gross margin was {quarter.margin:.1%}.",
        "<b>Outlook</b>",
        f"For the next quarter the company expects revenue of ${quarter.outlook:,} million, plus or minus 2%.",
        "<b>Statements of Income</b>",
        "(In millions, except per share data)",
        "<table>" + "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows) + "</table>",
    )


def report(quarter: SampleQuarter) -> str:
    company = quarter.company
    risks = [*_RISKS, *[_NEW_RISK] * (company == COMPANIES[1] and quarter.end >= _NEW_RISK_FROM)]
    names = {"product": company.product, "theme": company.theme}
    return _page(
        "<b>Item 1. Business</b>",
        f"{company.name} is a fictional company that sells {company.product} from its base in {company.city}.",
        "<b>Item 1A. Risk Factors</b>",
        *(part.format(**names) for title, text in risks for part in (f"<b>{title}</b>", text)),
        "<b>Item 7. Management's Discussion and Analysis</b>",
        f"Revenue was ${quarter.revenue:,} million in the {quarter.label}, driven by demand for {company.product}.",
        f"Gross margin was {quarter.margin:.1%}, reflecting product mix and input costs. We believe that our cash and "
        "our cash flow from operations will meet our needs for the next twelve months.",
    )


def current_report(item: str, title: str, summary: str) -> str:
    return _page(f"<b>Item {item} Current Report</b>", f"{title}. {summary}")


def insider_rows() -> Iterator[Row]:
    """A chief executive's purchase, and a finance chief's planned sale."""
    buyer, seller = COMPANIES[2], COMPANIES[0]
    trades = ((buyer, buyer.chief, "CEO", "P", -3), (seller, seller.treasurer, "CFO", "S", -12))
    for company, owner, title, code, sessions in trades:
        day = calendar_for().shift(REPLAY_TO, sessions)
        form = (
            f"<ownershipDocument><aff10b5One>{int(code == 'S')}</aff10b5One><reportingOwner>"
            f"<reportingOwnerId><rptOwnerName>{owner}</rptOwnerName></reportingOwnerId>"
            f"<reportingOwnerRelationship><officerTitle>{title}</officerTitle></reportingOwnerRelationship>"
            "</reportingOwner><nonDerivativeTable><nonDerivativeTransaction>"
            f"<transactionDate><value>{day}</value></transactionDate>"
            f"<transactionCoding><transactionCode>{code}</transactionCode></transactionCoding>"
            "<transactionAmounts><transactionShares><value>12000</value></transactionShares>"
            f"<transactionPricePerShare><value>{company.price}</value></transactionPricePerShare></transactionAmounts>"
            "</nonDerivativeTransaction></nonDerivativeTable></ownershipDocument>"
        )
        yield document_row(company, "4", at(day, 18), f"{company.symbol}-{day}", form)


def _statement(quarter: SampleQuarter, on: date) -> dict[str, str]:
    gross = round(quarter.revenue * quarter.margin)
    millions = {
        "Revenue": quarter.revenue,
        "Cost of revenue": quarter.revenue - gross,
        "Gross profit": gross,
        "Operating expenses": gross - quarter.operating,
        "Operating income": quarter.operating,
        "Income tax": quarter.operating - quarter.net,
        "Net income": quarter.net,
    }
    return {label: f"${each:,}" for label, each in millions.items()} | {"Diluted EPS": f"${quarter.eps(on):.2f}"}


def _page(*paragraphs: str) -> str:
    return f"<html><body>{''.join(f'<div>{each}</div>' for each in paragraphs)}</body></html>"
