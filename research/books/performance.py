"""What a book made over a period. Daily returns are chained, so that no import or deposit is ever a gain."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import numpy as np

from research.books.timeline import Held
from research.core.money import cents
from research.market.models import Instrument
from research.market.panel import Array, Panel

_LONGEST_HOLIDAY = 5  # Sessions of other exchanges.


@dataclass(frozen=True)
class Contribution:
    symbol: str  # Or a currency's code, for what its rate did to cash and unpriced holdings.
    amount: Decimal  # Dividends included.
    dividends: Decimal
    points: float  # Its part of the book's return. They add up to it.
    change: float | None  # The name's own return over the whole period, whether or not it was held throughout.


@dataclass(frozen=True)
class Performance:
    days: list[date]  # The first is the close that the period runs from.
    growth: list[float]  # Of 1, at each day's close.
    benchmark_growth: list[float] | None  # None where the benchmark has no close to start from.
    contributions: list[Contribution]  # Best first.
    late: list[str]  # Held before their first known close, and counted only from it.
    ended: list[str]  # Held after their last known close, which then stands.

    @property
    def since(self) -> date:
        return self.days[0]

    @property
    def change(self) -> float:
        return self.growth[-1] - 1

    @property
    def benchmark_change(self) -> float | None:
        return self.benchmark_growth[-1] - 1 if self.benchmark_growth else None

    @property
    def excess(self) -> float | None:
        return None if self.benchmark_change is None else self.change - self.benchmark_change

    @property
    def gain(self) -> Decimal:
        return sum((each.amount for each in self.contributions), Decimal(0))

    @property
    def changes(self) -> dict[str, float | None]:
        return {each.symbol: each.change for each in self.contributions}

    @property
    def dividends(self) -> Decimal:
        """Less those that a short had to pay."""
        return sum((each.dividends for each in self.contributions), Decimal(0))

    @property
    def drawdowns(self) -> list[float]:
        """How far each close is below the period's highest until then: zero or negative."""
        return list((self.growth / np.maximum.accumulate(self.growth) - 1).tolist())

    @property
    def drawdown(self) -> float:
        return self.drawdowns[-1]

    @property
    def worst_drawdown(self) -> float:
        return min(self.drawdowns)

    @property
    def peak_day(self) -> date:
        return self.days[int(np.argmax(self.growth))]

    @property
    def trough_day(self) -> date:
        return self.days[int(np.argmin(self.drawdowns))]


def measure(
    panel: Panel, held: Held, benchmark: Instrument | None, since: date, until: date | None
) -> Performance | None:
    """None if nothing held has a price, or if the book's net value was ever zero or less, which has no return."""
    priced = ~np.isnan(panel.closes) & held.shares.any(axis=1, keepdims=True)
    start = max(panel.column(since), int(priced.any(axis=0).argmax()))
    end = panel.column(until) if until else len(panel.days) - 1
    if end < start or not (priced.any() or held.money):
        return None
    before, during = slice(start, end), slice(start + 1, end + 1)
    shares, closes, spun_off = held.shares[:, during], panel.closes, panel.spun_off
    dividends = np.nan_to_num(shares * panel.dividends[:, during] * spun_off[:, during] * priced[:, before])
    moves = np.nan_to_num(shares * (closes[:, during] - closes[:, before]) * spun_off[:, during])
    net = np.nansum(shares * closes[:, before] * spun_off[:, before], axis=0)
    gains = dict(zip((each.symbol for each in panel.instruments), moves + dividends, strict=True))
    paid = dict(zip(gains, dividends.sum(axis=1).tolist(), strict=True))
    was_held = {symbol for symbol, row in zip(gains, shares, strict=True) if row.any()}
    for currency, amounts in held.money.items():
        rate = panel.rate(currency)
        net += np.nan_to_num(amounts[during] * rate[before])
        gains[f"{currency} cash"] = np.nan_to_num(amounts[during] * (rate[during] - rate[before]))
    total = sum(gains.values(), np.zeros(end - start))
    returns = np.divide(total, net, out=np.zeros(end - start), where=net > 0)
    if ((net <= 0) & (total != 0)).any() or (returns <= -1).any():
        return None
    growth = np.cumprod([1.0, *(1 + returns)])
    # A day's gain over that day's value, times the growth until then, is what it added to the whole period's return.
    weights: Array = np.divide(growth[:-1], net, out=np.zeros(end - start), where=net > 0)
    steps = (closes[:, during] + panel.dividends[:, during]) / closes[:, before]
    own = dict(zip(paid, (np.nanprod(steps, axis=1) - 1).tolist(), strict=True))
    contributions = [
        Contribution(symbol, cents(gain.sum()), cents(paid.get(symbol, 0)), float(gain @ weights), own.get(symbol))
        for symbol, gain in gains.items()
        if symbol in was_held or gain.any()
    ]
    rival = panel.growth(benchmark, start)[: end - start + 1] if benchmark else None
    unpriced = ((shares != 0) & ~priced[:, before]).any(axis=1)
    silent = ((shares != 0) & ~panel.still_trading[:, during]).sum(axis=1) > _LONGEST_HOLIDAY
    return Performance(
        days=panel.days[start : end + 1],
        growth=growth.tolist(),
        benchmark_growth=None if rival is None or np.isnan(rival).any() else rival.tolist(),
        contributions=sorted(contributions, key=lambda each: (-each.amount, each.symbol)),
        late=[each.symbol for each, is_late in zip(panel.instruments, unpriced, strict=True) if is_late],
        ended=[each.symbol for each, has_ended in zip(panel.instruments, silent, strict=True) if has_ended],
    )
