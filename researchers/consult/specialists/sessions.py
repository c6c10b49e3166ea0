"""The closes of a period, and their chart."""

from collections.abc import Sequence
from datetime import date

from research.core import words
from research.core.calendar import calendar_for
from research.core.charts import Chart, Mark, Series, line_chart
from research.facts import Fact, Facts
from research.facts.book_at import review_of
from research.facts.sessions import sessions_of
from research.language.periods import LATEST, Frame, Period
from research.language.subjects import Subject
from research.market.history import History, Move
from researchers.consult.findings import whose

_USUAL_CHART = 63  # Sessions.


def history_over(facts: Facts, subject: Subject, period: Period) -> tuple[History, list[date]]:
    """With the sessions of the period, after the one that it starts from. Raises NoFactError."""
    facts.require("close", subject, period)
    instrument = facts.instrument(subject.symbol)
    assert instrument
    before, last = sessions_of(period, instrument.calendar, facts.history(instrument).days[-1])
    history = facts.history(instrument, before)
    return history, [day for day in history.days if before <= day <= last]


def path_of(facts: Facts, subject: Subject, period: Period) -> dict[date, float]:
    """A listing's closes or the book's growth, from the close before the period."""
    if not subject.is_book:
        history, days = history_over(facts, subject, period)
        return {day: float(history.close_on(day) or 0) for day in days}
    review = review_of(facts)
    made = review.performance(*sessions_of(period, calendar_for(), review.last_close))
    return dict(zip(made.days, made.growth, strict=True)) if made else {}


def moves_over(facts: Facts, subject: Subject, period: Period) -> list[Move]:
    history, days = history_over(facts, subject, period)
    return list(filter(None, map(history.move_on, days[1:])))


def price_chart(facts: Facts, fact: Fact, marks: Sequence[Mark] = ()) -> Chart | None:
    if not facts.get("close", fact.subject, fact.period) or fact.period.frame is Frame.LIVE:
        return None
    history, days = history_over(facts, fact.subject, fact.period if fact.period.end != facts.today else LATEST)
    if len(days) < 6:
        days = [day for day in history.days if day <= days[-1]][-_USUAL_CHART:]
    closes = [history.close_on(day) or 0 for day in days]
    title = f"{whose(fact.subject)} closes to {words.day(days[-1], year=True)}"
    return line_chart(title, days, [Series("Close", closes)], lambda value: f"{value:,.2f}", marks=marks)
