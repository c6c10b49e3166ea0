"""What the firms that cover a stock now say: each firm's latest word, in today's shares."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

from research.analysts.exchanges import zone_of
from research.analysts.models import Byline, Report
from research.analysts.names import firm_key
from research.analysts.ratings import SCALE, Grade
from research.core.clock import end_of
from research.market.history import History, history_of
from research.market.models import Instrument

RECENT = timedelta(days=180)
_MOST_TIMES_PRICE = 5  # A target further from the price than this is in the wrong shares or currency.
_COLUMNS = ("day", "firm", "grade", "target", "eps_last", "eps_current", "eps_next")


@dataclass
class Consensus:
    currency: str
    grades: Counter[str] = field(default_factory=Counter)
    targets: list[Decimal] = field(default_factory=list)
    targets_left_out: int = 0
    actual_eps: Decimal | None = None
    eps_current: Decimal | None = None
    eps_next: Decimal | None = None
    price: Decimal | None = None
    price_day: date | None = None

    @property
    def firms(self) -> int:
        return self.grades.total()

    @property
    def bullish(self) -> int:
        return self.grades[Grade.STRONG_BUY] + self.grades[Grade.BUY] + self.grades[Grade.ADD]

    @property
    def neutral(self) -> int:
        return self.grades[Grade.HOLD]

    @property
    def bearish(self) -> int:
        return self.firms - self.bullish - self.neutral

    @property
    def lowest_target(self) -> Decimal | None:
        return min(self.targets, default=None)

    @property
    def highest_target(self) -> Decimal | None:
        return max(self.targets, default=None)

    @property
    def mean_target(self) -> Decimal | None:
        return _mean(self.targets, 2)

    @property
    def to_mean_target(self) -> Decimal | None:
        return self.mean_target / self.price - 1 if self.mean_target and self.price else None


def _mean(values: list[Decimal], places: int) -> Decimal | None:
    return round(sum(values, Decimal(0)) / len(values), places) if values else None


def consensus_of(symbol: str, now: datetime) -> Consensus | None:
    """None if nobody has given a rating, a target or an estimate in the last 180 days."""
    if not (rows := _recent_by_firm(symbol, now)):
        return None
    instrument = Instrument.objects.filter(symbol=symbol).first()
    history = history_of(instrument, now, 1) if instrument else None
    found = Consensus(instrument.currency if instrument else Report(symbol=symbol).currency)
    if history:
        found.price, found.price_day = history.close, history.close_day

    grades, targets = {}, {}
    estimates: dict[int, dict[str, Decimal]] = {now.year: {}, now.year + 1: {}}
    for firm, row in rows:  # Oldest first, so that a firm's later word replaces its earlier.
        shares = _shares_since(history, symbol, row["day"])
        if row["grade"] in SCALE:
            grades[firm] = row["grade"]
        if row["target"]:
            targets[firm] = round(row["target"] / shares, 4)
        for year, column in enumerate(("eps_current", "eps_next"), row["day"].year):
            if row[column] is not None and year in estimates:
                estimates[year][firm] = row[column] / shares
        if row["eps_last"] is not None and row["day"].year == now.year:
            found.actual_eps = round(row["eps_last"] / shares, 4)

    found.grades.update(grades.values())
    found.targets = [target for target in targets.values() if _is_plausible(target, found.price)]
    found.targets_left_out = len(targets) - len(found.targets)
    found.eps_current, found.eps_next = (_mean(list(each.values()), 4) for each in estimates.values())
    return found if grades or targets or any(estimates.values()) else None


def _shares_since(history: History | None, symbol: str, day: date) -> Decimal:
    return history.price_factor(end_of(day, zone_of(symbol))) if history and history.adjustments else Decimal(1)


def _is_plausible(target: Decimal, price: Decimal | None) -> bool:
    return price is None or price / _MOST_TIMES_PRICE <= target <= price * _MOST_TIMES_PRICE


def _recent_by_firm(symbol: str, now: datetime) -> list[tuple[str, dict[str, Any]]]:
    """A report that names no firm goes to its author's last one, so that nobody is counted twice."""
    reports = Report.objects.filter(symbol=symbol, known_at__gt=now - RECENT).known(now)
    rows = list(reports.order_by("day", "code").values("pk", *_COLUMNS))
    firmless = Byline.objects.filter(report__in=reports.filter(firm="").values("pk")).order_by("-analyst__author_id")
    authors = dict(firmless.values_list("report_id", "analyst_id"))
    elsewhere = Byline.objects.filter(analyst__in=set(authors.values()), report__known_at__lte=now)
    firms = dict(elsewhere.exclude(report__firm="").order_by("report__day").values_list("analyst_id", "report__firm"))

    def firm_of(row: dict[str, Any]) -> str:
        author = authors.get(row["pk"], 0)
        return firm_key(row["firm"] or firms.get(author, "")) or f"analyst {author}"

    return [(firm_of(row), row) for row in rows]
