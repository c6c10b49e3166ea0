"""Read ahead the documents that a search of some companies should cover."""

import time
from collections.abc import Sequence
from datetime import datetime

from research.core import words
from research.documents.calls import read_recent_calls
from research.documents.library import documents_of, worth_reading
from research.market.models import Instrument
from research.sources import hosts
from research.sources.base import NotCoveredError, SourceError
from research.sync import kinds
from research.sync.refresh import refresh
from research.sync.releases import fetch_releases


def read_companies(
    instruments: Sequence[Instrument], now: datetime, seconds: float, forms: Sequence[str] = ()
) -> list[str]:
    """Returns what could not be had. What time does not allow is left for the next call. By default, all forms."""
    deadline, gaps = time.monotonic() + seconds, list[str]()
    refresh(instruments, now, [kinds.FILINGS], seconds / 2)
    for place, instrument in enumerate(instruments):
        if (left := deadline - time.monotonic()) <= 0:
            unread = words.listed(each.symbol for each in instruments[place:])
            return [*gaps, f"There was no time to read the documents of {unread}. Ask again to go on."]
        try:
            with hosts.within(left):
                _read(instrument, now, forms)
            fetch_releases([instrument], now, left)
        except SourceError as error:
            gaps.append(f"Some documents of {instrument} could not be fetched. {error}")
    return gaps


def _read(instrument: Instrument, now: datetime, forms: Sequence[str]) -> None:
    stored = set(instrument.documents.filter(version__gt=0).values_list("filing_id", flat=True))
    read_recent_calls(instrument, now)
    wanted = (each for each in worth_reading(instrument, now) if not forms or each.form in forms)
    for filing in (each for each in wanted if each.pk not in stored):
        try:
            documents_of(filing)
        except NotCoveredError:
            continue
