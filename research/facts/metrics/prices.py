"""A listing's price, and how it changed."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from research.core import symbols, words
from research.facts.catalog import metric
from research.facts.fact import Fact, NoFactError, Timing, Unit
from research.facts.known import Query
from research.facts.sessions import Closes, day_words
from research.facts.sources import price_citation
from research.language.periods import Frame
from research.market.history import History, Price
from research.market.models import Instrument

_MOVE: dict[str, Any] = {"timing": Timing.OVER, "is_change": True}


def level(query: Query, value: Decimal, when: str, **fields: Any) -> Fact:
    """A price in the listing's currency. An index has none, and a yield is a percentage."""
    instrument = query.instrument
    if _is_a_yield(instrument):
        unit = Unit.POINTS if query.metric.is_change else Unit.RATIO
        return query.fact(value / 100, when, unit=unit, **fields)
    if instrument.symbol == symbols.VOLATILITY or instrument.symbol[0] == "^" or "=" in instrument.symbol:
        return query.fact(value, when, unit=Unit.NUMBER, **fields)
    return query.fact(value, when, currency=instrument.currency, **fields)


def _is_a_yield(instrument: Instrument) -> bool:
    return instrument.symbol in (symbols.TEN_YEAR, symbols.TWO_YEAR)


def _live(query: Query) -> tuple[History, Price] | None:
    """The quote, where the period is this morning, or a today that has no close yet."""
    history, period = query.facts.history(query.instrument), query.period
    is_today = period.frame is Frame.DAY and period.end == query.facts.today and history.close_day != period.end
    if period.frame is not Frame.LIVE and not (is_today and history.quote):
        return None
    if not history.quote or history.quote_change is None:
        raise NoFactError(f"No price of {query.subject.name} since its last close is known.")
    return history, history.quote


def _quoted(history: History, quote: Price) -> dict[str, Any]:
    return {"known_at": quote.at, "cite": partial(price_citation, history)}


@metric(
    "close",
    "close",
    Unit.PRICE,
    "price, share|stock|closing|last price, close, closed, closing, traded, "
    "trading|trades|traded at|near|around|for, "
    "quote, quoted, changed|changes|changing hands, settled, settling, "
    "ended|finished|finishing|ending at, went|going out at, stock level, index level",
    changes=("change", "change_amount"),
)
def _close(query: Query) -> Iterator[Fact]:
    if live := _live(query):
        yield level(query, live[1].value, f"quoted {words.moment(live[1].at)}", **_quoted(*live))
        return
    closes = Closes.of(query)
    history = closes.history
    fact = level(query, closes.on(closes.last), closes.last_words, **closes.source)
    yield fact
    if query.period.frame is Frame.LATEST and history.quote:
        yield level(
            query, history.quote.value, f"quoted {words.moment(history.quote.at)}", **_quoted(history, history.quote)
        )
    if (factor := history.price_factor(fact.known_at)) != 1:
        yield replace(fact, value=fact.value * factor, note="as traded then, before a later split")


@metric("start_close", "close before the period", Unit.PRICE, "previous|prior close, started|began|entered")
def _start_close(query: Query) -> Iterator[Fact]:
    if _live(query):
        yield query.other("close", replace(query.period, frame=Frame.LATEST, start=None, end=None))
        return
    closes = Closes.of(query)
    yield level(query, closes.on(closes.before), day_words(closes.before, query.facts.today), **closes.source)
    if closes.is_one_session:  # "Began the day at" is as often the open.
        yield query.other("open")


@metric(
    "change",
    "close-to-close change",
    Unit.RATIO,
    "price change|move|return, performance",
    how="the last close over the close before the period, less one; dividends are left out",
    **_MOVE,
)
def _change(query: Query) -> Iterator[Fact]:
    if live := _live(query):
        when = f"from the last close to {words.moment(live[1].at)}"
        yield query.fact(live[0].quote_change or 0, when, **_quoted(*live))
        return
    closes = Closes.of(query)
    start = closes.on(closes.before)
    fact = query.fact(closes.on(closes.last) / start - 1, closes.span_words, **closes.source)
    yield fact
    if closes.is_one_session and (dividend := closes.history.dividend_on(closes.last)):
        yield replace(fact, value=fact.value + dividend / start, note="with that day's dividend added back")


@metric("change_amount", "change in price", Unit.PRICE, **_MOVE)
def _change_amount(query: Query) -> Iterator[Fact]:
    if live := _live(query):
        when = f"from the last close to {words.moment(live[1].at)}"
        yield level(query, live[1].value - live[0].closes[-1], when, **_quoted(*live))
        return
    closes = Closes.of(query)
    yield level(query, closes.on(closes.last) - closes.on(closes.before), closes.span_words, **closes.source)


@metric(
    "total_return",
    "total return",
    Unit.RATIO,
    "total return, return, returned, including|with dividends",
    how="each day's change with its dividend, chained",
    **_MOVE,
)
def _total_return(query: Query) -> Iterator[Fact]:
    closes = Closes.of(query)
    worth = closes.on(closes.last) / closes.on(closes.before)
    for day, close in closes.inside:
        worth *= 1 + closes.history.dividend_on(day) / close
    yield query.fact(worth - 1, closes.span_words, **closes.source)
    yield query.other("change")


@metric("dividend_paid", "dividend per share, by ex-date", Unit.PRICE, "dividend, payout", timing=Timing.OVER)
def _dividend_paid(query: Query) -> Iterator[Fact]:
    closes = Closes.of(query)
    paid = {day: amount for day, amount in closes.history.dividends.items() if closes.before < day <= closes.last}
    if paid and not closes.is_one_session:
        yield level(query, sum(paid.values(), Decimal(0)), closes.span_words, **closes.source)
    known = sorted(closes.history.dividends.items())
    before = [each for each in known if each[0] <= closes.last]
    coming = known[len(before) :][:1] if query.period.frame in (Frame.LATEST, Frame.DAY) else []
    for day, amount in [*before[-1:] * (bool(paid) or closes.is_one_session), *coming]:
        yield level(query, amount, f"ex-date {day_words(day, query.facts.today)}", **closes.source)
