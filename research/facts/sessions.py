"""Which closes a period means for one listing."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

from research.core import words
from research.core.calendar import Calendar
from research.core.clock import end_of
from research.facts.fact import NoFactError
from research.facts.known import Query
from research.facts.sources import price_citation
from research.language.periods import Frame, Period
from research.market.history import History

IN_THE_SESSION = "in the session"  # The note on a high or a low that was no close.
_DAY = timedelta(days=1)


def sessions_of(period: Period, calendar: Calendar, last: date) -> tuple[date, date]:
    """The close that a change over the period starts from, and the close that it ends at, which is `last` at most."""
    if period.frame is Frame.SESSIONS:
        return calendar.shift(last, -period.count), last
    if period.frame in (Frame.LIVE, Frame.AHEAD):
        raise NoFactError("That period has no close yet.")
    if not (period.start and period.end):
        return calendar.shift(last, -1), last
    if period.frame is Frame.TRAILING:
        # "The past month" of a morning's brief ends at yesterday's close, and starts a month before that.
        return _on_or_before(period.start - _DAY - max(period.end - last, timedelta(0)), calendar), last
    end = _on_or_before(period.end, calendar)
    if (end if period.start == period.end else calendar.first_after(period.start - _DAY)) > last:
        raise NoFactError(f"No close is known for {period.label}: the last is of {words.day(last, year=True)}.")
    if period.start == period.end:
        return calendar.shift(end, -1), end
    return _on_or_before(period.start - _DAY, calendar), min(end, last)


def _on_or_before(day: date, calendar: Calendar) -> date:
    return calendar.last_completed(end_of(day, calendar.zone))


def day_words(day: date, today: date) -> str:
    return words.day(day, year=day.year != today.year)


@dataclass(frozen=True)
class Closes:
    """One listing's closes over a query's period."""

    query: Query
    history: History
    before: date  # The last session before the period.
    last: date

    @classmethod
    def of(cls, query: Query, period: Period | None = None, *, since: date | None = None) -> "Closes":
        period, instrument = period or query.period, query.instrument
        if not (newest := query.facts.history(instrument).close_day):
            raise NoFactError(f"No price of {query.subject.name} is known.")
        before, last = sessions_of(period, instrument.calendar, newest)
        return cls(query, query.facts.history(instrument, min(before, since or before)), before, last)

    def on(self, day: date) -> Decimal:
        if (close := self.history.close_on(day)) is None:
            raise NoFactError(f"The desk has no close of {self.query.subject.name} for {words.day(day, year=True)}.")
        return close

    def up_to_last(self, count: int) -> list[Decimal]:
        """This many closes, ending at the period's last."""
        start = self.history.instrument.calendar.shift(self.last, 1 - count)
        history = self.query.facts.history(self.history.instrument, start)
        closes = [close for day, close in zip(history.days, history.closes, strict=True) if day <= self.last]
        if len(closes) < count:
            raise NoFactError(f"The desk has fewer than {count} closes of {self.query.subject.name}.")
        return closes[-count:]

    @property
    def inside(self) -> list[tuple[date, Decimal]]:
        pairs = zip(self.history.days, self.history.closes, strict=True)
        return [(day, close) for day, close in pairs if self.before < day <= self.last]

    @property
    def is_one_session(self) -> bool:
        return self.history.instrument.calendar.shift(self.last, -1) == self.before

    @property
    def last_words(self) -> str:
        return day_words(self.last, self.query.facts.today)

    @property
    def span_words(self) -> str:
        if self.is_one_session:
            return self.last_words
        if self.query.period.frame is Frame.SESSIONS:
            return f"{self.query.period.count} sessions to {self.last_words}"
        return f"from the close of {day_words(self.before, self.query.facts.today)} to {self.last_words}"

    @property
    def source(self) -> dict[str, Any]:
        """The fields that a fact from these closes shares."""
        known_at = self.history.instrument.calendar.close_at(self.last)
        is_stale = self.query.period.end is None and not self.history.fresh
        return {
            "known_at": known_at,
            "cite": partial(price_citation, self.history),
            "period": Period.on(self.last) if self.is_one_session else Period.between(self.before + _DAY, self.last),
            "note": "stale: no later close is known" * is_stale,
        }
