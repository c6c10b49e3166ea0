"""How much of a session's move was the market's."""

from collections.abc import Iterator
from datetime import date

from research.books.market_part import parts_of_the_day
from research.core.symbols import BROAD_MARKET
from research.facts.catalog import metric
from research.facts.fact import Fact, Of, Timing, Unit
from research.facts.known import Query
from research.facts.sessions import Closes
from research.market.attribution import Parts, parts_of_move
from research.market.history import History


def _part(query: Query, name: str) -> Iterator[Fact]:
    if not (market := query.facts.instrument(BROAD_MARKET)):
        return
    facts, index = query.facts, query.facts.history(market)

    def parts_of(history: History, day: date) -> Parts | None:
        return parts_of_move(facts.history(history.instrument), index, day)

    if query.subject.is_book:
        whole = query.other("return")
        is_last_session = whole.period.start == whole.period.end == facts.valuation.close_day
        if is_last_session and (parts := facts.kept("parts", lambda: parts_of_the_day(facts.valuation, parts_of))):
            yield query.fact(getattr(parts, name), whole.when, period=whole.period, inputs=(whole,))
        return
    closes = Closes.of(query)
    if closes.is_one_session and (parts := parts_of_move(closes.history, index, closes.last)):
        yield query.fact(getattr(parts, name), closes.span_words, **closes.source)


@metric(
    "market_part",
    "market's part of the move",
    Unit.RATIO,
    "market part|share",
    how="SPY's move that session, times the name's beta to SPY over the 240 sessions before",
    of=Of.COMPANY | Of.BOOK,
    timing=Timing.OVER,
    is_change=True,
)
def _market_part(query: Query) -> Iterator[Fact]:
    return _part(query, "market")


@metric(
    "own_part",
    "own part of the move",
    Unit.RATIO,
    "own part|move",
    how="the session's move, less the market's part",
    of=Of.COMPANY | Of.BOOK,
    timing=Timing.OVER,
    is_change=True,
)
def _own_part(query: Query) -> Iterator[Fact]:
    return _part(query, "own")
