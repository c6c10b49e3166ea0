"""Bring ratings, closes and scores up to an instant, and say what is missing."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any

from research.analysts.closes import awaiting_closes, fetch_closes
from research.analysts.drafts import ImportCounts
from research.analysts.exchanges import BENCHMARKS, SHANGHAI, benchmark_of, typed_symbol
from research.analysts.fetch import (
    KIND,
    WHOLE_MARKET,
    Progress,
    RatingsFetcher,
    attempts_for,
    is_fresh,
    quietly,
    rating_sources,
)
from research.analysts.models import Board, Report
from research.analysts.outcomes import rescore, undecided
from research.analysts.standings import board, save_board
from research.books.models import Book
from research.core import words
from research.core.calendar import FIRST_DAY
from research.core.errors import InputError
from research.market.clock import current_tape, desk_state
from research.market.models import Bar
from research.market.providers import vendor
from research.sources.base import SourceError
from research.sources.vendors.eastmoney import Eastmoney
from research.sync.models import FAILURES, Fetch
from research.sync.refresh import FOR_A_PAGE

_FRESH_FOR_A_BRIEF = timedelta(minutes=45)


def followed() -> set[str]:
    """Every name that the tape rates. On a live desk, those in a book and those asked about before."""
    if tape := current_tape():
        return set(tape.rated_symbols())
    in_books = {each.symbol for book in Book.objects.all() for each in book.instruments() if each.is_company}
    return in_books | set(Fetch.objects.filter(kind=KIND).values_list("symbol", flat=True))


def sync_ratings(
    now: datetime,
    symbols: Collection[str] = (),
    *,
    a_shares_since: date | None = None,
    force: bool = False,
    progress: Progress = quietly,
) -> ImportCounts:
    """Unless forced, a vendor is asked only for what is stale. A 401 or 403 is raised once the rest is done."""
    check_a_shares(a_shares_since, now)
    fetcher = RatingsFetcher(now, force, progress)
    fetcher.fetch({*followed(), *symbols, *([WHOLE_MARKET] if a_shares_since else [])}, a_shares_since)
    free_closes = _rated() if desk_state().tape_folder else ()
    score(now, also={*symbols, *free_closes}, again=_rated() if force else (), progress=progress)
    progress("Ranking")
    rank(now)
    Board.objects.update(synced_at=now)
    if fetcher.refusal:
        raise fetcher.refusal
    return fetcher.stored


def score(
    now: datetime,
    *,
    only: Collection[str] | None = None,
    also: Collection[str] = (),
    again: Collection[str] = (),
    progress: Progress = quietly,
) -> None:
    """Score what is new or has come due. `also` get their closes too, and `again` are rescored whatever they need."""
    awaiting = awaiting_closes(now)
    symbols = {*awaiting, *undecided(), *_rated(last_traded__isnull=False)}  # A halted stock may trade again.
    if only is not None:
        symbols &= set(only)
    fetch_closes(symbols | set(also), {symbol: awaiting[symbol] for symbol in symbols & set(awaiting)}, now, progress)
    progress(f"Scoring the reports on {words.count(len(symbols | set(again)), 'stock')}")
    rescore(symbols | set(again), now)


def rank(now: datetime) -> None:
    """Store what the pages show."""
    save_board(now)
    Board.objects.update(unpriced=_unpriced(now))


def fetch_recent(symbols: Iterable[str], now: datetime) -> None:
    """Ratings alone, with no closes and no error: a failure is on record, for whoever lists the gaps."""
    RatingsFetcher(now, fresh_for=_FRESH_FOR_A_BRIEF, seconds=FOR_A_PAGE).fetch(symbols)


def complete_records(analysts: Collection[int], now: datetime) -> None:
    """Enough for these analysts' records to be whole, which on a tape takes in names that nobody holds."""
    if desk_state().tape_folder:
        fetch_recent(followed(), now)
    score(now, only=_rated(bylines__analyst__in=analysts))


def catch_up_quietly(symbols: Collection[str], now: datetime) -> None:
    """For a model's tool, which must not wait for a whole live sync."""
    with suppress(SourceError):
        if tape_has_moved(now):
            sync_ratings(now, symbols)
        else:
            fetch_recent(symbols, now)
            score(now, only=symbols, also=symbols)


def _rated(**which: Any) -> set[str]:
    return set(Report.objects.filter(**which).values_list("symbol", flat=True).distinct())


def tape_has_moved(now: datetime) -> bool:
    return bool(desk_state().tape_folder) and board().synced_at != now


def is_due(now: datetime) -> bool:
    if desk_state().tape_folder:
        return tape_has_moved(now)
    return not all(is_fresh(attempt, now) for _, attempt in attempts_for(followed()))


def symbol_to_sync(text: str) -> str:
    if (symbol := typed_symbol(text)) is None:
        raise InputError(f"“{text[:40]}” is not a symbol. Use the ticker, such as AAPL or 600519.")
    return symbol


def check_a_shares(since: date | None, now: datetime) -> None:
    if since:
        vendor(Eastmoney)  # Says why, if this desk may not ask it.
        if not FIRST_DAY <= since <= now.astimezone(SHANGHAI).date():
            raise InputError(f"Choose a first date for A-share reports from {FIRST_DAY.year} to today.")


def failures() -> list[str]:
    """Each way in which a source that is switched on last failed."""
    if not (failed := list(Fetch.objects.filter(kind=KIND, outcome__in=FAILURES).order_by("source", "symbol"))):
        return []
    active = {source.name for source in rating_sources()}
    symbols: dict[str, list[str]] = {}
    for attempt in failed:
        if attempt.source in active:
            symbols.setdefault(attempt.error, []).append(attempt.symbol or "A-shares")
    return [f"Ratings of {words.listed(names, 5)} could not be fetched. {error}" for error, names in symbols.items()]


def _unpriced(now: datetime) -> str:
    """Which results are due and cannot be scored, and why if that is known. Empty if there are none."""
    if not (symbols := list(awaiting_closes(now))):
        return ""
    benchmarks = sorted(set(map(benchmark_of, symbols)))
    absent = [BENCHMARKS[each] for each in benchmarks if not Bar.objects.filter(instrument__symbol=each).exists()]
    cause = f" There are no closes of {words.listed(absent)}." if absent else ""
    failed = Fetch.objects.filter(kind="prices", outcome__in=FAILURES, symbol__in=[*benchmarks, *symbols[:50]])
    error = failed.order_by("symbol", "source").values_list("error", flat=True).first() or ""
    return f"Some reports on {words.listed(symbols, 8)} are not scored, for want of a close.{cause} {error}".strip()


def gaps() -> list[str]:
    return list(filter(None, [*failures(), board().unpriced]))


def summary(stored: ImportCounts) -> dict[str, Any]:
    unsigned = f"{words.count(stored.unsigned, 'rating')} named neither an analyst nor a firm."
    return {
        "added": stored.added,
        "updated": stored.updated,
        "unchanged": stored.unchanged,
        "unknown_ratings": dict(stored.unknown_ratings.most_common()),
        "skipped": [unsigned] if stored.unsigned else [],
        "warnings": gaps(),
        "source_failed": bool(failures()),
    }
