"""Time the review of 500 names over three years, with an import each month: python -m benchmarks.review"""

import csv
import math
import os
import time
from datetime import date
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from desk.startup import start
from research.core.calendar import calendar_for
from research.core.clock import morning_of

random = Random(1)
SYMBOLS = [f"N{number:03}" for number in range(500)]
FIRST_DAY, SINCE, TODAY = date(2021, 11, 1), date(2021, 12, 1), date(2024, 12, 2)
BOOK = "Benchmark"


def write_tape(folder: Path) -> None:
    days, bars, dividends = calendar_for().between(FIRST_DAY, TODAY), [], []
    market = [random.gauss(0, 0.01) for _ in days]
    for symbol in [*SYMBOLS, "SPY", "QQQ"]:
        price = random.uniform(15, 400)
        for day, move in zip(days, market, strict=True):
            price *= math.exp(move + random.gauss(0, 0.012))
            bars.append((symbol, day, f"{price:.2f}"))
        dividends += [(symbol, day, "0.25") for day in days[random.randrange(63) :: 63]]
    profiles = [(symbol, f"Sector {n % 11}", f"Industry {n % 66}", "") for n, symbol in enumerate(SYMBOLS)]
    folder.mkdir()
    for name, header, rows in (
        ("bars", "symbol,date,close", bars),
        ("dividends", "symbol,ex_date,amount", dividends),
        ("profiles", "symbol,sector,industry,description", profiles),
    ):
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([header.split(","), *rows])


def fill_book() -> None:
    from desk.actions.books import NewBook, create_book
    from research.books import changes
    from research.books.edit import find_book
    from research.books.models import Book

    create_book(NewBook(name=BOOK, holdings={"positions": [{"symbol": each, "quantity": 100} for each in SYMBOLS]}))
    Book.objects.update(opened_at=morning_of(SINCE))
    book = find_book(BOOK)
    book.changes.update(at=book.opened_at)
    for day in calendar_for().between(SINCE, TODAY)[21::21]:
        traded = random.sample(list(book.positions.all()), 50)
        for position in traded:
            position.quantity = random.randrange(1, 200)
        changes.record(book, "Traded", morning_of(day), put=traded)


def measure() -> None:
    from desk.actions.review import ReviewRequest, review_book

    seconds = []
    for _ in range(5):
        started = time.process_time()
        review_book(ReviewRequest(book=BOOK, since=SINCE, shock="QQQ=-10"))
        seconds.append(time.process_time() - started)
    print(f"Processor time: {seconds[0]:.2f} s at first, and a median of {median(seconds):.2f} s")


if __name__ == "__main__":
    with TemporaryDirectory(prefix="desk-benchmark-") as scratch:
        os.environ |= dict.fromkeys(("DATABASE_URL", "REDIS_URL"), "")
        os.environ |= {"DESK_HOME": f"{scratch}/home", "DESK_TAPE": f"{scratch}/tape"}
        os.environ["DESK_NOW"] = morning_of(TODAY).isoformat()
        write_tape(Path(os.environ["DESK_TAPE"]))
        start()
        fill_book()
        measure()
