"""Store headlines: sanitized, merged with their copies, and linked to the names they are about."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from hashlib import sha256
from itertools import islice
from urllib.parse import urlsplit

from django.db import transaction

from research.companies.names import known_names
from research.core.text import gives_orders, plain, url_identity, web_url
from research.core.words import has_hour
from research.feed.copies import COPIED_WITHIN, TitleIndex
from research.feed.models import Copy, Item, Kind, Mention, StoryItem
from research.feed.placing import place_items
from research.feed.subjects import subjects_of
from research.feed.titles import is_denial
from research.market.bulk import insert_rows
from research.market.models import Instrument
from research.sources.records import Headline

RELINK = timedelta(days=30)
_BATCH = 500
_CONTENT = ["at", "dated", "title", "summary", "url", "publisher", "suspicious"]


@dataclass
class _Draft:
    item: Item
    site: str
    tags: set[str] = field(default_factory=set)


def store_headlines(headlines: Iterable[Headline], source: str, now: datetime, *, place: bool = True) -> list[Item]:
    """Returns the item that each is now, whether new or merged. With `place` off, call `place_items` afterwards."""
    waiting, stored = iter(sorted(headlines, key=lambda each: each.published_at or now)), []
    while batch := list(islice(waiting, _BATCH)):
        stored += _store_batch(batch, source, now)
    if stored and place:
        place_items()
    return list(dict.fromkeys(stored))


def link_recent(instruments: list[Instrument], now: datetime) -> None:
    """Find names that are new to the desk in the headlines that it already has."""
    names, ids = known_names(instruments), {each.symbol: each.pk for each in instruments}
    recent = Item.objects.filter(kind=Kind.HEADLINE, at__gte=now - RELINK).only("title", "summary", "at")
    found = [(item, subjects_of(item.title, item.summary, names)) for item in recent.iterator()]
    with transaction.atomic():
        _link(found, ids)


def _drafts(headlines: list[Headline], source: str, now: datetime) -> dict[str, _Draft]:
    drafts: dict[str, _Draft] = {}
    for headline in dict.fromkeys(headlines):
        if item := _item(headline, source, now):
            drafts.setdefault(item.key, _Draft(item, plain(headline.site, 120))).tags.update(headline.symbols)
    return drafts


def _item(headline: Headline, source: str, now: datetime) -> Item | None:
    title, summary, url = plain(headline.title, 300), plain(headline.summary, 600), web_url(headline.url)
    if not title or (headline.published_at and headline.published_at > now):
        return None
    identity = url_identity(url) if url else f"{title} {headline.published_at and headline.published_at.date()}"
    if is_denial(title):  # A wire corrects an article at its old address.
        identity += " denial"
    return Item(
        key=f"headline:{sha256(identity.encode()).hexdigest()[:32]}",
        kind=Kind.HEADLINE,
        at=headline.published_at or now,
        dated=headline.published_at is not None,
        title=title,
        summary="" if summary == title else summary,
        url=url,
        publisher=plain(headline.publisher or urlsplit(url).hostname or "", 120).removeprefix("www."),
        source=source,
        # Sanitizing can remove the very markup that gives an attempt away, so the raw text is read too.
        suspicious=any(map(gives_orders, {title, summary, headline.title[:2000], headline.summary[:4000]})),
    )


def _store_batch(headlines: list[Headline], source: str, now: datetime) -> list[Item]:
    """All the reading and comparing comes first, so that the database is locked only for the writes."""
    drafts = _drafts(headlines, source, now)
    known = Item.objects.in_bulk(drafts, field_name="key")
    known |= {copy.key: copy.item for copy in Copy.objects.filter(key__in=drafts).select_related("item")}
    unseen = [draft for key, draft in drafts.items() if key not in known]
    originals, index, new, copies = _stored_originals([draft.item for draft in unseen]), TitleIndex[Item](), [], []
    for draft in unseen:
        if original := originals.get(draft.item.key) or index.find(draft.item.title, draft.item.at):
            copies.append(Copy(key=draft.item.key, item=original))
        else:
            index.add(draft.item.title, draft.item.at, draft.item)
            new.append(draft)
        known[draft.item.key] = original or draft.item
    backdated = [known[key] for key, draft in drafts.items() if _backdate(known[key], draft.item)]
    names, ids = known_names(), dict(Instrument.objects.values_list("symbol", "pk"))
    read = ((known[key], draft.tags) for key, draft in drafts.items())
    subjects = [(item, subjects_of(item.title, item.summary, names, tags)) for item, tags in read]
    with transaction.atomic():
        # Another process may have stored the same headline since we looked; the no-op update returns its id.
        items = [draft.item for draft in new]
        Item.objects.bulk_create(items, update_conflicts=True, unique_fields=["key"], update_fields=["kind"])
        insert_rows(StoryItem, [{"item_id": each.item.pk, "site": each.site} for each in new])
        Copy.objects.bulk_create(copies, ignore_conflicts=True)
        _link(subjects, ids)
        for item in backdated:
            item.save(update_fields=_CONTENT)
            item.mentions.update(at=item.at)
    return [known[key] for key in drafts]


def _stored_originals(items: list[Item]) -> dict[str, Item]:
    """By key, the stored headline that each of these is a copy of, if any. Only those are loaded whole."""
    if not items:
        return {}
    index, times = TitleIndex[int](), [item.at for item in items]
    nearby = Item.objects.filter(kind=Kind.HEADLINE, at__range=(min(times) - COPIED_WITHIN, max(times) + COPIED_WITHIN))
    for title, at, pk in nearby.values_list("title", "at", "pk"):
        index.add(title, at, pk)
    ids = {item.key: found for item in items if (found := index.find(item.title, item.at))}
    stored = Item.objects.in_bulk(set(ids.values()))
    return {key: stored[pk] for key, pk in ids.items() if pk in stored}


def _backdate(item: Item, copy: Item) -> bool:
    """An item is its earliest copy, text included, so that it never shows later words at an earlier time."""
    if is_earlier := copy.at < item.at and (has_hour(copy.at) or not has_hour(item.at)):
        for name in _CONTENT:
            setattr(item, name, getattr(copy, name))
    return is_earlier


def _link(subjects: list[tuple[Item, dict[str, float]]], ids: dict[str, int]) -> None:
    rows = [
        {"item_id": item.pk, "instrument_id": ids[symbol], "relevance": about[symbol], "at": item.at}
        for item, about in subjects
        for symbol in sorted(about.keys() & ids.keys())
    ]
    insert_rows(Mention, rows)
