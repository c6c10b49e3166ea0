"""What could hurt: today's weights, applied to the last year's daily price returns."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations
from math import sqrt

import numpy as np

from research.books.valuation import ZERO, Valuation, ValuedPosition
from research.core.money import cents
from research.market.history import YEAR
from research.market.models import Instrument
from research.market.panel import Array, Panel

FEWEST_RETURNS = 20
TOGETHER = 0.6  # The average correlation at which names count as one bet.
_MOST_GROUPED = 40


@dataclass(frozen=True)
class RiskShare:
    symbol: str
    weight: float
    share: float  # Of the book's variance. They add up to 1, and a hedge's is negative.
    beta: float
    volatility: float


@dataclass(frozen=True)
class MovingTogether:
    symbols: list[str]
    correlation: float  # The average over its pairs.
    weight: float
    share: float


@dataclass(frozen=True)
class Risk:
    beta: float
    volatility: float
    benchmark_volatility: float
    shares: list[RiskShare]  # Largest first.
    groups: list[MovingTogether]
    sessions: int
    covers: float  # The share of gross exposure that has enough prices.


@dataclass(frozen=True)
class Shock:
    symbol: str
    move: float
    is_index: bool  # Then every holding moves by its beta to it. Otherwise only that holding moves.
    amounts: dict[str, Decimal]  # Worst first.
    with_others: Decimal | None  # If the other holdings follow by their betas to it.
    covers: float
    net_value: Decimal

    @property
    def change(self) -> float | None:
        return float(self.amount / self.net_value) if self.net_value > 0 else None

    @property
    def amount(self) -> Decimal:
        return sum(self.amounts.values(), Decimal(0))


@dataclass
class _Sample:
    """The holdings that have enough returns beside an index's."""

    lines: list[ValuedPosition]
    returns: Array
    index: Array
    betas: Array
    covers: float


def measure(panel: Panel, valuation: Valuation, benchmark: Instrument) -> Risk | None:
    if valuation.total <= 0 or not (sample := _sample(panel, valuation, benchmark)):
        return None
    weights = np.array([float(line.weight or 0) for line in sample.lines])
    centred = sample.returns - sample.returns.mean(axis=1, keepdims=True)
    book, degrees = weights @ centred, len(sample.index) - 1
    variance = float(book @ book) / degrees
    parts = weights * (centred @ book) / degrees / (variance or 1)
    volatilities = sample.returns.std(axis=1, ddof=1) * sqrt(YEAR)
    columns = (weights, parts, sample.betas, volatilities)
    shares = [
        RiskShare(line.symbol, *row) for line, row in zip(sample.lines, np.array(columns).T.tolist(), strict=True)
    ]
    return Risk(
        beta=float(weights @ sample.betas),
        volatility=sqrt(variance * YEAR),
        benchmark_volatility=float(sample.index.std(ddof=1)) * sqrt(YEAR),
        shares=sorted(shares, key=lambda each: -each.share),
        groups=_groups(shares[:_MOST_GROUPED], centred[:_MOST_GROUPED]),
        sessions=len(sample.index),
        covers=sample.covers,
    )


def shock(panel: Panel, valuation: Valuation, instrument: Instrument, move: float, is_index: bool) -> Shock | None:
    """None if the shock reaches the book only through betas, and there are too few prices for them."""
    own = {
        line.symbol: cents(float(line.value) * move)
        for line in valuation.lines
        if line.symbol == instrument.symbol and line.value
    }
    is_index = is_index or not own
    if not valuation.lines:
        return Shock(instrument.symbol, move, is_index, {}, ZERO, 1.0, valuation.total)
    if not (sample := _sample(panel, valuation, instrument)):
        return None if is_index else Shock(instrument.symbol, move, False, own, None, 1.0, valuation.total)
    # No price falls below zero, however high its beta.
    moves = np.maximum(sample.betas * move, -1).tolist()
    followed = {
        line.symbol: cents(float(line.value or 0) * each) for line, each in zip(sample.lines, moves, strict=True)
    }
    followed = dict(sorted((followed | own).items(), key=lambda pair: pair[1]))
    everything = sum(followed.values(), Decimal(0))
    return Shock(
        instrument.symbol, move, is_index, followed if is_index else own, everything, sample.covers, valuation.total
    )


def _sample(panel: Panel, valuation: Valuation, index: Instrument) -> _Sample | None:
    """On the index's own sessions. Where a young name has no return, its beta times the index's stands in."""
    lines = [line for line in valuation.lines if line.value]
    columns = np.flatnonzero(panel.traded[panel.rows[index.pk]] & ~np.isnan(panel.closes[panel.rows[index.pk]]))
    columns = columns[-YEAR - 1 :]
    rows = np.array([panel.rows[index.pk], *(panel.rows[line.history.instrument.pk] for line in lines)])
    closes, still_trading = panel.closes[np.ix_(rows, columns)], panel.still_trading[np.ix_(rows, columns)]
    returns = np.where(still_trading[:, 1:], closes[:, 1:] / closes[:, :-1] - 1, np.nan)
    market, known = returns[0], ~np.isnan(returns[1:])
    enough = known.sum(axis=1) >= FEWEST_RETURNS
    if not enough.any() or not market.std():
        return None
    returns, known = returns[1:][enough], known[enough]
    beside = np.where(known, market, np.nan)
    beside -= np.nanmean(beside, axis=1, keepdims=True)
    spread = np.nansum(beside**2, axis=1)
    betas = np.divide(np.nansum(beside * returns, axis=1), spread, out=np.zeros(len(spread)), where=spread > 0)
    covered = [line for line, is_in in zip(lines, enough, strict=True) if is_in]
    covers = sum((abs(line.value or ZERO) for line in covered), ZERO) / valuation.gross
    return _Sample(covered, np.where(known, returns, np.outer(betas, market)), market, betas, float(covers))


def _groups(shares: list[RiskShare], centred: Array) -> list[MovingTogether]:
    """Average linkage: the two likest groups join, for as long as their names' average correlation is high."""
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    scaled = np.divide(centred, lengths, out=np.zeros(centred.shape), where=lengths > 0)
    correlations: list[list[float]] = (scaled @ scaled.T).tolist()

    def between(pair: tuple[list[int], list[int]]) -> float:
        return sum(correlations[one][other] for one in pair[0] for other in pair[1]) / len(pair[0]) / len(pair[1])

    groups = [[row] for row in range(len(shares))]
    while len(groups) > 1 and between(likest := max(combinations(groups, 2), key=between)) >= TOGETHER:
        groups = [*(each for each in groups if each not in likest), sorted(likest[0] + likest[1])]
    found = [
        MovingTogether(
            symbols=[shares[row].symbol for row in rows],
            correlation=float(np.mean([correlations[one][other] for one, other in combinations(rows, 2)])),
            weight=sum(shares[row].weight for row in rows),
            share=sum(shares[row].share for row in rows),
        )
        for rows in groups
        if len(rows) > 1
    ]
    return sorted(found, key=lambda each: -each.share)
