"""Trading sessions of one exchange."""

import json
from bisect import bisect_left, bisect_right
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from importlib.metadata import version
from pathlib import Path
from zoneinfo import ZoneInfo

from research.core.errors import InputError
from research.core.files import write_private

US = "XNYS"
FIRST_DAY = date(2000, 1, 3)
YEARS_AHEAD = 6
# Exchanges that exchange-calendars lacks: the zone, the open and the close.
_UNPUBLISHED = {"XSTC": (ZoneInfo("Asia/Ho_Chi_Minh"), time(9), time(14, 45))}
_Hours = dict[date, tuple[datetime, datetime]]
# The library runs these on past the last year whose lunar or decreed holidays it has.
_COMPLETE_UNTIL = {"XIDX": "2026-12-31", "XTAI": "2026-12-31", "XBKK": "2026-12-31"}

# Set at start-up. Building a calendar imports pandas, which costs seconds and 100 MB in every process.
cache_folder: Path | None = None


class Calendar:
    """Sessions after `published_until` are assumed: weekdays, at the exchange's usual hours."""

    def __init__(self, code: str, zone: str, published_until: str, sessions: list[list[int]]) -> None:
        self.code = code
        self.zone = ZoneInfo(zone)
        self.published_until = date.fromisoformat(min(published_until, _COMPLETE_UNTIL.get(code, published_until)))
        self._days = [row[0] for row in sessions]
        self._opens = [row[1] for row in sessions]
        self._closes = [row[2] for row in sessions]
        self._variants: dict[tuple[date, ...], Calendar] = {(): self}

    def without(self, holidays: tuple[date, ...]) -> "Calendar":
        if holidays not in self._variants:
            closed = {day.toordinal() for day in holidays}
            rows = zip(self._days, self._opens, self._closes, strict=True)
            sessions = [list(row) for row in rows if row[0] not in closed]
            self._variants[holidays] = Calendar(self.code, self.zone.key, str(self.published_until), sessions)
        return self._variants[holidays]

    def is_assumed(self, day: date) -> bool:
        return day > self.published_until

    def is_session(self, day: date) -> bool:
        index = bisect_left(self._days, day.toordinal())
        return index < len(self._days) and self._days[index] == day.toordinal()

    def open_at(self, session: date) -> datetime:
        """The session's open; for a day with no session, the next one's."""
        return datetime.fromtimestamp(self._opens[self._index(session)], UTC)

    def close_at(self, session: date) -> datetime:
        return datetime.fromtimestamp(self._closes[self._index(session)], UTC)

    def is_half_day(self, session: date) -> bool:
        return self._length(self._index(session)) < max(self._length(self._index(session) - back) for back in (1, 2, 3))

    def share_left(self, session: date, at: datetime) -> float:
        """How much of the session comes after that instant, from 0 to 1."""
        index = self._index(session)
        return min(1.0, max(0.0, (self._closes[index] - at.timestamp()) / self._length(index)))

    def is_open(self, now: datetime) -> bool:
        return self.open_at(self.next_to_close(now)) <= now

    def last_completed(self, now: datetime) -> date:
        return self._day(bisect_right(self._closes, now.timestamp()) - 1)

    def next_to_close(self, now: datetime) -> date:
        """The first session whose close comes after `now`."""
        return self._day(bisect_right(self._closes, now.timestamp()))

    def first_after(self, day: date) -> date:
        return self._day(bisect_right(self._days, day.toordinal()))

    def shift(self, session: date, count: int) -> date:
        return self._day(self._index(session) + count)

    def between(self, first: date, last: date) -> list[date]:
        """Sessions from `first` to `last`, both included."""
        start, stop = bisect_left(self._days, first.toordinal()), bisect_right(self._days, last.toordinal())
        return [date.fromordinal(day) for day in self._days[start:stop]]

    def _length(self, index: int) -> int:
        return self._closes[index] - self._opens[index]

    def _index(self, day: date) -> int:
        return self._checked(bisect_left(self._days, day.toordinal()))

    def _day(self, index: int) -> date:
        return date.fromordinal(self._days[self._checked(index)])

    def _checked(self, index: int) -> int:
        if not 0 <= index < len(self._days):
            first, last = date.fromordinal(self._days[0]), date.fromordinal(self._days[-1])
            raise InputError(f"That date is outside the trading calendar, {first.year} to {last.year}.")
        return index


def calendar_for(code: str = US) -> Calendar:
    return _load(code, datetime.now(UTC).year + YEARS_AHEAD)


@cache
def _load(code: str, last_year: int) -> Calendar:
    if cache_folder is None:
        return Calendar(code, *_build(code, last_year))
    path = cache_folder / f"calendar-{code.replace('/', '-')}-{last_year}-{version('exchange_calendars')}.json"
    if not path.exists():
        write_private(path, json.dumps(_build(code, last_year)))
    return Calendar(code, *json.loads(path.read_text()))


def _build(code: str, last_year: int) -> tuple[str, str, list[list[int]]]:
    horizon = date(last_year, 12, 31)
    zone, last, hours = _unpublished(code) if code in _UNPUBLISHED else _published(code, horizon)
    usual = max(list(hours.values())[-10:], key=lambda pair: pair[1] - pair[0])
    weekdays = {day.weekday() for day in list(hours)[-30:]}  # Riyadh's week begins on Sunday.
    for offset in range(1, (horizon - last).days + 1):
        if (day := last + timedelta(offset)).weekday() in weekdays:
            opens, closes = (datetime.combine(day, at.astimezone(zone).time(), zone) for at in usual)
            hours[day] = (opens, closes)
    rows = [[day.toordinal(), int(span[0].timestamp()), int(span[1].timestamp())] for day, span in hours.items()]
    return str(zone), last.isoformat(), rows


def _published(code: str, horizon: date) -> tuple[ZoneInfo, date, _Hours]:
    import exchange_calendars

    first, last = FIRST_DAY, horizon
    try:
        built = exchange_calendars.get_calendar(code, first.isoformat(), last.isoformat())
    except ValueError:  # It knows fewer years of this exchange, and only a calendar can say which.
        kind = type(exchange_calendars.get_calendar(code))
        first = max(first, kind.bound_min().date()) if kind.bound_min() else first
        last = min(last, kind.bound_max().date()) if kind.bound_max() else last
        built = kind(start=first.isoformat(), end=last.isoformat())
    opens, closes = (times.array.to_pydatetime() for times in (built.opens, built.closes))
    return ZoneInfo(str(built.tz)), last, dict(zip(built.sessions.date, zip(opens, closes, strict=True), strict=True))


def _unpublished(code: str) -> tuple[ZoneInfo, date, _Hours]:
    """One ordinary week, from which the rest is assumed."""
    zone, opens, closes = _UNPUBLISHED[code]
    week = [FIRST_DAY + timedelta(offset) for offset in range(5)]
    hours = {day: (datetime.combine(day, opens, zone), datetime.combine(day, closes, zone)) for day in week}
    return zone, week[-1], hours
