"""For each kind of data: how to ask a source for what is new, where the answer goes, and how long it stays fresh."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction

from research.companies import store as companies
from research.companies.sectors import store_industry_code
from research.companies.statements import METRICS
from research.core.clock import end_of
from research.feed import events
from research.feed.headlines import store_headlines
from research.feed.muting import unmuted
from research.market import basis
from research.market.actions import drop_postponed, store_announcements
from research.market.instruments import complete_listing
from research.market.models import Instrument
from research.market.store import store_prices, store_quotes
from research.sources import records
from research.sources.base import Source, SourceError
from research.sync.news_gaps import note_gap

PRICE_HISTORY = timedelta(days=5 * 366)
NEWS_HISTORY = timedelta(days=10)
OVERLAP = timedelta(days=7)  # Picks up a close that the vendor filled in late.
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


@dataclass(frozen=True)
class Request:
    """Fetching runs in a thread of its own and must not touch the database: all that it needs is here."""

    source: Source
    instruments: list[Instrument]
    last: datetime | None  # The last success, unless the clock has gone back or the tape has changed since.
    now: datetime
    last_close: date | None = None
    split_days: frozenset[date] = frozenset()
    expects_split: bool = False  # One is announced, and not yet listed with the prices.

    @property
    def instrument(self) -> Instrument:
        return self.instruments[0]

    @property
    def news_since(self) -> datetime:
        """A feed may list a story hours after the time that it gives for it."""
        seen = self.last and self.last - (timedelta() if self.source.local else DAY)
        return max(seen or self.now - NEWS_HISTORY, self.now - NEWS_HISTORY)

    def is_news(self, known_at: datetime) -> bool:
        """Whether a tape's row of this time may not be stored yet. A vendor can add old rows at any time."""
        return not (self.source.local and self.last) or known_at > self.last


@dataclass(frozen=True)
class DataKind:
    name: str  # The method of `Source` that gives it.
    label: str
    fetch: Callable[[Request], Any]
    store: Callable[[Request, Any], object]
    fresh_for: timedelta
    per_name: bool = True  # Then one source's answer is enough. Otherwise every source is asked.
    together: bool = False  # One request serves all the names.
    companies_only: bool = False
    timeless: bool = False  # A tape's answer does not depend on the clock.
    uncovered_for: timedelta = 3 * DAY  # How long "not covered" is believed.


def _fetch_prices(request: Request) -> records.Prices:
    listing, now, start = request.instrument.listing, request.now, (request.now - PRICE_HISTORY).date()
    if request.last and request.last_close:
        since = min(request.last.date(), request.last_close)
        if request.source.local:
            recent = request.source.prices(listing, since, now)
            return replace(recent, splits=[each for each in recent.splits if each.day >= since])
        recent = request.source.prices(listing, max(start, since - OVERLAP), now)
        # Around a split, vendors revise the past, so a new one has all of it read again.
        if not _new_split_days(request, recent):
            return recent
    return request.source.prices(listing, start, now)


def _new_split_days(request: Request, prices: records.Prices) -> list[date]:
    """A split stays new until a close in the new shares is stored."""
    last_close = request.last_close or date.min
    return [each.day for each in prices.splits if each.day not in request.split_days or each.day > last_close]


@transaction.atomic
def _store_prices(request: Request, prices: records.Prices) -> None:
    instrument = request.instrument
    if request.last_close and not request.source.local and basis.is_rebased(instrument, prices):
        # A vendor may adjust its history before it lists the split. Stored as it came, that would be a crash.
        if not (split_days := _new_split_days(request, prices)):
            raise SourceError(f"Past closes of {instrument} have changed, and no split explains it yet.")
        if all(bar.day < max(split_days) for bar in prices.bars):
            prices = replace(prices, bars=[])  # Only a close in the new shares shows which of the two is right.
    store_prices(instrument, prices, request.source.name, request.now)
    if request.expects_split:
        drop_postponed(instrument)


def _store_announcements(request: Request, found: list[records.ActionRecord]) -> None:
    is_coming = any(request.is_news(end_of(each.day)) or isinstance(each, records.SymbolChangeRecord) for each in found)
    if is_coming or not request.source.local:
        store_announcements(request.instrument, found, request.source.name, request.now)


def _store_headlines(request: Request, found: list[records.Headline]) -> None:
    store_headlines(unmuted(found), request.source.name, request.now, place=False)
    note_gap(request.instrument, found, request.source.headlines_held, request.last or request.news_since)


def _store_filings(request: Request, found: list[records.FilingRecord]) -> None:
    if new := [each for each in found if request.is_news(each.accepted_at)]:
        companies.store_filings(request.instrument, new)
        events.add_filings(request.instrument, request.source.name)


def _store_facts(request: Request, found: list[records.FactRecord]) -> None:
    if not request.source.local:  # A large filer has hundreds of tags that nothing reads.
        read = {tag for tags in METRICS.values() for tag in tags}
        found = [each for each in found if each.tag in read]
    days = {day for day in {each.filed_on for each in found} if request.is_news(end_of(day))}
    if new := [each for each in found if each.filed_on in days]:
        companies.store_facts(request.instrument, new)


def _store_earnings(request: Request, found: list[records.EarningsRecord]) -> None:
    companies.store_earnings(request.instrument, found, request.now)
    events.add_earnings(request.instrument, request.source.name)


PRICES = DataKind("prices", "Prices", _fetch_prices, _store_prices, 30 * MINUTE, uncovered_for=HOUR)
QUOTES = DataKind(
    "quotes",
    "Quotes",
    lambda r: r.source.quotes([each.listing for each in r.instruments], r.now),
    lambda r, found: store_quotes(found, r.source.name),
    2 * MINUTE,
    together=True,
    uncovered_for=HOUR,
)
WIRE = DataKind(
    "wire",
    "Market news",
    lambda r: r.source.wire(r.news_since, r.now),
    lambda r, found: store_headlines(unmuted(found), r.source.name, r.now, place=False),
    10 * MINUTE,
    per_name=False,
)
HEADLINES = DataKind(
    "headlines",
    "Headlines",
    lambda r: r.source.headlines(r.instrument.listing, r.news_since, r.now),
    _store_headlines,
    30 * MINUTE,
)
REGISTRATION = DataKind(
    "registration",
    "Registered names",
    lambda r: r.source.registration(r.instrument.listing),
    lambda r, found: complete_listing(r.instrument, found),
    30 * DAY,
    companies_only=True,
)
FILINGS = DataKind(
    "filings",
    "Filings",
    lambda r: r.source.filings(r.instrument.listing, r.now),
    _store_filings,
    30 * MINUTE,
    companies_only=True,
)
FACTS = DataKind(
    "facts",
    "Reported figures",
    lambda r: r.source.facts(r.instrument.listing, r.now),
    _store_facts,
    14 * DAY,
    companies_only=True,
)
EARNINGS = DataKind(
    "earnings",
    "Earnings dates",
    lambda r: r.source.earnings(r.instrument.listing, r.now),
    _store_earnings,
    DAY,
    companies_only=True,
    timeless=True,
)
ANNOUNCEMENTS = DataKind(
    "announcements",
    "Coming splits and dividends",
    lambda r: r.source.announcements(r.instrument.listing, r.now),
    _store_announcements,
    DAY,
    companies_only=True,
)
PROFILE = DataKind(
    "profile",
    "Profiles",
    lambda r: r.source.profile(r.instrument.listing),
    lambda r, found: companies.store_profile(r.instrument, found, r.source.name, r.now),
    30 * DAY,
    companies_only=True,
    timeless=True,
    uncovered_for=30 * DAY,
)
INDUSTRY_CODE = DataKind(
    "industry_code",
    "Industry codes",
    lambda r: r.source.industry_code(r.instrument.listing),
    lambda r, found: store_industry_code(r.instrument, found, r.source.name, r.now),
    90 * DAY,
    companies_only=True,
    uncovered_for=30 * DAY,
)
MACRO = DataKind(
    "macro",
    "The macro calendar",
    lambda r: r.source.macro(r.now),
    lambda r, found: events.add_macro(found, r.source.name, r.now),
    DAY,
    per_name=False,
    timeless=True,
)
MOVERS = DataKind(
    "movers",
    "Market movers",
    lambda r: r.source.movers(r.now),
    lambda r, found: events.add_market_movers(found, r.source.name, r.now),
    HOUR,
    per_name=False,
)
EVERYTHING = (PRICES, QUOTES, WIRE, REGISTRATION, FILINGS, MOVERS, EARNINGS, ANNOUNCEMENTS, MACRO, FACTS, PROFILE)
# Each source is asked in this order, so that what a brief needs most is in hand if time runs out.
BY_URGENCY = (QUOTES, PRICES, HEADLINES, *EVERYTHING[2:], INDUSTRY_CODE)
