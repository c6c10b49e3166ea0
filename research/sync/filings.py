"""Read the 8-Ks, reports and insiders' forms of a span."""

from collections.abc import Sequence
from datetime import datetime

from research.companies.models import Filing
from research.documents.current_reports import what_happened
from research.documents.developments import filings_between
from research.documents.extracts import INSIDER_FORM, compare_report, read_trades
from research.documents.library import documents_of
from research.feed.models import Item
from research.market.models import Instrument
from research.sources import hosts
from research.sources.base import NotCoveredError, SourceError


def read_filings(
    instruments: Sequence[Instrument], since: datetime, now: datetime, seconds: float, forms: Sequence[str] = ()
) -> list[str]:
    """Newest first, with the long reports last. Returns why any could not be read."""
    filings = filings_between(instruments, since, now)
    failures = []
    with hosts.within(seconds):
        for filing in sorted(filings.filter(form__in=forms) if forms else filings, key=lambda each: "10" in each.form):
            try:
                _read(filing)
            except NotCoveredError:
                continue
            except SourceError as error:
                failures.append(f"A Form {filing.form} of {filing.instrument} could not be read. {error}")
    return list(dict.fromkeys(failures))


def _read(filing: Filing) -> None:
    if filing.form == INSIDER_FORM:
        read_trades(filing)
    elif filing.form != "8-K":
        compare_report(filing)
    elif not filing.has_results:
        documents_of(filing)
        for happening in what_happened(filing)[:1]:
            Item.objects.filter(filing=filing, summary="").update(summary=f"“{happening.quote}”")
