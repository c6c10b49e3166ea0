"""Turn filings, calendars and unusual moves into feed items."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal

from django.db import transaction

from research.companies import forms
from research.companies.models import EarningsDate, Filing
from research.companies.names import display_name
from research.core import words
from research.core.clock import end_of
from research.core.text import gives_orders, plain, web_url
from research.feed.models import STORIED, Item, Kind, Mention, StoryItem
from research.market.history import History, Move
from research.market.models import Instrument
from research.sources.records import MacroRecord, MoverRecord

UNUSUAL, UNUSUAL_ON_VOLUME, HEAVY_VOLUME = 2.0, 1.5, 2.0
COMPUTED = "desk"
GAINERS, LOSERS = "gainers", "losers"
_BATCH = 500

Event = tuple[Item, Instrument | None]


@transaction.atomic
def store_events(events: Iterable[Event]) -> None:
    """Insert or update by key. Filings and ratings then wait for `place_items` to give them a story."""
    unique = list({item.key: (item, instrument) for item, instrument in events}.values())
    Item.objects.bulk_create(
        [item for item, _ in unique],
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=["at", "title", "summary", "url", "importance"],
    )
    Mention.objects.bulk_create(
        [Mention(item=item, instrument=instrument, at=item.at) for item, instrument in unique if instrument],
        update_conflicts=True,
        unique_fields=["item", "instrument"],
        update_fields=["at"],
    )
    waiting = [StoryItem(item=item) for item, _ in unique if item.kind in STORIED]
    StoryItem.objects.bulk_create(waiting, ignore_conflicts=True)


def add_filings(instrument: Instrument, source: str) -> None:
    new = instrument.filings.filter(item=None, form__in=[*forms.FORMS, *(f"{form}/A" for form in forms.FORMS)])
    store_events((filing_item(filing, source), instrument) for filing in new)


def filing_item(filing: Filing, source: str) -> Item:
    instrument = filing.instrument
    return Item(
        key=f"filing:{instrument.symbol}:{filing.accession}",
        kind=Kind.FILING,
        at=filing.accepted_at,
        title=plain(f"{display_name(instrument)} {filing.form}: {forms.meaning(filing)}", 300),
        url=filing.url,
        publisher="SEC EDGAR" if filing.url.startswith("https://www.sec.gov/") else "Company filing",
        source=source,
        importance=forms.importance(filing),
        filing=filing,
    )


def earnings_key(scheduled: EarningsDate) -> str:
    return f"earnings:{scheduled.instrument.symbol}:{scheduled.day}"


def add_earnings(instrument: Instrument, source: str) -> None:
    items = [_earnings_item(each, source) for each in instrument.earnings_dates.all()]
    store_events((item, instrument) for item in items)
    listed = Item.objects.filter(kind=Kind.EARNINGS, mentions__instrument=instrument)
    withdraw(listed.exclude(key__in=[item.key for item in items]))


def _earnings_item(scheduled: EarningsDate, source: str) -> Item:
    instrument = scheduled.instrument
    consensus = []
    if scheduled.eps_estimate is not None:
        consensus.append(f"EPS {words.price(scheduled.eps_estimate, instrument.currency)}")
    if scheduled.revenue_estimate:
        consensus.append(f"revenue {words.large(scheduled.revenue_estimate, instrument.currency)}")
    estimated = " (estimated date)" if scheduled.estimated else ""
    return Item(
        key=earnings_key(scheduled),
        kind=Kind.EARNINGS,
        at=scheduled.at or end_of(scheduled.day, instrument.calendar.zone),
        title=f"{display_name(instrument)} earnings date: {words.day(scheduled.day, year=True)}{estimated}",
        summary=f"Consensus: {', '.join(consensus)}." if consensus else "",
        publisher="Earnings calendar",
        source=source,
        importance=2.5,
    )


def add_macro(records: list[MacroRecord], source: str, now: datetime) -> None:
    items = [
        Item(
            key=f"macro:{record.at:%Y-%m-%d}:{plain(record.name, 100)}",
            kind=Kind.MACRO,
            at=record.at,
            title=plain(record.name, 300),
            url=web_url(record.url),
            publisher=plain(record.publisher, 120) or "Macro calendar",
            source=source,
            importance=2.0,
            suspicious=gives_orders(record.name),
        )
        for record in records
    ]
    store_events((item, None) for item in items)
    if items:
        coming = Item.objects.filter(kind=Kind.MACRO, source=source, at__gt=now)
        withdraw(coming.exclude(key__in=[item.key for item in items]))


def withdraw(items: Iterable[Item]) -> None:
    """Take items out of the feed, such as a date that was moved. One that is cited stays, at no importance."""
    ids = [item.pk for item in items]
    for start in range(0, len(ids), _BATCH):
        batch = Item.objects.filter(pk__in=ids[start : start + _BATCH])
        with transaction.atomic():
            batch.unreferenced().delete()
            batch.update(importance=0)


def add_market_movers(records: list[MoverRecord], source: str, now: datetime) -> None:
    """One item for each side. Its key holds its time, so that a later list never rewrites one that is cited."""
    for side, sign in ((GAINERS, 1), (LOSERS, -1)):
        if moves := sorted((each for each in records if each.change * sign > 0), key=lambda each: -abs(each.change)):
            at = min(now, max(each.at for each in moves))
            named = "; ".join(f"{plain(each.name, 60)} ({each.symbol}) {words.change(each.change)}" for each in moves)
            item = Item(
                key=f"{side}:{at:%Y-%m-%dT%H:%M}",
                kind=Kind.MOVER,
                at=at,
                title=f"The US market's biggest {side} on {words.day(at)}",
                summary=f"{named}.",
                url=f"https://finance.yahoo.com/markets/stocks/{side}/",
                publisher="Yahoo Finance",
                source=source,
                suspicious=gives_orders(named),
            )
            store_events([(item, None)])


def is_unusual(move: Move) -> bool:
    heavy = (move.volume_ratio or 0) >= HEAVY_VOLUME
    return move.times_normal >= (UNUSUAL_ON_VOLUME if heavy else UNUSUAL)


def against_normal(move: Move) -> str:
    """`2.4 times a normal day's move, on 1.9 times its usual volume`."""
    if not move.normal:
        return "with too few closes to say what is normal"
    size = (
        f"{move.times_normal:.1f} times a normal day's move" if move.times_normal >= 1 else "within a normal day's move"
    )
    heavy = move.volume_ratio and move.volume_ratio >= 1.3
    return f"{size}, on {move.volume_ratio:.1f} times its usual volume" if heavy else size


def add_movers(histories: Iterable[History], sessions: int) -> None:
    store_events(
        (_mover_item(history, move), history.instrument)
        for history in histories
        if history.instrument.is_company
        for day in history.days[-sessions:]
        if (move := history.move_on(day)) and is_unusual(move)
    )


def add_trend(history: History, sessions: int, change: Decimal) -> Item:
    """A price fact for a Call to rest on. It is kept out of the feed."""
    instrument, day = history.instrument, history.days[-1]
    verb, close = "rose" if change > 0 else "fell", words.price(history.closes[-1], instrument.currency)
    fields = {
        "kind": Kind.MOVER,
        "at": instrument.calendar.close_at(day),
        "title": f"{instrument} {verb} {words.percent(abs(change))} in the {sessions} sessions to {words.day(day)}",
        "summary": f"It closed at {close}.",
        "publisher": "Computed from daily closes",
        "source": COMPUTED,
        "importance": 0,
    }
    return Item.objects.get_or_create(key=f"trend:{instrument}:{day}:{sessions}", defaults=fields)[0]


def _mover_item(history: History, move: Move) -> Item:
    instrument, closed_at = history.instrument, history.instrument.calendar.close_at(move.day)
    close = words.price(move.close * history.price_factor(closed_at), instrument.currency)
    verb = "rose" if move.change > 0 else "fell"
    return Item(
        key=f"mover:{instrument.symbol}:{move.day}",
        kind=Kind.MOVER,
        at=closed_at,
        title=f"{instrument.symbol} {verb} {words.percent(abs(move.change))} to {close} on {words.day(move.day)}",
        summary=f"{against_normal(move)}.",
        publisher="Computed from daily closes",
        source=COMPUTED,
        importance=min(move.times_normal, 5.0),
    )
