"""Read companies' latest earnings releases, and say which could not be had."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from research.companies.models import RESULTS_ITEM, Filing
from research.companies.results import latest_results
from research.documents.results.store import is_read, read_release
from research.market.models import Instrument
from research.market.providers import sources_for
from research.sources import hosts
from research.sources.base import SourceError
from research.sync import attempts
from research.sync.models import Fetch, Outcome

KIND, LABEL = "document", "Earnings releases"
_FEW = 5  # Companies. Of more, a vendor is asked only about those that have just reported.
_JUST, _A_YEAR = timedelta(days=45), timedelta(days=400)
_QUARTERS = 2  # The one before holds the guidance that the latest is measured against.


def fetch_releases(instruments: Sequence[Instrument], now: datetime, seconds: float) -> list[str]:
    """Returns why any company's latest could not be had."""
    if not instruments or not (sources := sources_for(KIND)):
        return []
    filed = defaultdict(list)
    for filing in (
        Filing.objects.filter(instrument__in=instruments, form="8-K", items__contains=RESULTS_ITEM)
        .filter(accepted_at__range=(now - _A_YEAR, now))
        .select_related("instrument", "results_card")
        .defer("results_card__content")
        .order_by("-accepted_at")
    ):
        filed[filing.instrument.symbol].append(filing)
    is_cheap, errors = sources[0].local or len(instruments) <= _FEW, dict[str, SourceError | None]()
    with hosts.within(seconds):
        for symbol, filings in filed.items():
            if is_cheap or now - filings[0].accepted_at < _JUST:
                was_read = is_read(filings[0])
                error = _read_latest(filings)
                errors |= {} if was_read else {symbol: error}
    if not sources[0].local:
        rows = {symbol: Fetch(kind=KIND, symbol=symbol, source=sources[0].name, tried_at=now) for symbol in errors}
        attempts.save([attempts.noted(rows[symbol], error) for symbol, error in errors.items()])
    return [str(error) for error in errors.values() if error]


def _read_latest(filings: list[Filing]) -> SourceError | None:
    """They come newest first, with reports of deliveries and the like among them."""
    quarters = 0
    for filing in filings[: 2 * _QUARTERS]:
        try:
            quarters += not read_release(filing).is_interim
        except SourceError as error:
            return error
        if quarters == _QUARTERS:
            break
    return None


def release_gaps(instruments: Sequence[Instrument], since: datetime, now: datetime) -> list[str]:
    reasons = dict(Fetch.objects.filter(kind=KIND).exclude(outcome=Outcome.OK).values_list("symbol", "error"))
    latest = latest_results([each for each in instruments if each.symbol in reasons], since, now)
    return [
        f"The earnings release of {symbol} could not be fetched, so its figures are missing. {reasons[symbol]}"
        for symbol, results in latest.items()
        if results.filing and not is_read(results.filing)
    ]
