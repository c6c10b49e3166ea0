"""What the book and each position made over a period, dividends included."""

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from research.core import words
from research.facts.book_at import BookAt, BookOver, review_of
from research.facts.catalog import metric
from research.facts.fact import Fact, NoFactError, Of, Timing, Unit
from research.facts.known import Query
from research.language.periods import Frame, Period

if TYPE_CHECKING:
    from research.books.performance import Contribution

_BOTH = Of.POSITION | Of.BOOK
_MADE: dict[str, Any] = {"timing": Timing.OVER, "is_change": True}


def _is_last_session(query: Query) -> bool:
    """Then the usual reading is the Desk's, on today's holdings. It differs only where they have changed since."""
    period, day = query.period, query.facts.valuation.close_day
    return period.frame is Frame.LATEST or period == Period.sessions(1) or period.start == period.end == day


def _on_todays_holdings(query: Query, value: Decimal | None) -> Fact:
    at = BookAt.of(query)
    return at.fact(value, period=Period.on(at.review.last_close))


def _part(over: BookOver) -> "Contribution":
    for each in over.made.contributions:
        if each.symbol == over.query.subject.symbol:
            return each
    raise NoFactError(f"The book did not hold {over.query.subject.name} in that period.")


@metric(
    "gain",
    "gain",
    Unit.MONEY,
    "p&l, pnl, profit, made, making, earned, contributed, contribution",
    of=_BOTH,
    adds_up=True,
    **_MADE,
)
def _gain(query: Query) -> Iterator[Fact]:
    if query.period.frame is Frame.LIVE and query.subject.is_book:
        gain, currency = query.facts.valuation.gain_since_close, query.facts.valuation.book.currency
        if gain is None:
            raise NoFactError("No price of a holding since its last close is known.")
        yield query.fact(gain, "since the last close, on quotes", currency=currency)
    elif _is_last_session(query):
        yield _on_todays_holdings(query, (query.facts.valuation if query.subject.is_book else query.line).day_gain)
    else:
        over = BookOver.of(query)
        yield over.fact(over.made.gain if query.subject.is_book else _part(over).amount)


@metric(
    "return",
    "return",
    Unit.RATIO,
    "return, returned, performance",
    of=_BOTH,
    how="each day's gain over the value at the close before, chained; a short gains when its price falls",
    **_MADE,
)
def _return(query: Query) -> Iterator[Fact]:
    if query.subject.is_book and _is_last_session(query):
        yield _on_todays_holdings(query, query.facts.valuation.day_change)
    elif query.subject.is_book:
        over = BookOver.of(query)
        yield over.fact(over.made.change)
    elif query.subject.is_group:
        gain, value = query.other("gain"), query.other("value")
        if (start := value.value - gain.value) > 0:
            yield query.fact(gain.value / start, gain.when, period=gain.period, inputs=(gain, value))
    elif query.line.quantity < 0:
        own = query.other("total_return")
        yield query.fact(-own.value, own.when, period=own.period, inputs=(own,), note="on the short")
    else:
        own = query.other("total_return")
        yield query.fact(own.value, own.when, period=own.period, inputs=(own,))


@metric(
    "contribution",
    "contribution to the book's return",
    Unit.POINTS,
    "contribution, contributed, detracted",
    of=Of.POSITION,
    adds_up=True,
    **_MADE,
)
def _contribution(query: Query) -> Iterator[Fact]:
    valuation = query.facts.valuation
    if not _is_last_session(query):
        over = BookOver.of(query)
        yield over.fact(_part(over).points)
    elif (before := valuation.total - (valuation.day_gain or 0)) > 0:
        gain = query.other("gain")
        yield query.fact(gain.value / before, gain.when, period=gain.period, inputs=(gain,))


@metric(
    "benchmark_return",
    "benchmark's return",
    Unit.RATIO,
    "benchmark, benchmark return|performance",
    of=Of.BOOK,
    how="each day's change with its dividend, chained",
    **_MADE,
)
def _benchmark_return(query: Query) -> Iterator[Fact]:
    over = BookOver.of(query)
    yield over.fact(over.made.benchmark_change, note=query.facts.valuation.book.benchmark)


@metric(
    "excess_return",
    "return less its benchmark's",
    Unit.POINTS,
    "excess|relative|active return|performance, outperformance, underperformance, "
    "ahead of the|its|our|my benchmark, behind|against|versus the|its|our|my benchmark",
    of=Of.BOOK,
    **_MADE,
)
def _excess_return(query: Query) -> Iterator[Fact]:
    own, rival = query.other("return"), query.other("benchmark_return")
    yield query.fact(
        own.value - rival.value, own.when, period=own.period, inputs=(own, rival), note=f"against {rival.note}"
    )


def _since_a_year(query: Query) -> BookOver:
    return BookOver.of(query, review_of(query.facts).peak_since)


@metric(
    "drawdown",
    "drawdown from its peak",
    Unit.RATIO,
    "drawdown",
    of=Of.BOOK,
    how="chained returns since their highest close",
    is_change=True,
)
def _drawdown(query: Query) -> Iterator[Fact]:
    over = _since_a_year(query)
    yield over.fact(over.made.drawdown, note=f"the peak was on {words.day(over.made.peak_day, year=True)}")


@metric(
    "worst_drawdown",
    "deepest fall from a peak",
    Unit.RATIO,
    "max|maximum|worst|deepest|largest|biggest drawdown",
    of=Of.BOOK,
    **_MADE,
)
def _worst_drawdown(query: Query) -> Iterator[Fact]:
    over = _since_a_year(query)
    yield over.fact(over.made.worst_drawdown, note=f"the low was on {words.day(over.made.trough_day, year=True)}")


@metric(
    "dividends_received",
    "dividends received",
    Unit.MONEY,
    "dividends received|earned|collected, dividend income, dividends",
    of=_BOTH,
    timing=Timing.OVER,
    how="the shares held on each ex-date times the dividend; a short pays it",
    adds_up=True,
)
def _dividends_received(query: Query) -> Iterator[Fact]:
    is_undated = query.period.frame is Frame.LATEST
    over = BookOver.of(query, review_of(query.facts).a_year_ago if is_undated else None)
    yield over.fact(over.made.dividends if query.subject.is_book else _part(over).dividends)


@metric(
    "dividends_due",
    "dividends due",
    Unit.MONEY,
    "dividends due|expected, upcoming|coming|next dividends",
    of=_BOTH,
    how="today's shares times each announced dividend, or the last one where no amount is announced",
    adds_up=True,
    needs=("prices", "announcements"),
)
def _dividends_due(query: Query) -> Iterator[Fact]:
    due = review_of(query.facts).income.due
    if not (own := [each for each in due if query.subject.is_book or each.symbol == query.subject.symbol]):
        raise NoFactError("The desk knows of no announced dividend that is still to come.")
    dates = words.listed((f"{each.symbol} on {words.day(each.ex_date)}" for each in own), 4)
    total = sum((each.amount or Decimal(0) for each in own), Decimal(0))
    note = "an estimate" * any(each.is_estimate for each in own)
    yield query.fact(total, f"ex-dividend {dates}", currency=query.facts.valuation.book.currency, note=note)
