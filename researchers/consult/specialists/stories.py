"""Fetch the news of a span, and tell a story in a line."""

from collections import Counter
from contextlib import suppress
from datetime import datetime

from research.core import words
from research.feed.headlines import store_headlines
from research.feed.story import Story
from research.language.tokens import stems
from research.market.models import Instrument
from research.sources.base import SourceError
from research.sync import kinds
from researchers.consult.findings import Findings
from researchers.engine.tools.news_search import press_names, search_press

_MOST_FETCHED = 300


def fetch_span(instrument: Instrument | None, since: datetime, until: datetime, now: datetime) -> None:
    """The feed holds only the last days."""
    if now - since > kinds.NEWS_HISTORY:
        search_span(instrument, since, until, now)


def search_span(instrument: Instrument | None, since: datetime, until: datetime, now: datetime) -> None:
    """If the search fails, the feed is still there to answer from."""
    for query in press_names(instrument) if instrument else ():
        search_words(query, since, until, now)


def search_words(query: str, since: datetime, until: datetime, now: datetime) -> None:
    with suppress(SourceError):
        name, found = search_press(query, since, until)
        store_headlines(found[-_MOST_FETCHED:], name, now)


def tell_story(story: Story, instrument: Instrument | None, found: Findings, opening: str = "") -> None:
    lead = story.lead
    ref = found.evidence.show_item(lead)
    if lead.suspicious:
        return found.listed.append(ref)
    when = words.when_known(lead.at if lead.dated else None)
    return found.say(f"{opening}“{story.headline}” ({story.credit}, {when}).", instrument, [ref])


def tell_more(story: Story, instrument: Instrument | None, most: int, found: Findings) -> None:
    """The reports that add most of what many of them say, and the lead does not."""
    titles = {part.item: set(stems(part.item.title)) for part in story.reports if not part.item.suspicious}
    unsaid = Counter(word for words_of in titles.values() for word in words_of - set(stems(story.headline)))
    for _ in range(most if titles else 0):
        item = max(titles, key=lambda each: sum(unsaid[word] ** 2 for word in titles[each] if unsaid[word] > 1))
        if all(unsaid[word] < 2 for word in titles[item]):
            return
        when = words.when_known(item.at if item.dated else None)
        found.say(f"“{item.title}” ({item.publisher}, {when}).", instrument, [found.evidence.show_item(item)])
        unsaid = Counter({word: count for word, count in unsaid.items() if word not in titles[item]})
