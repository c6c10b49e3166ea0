"""A generated tape: two years of closes, and headlines from ten days before today."""

import csv
import math
from datetime import timedelta
from itertools import product
from pathlib import Path

from benchmarks.measuring import FIRST_DAY, LAST_DAY, TODAY, WORDS, random, sentence
from research.core.calendar import calendar_for
from research.core.clock import morning_of

NOW = morning_of(TODAY)


def invented_companies(count: int) -> dict[str, str]:
    return {f"{word[0]}{word[2]}{word[4]}X".upper(): f"{word.title()}tron" for word in random.sample(WORDS, count)}


def write_tape(folder: Path, companies: dict[str, str], headlines_a_day: int) -> None:
    days, bars, stories = calendar_for().between(FIRST_DAY, LAST_DAY), [], []
    for symbol in [*companies, "SPY", "QQQ", "VIX"]:
        price = random.uniform(15, 400)
        for day in days:
            price *= math.exp(random.gauss(0, 0.015))
            bars.append((symbol, day, f"{price:.2f}", random.randint(10**6, 2 * 10**6)))
    for day, (symbol, name) in product(calendar_for().between(TODAY - timedelta(days=10), LAST_DAY), companies.items()):
        for _ in range(headlines_a_day):
            at = morning_of(day) + timedelta(minutes=random.randint(-400, 600))
            stories.append(
                (at.isoformat(), symbol, f"{name} {sentence(8)}", sentence(22), f"https://news.example/{len(stories)}")
            )
    folder.mkdir()
    for name, header, rows in (
        ("bars", "symbol,date,close,volume", bars),
        ("companies", "symbol,name", companies.items()),
        ("headlines", "published_at,symbols,title,summary,url", stories),
    ):
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([header.split(","), *rows])
