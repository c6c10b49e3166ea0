"""Each page from the real server, over loopback: python -m benchmarks.pages FOLDER ...

The desks are asked in turn, request by request, so that a busy machine slows them alike.
"""

import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import httpx

from benchmarks.measuring import print_table
from benchmarks.server import running_desk

REQUESTS, WORKERS_START = int(os.environ.get("BENCHMARK_REQUESTS", "9")), 10
MOST_MILLISECONDS, MOST_GROWTH = 100, 1.5
PAGES = {
    "Desk": "/",
    "Review": "/review/",
    "Research": "/research/",
    "A brief": "/research/briefs/{brief}/",
    "All briefs": "/research/briefs/",
    "Feed": "/research/feed/",
    "Calendar": "/research/calendar/",
    "Calls": "/research/calls/",
    "Pins": "/research/pins/",
    "A symbol": "/symbols/{symbol}/",
    "Edit the book": "/books/{book}/",
    "State card": "/books/{book}/state-card/",
    "Theses": "/books/{book}/theses/",
    "A thesis": "/books/{book}/theses/{symbol}/",
    "Check": "/check/",
    "Documents": "/documents/",
    "Researcher": "/researcher/",
    "Settings": "/researcher/settings/",
    "Sources": "/sources/",
    "Consult": "/consult/",
    "Deep research": "/deep/",
    "Topics": "/topics/",
    "Analysts": "/analysts/",
    "Search of documents": "/documents/?words=bababa+zozove",
    "Search, a common word": "/search/?q=bababa",
    "Search, a rare pair": "/search/?q=zozozo+zozove",
    "Search, no match": "/search/?q=absent",
    "Search, Chinese with no match": "/search/?q=黄金",
}
SUBJECTS = """
    SELECT book_id AS book, symbol, (SELECT id FROM briefs_brief ORDER BY as_of DESC) AS brief
    FROM theses_thesis JOIN market_instrument ON market_instrument.id = instrument_id ORDER BY symbol
"""


@dataclass
class ServedDesk:
    server: int
    reader: httpx.Client
    database: sqlite3.Connection

    def time_page(self, path: str, *, after_a_change: bool) -> tuple[float, float]:
        """Milliseconds of the server's processor time, and of wall time."""
        path = path.format(**self.database.execute(SUBJECTS).fetchone())
        if after_a_change:  # Any write to an input ends all the figures that the server keeps.
            self.database.execute("UPDATE books_book SET name = name")
        before, started = self.processor_time(), time.perf_counter()
        self.reader.get(path).raise_for_status()
        return 1000 * (self.processor_time() - before), 1000 * (time.perf_counter() - started)

    def processor_time(self) -> float:
        """Only Linux gives another process's, on the clock that `clock_getcpuclockid` would name."""
        return time.clock_gettime(~self.server << 3 | 2) if sys.platform == "linux" else time.perf_counter()


@contextmanager
def served(folder: Path) -> Iterator[ServedDesk]:
    database = sqlite3.connect(folder / "home" / "desk.sqlite3", isolation_level=None, timeout=60)
    database.row_factory = sqlite3.Row
    with closing(database), running_desk(folder) as (server, new_reader), new_reader() as reader:
        yield ServedDesk(server, reader, database)


def medians(desks: list[ServedDesk], path: str, *, after_a_change: bool) -> list[tuple[float, float]]:
    """For each desk. The first round, which loads code and templates, is left out."""
    rounds = [[desk.time_page(path, after_a_change=after_a_change) for desk in desks] for _ in range(REQUESTS + 1)]
    return [tuple(map(median, zip(*samples, strict=True))) for samples in zip(*rounds[1:], strict=True)]


def print_pages(folders: list[Path]) -> None:
    with ExitStack() as stack:
        desks = [stack.enter_context(served(folder)) for folder in folders]
        time.sleep(WORKERS_START)
        times = {
            state: {name: medians(desks, path, after_a_change=state == "Cold") for name, path in PAGES.items()}
            for state in ("Warm", "Cold")
        }
    print("Milliseconds of processor time, with wall time in brackets.\n")
    print_table(
        ["Page", *(f"{state}, {folder.name}×" for state in times for folder in folders)],
        [[name, *(f"{own:.0f} ({wall:.0f})" for each in times.values() for own, wall in each[name])] for name in PAGES],
    )
    for state, pages in times.items():
        slow = [name for name, each in pages.items() if each[0][0] >= MOST_MILLISECONDS]
        print(f"- {state}, {MOST_MILLISECONDS} ms or more at {folders[0].name}×: {'; '.join(slow) or 'none'}.")
        if len(folders) > 1:
            growth = {name: each[-1][0] / each[0][0] for name, each in pages.items()}
            grown = "; ".join(f"{name} ({ratio:.2f})" for name, ratio in growth.items() if ratio > MOST_GROWTH)
            print(f"- {state}, over {MOST_GROWTH} times as long at {folders[-1].name}×: {grown or 'none'}.")
    print()


if __name__ == "__main__":
    print_pages([Path(each).resolve() for each in sys.argv[1:]])
