"""How far a listing's price swung within a period."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from math import log, sqrt
from statistics import stdev

from research.facts.catalog import metric
from research.facts.fact import Fact, NoFactError, Timing, Unit
from research.facts.known import Query
from research.facts.sessions import Closes, day_words
from research.language.periods import Frame, Period
from research.market.history import YEAR

_FEWEST_RETURNS = 5


@metric(
    "price_drawdown",
    "deepest fall from a peak",
    Unit.RATIO,
    timing=Timing.OVER,
    how="the largest fall from one of the period's closes to a later one; with no period, over a year",
    is_change=True,
)
def _price_drawdown(query: Query) -> Iterator[Fact]:
    closes = Closes.of(query, Period.sessions(YEAR) if query.period.frame is Frame.LATEST else None)
    peaks = accumulate([(close, day) for day, close in closes.inside], max)
    falls = [(close / peak, top, day) for (day, close), (peak, top) in zip(closes.inside, peaks, strict=True)]
    for left, *days in sorted(falls)[:1]:
        note = "from {} to {}".format(*(day_words(day, query.facts.today) for day in days))
        yield query.fact(left - 1, closes.span_words, **closes.source | {"note": note})


@metric(
    "period_volatility",
    "volatility",
    Unit.RATIO,
    timing=Timing.OVER,
    how="the standard deviation of the period's daily log returns × √252",
)
def _period_volatility(query: Query) -> Iterator[Fact]:
    """To a trader, "30-day volatility" is over 30 sessions."""
    closes = Closes.of(query, Period.sessions(query.period.count) if query.period.unit == "day" else None)
    path = [closes.on(closes.before), *(close for _, close in closes.inside)]
    if len(path) <= _FEWEST_RETURNS:
        raise NoFactError(f"Volatility takes at least {_FEWEST_RETURNS} sessions.")
    daily = stdev(log(after / before) for before, after in pairwise(path))
    yield query.fact(daily * sqrt(YEAR), closes.span_words, **closes.source | {"note": "at a yearly rate"})
