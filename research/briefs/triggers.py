"""Check Watching items against data as it arrives."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal

from django.db.models import Q, QuerySet

from research.books.models import Book
from research.briefs.models import Trigger, WatchItem
from research.companies.results import latest_results
from research.core import words
from research.feed.models import Kind
from research.feed.reading import items_about
from research.market.history import History, histories

LAPSES_AFTER = 10
# A lapsed item is checked a while longer, for a desk that was off while its sessions passed.
_LATE_DATA = timedelta(days=30)


def unfired(now: datetime) -> QuerySet[WatchItem]:
    items = WatchItem.objects.filter(fired_at=None, brief__as_of__lte=now, lapses_at__gt=now - _LATE_DATA)
    return items.select_related("instrument", "brief")


def waiting(book: Book, now: datetime) -> list[WatchItem]:
    """Newest first. A brief's items replace older briefs' items of the same kind on the same name."""
    items = WatchItem.objects.filter(brief__book=book, brief__as_of__lte=now, lapses_at__gt=now)
    return _distinct(items.filter(Q(fired_at=None) | Q(fired_at__gt=now)))


def fired(book: Book, since: datetime, now: datetime) -> list[WatchItem]:
    items = WatchItem.objects.filter(brief__book=book, fired_at__gt=since, fired_at__lte=now)
    return sorted(_distinct(items), key=lambda item: item.fired_at or now, reverse=True)


def _distinct(items: QuerySet[WatchItem]) -> list[WatchItem]:
    newest_brief: dict[tuple[int, str], int] = {}
    kept: dict[tuple[int, str, Decimal | None], WatchItem] = {}
    for item in items.select_related("instrument", "brief").order_by("-brief__as_of", "-brief_id", "pk"):
        if newest_brief.setdefault((item.instrument_id, item.trigger), item.brief_id) == item.brief_id:
            kept.setdefault((item.instrument_id, item.trigger, item.level), item)
    return list(kept.values())


def check_triggers(now: datetime) -> list[WatchItem]:
    """Returns the items that this pass fired."""
    items = list(unfired(now))
    if not items:
        return []
    since = min(item.brief.as_of for item in items).date() - timedelta(days=10)
    prices, newly = histories({item.instrument for item in items}, now, since=since), []
    for item in items:
        if event := min(_events(item, prices[item.instrument.symbol]), default=None):
            item.fired_at, item.fired_by = event
            if WatchItem.objects.filter(pk=item.pk, fired_at=None).update(fired_at=event[0], fired_by=event[1]):
                newly.append(item)
    return newly


def _events(item: WatchItem, history: History) -> Iterator[tuple[datetime, str]]:
    instrument, start, end = item.instrument, item.brief.as_of, min(item.lapses_at, history.now)
    if item.trigger == Trigger.FILING:
        yield from ((each.at, each.title) for each in items_about(instrument, start, end).filter(kind=Kind.FILING))
    elif item.trigger == Trigger.EARNINGS:
        for results in latest_results([instrument], start, end).values():
            if results.at <= history.now and not results.interim:
                yield results.at, f"Reported on {words.day(results.day)}"
    else:
        yield from _price_events(item, history, start, end)


def _price_events(item: WatchItem, history: History, start: datetime, end: datetime) -> Iterator[tuple[datetime, str]]:
    calendar, factor = item.instrument.calendar, history.price_factor(history.shares_of(item.level, start))
    for day in calendar.between(calendar.next_to_close(start), calendar.last_completed(end)):
        if (close := history.close_on(day)) is None:
            continue
        at = calendar.close_at(day)
        if item.trigger == Trigger.MOVE_PCT:
            if (move := history.move_on(day)) and abs(move.change) * 100 >= item.level:
                yield at, f"Moved {words.change(move.change)} on {words.day(day)}"
        elif (round(close * factor, 8) - item.level) * (1 if item.trigger == Trigger.CLOSE_ABOVE else -1) > 0:
            traded = words.price(close * history.price_factor(at), item.instrument.currency)
            split = ", after a split" if history.price_factor(at) != factor else ""
            yield at, f"Closed at {traded} on {words.day(day)}{split}"
