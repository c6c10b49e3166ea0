"""What a company's latest report changed, and what its insiders have traded."""

from datetime import date, datetime, timedelta

from pydantic import Field

from desk.actions.documents import SECONDS_TO_READ, company
from research.companies.models import Filing
from research.core.errors import NotFoundError
from research.core.shapes import Exact, Shape
from research.documents.changes import FilingChange
from research.documents.developments import changes_in_words
from research.documents.extracts import INSIDER_FORM, REPORT_FORMS, compare_report, trades_of
from research.market.clock import market_now
from research.sync import kinds
from research.sync.filings import read_filings
from research.sync.refresh import FOR_A_PAGE, refresh

INSIDERS_FOR = timedelta(days=183)


class ForCompany(Shape):
    symbol: str = Field(min_length=1, max_length=40)


class ChangesOut(Shape):
    symbol: str
    form: str
    filed_on: date
    source: str
    against: list[str]
    compared: list[str] = Field(description="risk and legal, where both reports have enough to compare.")
    summary: list[str]
    changes: list[FilingChange]


class TradeOut(Shape):
    owner: str
    role: str
    kind: str
    day: date
    shares: Exact
    value: Exact
    is_notable: bool
    sentence: str
    filed_at: datetime
    source: str


class InsidersOut(Shape):
    symbol: str
    since: date
    trades: list[TradeOut]
    gaps: list[str]


def show_changes(request: ForCompany) -> ChangesOut:
    instrument, now = company(request.symbol), market_now()
    refresh([instrument], now, [kinds.REGISTRATION, kinds.FILINGS], FOR_A_PAGE)
    reports = instrument.filings.filter(form__in=REPORT_FORMS, accepted_at__lte=now)
    if not (report := reports.order_by("-accepted_at").first()):
        raise NotFoundError(f"The desk knows of no 10-K or 10-Q of {instrument}.")
    comparison = compare_report(report)
    return ChangesOut(
        symbol=instrument.symbol,
        form=report.form,
        filed_on=report.filed_on,
        source=report.url,
        against=[
            f"{each.form} of {each.filed_on}"
            for each in reports.filter(pk__in=comparison.earlier).order_by("-filed_on")
        ],
        compared=list(comparison.compared),
        summary=changes_in_words(comparison),
        changes=comparison.changes,
    )


def known_report(filing_id: int) -> Filing:
    reports = Filing.objects.filter(form__in=REPORT_FORMS, accepted_at__lte=market_now())
    if 0 < filing_id < 2**63 and (
        report := reports.select_related("instrument", "extract").filter(pk=filing_id).first()
    ):
        return report
    raise NotFoundError("There is no such report.")


def compare(filing_id: int) -> None:
    compare_report(known_report(filing_id))


def show_insiders(request: ForCompany) -> InsidersOut:
    instrument, now = company(request.symbol), market_now()
    refresh([instrument], now, [kinds.REGISTRATION, kinds.FILINGS], FOR_A_PAGE)
    since = now - INSIDERS_FOR
    gaps = read_filings([instrument], since, now, SECONDS_TO_READ, [INSIDER_FORM])
    unread = instrument.filings.filter(form=INSIDER_FORM, accepted_at__range=(since, now), extract=None).count()
    trades = [
        TradeOut(
            **dict(trade),
            is_notable=trade.is_notable,
            sentence=trade.sentence,
            filed_at=filing.accepted_at,
            source=filing.url,
        )
        for filing, trade in trades_of([instrument], since, now)
    ]
    gaps += [f"Of the forms filed, {unread} could not be read."] if unread else []
    return InsidersOut(symbol=instrument.symbol, since=since.date(), trades=trades, gaps=gaps)
