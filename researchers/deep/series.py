"""A company's figure over its last few periods."""

from research.facts import Fact, Facts
from research.facts.changes import earlier
from research.language.periods import Frame

PERIODS = 8


def series_to(facts: Facts, last: Fact) -> list[Fact]:
    """Oldest first, less any period that has no figure."""
    unit = "quarter" if last.period.frame is Frame.QUARTER else "year"
    before = (earlier(facts, last, unit, back) for back in range(PERIODS - 1, 0, -1))
    return [*filter(None, before), last]


def period_name(fact: Fact) -> str:
    """`Q1 FY2025`, without the day on which it ended."""
    return fact.when.partition(" (")[0]
