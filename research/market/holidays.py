"""Learn the holidays that an exchange's calendar lacks: a weekday on which the whole market has no bar is one."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime

from research.core.calendar import Calendar, calendar_for
from research.market.history import History
from research.market.models import Bar, Instrument
from research.sources.vendor import SETTLING

SESSIONS = 40  # How far back each refresh looks.
LONGEST_HOLIDAY = 7  # Sessions. A name with a longer gap was suspended, and says nothing about its market.
WITNESSES = 3  # Against a published calendar. Against an assumed session, one name is enough.


def learn_holidays(fetched: Iterable[History], now: datetime) -> None:
    """`fetched` are names whose source has just answered. A holiday is forgotten if a bar for it arrives."""
    by_market = defaultdict(list)
    for history in fetched:
        if history.instrument.is_company and history.days:
            by_market[history.instrument.calendar_code].append(history)
    for code, histories in by_market.items():
        calendar = calendar_for(code)
        last = calendar.last_completed(now - SETTLING)
        days = calendar.between(calendar.shift(last, -SESSIONS), last)
        traded = {day for history in histories for day in history.days}
        known = {day for history in histories for day in history.instrument.holidays}
        first = min(traded)
        if known or any(day > first and day not in traded for day in days):
            instruments = [history.instrument for history in histories]
            outside = {day for day in known if not days[0] < day <= last}
            _store(instruments, outside | _holidays(calendar, days, {each.pk for each in instruments}))


def _holidays(calendar: Calendar, days: list[date], fetched: set[int]) -> set[date]:
    bars = Bar.objects.filter(instrument__calendar_code=calendar.code, day__range=(days[0], days[-1]))
    by_name = defaultdict(set)
    for pk, day in bars.values_list("instrument_id", "day"):
        by_name[pk].add(day)
    witnesses: dict[date, int] = defaultdict(int)
    for pk, traded in by_name.items():
        gaps: list[list[date]] = []
        for day in days:
            if day in traded:
                gaps.append([])
            elif gaps:
                gaps[-1].append(day)
        # No later bar closes the last gap, so it may be only a late close.
        gaps[-1] = [day for day in gaps[-1] if pk in fetched and calendar.is_assumed(day)]
        for day in (day for gap in gaps if len(gap) <= LONGEST_HOLIDAY for day in gap):
            witnesses[day] += 1
    unseen = witnesses.keys() - set().union(*by_name.values())
    return {day for day in unseen if calendar.is_assumed(day) or witnesses[day] >= WITNESSES}


def _store(instruments: list[Instrument], holidays: set[date]) -> None:
    written = " ".join(map(str, sorted(holidays)))
    market = Instrument.objects.filter(calendar_code=instruments[0].calendar_code)
    market.exclude(learned_holidays=written).update(learned_holidays=written)
    for instrument in instruments:
        instrument.learned_holidays = written
