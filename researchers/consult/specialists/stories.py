"""Fetch the news of a span, and tell a story in a line."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from research.core import words
from research.core.text import one_line
from research.feed.headlines import store_headlines
from research.feed.models import Kind
from research.feed.muting import unmuted
from research.feed.story import Story
from research.language.figures import find_figures
from research.language.tokens import sentences, stems
from research.market.models import Instrument
from research.market.providers import ask_first
from research.sources.base import SourceError
from research.sync import kinds
from researchers.consult.findings import Findings
from researchers.engine.tools.news_search import press_names

_MOST_FETCHED, _MORE_THAN_ITS_TITLE, _LONGEST_OPENING = 300, 6, 320
_GIVES_A_CAUSE = frozenset(stems("caused triggered blames sparked culprit"))


def fetch_span(instrument: Instrument | None, since: datetime, until: datetime, now: datetime, topic: str = "") -> None:
    """The feed holds only the last days."""
    if now - since > kinds.NEWS_HISTORY:
        search_span(instrument, since, until, now, topic)


def search_span(
    instrument: Instrument | None, since: datetime, until: datetime, now: datetime, topic: str = ""
) -> None:
    """If the search fails, the feed is still there to answer from."""
    names = press_names(instrument) if instrument else [""]
    # A search wants every word, and the reports may have none of the question's.
    for query in filter(None, dict.fromkeys([*names, *(f"{name} {topic}".strip() for name in names)])):
        _search(query, since, until, now)


def _search(query: str, since: datetime, until: datetime, now: datetime) -> None:
    with suppress(SourceError):
        name, found = ask_first("news_search", lambda source: (source.name, source.news_search(query, since, until)))
        store_headlines(list(unmuted(found))[-_MOST_FETCHED:], name, now)


def tell_story(story: Story, instrument: Instrument | None, found: Findings, opening: str = "") -> None:
    lead = story.lead
    ref = found.evidence.show_item(lead)
    if lead.suspicious:
        return found.listed.append(ref)
    when = words.when_known(lead.at if lead.dated else None)
    return found.say(f"{opening}“{story.headline}” ({story.credit}, {when}).", instrument, [ref])


def tell_its_opening(story: Story, instrument: Instrument | None, found: Findings, *, wants_an_amount: bool) -> None:
    """A title seldom says who or how much. The first lines under it do."""
    items = [part.item for part in story.best if not part.item.suspicious and part.item.kind == Kind.HEADLINE]
    telling = [each for each in items if len(set(stems(each.summary)) - set(stems(each.title))) >= _MORE_THAN_ITS_TITLE]
    telling.sort(key=lambda each: not (wants_an_amount and any(one.currency for one in find_figures(each.summary))))
    for item in telling[:1]:
        opening = one_line(" ".join(sentences(item.summary)[:2]), _LONGEST_OPENING).replace("“", "‘").replace("”", "’")
        found.say(f"The report in {item.publisher} begins “{opening}”", instrument, [found.evidence.show_item(item)])


def tell_the_cause(story: Story, instrument: Instrument | None, found: Findings) -> None:
    """The latest report that gives one, as the first ones seldom know."""
    giving = [part for part in story.reports if _GIVES_A_CAUSE.intersection(stems(part.item.title))]
    if giving:
        tell_story(replace(story, parts=giving[-1:]), instrument, found)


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
