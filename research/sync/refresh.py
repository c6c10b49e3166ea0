"""Fetch what is new. A source's failure is recorded and never raised: a brief lists it as a gap."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from research.books.models import Book
from research.companies.sectors import without_sector
from research.core import clock
from research.core.symbols import BROAD_MARKET, FUTURES, GAUGES, REGIME_SYMBOLS, TECH_MARKET
from research.feed import events
from research.feed.headlines import link_recent
from research.feed.placing import place_items
from research.market.actions import follow_symbol_changes
from research.market.clock import current_tape
from research.market.history import USUAL_SESSIONS, histories
from research.market.holidays import learn_holidays
from research.market.instruments import UnknownSymbolError, instrument_for, learn_symbols, store_listing
from research.market.models import Instrument
from research.market.rates import rate_symbols
from research.market.store import admit_quotes
from research.sources.records import Listing
from research.sync import attempts, kinds
from research.sync.dividends import find_unlisted_dividends, withdraw_explained_moves
from research.sync.filings import read_filings
from research.sync.freshness import edition_of
from research.sync.kinds import DataKind
from research.sync.models import Fetch, Outcome
from research.sync.news_gaps import fill_gaps
from research.sync.releases import fetch_releases
from research.sync.rounds import Rounds, Wanted

MOVER_SESSIONS = 6
# Seconds for fetching, while sources answer. What is left over is a gap, and the next refresh goes on with it.
FOR_A_PAGE, FOR_A_BRIEF = 20.0, 90.0


def refresh(
    instruments: Sequence[Instrument],
    now: datetime,
    wanted: Sequence[DataKind] = kinds.EVERYTHING,
    seconds: float = FOR_A_BRIEF,
) -> None:
    """Bring these kinds of data on these names up to `now`."""
    _refresh(dict.fromkeys(wanted, instruments), now, seconds)


def _refresh(wanted: Wanted, now: datetime, seconds: float) -> None:
    if kinds.PRICES in wanted and current_tape():  # They cost nothing there, and a split's morning needs them.
        wanted = {kinds.ANNOUNCEMENTS: wanted[kinds.PRICES], **wanted}
    rounds = Rounds(wanted, now)
    names = {each.pk: each.name for each in rounds.instruments if each.symbol in rounds.symbols_seen}
    rounds.run(seconds)
    if new := [each for each in rounds.instruments if names.get(each.pk) != each.name]:
        link_recent(new, now)
    place_items()
    priced = rounds.fetched(kinds.PRICES)
    paid = find_unlisted_dividends(rounds.instruments, now, MOVER_SESSIONS) if kinds.WIRE in wanted else []
    if priced or paid:
        _read_closes([*priced, *paid], now, priced)
    if wanted.get(kinds.QUOTES) and not any(source.local for source in rounds.sources):
        admit_quotes(list(wanted[kinds.QUOTES]), now)
    if kinds.FILINGS in wanted and kinds.FACTS in wanted:
        fetch_releases(list(wanted[kinds.FACTS]), now, FOR_A_PAGE)
    if renamed := follow_symbol_changes(rounds.instruments, now):
        _refresh({kind: [each for each in renamed if each in wanted[kind]] for kind in wanted}, now, FOR_A_PAGE)


def _read_closes(instruments: list[Instrument], now: datetime, answered: list[Instrument]) -> None:
    """What closes reveal: holidays and unusual moves. Only names whose source has just answered show a holiday."""
    recent = histories(instruments, now, USUAL_SESSIONS + MOVER_SESSIONS)
    learn_holidays([recent[each.symbol] for each in answered], now)
    events.add_movers(recent.values(), MOVER_SESSIONS)
    withdraw_explained_moves(recent.values(), MOVER_SESSIONS)


def available(symbols: Iterable[str]) -> list[Instrument]:
    """Those of the symbols that some source carries. A tape is not opened again for one that it lacked."""
    wanted, tape = list(dict.fromkeys(symbols)), current_tape()
    found = Instrument.objects.in_bulk(wanted, field_name="symbol")
    if new := set(wanted) - set(found):
        edition = edition_of(tape) if tape else ""
        lacked = Fetch.objects.filter(kind="listing", symbol__in=new, edition=edition).values_list("symbol", flat=True)
        if new := new - set(lacked):
            learn_symbols(symbol for symbol in new if symbol not in GAUGES and not symbol.endswith("=X"))
        for symbol in sorted(new):
            try:
                is_rate = symbol.endswith("=X") and not tape
                found[symbol] = store_listing(Listing(symbol)) if is_rate else instrument_for(symbol)
            except UnknownSymbolError:
                if tape:
                    fields = {"outcome": Outcome.NOT_COVERED, "tried_at": clock.wall_now(), "edition": edition}
                    attempts.save([Fetch(kind="listing", symbol=symbol, source=tape.name, **fields)])
    return [found[symbol] for symbol in wanted if symbol in found]


def _context_of(books: Sequence[Book]) -> list[Instrument]:
    """The gauges of the market, and the books' benchmarks, exchange rates and names that decisions are scored on."""
    rates = set()
    for book in books:
        rates |= rate_symbols(book.currencies(), book.currency)
    decided = Instrument.objects.filter(decisions__book__in=books).values_list("symbol", flat=True)
    return available([*REGIME_SYMBOLS, *(book.benchmark for book in books), *sorted(rates), *decided])


def refresh_prices(book: Book, now: datetime) -> None:
    refresh([*book.instruments(), *_context_of([book])], now, [kinds.PRICES, kinds.QUOTES], FOR_A_PAGE)
    _follow_currencies([book], now, FOR_A_PAGE)
    if current_tape():  # Elsewhere it is a request for each name, which can wait for the next brief or refresh.
        _find_sectors(book.instruments(), now)


def refresh_for_review(book: Book, now: datetime, also: Sequence[Instrument] = ()) -> None:
    names = book.instruments()
    refresh([*names, *_context_of([book]), *also], now, [kinds.PRICES], FOR_A_PAGE)
    _find_sectors(names, now)


def _find_sectors(names: Sequence[Instrument], now: datetime) -> None:
    """The SEC's code serves where no vendor has a profile."""
    for kind in (kinds.PROFILE, kinds.INDUSTRY_CODE):
        if missing := without_sector(names):
            refresh(missing, now, [kind], FOR_A_PAGE)


def refresh_book(book: Book, now: datetime, since: datetime) -> None:
    """All that a brief needs."""
    refresh_books([book], now, since, FOR_A_BRIEF)


def refresh_books(books: Sequence[Book], now: datetime, since: datetime, seconds: float) -> None:
    """A tape's wire holds all its news, so it is asked about a name only when that is new to it."""
    shared = {each.pk: each for book in books for each in book.instruments()}
    names = list(shared.values())
    context = [shared.get(each.pk, each) for each in _context_of(books)]
    in_the_news = [*names, *(each for each in context if each.symbol in (BROAD_MARKET, TECH_MARKET))]
    wanted = dict.fromkeys(kinds.EVERYTHING, names) | {
        kinds.PRICES: [*context, *names],
        kinds.QUOTES: [*context, *names, *available(FUTURES)],
    }
    if current_tape() is None:
        _refresh(wanted | {kinds.HEADLINES: in_the_news}, now, seconds)
        fill_gaps(names, since, now, FOR_A_PAGE)
        _follow_currencies(books, now, FOR_A_PAGE)
        _find_sectors(names, now)
        read_filings(names, since, now, FOR_A_PAGE)
        return
    wire = Fetch.objects.filter(kind=kinds.WIRE.name, outcome=Outcome.OK)
    was_read = wire.exists()
    _refresh(wanted, now, seconds)
    read_filings(names, since, now, FOR_A_PAGE)
    if not was_read and (whole := wire.first()):  # Its first reading has just answered for every name.
        row = {"kind": kinds.HEADLINES.name, "source": whole.source, "tried_at": now, "edition": whole.edition}
        attempts.save([attempts.noted(Fetch(symbol=symbol, **row), None) for symbol in {x.symbol for x in in_the_news}])
    asked = set(Fetch.objects.filter(kind=kinds.HEADLINES.name).values_list("symbol", flat=True))
    if missed := [each for each in in_the_news if each.symbol not in asked]:
        refresh(missed, now, [kinds.HEADLINES])


def _follow_currencies(books: Sequence[Book], now: datetime, seconds: float) -> None:
    """A name's first prices may show that it trades in another currency than its suffix suggests."""
    rates = {each.symbol: each for each in _context_of(books) if each.symbol.endswith("=X")}
    asked = set(Fetch.objects.filter(kind=kinds.PRICES.name, symbol__in=rates).values_list("symbol", flat=True))
    if new := [each for symbol, each in rates.items() if symbol not in asked]:
        refresh(new, now, [kinds.PRICES], seconds)
