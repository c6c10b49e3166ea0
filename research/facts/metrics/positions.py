"""What the book and each position are worth at the last closes, and what they cost."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from research.core import words
from research.facts.book_at import BookAt
from research.facts.catalog import metric
from research.facts.fact import Fact, NoFactError, Of, Unit
from research.facts.known import Query
from research.facts.sessions import sessions_of
from research.language.periods import Frame, Period

_BOTH = Of.POSITION | Of.BOOK
_ON_COST = (
    "unrealised|unrealized|paper|open|embedded|total {0}, {0} on cost, "
    "on|against|versus our|my? average? cost|entry basis|price?, on paper, in profit, in the money, "
    "since we|i bought|opened|entered|shorted|initiated|purchased, since purchase|entry|inception|initiation"
)


def at_the_last_close(query: Query, value: Decimal | None, **fields: Any) -> Fact:
    at = BookAt.of(query)
    if at.review.now != query.facts.now:
        raise NoFactError(f"The {query.metric.label} is known for the last close only.")
    return at.fact(value, **fields)


def _left_out(symbols: list[str]) -> str:
    return f"without {words.listed(symbols, 3)}" if symbols else ""


@metric(
    "value",
    "value",
    Unit.MONEY,
    "value, worth, valued, market value, exposure, invested, would fetch|realise|realize, at stake",
    of=_BOTH,
    changes=("gain", "return", "change", "gain_on_cost", "return_on_cost"),
    adds_up=True,
    sign_is_side=True,
)
def _value(query: Query) -> Iterator[Fact]:
    at = BookAt.of(query)
    if query.subject.is_book:
        yield at.fact(at.review.valuation.total, note=_left_out(at.review.valuation.unvalued))
    else:
        yield at.fact(at.line.value)


@metric("start_value", "value before the period", Unit.MONEY, "started|began|entered", of=_BOTH, adds_up=True)
def _start_value(query: Query) -> Iterator[Fact]:
    valuation = query.facts.valuation
    before, _ = sessions_of(query.period, valuation.calendar, BookAt.of(query).review.last_close)
    yield replace(query.other("value", Period.on(before)), metric=query.metric)


@metric(
    "weight",
    "weight in the book",
    Unit.RATIO,
    "weight, weighting, weighted, allocation, exposure, concentration, make|makes|making|made|takes up, "
    "share|slice of the|our book|portfolio|fund, account|accounts|accounting for, represent|represents|representing",
    of=Of.POSITION,
    how="its value over the book's net value",
    adds_up=True,
    sign_is_side=True,
)
def _weight(query: Query) -> Iterator[Fact]:
    at = BookAt.of(query)
    yield at.fact(at.line.weight)


@metric(
    "book_cash", "cash", Unit.MONEY, "cash, cash balance|buffer|cushion|pile|position|holding, dry powder", of=Of.BOOK
)
def _cash(query: Query) -> Iterator[Fact]:
    at = BookAt.of(query)
    yield at.fact(at.review.valuation.cash)


@metric(
    "cash_weight",
    "cash as a share of its value",
    Unit.RATIO,
    "cash, cash balance|buffer|cushion|pile|position|holding|weight|weighting|allocation, dry powder",
    of=Of.BOOK,
)
def _cash_weight(query: Query) -> Iterator[Fact]:
    cash, value = query.other("book_cash"), query.other("value")
    if value.value > 0:
        yield BookAt.of(query).fact(cash.value / value.value, inputs=(cash, value))


@metric("quantity", "shares held", Unit.SHARES, "quantity, share count, shares held", of=Of.POSITION, sign_is_side=True)
def _quantity(query: Query) -> Iterator[Fact]:
    yield at_the_last_close(query, query.line.quantity)


@metric(
    "cost",
    "total cost",
    Unit.MONEY,
    "cost, total? cost basis, total cost, basis, paid, book cost, outlay, we|i put|invested|sank, "
    "acquired|bought|purchased for",
    per_share="cost_per_share",
    of=_BOTH,
    adds_up=True,
)
def _cost(query: Query) -> Iterator[Fact]:
    if not query.subject.is_book:
        yield at_the_last_close(query, query.line.cost)
    elif costs := [line.cost for line in query.facts.valuation.lines if line.cost is not None]:
        yield at_the_last_close(query, sum(costs, Decimal(0)), note=_without_a_cost(query))


@metric(
    "cost_per_share",
    "cost a share",
    Unit.PRICE,
    "cost, cost basis, basis, average cost|price|entry, average cost basis, cost per|a share, entry, "
    "entry|purchase price|point|level, paid, bought, acquired, shorted, sold short, purchased, put on, opened, "
    "entered, "
    "where we|i bought|shorted|sold|entered",
    of=Of.POSITION,
)
def _cost_per_share(query: Query) -> Iterator[Fact]:
    yield at_the_last_close(query, query.line.cost_per_share, currency=query.line.cost_currency)


@metric(
    "gain_on_cost",
    "gain on cost",
    Unit.MONEY,
    _ON_COST.format("gain|profit|loss|p&l") + ", profit, made",
    of=_BOTH,
    is_change=True,
    adds_up=True,
)
def _gain_on_cost(query: Query) -> Iterator[Fact]:
    if query.period.frame is not Frame.LATEST:
        return
    if query.subject.is_book:
        yield at_the_last_close(query, query.facts.valuation.gain, note=_without_a_cost(query))
    else:
        yield at_the_last_close(query, query.line.gain)


@metric(
    "return_on_cost",
    "return on cost",
    Unit.RATIO,
    _ON_COST.format("gain|profit|loss|return") + ", profit, made",
    of=_BOTH,
    is_change=True,
)
def _return_on_cost(query: Query) -> Iterator[Fact]:
    gain, cost = query.other("gain_on_cost"), query.other("cost")
    if cost.value:
        yield at_the_last_close(query, gain.value / cost.value, inputs=(gain, cost), note=gain.note)


@metric(
    "normal_day_amount",
    "normal day's move in money",
    Unit.MONEY,
    "normal|usual|typical day|daily move?, normal|usual|typical move",
    of=Of.POSITION,
    how="its value times the standard deviation of its last 60 daily returns",
)
def _normal_day_amount(query: Query) -> Iterator[Fact]:
    yield at_the_last_close(query, query.line.normal_day)


def _without_a_cost(query: Query) -> str:
    return _left_out(query.facts.valuation.without_gain)
