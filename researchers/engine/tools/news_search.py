"""Search headlines by their words: those in the feed, and those that a news source can find."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Annotated

from pydantic import Field

from research.core.clock import end_of
from research.core.errors import InputError
from research.core.text import fenced
from research.feed.headlines import store_headlines
from research.feed.models import Item, Kind
from research.feed.muting import unmuted
from research.feed.search import holding
from research.feed.stories import stories_of
from research.feed.titles import is_news
from research.language.names import aliases
from research.language.tokens import stem, words
from research.market.models import Instrument
from research.market.providers import ask_first
from research.sources.base import SourceError
from research.sources.records import Headline
from researchers.engine.tools.context import ToolContext

HALF_LIFE = timedelta(days=60)
_MOST_TERMS, _FROM_THE_FEED = 6, 500
_FIRST_YEAR = 1990


@dataclass(frozen=True)
class FoundNews:
    items: list[Item]  # Best first.
    failure: str = ""  # Why only the feed was searched.


def search_terms(query: str) -> list[str]:
    return [stem(word) for word in words(query)[:_MOST_TERMS]]


def share_held(terms: list[str], text: str) -> float:
    held = set(map(stem, words(text)))
    return sum(term in held for term in terms) / len(terms)


def merit(terms: list[str], title: str, summary: str, age: timedelta) -> float:
    held = share_held(terms, title) ** 2 + share_held(terms, f"{title} {summary}") / 2
    return float((0.05 + held) * (1 if is_news(title) else 0.5) * 0.5 ** (age / HALF_LIFE))


def press_names(company: Instrument) -> list[str]:
    """At most two, since each costs a search: its name, then its nickname or its ticker."""
    return list(dict.fromkeys([*aliases(company.symbol, company.name), company.symbol.partition(".")[0]]))[:2]


def search_press(query: str, since: datetime, until: datetime) -> tuple[str, list[Headline]]:
    """The source's name, and its headlines less those of muted publishers. Raises SourceError."""
    name, found = ask_first("news_search", lambda source: (source.name, source.news_search(query, since, until)))
    return name, unmuted(found)


def find_news(
    query: str, since: datetime, now: datetime, limit: int, keep: Callable[[str, str], bool] = lambda *text: True
) -> FoundNews:
    """`keep` is given a story's title and summary. Only the best of a source's stories are added to the feed."""
    if not (terms := search_terms(query)):
        raise InputError("Give a word or two to search for.")
    asked, fetched, failure = " ".join(words(query)[:_MOST_TERMS]), [], ""
    try:
        source, stories = search_press(asked, since, now)
    except SourceError as error:
        failure = f"The news search failed, so only the desk's own feed was read. {error}"
    else:
        stories = [story for story in stories if keep(story.title, story.summary)]
        stories.sort(key=lambda story: -merit(terms, story.title, story.summary, now - (story.published_at or since)))
        fetched = [item.pk for item in store_headlines(stories[: 2 * limit], source, now)]
    span = Item.objects.filter(kind=Kind.HEADLINE, at__gt=since, at__lte=now, importance__gt=0).with_symbols()
    in_feed = holding(span, asked.split()).order_by("-at")[:_FROM_THE_FEED]
    items = {
        *span.filter(pk__in=fetched),
        *(item for item in in_feed if share_held(terms, f"{item.title} {item.summary}") == 1),
    }
    best = sorted(
        (item for item in items if keep(item.title, item.summary)),
        key=lambda item: (-merit(terms, item.title, item.summary, now - item.at), item.key),
    )
    return FoundNews(best[:limit], failure)


def search_news(
    context: ToolContext,
    query: Annotated[str, Field(max_length=200)],
    days: Annotated[int, Field(ge=1, le=730)] = 120,
    limit: Annotated[int, Field(ge=1, le=20)] = 10,
    last_day: date | None = None,
) -> str:
    """Headlines that hold every word of the query, best first. Two or three words find most:
    "Nvidia margin". For an earlier period, give its last day."""
    if last_day and last_day.year < _FIRST_YEAR:
        raise InputError(f"Give a day from {_FIRST_YEAR} on.")
    until = min(end_of(min(last_day, context.now.date())), context.now) if last_day else context.now
    found = find_news(query, until - timedelta(days=days), until, limit)
    stories, firsts, lines = stories_of(found.items, until), dict[int, Item](), []
    for item in found.items:
        first = firsts.setdefault(stories[item.pk].id, item) if item.pk in stories else item
        again = "" if first is item else f" (the same story as {context.evidence.ref_of(first.key)})"
        lines.append(context.evidence.item_line(item) + again)
    listing = fenced("\n".join(lines)) if lines else "No headline in that span holds all of those words."
    return f"{found.failure}\n{listing}".strip()
