"""Split one session's move into the market's part and the name's own."""

from bisect import bisect_left
from datetime import date
from decimal import Decimal
from statistics import StatisticsError, linear_regression
from typing import NamedTuple

from research.market.history import History

RETURNS, FEWEST_RETURNS = 240, 40  # Just under a year, so that a year of closes serves the last few sessions alike.


class Parts(NamedTuple):
    market: Decimal  # The market's move, times the name's beta before that day.
    own: Decimal
    market_change: Decimal


def parts_of_move(history: History, market: History, day: date) -> Parts | None:
    """None for the market itself, for a listing that closes at another hour, or with too few closes."""
    if history.instrument == market.instrument or history.instrument.calendar_code != market.instrument.calendar_code:
        return None
    if not (move := history.move_on(day)) or not (index := market.move_on(day)):
        return None
    ours, theirs, start = history.returns, market.returns, max(_start(history, day), _start(market, day))
    if len(shared := [span for span in ours if start <= span[0] and span[1] < day and span in theirs]) < FEWEST_RETURNS:
        return None
    try:
        beta = linear_regression([theirs[each] for each in shared], [ours[each] for each in shared]).slope
    except StatisticsError:
        return None
    # Rounded, so that the two parts add up to the move as it is shown.
    part = round(index.change * Decimal(beta), 3)
    return Parts(part, move.change - part, index.change)


def _start(history: History, day: date) -> date:
    return history.days[max(0, bisect_left(history.days, day) - RETURNS - 1)]
