"""After a close: fetch it, settle Calls, and check triggers and theses."""

from datetime import datetime

from research.books.models import Book
from research.briefs.models import WatchItem
from research.briefs.triggers import check_triggers, unfired
from research.calls.models import Call
from research.calls.settle import settle_calls, unsettled
from research.market.models import Instrument
from research.sync import kinds
from research.sync.refresh import refresh
from research.theses.checking import fetch_and_check


def score(now: datetime) -> tuple[list[Call], list[WatchItem]]:
    """Returns what this pass settled and fired."""
    watched = unfired(now)
    priced = Instrument.objects.filter(
        pk__in={
            *unsettled(now).values_list("instrument", flat=True),
            *watched.values_list("instrument", flat=True),
        }
    )
    refresh(list(priced), now, [kinds.PRICES])
    awaited = Instrument.objects.filter(pk__in=watched.filter(trigger__in=["filing", "earnings"]).values("instrument"))
    refresh(list(awaited), now, [kinds.FILINGS, kinds.EARNINGS])
    fetch_and_check(Book.objects.filter(theses__set_at__lte=now).distinct(), now)
    return settle_calls(now), check_triggers(now)
