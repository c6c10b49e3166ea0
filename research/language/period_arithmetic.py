"""Make one period from another, or from a day."""

from calendar import monthrange
from dataclasses import replace
from datetime import date, timedelta
from typing import cast

from dateutil.relativedelta import relativedelta

from research.core.errors import InputError
from research.language.periods import Frame, Period

DAY = timedelta(days=1)


def counted_back(day: date, count: int, unit: str) -> date:
    try:
        return cast(date, day - relativedelta(**{"months": 3 * count} if unit == "quarter" else {f"{unit}s": count}))
    except (ValueError, OverflowError):
        raise InputError("That is further back than the calendar goes.") from None


def month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def start_of(unit: str, day: date) -> date:
    if unit == "week":
        return day - timedelta(days=day.weekday())
    return day.replace(month={"year": 1, "quarter": (day.month - 1) // 3 * 3 + 1}.get(unit, day.month), day=1)


def up_to(day: date, unit: str) -> Period:
    """The week, month, quarter or year, as far as that day."""
    return Period(Frame.DAYS, start_of(unit, day), day, unit=unit)


def joined(first: Period, last: Period) -> Period:
    """From one period to another. "From 3 June to 10 June" usually starts at the first day's close."""
    if not (first.start and last.end):
        return last
    start = first.start if first.start <= last.end else counted_back(first.start, 1, "year")
    whole = Period(Frame.DAYS, start, last.end, unit=first.unit, fiscal=first.fiscal or last.fiscal)
    return replace(whole, start=start + DAY, others=(whole,)) if first.frame is Frame.DAY else whole


def since(period: Period, today: date) -> Period:
    if not (period.start and period.end):
        return period
    starts = [period.start, period.end + DAY]
    if period.start == period.end:
        starts.reverse()
    first, second = (Period(Frame.TO_DATE, start, today, fiscal=period.fiscal) for start in starts)
    return replace(first, others=(second,))


def edge_of(period: Period, edge: str) -> Period:
    """The start or the end of a period, as a day whose close marks it."""
    is_the_companys = period.frame is Frame.QUARTER or (period.fiscal and edge in ("end", "close"))
    if not (period.start and period.end) or is_the_companys:
        return period
    return Period.on(period.start - DAY if edge in ("start", "beginning", "turn") else period.end)
