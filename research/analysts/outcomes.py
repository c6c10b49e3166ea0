"""Measure each report against its benchmark, and decide which reports count."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import cache
from typing import Any

from django.db import transaction
from django.db.models import Min

from research.analysts.exchanges import benchmark_of, calendar_of
from research.analysts.models import EXCESS_FIELDS, HORIZONS, Byline, Report
from research.analysts.ratings import DIRECTIONS
from research.analysts.standings import outdate_board
from research.market.bulk import batches, update_rows
from research.market.history import histories
from research.market.models import Instrument
from research.sync.models import FAILURES, Fetch, Outcome

REPEAT_SESSIONS = 21
SILENT_SESSIONS = 21  # With no close for this long, a stock has stopped trading.
_SYMBOLS_AT_ONCE = 100


def excess_return(stock: tuple[float, float], benchmark: tuple[float, float]) -> float:
    """From (entry, exit) closes. Rounded, so that float noise cannot turn a tie into a win."""
    return round(stock[1] / stock[0] - benchmark[1] / benchmark[0], 12)


def undecided() -> set[str]:
    """The symbols with a report that has not yet been looked at."""
    return set(Byline.objects.filter(counted=None).values_list("report__symbol", flat=True).distinct())


def rescore(symbols: Iterable[str], now: datetime) -> None:
    """From the stored closes. Only what differs is written."""
    by_benchmark = defaultdict(list)
    for symbol in sorted(symbols):
        by_benchmark[benchmark_of(symbol)].append(symbol)
    for benchmark, names in by_benchmark.items():
        for batch in batches(names, _SYMBOLS_AT_ONCE):
            results, recounted = _measure(batch, benchmark, now), _count(batch)
            if results or recounted:
                _save(results, recounted)


def _measure(symbols: list[str], benchmark: str, now: datetime) -> list[tuple[Any, ...]]:
    """The four excess returns, the last day traded and the id, for each report where one has changed."""
    reports = Report.objects.filter(symbol__in=symbols, grade__in=DIRECTIONS, entry_day__isnull=False).known(now)
    if (first := reports.aggregate(first=Min("entry_day"))["first"]) is None:
        return []
    calendar = calendar_of(benchmark)
    sessions = calendar.between(first, calendar.last_completed(now))
    place_of = {day: place for place, day in enumerate(sessions)}
    found = histories(Instrument.objects.filter(symbol__in=[*symbols, benchmark]), now, since=first)
    closes: dict[str, dict[date, float]] = defaultdict(dict)
    for symbol, history in found.items():
        closes[symbol] = dict(zip(history.days, map(float, history.closes), strict=True))

    changed, market = [], closes[benchmark]
    stopped = _stopped(closes, sorted(market), now)
    for pk, symbol, entry, *before in reports.values_list("pk", "symbol", "entry_day", *EXCESS_FIELDS, "last_traded"):
        stock, after = closes[symbol], [*before[:-1], stopped.get(symbol)]
        for column, length in enumerate(HORIZONS.values()):
            if (end := place_of.get(entry, len(sessions)) + length) >= len(sessions):
                break
            due = min(sessions[end], stopped.get(symbol, date.max))
            try:
                excess = excess_return((stock[entry], stock[due]), (market[entry], market[due]))
                after[column] = excess if due > entry else None
            except KeyError:  # No other day stands in for a missing close.
                after[column] = None
        if after != before:
            changed.append((*after, pk))
    return changed


def _stopped(closes: dict[str, dict[date, float]], market_days: list[date], now: datetime) -> dict[str, date]:
    """The last close of each stock that trades no more. Leaving those out would flatter whoever backed them.

    A source must have said so, by answering with no later close long after it. One that fails says nothing.
    """
    asked = Fetch.objects.filter(kind="prices", symbol__in=closes)
    failing = set(asked.filter(outcome__in=FAILURES).values_list("symbol", flat=True))
    answers = asked.filter(outcome__in=(Outcome.OK, Outcome.NOT_COVERED)).exclude(symbol__in=failing)
    stopped = {}
    for symbol, answered_at in answers.values_list("symbol", "tried_at"):
        if last := max(closes[symbol], default=None):
            silence = bisect_left(market_days, min(answered_at, now).date()) - bisect_right(market_days, last)
            if silence >= SILENT_SESSIONS:
                stopped[symbol] = last
    return stopped


def _count(symbols: list[str]) -> list[tuple[bool, int]]:
    """Whether it counts and the id, for each byline where that has changed. Later reports never affect it."""
    rows = Byline.objects.filter(report__symbol__in=symbols).order_by("report__day", "report__code")
    free_from: dict[tuple[int, str, int], date] = {}
    changed = []
    columns = (
        "pk",
        "counted",
        "analyst_id",
        "report__symbol",
        "report__grade",
        "report__benchmark",
        "report__entry_day",
    )
    for pk, before, analyst, symbol, grade, benchmark, entry in rows.values_list(*columns):
        stance = (analyst, symbol, DIRECTIONS.get(grade, 0))
        counted = bool(entry and grade in DIRECTIONS and entry >= free_from.get(stance, entry))
        if counted:
            free_from[stance] = _counts_again(benchmark, entry)
        if counted != before:
            changed.append((counted, pk))
    return changed


@cache
def _counts_again(benchmark: str, entry: date) -> date:
    return calendar_of(benchmark).shift(entry, REPEAT_SESSIONS)


@transaction.atomic
def _save(results: Sequence[tuple[Any, ...]], recounted: Sequence[tuple[bool, int]]) -> None:
    outdate_board()
    update_rows(Report, [*EXCESS_FIELDS, "last_traded"], results)
    update_rows(Byline, ["counted"], recounted)
