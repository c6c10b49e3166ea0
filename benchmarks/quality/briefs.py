"""Replay 2024 on about $100,000 of each of ten names, and see what the morning briefs told."""

import csv
import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from time import process_time

from benchmarks.quality.bench import Bench, Result, share
from desk.actions.books import NewBook, create_book
from desk.actions.replay import Replay, run_replay
from research.books.models import Book
from research.briefs.models import BriefKind
from research.briefs.reading import BriefContents, contents_of
from research.core.calendar import calendar_for
from research.core.clock import morning_of
from research.market.clock import market_now, set_market_time
from research.market.history import histories

NAME, FIRST, LAST = "Ten names", date(2024, 1, 2), date(2024, 12, 31)
SHARES = {
    "AAPL": 520, "AMD": 680, "ASML": 130, "AVGO": 90, "GOOGL": 715,
    "MSFT": 265, "NVDA": 200, "QCOM": 690, "TSM": 960, "TXN": 585,
}  # fmt: skip
# Written apart from the desk's own table of genres, which could not fail against itself.
NO_EVENT = re.compile(
    r"(?i)\b\d+ (?:\w+ ){0,4}stocks\b|\bstocks to\b|biggest (?:moves|movers|analyst)|\band more$|trending tickers"
    r"|law firm|\bLLP\b|class action (?:deadline|reminder)|investor alert|% off|\bdeals? on\b|prime day|black friday"
    r"|shares (?:sold|bought|purchased|acquired) by|\bLLC (?:sells|buys|has|raises|trims)|options activity"
)


def measure(bench: Bench) -> Iterator[Result]:
    bench.path("events/events.tsv")
    set_market_time(morning_of(FIRST))
    positions = [{"symbol": symbol, "quantity": quantity} for symbol, quantity in SHARES.items()]
    create_book(NewBook.model_validate({"name": NAME, "holdings": {"positions": positions}}))
    started = process_time()
    done = run_replay(Replay(book=NAME, first=FIRST, last=LAST))
    yield Result("CPU time to replay the year", f"{process_time() - started:.0f} s", done.briefs)
    yield from score(Book.objects.get(name=NAME), bench)


def score(book: Book, bench: Bench) -> Iterator[Result]:
    briefs = {each.as_of.date(): contents_of(each) for each in book.briefs.filter(kind=BriefKind.MORNING)}
    told = {day: _told(contents) for day, contents in briefs.items()}
    yield from _events({day: [*texts, *titles] for day, (texts, titles) in told.items()}, bench)
    yield share("Moves of 5% named the next morning", _large_moves(book, briefs))
    cited = [title for _, titles in told.values() for title in titles]
    yield share("Cited titles that are lists, advertisements or notices", (bool(NO_EVENT.search(t)) for t in cited))
    lengths = sorted(len(" ".join(texts).split()) for texts, _ in told.values())
    yield Result(
        "Words in a brief's points, median and most", f"{lengths[len(lengths) // 2]}, {lengths[-1]}", len(told)
    )
    yield Result("Most sources in a brief", str(max(len(each.sources) for each in briefs.values())), len(told))
    yield share("Briefs that the check found no fault in", (not each.brief.warnings for each in briefs.values()))


def _told(contents: BriefContents) -> tuple[list[str], list[str]]:
    points = [*contents.what_moved, *contents.why_it_matters]
    return [each.text for each in points], [contents.sources[n].title for each in points for n in each.sources]


def _events(said: dict[date, list[str]], bench: Bench) -> Iterator[Result]:
    """An event counts as told on its morning or the one before. Every third was set aside."""
    with bench.path("events/events.tsv").open(encoding="utf-8") as file:
        events = list(csv.DictReader(file, delimiter="\t"))
    outcomes: dict[bool, list[bool]] = {False: [], True: []}
    for number, event in enumerate(events):
        day, is_held_out = date.fromisoformat(event["morning"]), number % 3 == 1
        texts = [*said.get(day, ()), *said.get(calendar_for().shift(day, -1), ())]
        outcomes[is_held_out].append(any(re.search(event["pattern"], text, re.IGNORECASE) for text in texts))
        if bench.show_misses and not is_held_out and not outcomes[False][-1]:
            print(f"{day}: {event['event']}")
    yield share("Events told, tuned on", outcomes[False])
    yield share("Events told, held out", outcomes[True])


def _large_moves(book: Book, briefs: dict[date, BriefContents]) -> Iterator[bool]:
    for symbol, history in histories(book.instruments(), market_now(), since=date(2023, 12, 1)).items():
        for day, contents in briefs.items():
            move = history.move_on(calendar_for().shift(day, -1))
            if move and abs(move.change) >= Decimal("0.05"):
                size = abs(move.change) * 100
                written = {f"{size + slip:.1f}%" for slip in (Decimal("-0.001"), 0, Decimal("0.001"))}
                yield any(
                    symbol in each.symbols and any(w in each.text for w in written) for each in contents.what_moved
                )
