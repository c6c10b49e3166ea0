"""Tests to start from, each set a little beyond where the company's own figures have been."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from math import ceil, floor

from research.core import words
from research.facts import Fact, Facts, changes
from research.language.periods import Period

_QUARTERS = 4


@dataclass(frozen=True)
class Suggestion:
    text: str
    reason: str


def suggestions_for(symbol: str, facts: Facts) -> list[Suggestion]:
    """For a short, the good news that would break it."""
    side = 1 if symbol in facts.held and facts.held[symbol].quantity < 0 else -1
    return [*_of_results(symbol, facts, side), *_of_the_price(symbol, facts, side), *_of_the_weight(symbol, facts)]


def _recent(facts: Facts, metric: str, symbol: str) -> list[Fact]:
    latest = facts.get(metric, symbol)
    earlier = (changes.earlier(facts, latest, "quarter", back) for back in range(1, _QUARTERS)) if latest else ()
    return [each for each in (latest, *earlier) if each]


def _of_results(symbol: str, facts: Facts, side: int) -> Iterator[Suggestion]:
    growth = [each for fact in _recent(facts, "revenue", symbol) if (each := changes.growth(facts, fact))]
    margin = _recent(facts, "gross_margin", symbol) or _recent(facts, "operating_margin", symbol)
    for name, series in (("revenue growth", growth), (margin[0].what if margin else "", margin)):
        if series:
            values = [each.value for each in series]
            edge = (max if side > 0 else min)(values) * 100
            # Fast growth fades without being a fault.
            slack = max(abs(edge) / 4, Decimal(2)) if series is growth else Decimal(1)
            level = (ceil if side > 0 else floor)(edge + side * slack)
            low, high = words.percent(min(values)), words.percent(max(values))
            reason = f"{low} to {high} in the last {len(values)} reports" if len(values) > 1 else f"last {low}"
            yield Suggestion(f"{name} {'over' if side > 0 else 'under'} {level}%", reason)
    cash = _recent(facts, "free_cash_flow", symbol)
    if side < 0 and cash and all(each.value > 0 for each in cash):
        yield Suggestion("free cash flow turns negative", f"last {cash[0].shown}")


def _of_the_price(symbol: str, facts: Facts, side: int) -> Iterator[Suggestion]:
    extreme = facts.get("high" if side > 0 else "low", symbol, Period.sessions(126))
    if extreme and (close := facts.get("close", symbol)):
        beyond = (max if side > 0 else min)(extreme.value, close.value * (1 + side * Decimal("0.1")))
        step = Decimal(1).scaleb(beyond.adjusted() - 1)
        level = (ceil if side > 0 else floor)(beyond / step) * step
        reason = f"its six-month {extreme.what} is {extreme.shown}"
        yield Suggestion(f"close {'over' if side > 0 else 'under'} {words.quantity(level)}", reason)


def _of_the_weight(symbol: str, facts: Facts) -> Iterator[Suggestion]:
    if (weight := facts.get("weight", symbol)) and (level := 5 * ceil(abs(weight.value) * 25)) <= 100:
        yield Suggestion(f"more than {level}% of the book", f"now {words.percent(abs(weight.value))}")
