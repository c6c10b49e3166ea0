"""When a book's briefs are due: at most one of each kind for each session of its market."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from research.briefs.models import BriefKind
from research.core.calendar import Calendar
from research.core.clock import MIDDAY_AFTER_OPEN, MORNING_BEFORE_OPEN

AUTOMATIC, OFF = "auto", "off"
LATE_LIMIT = timedelta(minutes=90)
_LATE_WORDS = f"{LATE_LIMIT // timedelta(minutes=1)} minutes"
NOT_RUNNING = f"The desk was not running within {_LATE_WORDS} of that time."
NO_WORKER = f"No worker could start it within {_LATE_WORDS} of its time."
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class BriefSlot:
    kind: BriefKind
    session: date
    at: datetime


@dataclass(frozen=True)
class Timetable:
    """`morning` and `midday` are each AUTOMATIC, OFF or a time of day in `zone`."""

    calendar: Calendar
    zone: ZoneInfo
    morning: str = AUTOMATIC
    midday: str = AUTOMATIC

    def slots_on(self, session: date) -> list[BriefSlot]:
        chosen = {BriefKind.MORNING: self.morning}
        if not self.calendar.is_half_day(session):
            chosen[BriefKind.MIDDAY] = self.midday
        return [
            BriefSlot(kind, session, self._instant(kind, hour, session)) for kind, hour in chosen.items() if hour != OFF
        ]

    def slots_between(self, after: datetime, until: datetime) -> list[BriefSlot]:
        sessions = self.calendar.between(after.date() - 2 * _DAY, until.date() + 2 * _DAY)
        slots = [slot for session in sessions for slot in self.slots_on(session) if after < slot.at <= until]
        return sorted(slots, key=lambda slot: slot.at)

    def _instant(self, kind: BriefKind, hour: str, session: date) -> datetime:
        opens = self.calendar.open_at(session)
        if hour == AUTOMATIC:
            return opens - MORNING_BEFORE_OPEN if kind == BriefKind.MORNING else opens + MIDDAY_AFTER_OPEN
        at = datetime.combine(session, time.fromisoformat(hour), self.zone)
        # Far from its market, a session is not on the reader's date: Monday's opens in Tokyo on Chicago's Sunday.
        if at - opens >= _DAY / 2:
            at -= _DAY
        elif kind == BriefKind.MIDDAY and opens - at > _DAY / 2:
            at += _DAY
        return at.astimezone(UTC)


def in_time(slot_at: datetime, now: datetime) -> bool:
    return slot_at <= now < slot_at + LATE_LIMIT
