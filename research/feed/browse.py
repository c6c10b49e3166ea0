"""Page through the feed, with what the price did after each item."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal

from django.db.models import Exists, OuterRef, Q

from research.core import words
from research.feed.models import Genre, Item, ItemQuerySet, Kind, Mention
from research.feed.search import searched
from research.feed.stories import stories_of
from research.feed.story import Story
from research.market.history import histories
from research.market.models import Instrument


@dataclass(frozen=True)
class Reaction:
    """The move of the first session to close after the item. It is timing, not cause."""

    symbol: str
    day: date
    change: Decimal | None
    awaited: bool


@dataclass(frozen=True)
class FeedRow:
    """One row of the feed: a story under its best headline, or an item that is in none."""

    item: Item
    at: datetime  # Of its latest report.
    story: Story | None
    reactions: list[Reaction]

    @property
    def day(self) -> date:
        return words.local_day(self.at)


def browse(
    now: datetime, about: list[Instrument] | None = None, kind: str = "", query: str = "", *, macro: bool = False
) -> ItemQuerySet:
    """Newest first. `about` None means every item."""
    items = Item.objects.happened(now).filter(importance__gt=0).order_by("-at", "-pk")
    if about is not None and len(about) == 1 and not macro:
        items = items.filter(mentions__instrument=about[0], mentions__at__lte=now).order_by("-mentions__at", "-pk")
    elif about is not None:
        theirs = Q(Exists(Mention.objects.filter(item=OuterRef("pk"), instrument__in=about)))
        items = items.filter(theirs | Q(kind=Kind.MACRO) if macro else theirs)
    return searched(items.filter(kind=kind) if kind else items, query).with_symbols()


def without_comment(items: ItemQuerySet) -> ItemQuerySet:
    """Less opinion, lists, previews, routine notices and advertisements."""
    return items.exclude(kind=Kind.HEADLINE, in_story__genre__in=set(Genre) - {Genre.NEWS})


def entries_of(page: list[Item], wanted: ItemQuerySet, now: datetime) -> list[FeedRow]:
    """A page of the `wanted` items, with each story once: where its latest wanted report stands."""
    stories = stories_of(page, now)
    fits = set(wanted.filter(pk__in=stories).order_by().values_list("pk", flat=True))
    rows: list[tuple[Item, datetime, Story | None]] = []
    for item in page:
        if (story := stories.get(item.pk)) is None:
            rows.append((item, item.at, None))
        elif item.pk == max((each.at, each.pk) for each in story.items if each.pk in fits or each == item)[1]:
            rows.append((next((part.item for part in story.best if part.pk in fits), item), item.at, story))
    return _with_reactions(rows, page, now)


def _with_reactions(rows: list[tuple[Item, datetime, Story | None]], page: list[Item], now: datetime) -> list[FeedRow]:
    known = {mention.instrument.symbol: mention.instrument for item in page for mention in item.mentions.all()}
    starts = [story.first_at if story else at for _, at, story in rows]
    named = [
        [known[symbol] for symbol in ((story.symbols or story.about) if story else item.symbols) if symbol in known][:3]
        for item, _, story in rows
    ]
    since = min(starts, default=now).date() - timedelta(days=7)
    prices = histories({each for instruments in named for each in instruments}, now, since=since)

    def reaction(item: Item, start: datetime, instrument: Instrument) -> Reaction:
        calendar, history = instrument.calendar, prices[instrument.symbol]
        day = calendar.last_completed(start) if item.kind == Kind.MOVER else calendar.next_to_close(start)
        return Reaction(instrument.symbol, day, history.change_on(day), calendar.close_at(day) > now)

    return [
        FeedRow(item, at, story, [reaction(item, start, each) for each in instruments])
        for (item, at, story), start, instruments in zip(rows, starts, named, strict=True)
    ]
