"""A name's feed holds only its latest headlines. What a new or sleeping desk missed is searched for, or listed."""

from collections.abc import Sequence
from datetime import datetime
from time import monotonic

from research.companies.names import display_name
from research.feed.headlines import store_headlines
from research.feed.models import NewsGap
from research.feed.muting import unmuted
from research.market.models import Instrument
from research.market.providers import sources_for
from research.sources.base import SourceError
from research.sources.records import Headline


def note_gap(instrument: Instrument, found: list[Headline], holds: int | None, since: datetime) -> None:
    """If the feed is full and all of it is newer than the last look, earlier headlines have dropped off its end."""
    times = [each.published_at for each in found if each.published_at]
    if holds and len(found) >= holds and times and min(times) > since:
        NewsGap.objects.create(instrument=instrument, start=since, end=min(times))


def fill_gaps(instruments: Sequence[Instrument], since: datetime, now: datetime, seconds: float) -> None:
    """Only those that reach into the span after `since`. One that cannot be filled stays, for the brief to list."""
    source, deadline = next(iter(sources_for("news_search")), None), monotonic() + seconds
    for gap in NewsGap.objects.filter(instrument__in=instruments, end__gt=since).select_related("instrument"):
        if source is None or monotonic() > deadline:
            return
        try:
            found = source.news_search(display_name(gap.instrument), max(gap.start, since), gap.end)
        except SourceError:
            return
        store_headlines(unmuted(found), source.name, now)
        NewsGap.objects.filter(pk=gap.pk).delete()
