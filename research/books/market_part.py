"""How much of a book's last session was the market's doing."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal

from research.books.valuation import ZERO, Valuation
from research.market.attribution import Parts
from research.market.history import History

_LEAST_COVERED = Decimal("0.8")  # Of gross exposure.


def parts_of_the_day(valuation: Valuation, parts_of: Callable[[History, date], Parts | None]) -> Parts | None:
    """Each holding's market part, on what it was worth the close before. A name that has none counts as our own."""
    day, gain, change = valuation.close_day, valuation.day_gain, valuation.day_change
    if day is None or gain is None or change is None:
        return None
    known = [(line, parts) for line in valuation.lines if line.value and (parts := parts_of(line.history, day))]
    if not known or sum(abs(line.value or ZERO) for line, _ in known) < _LEAST_COVERED * valuation.gross:
        return None
    made = sum((((line.value or ZERO) - (line.day_gain or ZERO)) * parts.market for line, parts in known), ZERO)
    part = round(made / (valuation.total - gain), 3)  # So that the two parts add up to the day as it is shown.
    return Parts(part, change - part, known[0][1].market_change)
