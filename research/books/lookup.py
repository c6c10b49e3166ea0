"""Ask the sources about many symbols at once, without making anyone wait for thousands of requests."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from operator import methodcaller
from time import monotonic
from typing import TypeVar

from research.books.holdings import MAX_POSITIONS
from research.core.errors import RefusedError
from research.core.symbols import GAUGES, normalise, normalise_or_none, venue_of
from research.core.text import plain
from research.market.instruments import UnknownSymbolError
from research.market.models import Instrument
from research.market.providers import ask_first, sources_for
from research.sources import hosts
from research.sources.base import NotCoveredError, Source, SourceError
from research.sources.records import Listing

T = TypeVar("T")
QUICK_REQUESTS, QUICK_SECONDS = 25, 8
_BATCH, _FAILURES = 100, 3


class LookupSkippedError(SourceError):
    pass


@dataclass
class Lookup:
    """`quick` is for a web request: it stops asking vendors after a few requests or seconds."""

    quick: bool = False
    unknown: dict[str, str] = field(default_factory=dict)  # The reason, by symbol.
    unchecked: set[str] = field(default_factory=set)
    _local: dict[str, bool] = field(default_factory=dict)
    _requests: int = 0
    _failures: int = 0
    _started: float = field(default_factory=monotonic)

    def instruments(self, symbols: Iterable[str]) -> dict[str, Instrument]:
        """Those that a source confirms are stored. Those that could not be checked come back unsaved."""
        wanted = list(dict.fromkeys(symbols))
        known = Instrument.objects.in_bulk(wanted, field_name="symbol")
        new = [symbol for symbol in wanted if symbol not in known]
        listings = {} if self._is_local("listing") else self._in_batches(new)
        ask = self._asker()
        # Foreign listings first: only a source knows whether one is quoted in pence, pounds or dollars.
        for symbol in sorted((each for each in new if each not in listings), key=lambda each: "." not in each):
            try:
                listings[symbol] = ask(symbol)
            except NotCoveredError as error:
                self.unknown[symbol] = str(error)
            except SourceError:
                if self._is_local("listing"):
                    raise
                self.unchecked.add(symbol)
                known[symbol] = _instrument(symbol, Listing(symbol))
        return known | stored(_instrument(symbol, listing) for symbol, listing in listings.items())

    def typed(self, symbols: list[str]) -> dict[str, Instrument]:
        """For symbols that the user typed, where one that is unknown is an error."""
        if len(symbols) > MAX_POSITIONS:
            raise RefusedError(f"A watchlist holds at most {MAX_POSITIONS:,} names.")
        found = self.instruments(map(normalise, symbols))
        if self.unknown:
            raise UnknownSymbolError(self.why_unknown(next(iter(self.unknown))))
        return found

    def why_unknown(self, symbol: str) -> str:
        return (
            f"Unknown symbol {symbol}. {self.unknown[symbol]} "
            "Check the spelling; a listing outside the US needs its suffix, as in VOD.L."
        )

    def symbol_for(self, isin: str) -> str | None:
        with suppress(SourceError):
            for listing in self._ask("search", lambda source: source.search(isin))[:1]:
                return normalise_or_none(listing.symbol)
        return None

    def _in_batches(self, symbols: list[str]) -> dict[str, Listing]:
        """Only what a batch does not confirm is then asked about by itself."""
        found = {each: Listing(each, GAUGES[each]) for each in symbols if each in GAUGES}
        for start in range(0, len(symbols) if len(symbols) > 1 and sources_for("listings") else 0, _BATCH):
            with suppress(SourceError):
                batch = self._ask("listings", methodcaller("listings", symbols[start : start + _BATCH]))
                found |= {listing.symbol: listing for listing in batch}
        return found

    def _asker(self) -> Callable[[str], Listing]:
        if local := [source for source in sources_for("listing") if source.local]:
            return local[0].listing
        return lambda symbol: self._ask("listing", lambda source: source.listing(symbol))

    def _ask(self, kind: str, question: Callable[[Source], T]) -> T:
        is_spent = self._requests >= QUICK_REQUESTS or (self._requests and monotonic() > self._started + QUICK_SECONDS)
        if self._failures >= _FAILURES or (self.quick and is_spent):
            raise LookupSkippedError
        is_remote = not self._is_local(kind) and not self._is_local("listing")
        self._requests += is_remote
        try:
            with hosts.within(QUICK_SECONDS):
                answer = ask_first(kind, question)
        except SourceError as error:
            self._failures += is_remote and not isinstance(error, NotCoveredError) and bool(sources_for(kind))
            raise
        self._failures = 0
        return answer

    def _is_local(self, kind: str) -> bool:
        if kind not in self._local:
            self._local[kind] = all(source.local for source in sources_for(kind)) and bool(sources_for(kind))
        return self._local[kind]


def stored(instruments: Iterable[Instrument]) -> dict[str, Instrument]:
    """The same instruments, each with a row of its own."""
    given = list(instruments)
    Instrument.objects.bulk_create([each for each in given if each.pk is None], ignore_conflicts=True)
    return Instrument.objects.in_bulk([each.symbol for each in given], field_name="symbol")


def _instrument(symbol: str, listing: Listing) -> Instrument:
    venue = venue_of(symbol)
    return Instrument(
        symbol=symbol,
        name=plain(listing.name, 200),
        currency=listing.currency or venue.currency,
        calendar_code=venue.calendar,
        cik=listing.cik,
    )
