"""The book at the close that a query means, and over its period."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from research.books.review import Review
from research.books.valuation import ValuedPosition
from research.facts.fact import Fact, NoFactError, Unit
from research.facts.known import Facts, Query
from research.facts.sessions import day_words, sessions_of
from research.language.periods import Frame, Period

if TYPE_CHECKING:
    from research.books.performance import Performance


def review_of(facts: Facts) -> Review:
    valuation = facts.valuation
    return facts.kept("review", lambda: Review(valuation.book, facts.now, valuation))


@dataclass(frozen=True)
class BookAt:
    """At the period's last close."""

    query: Query
    review: Review

    @classmethod
    def of(cls, query: Query) -> "BookAt":
        latest, period = review_of(query.facts), query.period
        if period.frame is Frame.AHEAD:
            raise NoFactError("That period has no close yet.")
        if not period.end or period.end >= latest.last_close:
            return cls(query, latest)
        _, day = sessions_of(period, latest.valuation.calendar, latest.last_close)
        then = latest.valuation.closed_at(day)
        return cls(query, query.facts.kept(("review", day), lambda: Review(latest.book, then)))

    @property
    def line(self) -> ValuedPosition:
        for line in self.review.valuation.lines:
            if line.symbol == self.query.subject.symbol:
                return line
        raise NoFactError(f"The book does not hold {self.query.subject.name}{self._then}.")

    def fact(self, value: Decimal | float | None, **fields: Any) -> Fact:
        return _fact(self.query, value, day_words(self.review.last_close, self.query.facts.today), fields)

    @property
    def _then(self) -> str:
        is_past = self.review.now < self.query.facts.now
        return f" on {day_words(self.review.last_close, self.query.facts.today)}" * is_past


@dataclass(frozen=True)
class BookOver:
    """From the close before the period to its last."""

    query: Query
    made: "Performance"

    @classmethod
    def of(cls, query: Query, unless_said: date | None = None) -> "BookOver":
        """With no period it is the last session, or else from the close of `unless_said`."""
        review = review_of(query.facts)
        before, last = sessions_of(query.period, review.valuation.calendar, review.last_close)
        is_open_ended = unless_said and query.period.frame in (Frame.LATEST, Frame.DAY)
        since = unless_said if unless_said and is_open_ended else before
        made = query.facts.kept(("performance", since, last), lambda: review.performance(since, last))
        if made is None or (made.since > since and not is_open_ended):
            raise NoFactError("The desk lacks the prices, or the book a net value, for a return over that period.")
        return cls(query, made)

    def fact(self, value: Decimal | float | None, **fields: Any) -> Fact:
        days, today, recorded = self.made.days, self.query.facts.today, review_of(self.query.facts).recorded_since
        first, last = day_words(days[0], today), day_words(days[-1], today)
        is_one_session = self.query.facts.valuation.calendar.shift(days[-1], -1) == days[0]
        shared = {
            "period": Period.on(days[-1]) if is_one_session else Period.between(days[0] + timedelta(1), days[-1]),
            "note": f"holdings before {day_words(recorded, today)} are assumed"
            if recorded and days[0] < recorded
            else "",
        }
        return _fact(
            self.query, value, last if is_one_session else f"from the close of {first} to {last}", shared | fields
        )


def _fact(query: Query, value: Decimal | float | None, when: str, fields: dict[str, Any]) -> Fact:
    if value is None:
        raise NoFactError(
            f"The {query.metric.label} of {query.subject.name} needs a price, rate or cost that is missing."
        )
    is_money = fields.get("unit", query.metric.unit) is Unit.MONEY
    return query.fact(value, when, **{"currency": query.facts.valuation.book.currency if is_money else ""} | fields)
