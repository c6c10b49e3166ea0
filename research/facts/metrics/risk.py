"""The book's exposure, and its risk on today's weights."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from research.core import words
from research.facts.book_at import BookAt
from research.facts.catalog import metric
from research.facts.fact import Fact, NoFactError, Of, Unit
from research.facts.known import Query

if TYPE_CHECKING:
    from research.books.risk import Risk, RiskShare

_SIDES = {
    "long": ("long", "the longs' value"),
    "short": ("short", "the shorts' value"),
    "gross": ("gross", "the value of longs and shorts together"),
    "net": ("weight", "the longs' value less the shorts'"),
}


def _declare_exposure(side: str, attribute: str, how: str) -> None:
    def share(query: Query) -> Iterator[Fact]:
        at = BookAt.of(query)
        yield at.fact(getattr(at.review.exposure.whole, attribute) if at.review.exposure else None)

    def amount(query: Query) -> Iterator[Fact]:
        weight, value = query.other(f"{side}_exposure"), query.other("value")
        yield BookAt.of(query).fact(round(weight.value * value.value, 2), inputs=(weight, value))

    called = f"{side} exposure" + ", net long" * (side == "net") + ", gross leverage" * (side == "gross")
    metric(f"{side}_exposure", f"{side} exposure", Unit.RATIO, called, of=Of.BOOK, how=f"{how}, over net value")(share)
    metric(f"{side}_amount", f"{side} exposure in money", Unit.MONEY, called, of=Of.BOOK, how=how)(amount)


for _side, (_attribute, _how) in _SIDES.items():
    _declare_exposure(_side, _attribute, _how)


def _risk(at: BookAt) -> "Risk":
    if not (risk := at.review.risk):
        raise NoFactError(
            f"There are too few closes of the holdings and of {at.review.book.benchmark} to measure risk."
        )
    return risk


def _own(at: BookAt) -> "RiskShare":
    for each in _risk(at).shares:
        if each.symbol == at.line.symbol:
            return each
    raise NoFactError(f"There are too few closes of {at.query.subject.name} to measure its risk.")


def _covers(risk: "Risk") -> str:
    return f"covers {words.percent(risk.covers, places=0)} of gross exposure" * (risk.covers < 1)


@metric(
    "beta",
    "beta",
    Unit.NUMBER,
    "beta",
    of=Of.BOOK | Of.POSITION,
    how="the slope of its last 252 daily price returns on the benchmark's; the book's is on today's weights",
)
def _beta(query: Query) -> Iterator[Fact]:
    at = BookAt.of(query)
    against = f"to {at.review.book.benchmark}"
    if query.subject.is_book:
        yield at.fact(_risk(at).beta, note="; ".join(filter(None, [against, _covers(_risk(at))])))
    elif not query.subject.is_group:
        yield at.fact(_own(at).beta, note=against)


@metric(
    "volatility",
    "volatility",
    Unit.RATIO,
    "volatility, vol, annualised|annualized|realised|realized volatility|vol",
    of=Of.BOOK,
    how="today's weights on the last 252 daily price returns: their standard deviation × √252",
)
def _volatility(query: Query) -> Iterator[Fact]:
    at = BookAt.of(query)
    yield at.fact(_risk(at).volatility, note=_covers(_risk(at)))


@metric(
    "risk_share",
    "share of the book's risk",
    Unit.RATIO,
    "share of the? risk, risk share|contribution, contribution to risk, of the|its|our|my? risk|variance",
    of=Of.POSITION,
    how="its weight times its covariance with the book, over the book's variance",
    adds_up=True,
)
def _risk_share(query: Query) -> Iterator[Fact]:
    at = BookAt.of(query)
    yield at.fact(_own(at).share, note=_covers(_risk(at)))


@metric(
    "shock",
    "effect on the book of a 10% fall",
    Unit.MONEY,
    "shock, stress test",
    how="for an index, each holding moves by its beta to it; a held name falls alone. Other moves are in proportion",
    is_change=True,
)
def _shock(query: Query) -> Iterator[Fact]:
    at = BookAt.of(query)
    if not (shock := at.review.shock(query.instrument, -0.1)):
        raise NoFactError(f"There are too few closes to say how the book moves with {query.subject.name}.")
    yield at.fact(shock.amount, note="each holding moving by its beta" if shock.is_index else "that holding alone")
