"""Highs, lows, averages, volume and what is normal for a listing."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from math import sqrt
from statistics import mean

from research.core import words
from research.core.scoring import daily_volatility
from research.facts.catalog import metric
from research.facts.fact import Fact, NoFactError, Timing, Unit
from research.facts.known import Query
from research.facts.metrics.prices import level
from research.facts.sessions import IN_THE_SESSION, Closes, day_words
from research.language.periods import Frame, Period
from research.market.history import USUAL_SESSIONS, YEAR, Move

AVERAGES = (10, 20, 50, 100, 200)
_WITHIN = (
    "intraday, briefly, range, ranged, touched, at one point|stage, as far as, at its worst|best, "
    "swung|traded|ranged between"
)
Pick = Callable[..., tuple[date, Decimal]]


def _average(sessions: int, query: Query) -> Iterator[Fact]:
    closes = Closes.of(query)
    yield level(query, sum(closes.up_to_last(sessions), Decimal(0)) / sessions, closes.last_words, **closes.source)


for _sessions in AVERAGES:
    _words = f"{_sessions} day|session|d simple? moving? average|avg|ma|sma|line|mean, {_sessions} dma|sma"
    # Nobody gives a return over 50 or 200 days, so "its 50-day" is the average.
    _words += f", {_sessions} day" * (_sessions >= 50)
    metric(f"average_{_sessions}", f"{_sessions}-day average", Unit.PRICE, _words)(partial(_average, _sessions))


def _extremes(query: Query, closes: Closes, pick: Pick, column: str, span: str) -> Iterator[Fact]:
    """By the closes, and then by the prices within each day."""
    if not (inside := closes.inside):
        raise NoFactError(f"The desk has no closes of {query.subject.name} for that period.")

    def fact(pair: tuple[date, Decimal], note: str) -> Fact:
        source = closes.source | {"note": f"{note} on {day_words(pair[0], query.facts.today)}"}
        return level(query, pair[1], span, **source | {"period": Period.on(pair[0])})

    yield fact(pick(inside, key=lambda pair: pair[1]), "the close")
    if within := _within_the_day(closes, column):
        yield fact(pick(within, key=lambda pair: pair[1]), IN_THE_SESSION)


def _within_the_day(closes: Closes, column: str) -> list[tuple[date, Decimal]]:
    """Bars are stored as traded, so each is scaled as its close was."""
    adjusted = dict(closes.inside)
    bars = closes.history.instrument.bars.filter(day__gt=closes.before, day__lte=closes.last).order_by("day")
    rows = bars.exclude(**{column: None}).values_list("day", column, "close")
    return [(day, price * adjusted[day] / close) for day, price, close in rows if day in adjusted]


def _over_the_period(pick: Pick, column: str, query: Query) -> Iterator[Fact]:
    if query.period.frame is Frame.LATEST:
        closes = Closes.of(query, Period.sessions(YEAR))
        yield from _extremes(query, closes, pick, column, f"the year to {closes.last_words}")
        yield query.other(f"day_{column}")
    else:
        closes = Closes.of(query)
        yield from _extremes(query, closes, pick, column, closes.span_words)


def _over_a_year(pick: Pick, column: str, query: Query) -> Iterator[Fact]:
    closes = Closes.of(query)
    closes = Closes.of(query, since=(start := query.instrument.calendar.shift(closes.last, -YEAR)))
    yield from _extremes(query, replace(closes, before=start), pick, column, f"to {closes.last_words}")


for _key, _pick, _words in (
    (
        "high",
        max,
        "high, peak, peaked, as high as, topped|topping out, highest close|price|point?, best close, "
        "closing high|peak, high water close|mark",
    ),
    ("low", min, "low, as low as, trough, bottom, bottomed, lowest close|price|point?, worst close, closing low"),
):
    metric(_key, _key, Unit.PRICE, _words, timing=Timing.OVER)(partial(_over_the_period, _pick, _key))
    _words = ", ".join(f"{year} closing|intraday? {_key}" for year in ("52 week|wk", "one|1 year", "12|twelve month"))
    metric(f"year_{_key}", f"52-week {_key}", Unit.PRICE, _words)(partial(_over_a_year, _pick, _key))


@metric(
    "record_high",
    "record high",
    Unit.PRICE,
    "record, record closing? high|close|peak|level, all time closing? high|peak|record, ath, highest ever close?",
)
def _record_high(query: Query) -> Iterator[Fact]:
    closes = Closes.of(query, since=date.min)
    first = closes.history.days[0]
    for fact in _extremes(query, replace(closes, before=date.min), max, "high", f"since {words.day(first, year=True)}"):
        # A high from the first year of the stored prices may well have had a higher one before it.
        if fact.period.end and (fact.period.end - first).days < 365:
            raise NoFactError(
                f"The desk's prices of {query.subject.name} do not go back far enough to know its record."
            )
        yield fact


def _in_the_session(column: str, query: Query) -> Iterator[Fact]:
    closes = Closes.of(query)
    if not closes.is_one_session and column != "open":  # "Touched $9 in May"
        yield from query.facts.readings(column, query.subject, query.period)
    for _, price in _within_the_day(closes, column)[:1] if closes.is_one_session else ():
        yield level(query, price, closes.last_words, **closes.source)


for _key, _column, _words in (
    ("open", "open", "opened, started|began the day|session at, opening price|print|bell|at, open, gapped"),
    (
        "day_high",
        "high",
        "intraday|session|day high|peak, high of|for|on the day|session, never traded|went|got|rose, no higher than, "
        f"during the day|session, as high as, {_WITHIN}",
    ),
    (
        "day_low",
        "low",
        "intraday|session|day low|trough, low of|for|on the day|session, never traded|went|fell|dipped, no lower than, "
        f"during the day|session, as low as, {_WITHIN}",
    ),
):
    metric(_key, _key.replace("day_", "session's "), Unit.PRICE, _words)(partial(_in_the_session, _column))


def _move(closes: Closes) -> Move:
    start = closes.history.instrument.calendar.shift(closes.last, -USUAL_SESSIONS)
    history = closes.query.facts.history(closes.history.instrument, start)
    if not closes.is_one_session or not (move := history.move_on(closes.last)):
        raise NoFactError("That is measured for a single session with a close before it.")
    return move


@metric(
    "volume",
    "volume",
    Unit.SHARES,
    "volume, trading volume, shares traded|changed, traded, changed hands, turnover",
    timing=Timing.OVER,
)
def _volume(query: Query) -> Iterator[Fact]:
    closes = Closes.of(query)
    pairs = zip(closes.history.days, closes.history.volumes, strict=True)
    if volumes := [volume for day, volume in pairs if closes.before < day <= closes.last and volume]:
        note = "" if len(volumes) == 1 else "the daily average"
        yield query.fact(round(mean(volumes)), closes.span_words, **closes.source | {"note": note})


@metric(
    "usual_volume",
    "usual volume",
    Unit.SHARES,
    "usual|normal|average|typical daily? volume, 20|twenty day|session average|norm volume?",
    how="the mean of the 20 sessions before the last",
)
def _usual_volume(query: Query) -> Iterator[Fact]:
    closes = Closes.of(query)
    shift = partial(closes.history.instrument.calendar.shift, closes.last)
    yield replace(query.other("volume", Period.between(shift(-20), shift(-1))), metric=query.metric)
    yield replace(query.other("volume", Period.between(shift(-19), closes.last)), metric=query.metric)


@metric(
    "relative_volume",
    "volume against the usual",
    Unit.TIMES,
    "volume, usual|normal|average|typical daily? volume",
    how="the session's volume over the median of the 20 before",
)
def _relative_volume(query: Query) -> Iterator[Fact]:
    closes = Closes.of(query)
    if ratio := _move(closes).volume_ratio:
        yield query.fact(ratio, closes.last_words, **closes.source)


@metric(
    "times_normal",
    "move against a normal day's",
    Unit.TIMES,
    "normal, normal|usual|typical day|daily move?, normal|usual|typical move, sigma, standard deviation",
)
def _times_normal(query: Query) -> Iterator[Fact]:
    closes = Closes.of(query)
    if times := _move(closes).times_normal:
        yield query.fact(times, closes.last_words, **closes.source)


@metric(
    "normal_day",
    "normal day's move",
    Unit.RATIO,
    "normal|usual|typical day|daily move?, normal|usual|typical move, daily volatility|vol",
    how="the standard deviation of the last 60 daily returns",
)
def _normal_day(query: Query) -> Iterator[Fact]:
    closes = Closes.of(query)
    known = sum(day <= closes.last for day in closes.history.days)
    if volatility := daily_volatility(closes.up_to_last(min(known, USUAL_SESSIONS))):
        yield query.fact(volatility, closes.last_words, **closes.source)


@metric(
    "year_percentile",
    "share of the past year's closes at or under it",
    Unit.RATIO,
    "percentile, of the past|last year '|’? closes",
)
def _year_percentile(query: Query) -> Iterator[Fact]:
    closes = Closes.of(query)
    year = closes.up_to_last(YEAR)
    yield query.fact(sum(each <= year[-1] for each in year) / YEAR, closes.last_words, **closes.source)


@metric(
    "price_volatility",
    "volatility",
    Unit.RATIO,
    "volatility, vol, annualised|annualized|realised|realized volatility|vol",
    how="a normal day's move × √252",
)
def _price_volatility(query: Query) -> Iterator[Fact]:
    daily = query.other("normal_day")
    yield query.fact(float(daily.value) * sqrt(YEAR), daily.when, inputs=(daily,), note="a year, from 60 sessions")
