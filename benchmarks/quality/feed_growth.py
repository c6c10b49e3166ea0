"""How the work grows with the news: five days of the tape's headlines, then ten times as many in five days."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from time import process_time

from django.db import transaction

from benchmarks.quality.bench import Bench, NoDataError, Result
from benchmarks.quality.briefs import SHARES
from research.feed.headlines import store_headlines
from research.feed.stories import for_book, stories_about
from research.market.clock import current_tape
from research.market.instruments import instrument_for
from research.sources.records import Headline

DAY, DAYS = timedelta(days=1), 5
TAKEN_FROM, PLACED_AT = datetime(2024, 4, 1, tzinfo=UTC), datetime(2023, 4, 3, tzinfo=UTC)


def measure(bench: Bench) -> Iterator[Result]:
    if (tape := current_tape()) is None:
        raise NoDataError("DESK_TEST_DATA has no tape")
    headlines = tape.wire(TAKEN_FROM, TAKEN_FROM + 270 * DAY)
    few = len(tape.wire(TAKEN_FROM, TAKEN_FROM + DAYS * DAY))
    _seconds(headlines[-few:])  # Tables of words are loaded on first use.
    once, tenfold = _seconds(headlines[:few]), _seconds(headlines[few : 11 * few])
    yield Result("CPU time for ten times the headlines", f"{tenfold / once:.1f} times", 10 * few)


@transaction.atomic
def _seconds(headlines: list[Headline]) -> float:
    """To store each day's share, and rank its stories for a book."""
    names, step = [instrument_for(symbol) for symbol in SHARES], DAYS * DAY / len(headlines)
    spread = [
        replace(each, published_at=PLACED_AT + n * step, url=f"{each.url}/copy") for n, each in enumerate(headlines)
    ]
    started, daily = process_time(), len(headlines) // DAYS
    for day in range(DAYS):
        now = PLACED_AT + (day + 1) * DAY
        store_headlines(spread[day * daily : (day + 1) * daily], "tape", now)
        for_book(stories_about(names, now - DAY, now), dict.fromkeys(SHARES, 0.1), now - DAY)
    transaction.set_rollback(True)
    return process_time() - started
