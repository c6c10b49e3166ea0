"""The days that a period covers, for choosing evidence and for telling whether it fits."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from research.core.clock import NEW_YORK, end_of
from research.facts import Facts
from research.language.periods import Frame, Period, span_in_words

_DAY = timedelta(days=1)
_TO_BE_TOLD = 2 * _DAY  # For the call and the stories that follow a company's figures.


@dataclass(frozen=True)
class Timespan:
    start: date
    end: date
    told_by: date  # A company's quarter is told weeks after it ends.

    @classmethod
    def last(cls, days: int, today: date) -> "Timespan":
        return cls(today - days * _DAY, today, today)

    @property
    def label(self) -> str:
        return span_in_words(self.start, self.end)

    def instants(self, now: datetime) -> tuple[datetime, datetime]:
        """What is published after the first and up to the second belongs to it."""
        return end_of(self.start - _DAY), min(end_of(self.told_by), now)


def is_dated(period: Period) -> bool:
    """It stands by itself in the calendar, unlike "a year earlier" or "now"."""
    return period.frame not in (Frame.LATEST, Frame.LIVE, Frame.EARLIER, Frame.AHEAD)


def span_of(period: Period, facts: Facts, symbol: str = "", *, fiscal: bool = False) -> Timespan | None:
    """With `fiscal`, or where its words say so, a quarter or a year is that company's own."""
    is_own = symbol and (fiscal or period.fiscal) and period.frame in (Frame.QUARTER, Frame.YEAR)
    filed = facts.get("revenue", symbol, period) if is_own else None
    if filed and filed.period.start and filed.period.end:
        return Timespan(filed.period.start, filed.period.end, day_of(filed.known_at) + _TO_BE_TOLD)
    if period.frame is Frame.SESSIONS:
        return Timespan.last(period.count * 7 // 5, facts.today)
    return Timespan(period.start, period.end, period.end) if period.start and period.end else None


def period_in_words(period: Period) -> str:
    """With its preposition, and such that it reads back as the same period: `in April 2024`."""
    if period.frame in (Frame.SESSIONS, Frame.TRAILING):
        return f"over {period.label}"
    if period.frame in (Frame.QUARTER, Frame.YEAR) or not (period.start and period.end):
        return f"in {period.label}"
    if period.start.day == 1 == (period.end + _DAY).day and (period.end - period.start).days < 31:
        return f"in {period.start:%B %Y}"
    if period.start == period.end:
        return f"on {period.label}"
    return f"from {span_in_words(period.start - _DAY, period.end)}"  # "From" a day is read as from its close.


def day_of(instant: datetime) -> date:
    return instant.astimezone(NEW_YORK).date()
