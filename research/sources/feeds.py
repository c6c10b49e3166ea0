"""Read an RSS or Atom feed."""

from calendar import timegm
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from typing import Any
from urllib.parse import urlsplit

from research.core.text import web_url
from research.sources.base import SourceError
from research.sources.client import VendorReply
from research.sources.records import Headline
from research.sources.vendor import Vendor, VendorAccess

MAX_FEED_BYTES = 5_000_000
MAX_ENTRIES = 500


@dataclass(frozen=True)
class Feed:
    title: str
    stories: list[Headline]


def read_feed(reply: VendorReply, keep: Callable[[Any], bool] = bool, base: str = "") -> Feed:
    """`keep` chooses among feedparser's entries. Relative links are read against `base`."""
    import feedparser

    # A stream, because feedparser takes bytes or text for the name of a file to open.
    headers = {"content-type": reply.content_type or "application/xml", "content-location": base}
    parsed = feedparser.parse(BytesIO(reply.content), response_headers=headers)
    if not parsed.get("version") or (parsed.bozo and not parsed.entries and not parsed.feed):
        raise SourceError(f"{reply.host} did not answer with an RSS or Atom feed.")
    return Feed(parsed.feed.get("title", ""), [_story(each) for each in parsed.entries[:MAX_ENTRIES] if keep(each)])


def _story(entry: Any) -> Headline:
    written = entry.get("published_parsed") or dict(entry).get("updated_parsed")
    origin = entry.get("source", {})
    return Headline(
        title=entry.get("title", ""),
        url=entry.get("link", ""),
        published_at=datetime.fromtimestamp(timegm(written), UTC) if written and 1970 < written[0] < 9999 else None,
        summary=entry.get("summary", ""),
        publisher=origin.get("title", ""),
        site=urlsplit(web_url(origin.get("href", ""))).hostname or "",
    )


def published_after(since: datetime, stories: Iterable[Headline]) -> list[Headline]:
    """Feeds are unsorted and can hold stories that are months old. An undated one is kept, and labelled later."""
    return [story for story in stories if story.published_at is None or story.published_at > since]


class UserFeed(Vendor):
    """A feed at an address that a user gave."""

    terms = "The publisher's own."

    def __init__(self, name: str, label: str, url: str, access: VendorAccess | None = None) -> None:
        super().__init__(access)
        self.name, self.label, self.url = name, label, url
        self.about = f"Your own feed, from {urlsplit(url).hostname}."

    def read(self) -> Feed:
        reply = self.client.get(self.url, max_bytes=MAX_FEED_BYTES, conditional=True, from_user=True)
        address = urlsplit(self.url)
        with self.reading():
            return read_feed(reply, base=f"{address.scheme}://{address.netloc.rpartition('@')[2]}{address.path}")

    def probe(self) -> None:
        self.read()

    def wire(self, since: datetime, now: datetime) -> list[Headline]:
        return published_after(since, self.read().stories)
