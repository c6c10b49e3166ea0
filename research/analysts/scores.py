"""The formula: from wins and valid reports to a score."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from research.analysts.models import HORIZONS
from research.core import words
from research.core.scoring import wilson

TOTAL = "total"
RANK_BY = (TOTAL, *HORIZONS)
SPANS = {"1m": "1 month", "3m": "3 months", "6m": "6 months", "1y": "1 year"}
SMALL_SAMPLE = 20


@lru_cache(maxsize=65536)
def horizon_score(wins: int, valid: int) -> float:
    return 100 * wilson(wins, valid)[0] if valid else 0.0


class Result(NamedTuple):
    horizon: str
    wins: int
    valid: int

    @property
    def span(self) -> str:
        return SPANS[self.horizon]

    @property
    def rate(self) -> float | None:
        return self.wins / self.valid if self.valid else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson(self.wins, self.valid) if self.valid else None

    @property
    def score(self) -> float:
        return horizon_score(self.wins, self.valid)


class AnalystRecord(NamedTuple):
    """One analyst as of one instant. `wins` and `valid` are in the order of HORIZONS."""

    pk: int
    author_id: str
    name: str
    is_firm: bool
    firm: str
    report_count: int
    stock_count: int
    wins: tuple[int, ...]
    valid: tuple[int, ...]

    @property
    def results(self) -> list[Result]:
        return list(map(Result, HORIZONS, self.wins, self.valid))

    @property
    def total(self) -> float:
        return sum(map(horizon_score, self.wins, self.valid)) / len(HORIZONS)

    @property
    def is_scored(self) -> bool:
        return any(self.valid)

    @property
    def is_small_sample(self) -> bool:
        return max(self.valid) < SMALL_SAMPLE

    def score(self, rank_by: str) -> float:
        if rank_by == TOTAL:
            return self.total
        place = RANK_BY.index(rank_by) - 1
        return horizon_score(self.wins[place], self.valid[place])


def ranked(records: Iterable[AnalystRecord], rank_by: str, min_reports: int) -> list[AnalystRecord]:
    """Best first. A tie goes to the higher total, then to the longer record."""
    enough = (record for record in records if record.report_count >= min_reports)
    return sorted(enough, key=lambda each: (-each.score(rank_by), -each.total, -each.report_count, each.author_id))


def in_words(record: AnalystRecord) -> str:
    """The record with its counts, and a warning where they are few."""
    if not record.is_scored:
        return "no rating has been scored yet"
    results = ", ".join(f"{each.wins} of {each.valid} at {each.span}" for each in record.results if each.valid)
    warning = "; a small sample" if record.is_small_sample else ""
    stocks = words.count(record.stock_count, "stock")
    return f"right against the benchmark on {results}, covering {stocks}; score {record.total:.1f} of 100{warning}"
