"""Read stories as of an instant."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, timedelta
from math import log2
from typing import Any

from django.db.models import Count, Min, QuerySet, Sum

from research.core.symbols import BROAD_MARKET, TECH_MARKET
from research.feed.models import Genre, Item, Mention, StoryItem, StoryKind
from research.feed.story import Story
from research.feed.subjects import IN_SUMMARY, IN_TITLE
from research.market.models import Instrument

USUAL_OVER = timedelta(days=30)
_LOADED_FOR_EACH = 4
_IDS_AT_ONCE = 5000
EXPLAINS = 1.5  # The weight at which a story may stand beside a move that none of its titles speaks of.


def stories_about(
    instruments: Iterable[Instrument], since: datetime, now: datetime, *, events_only: bool = True
) -> list[Story]:
    """Those with a report on one of these names after `since`, each whole up to `now`. The weightiest first.

    Opinion, lists, previews, notices and advertisements are left out unless `events_only` is off.
    """
    instruments = list(instruments)
    mentions = Mention.objects.filter(instrument__in=instruments, at__gt=since, at__lte=now, relevance__gt=IN_SUMMARY)
    parts = StoryItem.objects.filter(item__importance__gt=0)
    stories = (parts.filter(genre=Genre.NEWS) if events_only else parts).values_list("story", flat=True)
    found = _load(_among(stories, "item", mentions.values_list("item_id", flat=True)), now)
    symbols = {each.symbol for each in instruments}

    def weight(story: Story) -> float:
        recent = story.between(since) or story
        return max((recent.weight_for(symbol) for symbol in recent.about if symbol in symbols), default=0)

    return sorted(found, key=lambda story: (-weight(story), -story.last_at.timestamp(), story.lead.key))


def top_stories(
    instruments: Iterable[Instrument], weights: Mapping[str, float], since: datetime, now: datetime, most: int
) -> list[Story]:
    """The weightiest for a book. A rough count picks the few worth loading, so it stays quick on a large feed."""
    mentions = Mention.objects.filter(instrument__in=list(instruments), at__gt=since, at__lte=now)
    reports = mentions.filter(relevance__gt=IN_SUMMARY, item__in_story__genre=Genre.NEWS, item__importance__gt=0)
    counts = list(reports.values_list("item__in_story__story", "instrument__symbol").annotate(Sum("item__importance")))
    on_name = Counter(symbol for _, symbol, _ in counts)
    counts.sort(key=lambda each: -each[2] * size_factor(weights.get(each[1], 0)) / log2(2 + on_name[each[1]]))
    stories = _load([story for story, _, _ in counts[: _LOADED_FOR_EACH * most]], now)
    return for_book(stories, weights, since)[:most]


def stories_of(items: Iterable[Item], now: datetime) -> dict[int, Story]:
    """By item id: the story that each is part of. A calendar date or a computed move is in none."""
    stories = _among(StoryItem.objects.values_list("story", flat=True), "item", (item.pk for item in items))
    return {part.pk: story for story in _load(stories, now) for part in story.parts}


def for_book(stories: Iterable[Story], weights: Mapping[str, float], since: datetime) -> list[Story]:
    """By what was reported after `since`, and the size of the positions that it touches."""
    return sorted(stories, key=lambda story: -pull_on(story.between(since) or story, weights))


def pull_on(story: Story, weights: Mapping[str, float]) -> float:
    """A story's weight for a book."""
    pulls = [story.weight_for(each) * size_factor(weights[each]) for each in story.about if each in weights]
    return float(max(pulls) + (sum(pulls) - max(pulls)) / 4) if pulls else 0.0


def size_factor(weight: float) -> float:
    """1 for a tenth of the book, and about half for a name that is only watched."""
    return float(0.55 + 1.4 * abs(weight) ** 0.5)


def is_of_the_market(story: Story) -> bool:
    return bool(story.symbols) and set(story.symbols) <= {BROAD_MARKET, TECH_MARKET}


def stories_behind(instrument: Instrument, day: date, change: float, now: datetime) -> list[Story]:
    """Those whose timing lets them explain that session's move, best first. None is a good answer."""
    calendar = instrument.calendar
    stories = stories_about([instrument], calendar.close_at(calendar.shift(day, -1)), min(now, calendar.close_at(day)))
    return behind_move(stories, instrument, day, change)


def behind_move(stories: Iterable[Story], instrument: Instrument, day: date, change: float) -> list[Story]:
    """As `stories_behind`, among stories that are already loaded. Each is cut to what came between the two closes."""
    calendar, found = instrument.calendar, []
    start, end = calendar.close_at(calendar.shift(day, -1)), calendar.close_at(day)
    for whole in stories:
        story = whole.between(start, end)
        if not story or instrument.symbol not in story.symbols or not story.is_event:
            continue
        if story.kind == StoryKind.PRICE and instrument.is_company and _tells_only_of_a_move(story):
            continue
        says = _agreement(story, instrument, 1 if change > 0 else -1)
        # One that broke that day is as large as it turned out to be. What the market had heard already counts for less.
        broke = whole.main_wave.first_at > start
        weight = (whole if broke and whole.main_wave.first_at <= end else story).weight_for(instrument.symbol)
        weight *= 1 if broke or story.voices >= whole.voices / 2 else 0.6
        is_rare = story.usual.get(instrument.symbol, 0) < 1 and story.breadth(instrument.symbol) >= 0.9
        if says > 0 or (says == 0 and (weight >= EXPLAINS or is_rare) and not _cuts_the_other_way(story, change)):
            found.append((weight * (2 if says else 1), story))
    return [story for _, story in sorted(found, key=lambda each: -each[0])]


def _tells_only_of_a_move(story: Story) -> bool:
    return sum(not term[0].isdigit() for term in story.best[0].terms.split()) < 5


def _agreement(story: Story, instrument: Instrument, way: int) -> int:
    """The titles that say that it went this way, less those that say otherwise of it, and not of another company."""
    agreed = int(story.kind == StoryKind.RATING and ("+upgrade" if way > 0 else "+downgrade") in story.terms)
    for part in story.reports:
        is_its_own = not instrument.is_company or story.relevance.get(part.pk, {}).get(instrument.symbol) == IN_TITLE
        agreed += part.direction * way if is_its_own else max(part.direction * way, 0)
    return agreed


def _cuts_the_other_way(story: Story, change: float) -> bool:
    """A launch does not explain a fall, nor an outage a rise."""
    if story.kind == StoryKind.RATING:
        return ("+downgrade" if change > 0 else "+upgrade") in story.terms
    return story.kind in ((StoryKind.OUTAGE,) if change > 0 else (StoryKind.PRODUCT, StoryKind.BUSINESS))


def _among(rows: "QuerySet[Any, Any]", field: str, ids: Iterable[int | None]) -> Iterator[Any]:
    """By lists of ids. Nested in one query, these steps take PostgreSQL minutes until it has analysed a new feed."""
    wanted = sorted({each for each in ids if each is not None})
    for start in range(0, len(wanted), _IDS_AT_ONCE):
        yield from rows.filter(**{f"{field}__in": wanted[start : start + _IDS_AT_ONCE]})


def _load(ids: Iterable[int | None], now: datetime) -> list[Story]:
    so_far = StoryItem.objects.filter(item__at__lte=now, item__importance__gt=0).select_related("item")
    known = list(_among(so_far, "story", ids))
    parts = defaultdict(list)
    for part in sorted(known, key=lambda part: (part.item.at, part.item.key)):
        parts[part.story or 0].append(part)
    if not parts:
        return []
    relevance: dict[int, dict[str, float]] = defaultdict(dict)
    mentions = Mention.objects.values_list("item_id", "instrument__symbol", "relevance")
    for item_id, symbol, share in _among(mentions, "item", (part.pk for part in known)):
        relevance[item_id][symbol] = share
    usual = _usual_coverage({symbol for about in relevance.values() for symbol in about}, now)
    return [Story(story, its_parts, relevance, usual) for story, its_parts in parts.items()]


def _usual_coverage(symbols: set[str], now: datetime) -> dict[str, float]:
    """Items a day, over as much of the last month as the desk has followed each name."""
    recent = Mention.objects.filter(instrument__symbol__in=symbols, at__gt=now - USUAL_OVER, at__lte=now)
    counts = recent.values_list("instrument__symbol").annotate(Count("at"), Min("at"))
    return {symbol: count / max((now - first).days + 1, 7) for symbol, count, first in counts}
