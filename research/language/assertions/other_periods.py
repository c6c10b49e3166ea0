"""When else a doubted figure may be for."""

from collections.abc import Iterator
from datetime import date, timedelta

from research.language.assertions.assertion import Assertion, Role
from research.language.assertions.doubt import Change, Doubt
from research.language.period_arithmetic import up_to
from research.language.period_words import lately
from research.language.periods import LATEST, Frame, Period
from research.language.reading import Tag

_A_YEAR_EARLIER = Period(Frame.EARLIER, count=1, unit="year")


def other_periods(doubt: Doubt) -> Iterator[Change]:
    first, named = doubt.first, [part.value for part in doubt.named(Tag.PERIOD)]
    used = {period for each in doubt.others if each.is_dated for period in each.periods}
    is_loose = doubt.is_spent or not first.is_dated or (doubt.is_empty and first.periods[0] in used)
    for period in named if is_loose else ():
        if doubt.is_spent or period not in used:
            yield _during(period)
        if period.frame is Frame.TO_DATE and period.start and period in used:  # "Since July, when it stood at $9"
            yield _during(Period.on(period.start - timedelta(1)))
    is_free = used >= {period for period in named if period.frame is not Frame.DAY}
    for part in doubt.named(Tag.SMALL) if not first.is_dated and is_free else ():
        if part.value in ("year", "month", "week"):  # "In a year that has seen it lose 6%"
            yield _during(lately(part.value, doubt.today))
    if first.roles[0] is Role.DISTANCE and first.is_dated and not first.reference_period:
        yield {"periods": (LATEST,), "reference_period": first.periods[0]}  # "Below the high that it set in June"
    if doubt.is_spent:
        yield {"periods": (LATEST,), "basis": None}
        yield {"roles": (Role.EARLIER,)}
    for other in doubt.settled:
        if other.subjects[:1] == first.subjects[:1]:
            yield from _counted_from(other, doubt, is_loose)


def _during(period: Period) -> Change:
    return {"periods": (period,), "is_dated": True}


def _counted_from(other: Assertion, doubt: Doubt, is_loose: bool) -> Iterator[Change]:
    first, period, theirs = doubt.first, doubt.first.periods[0], other.periods[0]
    if not first.is_dated and other.figure.start < first.figure.start and other.periods != first.periods:
        yield {"periods": other.periods}
    if period.frame is Frame.YEAR and not period.year and theirs.frame is not Frame.YEAR:  # "Last year's $1.55"
        yield {"periods": other.periods, "basis": _A_YEAR_EARLIER, "metrics": other.metrics}
    if not other.day:
        return
    for open_ended in (period, *(first.basis.others if first.basis else ())):
        if open_ended.frame is Frame.TO_DATE and open_ended.unit:  # "Ended June at $9, up 4% for the month"
            yield _during(up_to(other.day, open_ended.unit)) | {"basis": None}
    is_a_change = first.roles[0] in (Role.CHANGE, Role.DISTANCE) and first.direction != 0
    if is_a_change and other.roles[0] is Role.LEVEL and (is_loose or doubt.is_empty or period == theirs):
        # "Closed at $200 on 2 July, and is 9% lower today"
        of_the_price = {"metrics": (), "needs_a_metric": False, "or_unnamed": True, "roles": (Role.CHANGE,)}
        yield of_the_price | {"periods": (LATEST,), "basis": Period.on(other.day), "direction": doubt.direction}
    if doubt.is_overtaken and is_a_change and not first.is_dated:  # "Gains of 3% and 6%"
        yield _during(Period.on(_weekday_after(other.day, -1)))
    for step, relative in ((1, period), (-1, first.basis)):  # "The next day", "the day before"
        if relative and relative.unit == "day" and relative.frame in (Frame.AHEAD, Frame.EARLIER):
            yield _during(Period.on(_weekday_after(other.day, step))) | {"basis": None}


def _weekday_after(day: date, step: int) -> date:
    day += timedelta(step)
    return day if day.weekday() < 5 else _weekday_after(day, step)
