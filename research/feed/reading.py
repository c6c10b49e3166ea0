"""Read the feed as of an instant."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Q

from research.core import words
from research.core.calendar import Calendar
from research.core.clock import end_of
from research.feed.models import SCHEDULED, Item, ItemQuerySet, Kind, Mention
from research.market.models import Instrument


def items_about(instrument: Instrument, since: datetime, now: datetime) -> ItemQuerySet:
    """Newest first."""
    found = Item.objects.filter(mentions__instrument=instrument, mentions__at__gt=since, mentions__at__lte=now)
    return found.filter(importance__gt=0).with_symbols().order_by("-mentions__at")


def scheduled(instruments: Iterable[Instrument], start: datetime, end: datetime) -> ItemQuerySet:
    """Macro releases, and these names' earnings dates, in order."""
    theirs = Mention.objects.filter(
        instrument__in=list(instruments), at__gt=start, at__lte=end, item__kind__in=SCHEDULED
    )
    due = Item.objects.filter(kind__in=SCHEDULED, at__gt=start, at__lte=end, importance__gt=0)
    return due.filter(Q(kind=Kind.MACRO) | Q(pk__in=theirs.values("item_id"))).with_symbols().order_by("at", "key")


def coming(instruments: Iterable[Instrument], now: datetime, sessions: int, calendar: Calendar) -> ItemQuerySet:
    return scheduled(instruments, now, end_of(calendar.shift(calendar.next_to_close(now), sessions - 1)))


def outside_stories(instruments: Iterable[Instrument], since: datetime, now: datetime) -> ItemQuerySet:
    """Macro releases, these names' unusual moves, and whatever on them reads like an instruction. Newest first."""
    theirs = Mention.objects.filter(instrument__in=list(instruments), at__gt=since, at__lte=now).values("item_id")
    wanted = Q(kind=Kind.MACRO) | Q(Q(kind=Kind.MOVER) | Q(suspicious=True), pk__in=theirs)
    return Item.objects.filter(wanted, at__gt=since, at__lte=now, importance__gt=0).order_by("-at", "key")


def due_in_words(item: Item) -> str:
    """An earnings date's title already says when."""
    return item.title if item.kind == Kind.EARNINGS else f"{item.title}, {words.when_known(item.at)}"


def next_earnings(instrument: Instrument, now: datetime) -> Item | None:
    dates = Item.objects.filter(kind=Kind.EARNINGS, mentions__instrument=instrument, mentions__at__gt=now)
    return dates.filter(importance__gt=0).order_by("at").first()
