"""A company's market value, and the multiples that rest on it.

The count of shares is not a filed figure here, so these are good to a per cent or two. They have no words, which
keeps the check from holding somebody else's market value against them.
"""

from collections.abc import Iterator
from decimal import Context, Decimal
from functools import partial

from research.core import words
from research.facts.catalog import metric
from research.facts.fact import Fact, NoFactError, Unit
from research.facts.known import Query
from research.facts.metrics.valuation import FILED, TWELVE_MONTHS, against_the_price
from research.language.periods import Frame, Period

_LEAST_EPS = Decimal("0.25")  # It is filed to the cent, so a smaller one is too coarse to divide by.
_THREE_DIGITS = Context(prec=3)


def _value_and_shares(query: Query) -> tuple[Decimal, Fact, Fact, str]:
    """From the latest quarter, or else the last twelve months. Also gives the close, the income and a note."""
    for period in (Period(Frame.QUARTER), TWELVE_MONTHS):
        price, close, eps = against_the_price(query, "eps", period)
        income = against_the_price(query, "net_income", period)[2]
        if abs(eps.value) >= _LEAST_EPS and income.when == eps.when and (shares := income.value / eps.value) > 0:
            count = words.large(_THREE_DIGITS.plus(shares), "")
            return price * shares, close, income, f"on about {count} shares: net income ÷ diluted EPS"
    raise NoFactError(f"The EPS of {query.subject.name} is too small to tell its count of shares from.")


@metric("market_value", "market value", Unit.MONEY, how="the close times net income over diluted EPS", needs=FILED)
def _market_value(query: Query) -> Iterator[Fact]:
    value, close, income, note = _value_and_shares(query)
    yield query.fact(_THREE_DIGITS.plus(value), close.when, currency=income.currency, inputs=(close, income), note=note)


def _multiple(line: str, query: Query) -> Iterator[Fact]:
    value, close, _, note = _value_and_shares(query)
    filed = against_the_price(query, line, Period(Frame.QUARTER) if line == "equity" else TWELVE_MONTHS)[2]
    if query.metric.unit is Unit.TIMES and filed.value <= 0:
        raise NoFactError(f"{query.subject.name} has no {query.metric.label}: its {filed.what} was {filed.shown}.")
    ratio = value / filed.value if query.metric.unit is Unit.TIMES else filed.value / value
    yield query.fact(ratio, close.when, inputs=(close, filed), note=f"with {filed.what} of {filed.shown}, {note}")


for _key, _label, _unit, _line, _how in (
    ("price_to_sales", "price to sales", Unit.TIMES, "revenue", "market value over twelve months' revenue"),
    ("price_to_book", "price to book", Unit.TIMES, "equity", "market value over shareholders' equity"),
    ("free_cash_flow_yield", "free cash flow yield", Unit.RATIO, "free_cash_flow", "twelve months' over market value"),
):
    metric(_key, _label, _unit, how=_how, needs=FILED)(partial(_multiple, _line))
