"""Headlines from public RSS feeds."""

from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from research.core import clock
from research.core.symbols import BROAD_MARKET
from research.sources.feeds import published_after, read_feed
from research.sources.records import Headline, Listing
from research.sources.vendor import Vendor

_GOOGLES_ZONE = ZoneInfo("America/Los_Angeles")


class YahooNews(Vendor):
    name, label, rank = "yahoo_news", "Yahoo headlines", 20
    about = "Headlines on each name."
    terms = "For personal, non-commercial use."
    url = "https://feeds.finance.yahoo.com/rss/2.0/headline"
    headlines_held = 20

    def probe(self) -> None:
        self.headlines(Listing(BROAD_MARKET), clock.wall_now(), clock.wall_now())

    def headlines(self, listing: Listing, since: datetime, now: datetime) -> list[Headline]:
        """Its items carry no ticker, so it is asked for one name at a time."""
        reply = self.client.get(self.url, {"s": listing.symbol, "region": "US", "lang": "en-US"}, conditional=True)
        with self.reading():
            stories = published_after(since, read_feed(reply).stories)
        return [replace(story, symbols=(listing.symbol,)) for story in stories]


class GoogleNews(Vendor):
    name, label, rank = "google_news", "Google News", 40
    about = "News search for topics and studies, and headlines on a name when Yahoo's fail."
    terms = "For personal, non-commercial use in a feed reader."
    url = "https://news.google.com/rss/search"
    interval = 1.0

    def probe(self) -> None:
        self.news_search("stock market", clock.wall_now() - timedelta(days=1), clock.wall_now())

    def headlines(self, listing: Listing, since: datetime, now: datetime) -> list[Headline]:
        return self.news_search(f"{listing.name or listing.symbol} stock", since, now)

    def news_search(self, query: str, since: datetime, now: datetime) -> list[Headline]:
        """A reply holds about 100 headlines, so it is asked for no more than the span."""
        if clock.wall_now() - now < timedelta(days=1):
            span = f"when:{max(0, (clock.wall_now() - since).days) + 1}d"
        else:
            span = f"after:{_googles_day(since, -1)} before:{_googles_day(now, 1)}"
        reply = self.client.get(self.url, {"q": f"{query} {span}", "hl": "en-US", "gl": "US", "ceid": "US:en"})
        with self.reading():
            stories = published_after(since, map(_with_true_time, read_feed(reply).stories))
        # A title ends in its publisher's name, and a description is only links.
        return [
            replace(story, title=story.title.removesuffix(f" - {story.publisher}"), summary="")
            for story in stories
            if story.published_at is None or story.published_at <= now
        ]


def _googles_day(at: datetime, later: int) -> str:
    return (at.astimezone(_GOOGLES_ZONE).date() + timedelta(days=later)).isoformat()


def _with_true_time(story: Headline) -> Headline:
    """Where Google has only a date, it gives midnight in California. Such a story is known at that day's end."""
    local = story.published_at and story.published_at.astimezone(_GOOGLES_ZONE)
    if local and local.time() == time():
        return replace(story, published_at=clock.end_of(local.date(), clock.CHICAGO))
    return story


class _Wire(Vendor):
    url: str
    publisher: str

    def keeps(self, entry: Any) -> bool:
        raise NotImplementedError

    def probe(self) -> None:
        self.wire(clock.wall_now(), clock.wall_now())

    def wire(self, since: datetime, now: datetime) -> list[Headline]:
        reply = self.client.get(self.url, conditional=True)
        with self.reading():
            stories = published_after(since, read_feed(reply, self.keeps).stories)
        return [replace(story, publisher=self.publisher) for story in stories]


class Cnbc(_Wire):
    name, label, publisher, rank = "cnbc", "CNBC", "CNBC", 40
    about = "Top market news."
    terms = "For personal, non-commercial use."
    url = "https://www.cnbc.com/id/100003114/device/rss/rss.html"

    def keeps(self, entry: Any) -> bool:
        return bool(entry.get("metadata_sponsored") != "true")


class FedNews(_Wire):
    name, label, publisher, rank = "fed_news", "Federal Reserve news", "Federal Reserve", 40
    about = "The Fed's releases on monetary policy."
    terms = "US government work, free to use."
    url = "https://www.federalreserve.gov/feeds/press_all.xml"

    def keeps(self, entry: Any) -> bool:
        return any(tag.get("term") == "Monetary Policy" for tag in entry.get("tags", []))
