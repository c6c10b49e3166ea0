"""Which of a company's quarters or years a period means."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise
from typing import Protocol, TypeVar

from research.language.periods import Frame, Period


class FiscalPeriod(Protocol):
    @property
    def fiscal_year(self) -> int: ...
    @property
    def quarter(self) -> int | None: ...
    @property
    def end(self) -> date: ...


Span = TypeVar("Span", bound=FiscalPeriod)
_NEAR = timedelta(days=16)  # A quarter of 13 weeks may end a fortnight from the month's end that names it.
_QUARTERS_IN = {"month": 1 / 3, "quarter": 1, "year": 4, "week": 1 / 13}


def periods_meant(period: Period, quarters: list[Span], years: list[Span]) -> Iterator[list[Span]]:
    """Each reading is one figure, or the quarters in a row that add up to it. The usual reading is first."""
    readings = _readings(period, quarters, years)
    return (
        parts for parts in readings if parts and all(b.end - a.end < timedelta(days=110) for a, b in pairwise(parts))
    )


def _readings(period: Period, quarters: list[Span], years: list[Span]) -> Iterator[list[Span]]:
    if period.ends_near:
        if period.frame is Frame.TRAILING:
            yield _last(_up_to(quarters, period.ends_near), period.count)
        else:
            yield _near(years if period.frame is Frame.YEAR else quarters, period.ends_near)
    elif period.frame is Frame.QUARTER:
        yield from _named_quarters(period, quarters) if period.quarters else [quarters[-1:]]
    elif period.frame is Frame.YEAR:
        if period.fiscal is not False:
            yield [each for each in years if period.year in (None, each.fiscal_year)][-1:]
        if not period.fiscal and period.start:
            yield _last([each for each in quarters if calendar_quarter(each)[0] == period.start.year], 4)
    elif period.frame is Frame.TRAILING:
        count = period.count * _QUARTERS_IN.get(period.unit, 0)
        if count == 4:
            yield twelve_months(quarters, years)
        elif count >= 1 and count == int(count):
            yield _last(quarters, int(count))
    elif period.frame is Frame.TO_DATE and period.unit == "year" and quarters:
        yield [each for each in quarters if each.fiscal_year == quarters[-1].fiscal_year]
    elif period.frame is Frame.DAYS and period.unit == "month" and period.end:
        yield _near(quarters, period.end)
    elif period.frame is Frame.EARLIER and period.unit in ("quarter", "year") and quarters:
        yield _near(quarters, quarters[-1].end - timedelta(days=91.3 * period.count * _QUARTERS_IN[period.unit]))
    elif period.frame is Frame.DAY and period.end:
        yield _up_to(quarters, period.end)[-1:] or _up_to(years, period.end)[-1:]
    elif period.frame is Frame.TO_DATE and period.unit == "quarter":
        yield quarters[-1:]
    elif period.frame is Frame.LATEST:
        yield from sorted(
            [quarters[-1:], years[-1:]], key=lambda parts: parts[0].end if parts else date.min, reverse=True
        )


def twelve_months(quarters: list[Span], years: list[Span]) -> list[Span]:
    """The latest four quarters, or the full year where that is as new."""
    four = _last(quarters, 4)
    is_whole = bool(four) and four[-1].end - four[0].end < timedelta(days=300)
    return four if is_whole and (not years or four[-1].end > years[-1].end) else years[-1:]


def calendar_quarter(figure: FiscalPeriod) -> tuple[int, int]:
    """The calendar's year and quarter that hold most of a fiscal quarter."""
    middle = figure.end - timedelta(days=45)
    return middle.year, (middle.month + 2) // 3


def _named_quarters(period: Period, quarters: list[Span]) -> Iterator[list[Span]]:
    """By the company's own count and then by the calendar's, unless the words say which."""
    own: list[tuple[tuple[int, int | None], Span]] = [((each.fiscal_year, each.quarter), each) for each in quarters]
    by_calendar: list[tuple[tuple[int, int | None], Span]] = [(calendar_quarter(each), each) for each in quarters]
    for named in {True: [own], False: [by_calendar], None: [own, by_calendar]}[period.fiscal]:
        year = period.year or max((year for (year, number), _ in named if number == period.quarters[-1]), default=0)
        parts = [each for (its_year, number), each in named if its_year == year and number in period.quarters]
        yield _last(parts, len(period.quarters))


def _near(series: list[Span], day: date) -> list[Span]:
    return [each for each in series if abs(each.end - day) <= _NEAR][-1:]


def _up_to(series: list[Span], day: date) -> list[Span]:
    return [each for each in series if each.end <= day + _NEAR]


def _last(series: list[Span], count: int) -> list[Span]:
    return series[-count:] if len(series) >= count else []
