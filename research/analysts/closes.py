"""Fetch the closes that reports are scored on."""

from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import date, datetime

from django.db.models import Min, Q

from research.analysts.exchanges import benchmark_of
from research.analysts.models import Report
from research.analysts.ratings import DIRECTIONS
from research.analysts.standings import due_by
from research.market.bulk import batches
from research.market.models import Instrument
from research.market.providers import ask_first
from research.market.store import store_prices
from research.sources.base import SourceError
from research.sync import kinds
from research.sync.refresh import available, refresh

_BETWEEN_STEPS = 20


def awaiting_closes(now: datetime) -> dict[str, date]:
    """Each symbol with a result that is due and not yet known, and the earliest entry among those."""
    unknown = Q(*(due & Q(**{f"excess_{horizon}": None}) for horizon, due in due_by(now).items()), _connector="OR")
    reports = Report.objects.filter(unknown, grade__in=DIRECTIONS)
    return dict(reports.values_list("symbol").annotate(first=Min("entry_day")).order_by("symbol"))


def fetch_closes(
    symbols: Collection[str], needed_from: dict[str, date], now: datetime, progress: Callable[[str], None]
) -> None:
    """For these symbols and their benchmarks. `needed_from` is the first day that each must have."""
    needed_from = dict(needed_from)
    for symbol, first in list(needed_from.items()):
        needed_from[benchmark_of(symbol)] = min(first, needed_from.get(benchmark_of(symbol), first))
    wanted = [*sorted({benchmark_of(symbol) for symbol in symbols} - {""}), *sorted(symbols)]
    for step, batch in enumerate(batches(wanted, _BETWEEN_STEPS)):
        progress(f"Fetching closes: {step * _BETWEEN_STEPS:,} of {len(wanted):,} names")
        refresh(available(batch), now, [kinds.PRICES])
    usual_start = (now - kinds.PRICE_HISTORY).date()
    older = [symbol for symbol, first in needed_from.items() if first < usual_start]
    for instrument in Instrument.objects.filter(symbol__in=older):
        progress(f"Fetching older closes of {instrument}")
        _reach_back(instrument, needed_from[instrument.symbol], usual_start, now)


def _reach_back(instrument: Instrument, first: date, last: date, now: datetime) -> None:
    """A report can be older than the history that the desk usually keeps. On a failure it stays unscored."""
    if instrument.bars.filter(day__range=(first, last)).count() < len(instrument.calendar.between(first, last)):
        with suppress(SourceError):
            name, prices = ask_first("prices", lambda each: (each.name, each.prices(instrument.listing, first, now)))
            store_prices(instrument, prices, name, now)
