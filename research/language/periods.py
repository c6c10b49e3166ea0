"""A stretch of time as English gives it. Nothing is filled in that the words do not say."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from research.core import words

_MONTH_NAMES = "january february march april may june july august september october november december".split()
MONTHS = {name[:size]: n for n, name in enumerate(_MONTH_NAMES, 1) for size in (3, 9)} | {"sept": 9}


class Frame(StrEnum):
    LATEST = "latest"  # No period was given.
    LIVE = "live"  # Since the last close: this morning, after hours.
    DAY = "day"
    DAYS = "days"  # A week, a month, or from one day to another.
    TO_DATE = "to date"  # This year, since June.
    SESSIONS = "sessions"  # The last `count` trading sessions.
    TRAILING = "trailing"  # The last `count` of `unit`.
    QUARTER = "quarter"  # Or several that make one period, as a half does. With no number or month, the last one.
    YEAR = "year"  # With no number, the last one.
    EARLIER = "earlier"  # `count` of `unit` before another period: a year earlier, sequentially.
    AHEAD = "ahead"  # The coming quarter or year.


@dataclass(frozen=True)
class Period:
    frame: Frame = Frame.LATEST
    start: date | None = None  # By the calendar, with both days included. A company's own year may differ.
    end: date | None = None
    count: int = 0
    unit: str = ""  # day, week, month, quarter or year.
    year: int | None = None
    quarters: tuple[int, ...] = ()
    ends_near: date | None = None  # As in "the June quarter".
    fiscal: bool | None = None  # True or False where the words say "fiscal" or "calendar".
    others: tuple["Period", ...] = ()  # What else the same words are used for.

    @classmethod
    def on(cls, day: date) -> "Period":
        return cls(Frame.DAY, day, day)

    @classmethod
    def between(cls, start: date, end: date) -> "Period":
        return cls(Frame.DAYS, start, end)

    @classmethod
    def sessions(cls, count: int) -> "Period":
        return cls(Frame.SESSIONS, count=count, unit="day")

    @property
    def readings(self) -> tuple["Period", ...]:
        """The likeliest first."""
        return (self, *self.others)

    @property
    def label(self) -> str:
        year = f"{'FY' if self.fiscal else ''}{self.year}" if self.year else ""
        match self.frame:
            case Frame.QUARTER if self.ends_near:
                return f"the quarter to {self.ends_near:%b %Y}"
            case Frame.QUARTER if self.quarters:
                return f"{' to '.join(f'Q{n}' for n in sorted({self.quarters[0], self.quarters[-1]}))} {year}".strip()
            case Frame.QUARTER | Frame.YEAR:
                return year or f"the last {self.frame}"
            case Frame.SESSIONS | Frame.TRAILING:
                unit = "session" if self.frame is Frame.SESSIONS else self.unit
                return f"the last {unit if self.count == 1 else words.count(self.count, unit)}"
            case Frame.EARLIER:
                return f"{words.count(self.count, self.unit)} earlier"
            case Frame.AHEAD:
                return f"the coming {self.unit}"
            case Frame.LIVE:
                return "since the last close"
        return span_in_words(self.start, self.end) if self.start and self.end else "the latest"


LATEST = Period()


def span_in_words(start: date, end: date) -> str:
    return " to ".join(words.day(day, year=True) for day in sorted({start, end}))
