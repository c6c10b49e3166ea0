"""Work out once what a report changed or what a Form 4 holds, and read it back."""

from collections.abc import Iterable
from datetime import datetime

from research.companies.models import Filing
from research.documents import changes, insiders, store
from research.documents.library import documents_of
from research.documents.models import Extract, Passage
from research.market.models import Instrument
from research.market.providers import ask_first
from research.sources.base import NotCoveredError

REPORT_FORMS, INSIDER_FORM = ("10-K", "10-Q"), "4"
_CHANGES_VERSION = changes.VERSION + store.VERSION  # A change points to a passage by its number.
_REPORTS_BACK = 5


def comparison_of(filing: Filing) -> changes.FilingComparison | None:
    """If it has been made."""
    is_made = hasattr(filing, "extract") and filing.form in REPORT_FORMS and filing.extract.version == _CHANGES_VERSION
    return changes.FilingComparison.model_validate(filing.extract.content) if is_made else None


def compare_report(filing: Filing) -> changes.FilingComparison:
    """With the report before it and, if that is a quarterly one, the last annual one too. Raises SourceError."""
    if comparison := comparison_of(filing):
        return comparison
    reports = filing.instrument.filings.filter(form__in=REPORT_FORMS, accepted_at__lt=filing.accepted_at)
    if not (before := list(reports.order_by("-accepted_at")[:_REPORTS_BACK])):
        raise NotCoveredError(f"The desk knows of no earlier report by {filing.instrument} to compare with.")
    passages, earlier = _passages(filing), dict[int, list[Passage]]()
    for report in before:
        try:
            earlier |= {report.pk: _passages(report)} if not earlier or report.form == "10-K" else {}
        except NotCoveredError:
            continue
        if report.form == "10-K":
            break
    if not earlier:
        raise NotCoveredError(f"No source has the text of an earlier report by {filing.instrument}.")
    comparison = changes.compare(passages, dict(earlier))
    _save(filing, _CHANGES_VERSION, comparison.model_dump(mode="json"))
    return comparison


def read_trades(filing: Filing) -> None:
    """Raises SourceError where no source has the form."""
    if hasattr(filing, "extract") and filing.extract.version == insiders.VERSION:
        return
    records = ask_first("document", lambda source: source.document(filing.instrument.listing, filing.record))
    try:
        trades = insiders.read_form_4(records[0].content, filing.instrument.cik)
    except ValueError as error:
        raise NotCoveredError(f"The Form 4 of {filing.filed_on} cannot be read: {error}.") from None
    _save(filing, insiders.VERSION, trades.model_dump(mode="json"))


def trades_of(instruments: Iterable[Instrument], since: datetime, now: datetime) -> list[tuple[Filing, insiders.Trade]]:
    """From the forms that have been read, newest first."""
    extracts = Extract.objects.filter(
        filing__instrument__in=instruments,
        filing__form=INSIDER_FORM,
        filing__accepted_at__gt=since,
        filing__accepted_at__lte=now,
        version=insiders.VERSION,
    )
    return [
        (each.filing, trade)
        for each in extracts.select_related("filing__instrument").order_by("-filing__accepted_at")
        for trade in insiders.Trades.model_validate(each.content).trades
    ]


def _passages(filing: Filing) -> list[Passage]:
    return list(documents_of(filing)[0].passages.defer("terms"))


def _save(filing: Filing, version: int, content: dict[str, object]) -> None:
    filing.extract, _ = Extract.objects.update_or_create(
        filing=filing, defaults={"version": version, "content": content}
    )
