"""When the saved topics get their digest."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from research.notes.models import Note, NoteKind
from researchers.digest.models import Following
from researchers.digest.plan import DEFAULT_ZONES

HOUR = time(9, 0)
DAILY_KEY = "digest:daily:"  # With its day, the key of a scheduled run.


def zone_of(following: Following) -> ZoneInfo:
    return ZoneInfo(following.timezone or DEFAULT_ZONES[following.source])


def next_slot(following: Following, now: datetime) -> datetime:
    return _slot(following, now, 0) if _slot(following, now, 0) > now else _slot(following, now, 1)


def due_slot(following: Following, now: datetime, *, on_tape: bool) -> datetime | None:
    """The 09:00 that is owed a digest. A live desk that was off catches up until midnight, and no further.

    A tape's clock steps from one early morning to the next, so there yesterday's 09:00 still counts.
    """
    slot = _slot(following, now, 0)
    if slot > now and on_tape:
        slot = _slot(following, now, -1)
    if not following.is_due_daily or not following.daily_since <= slot <= now:
        return None
    # A late digest must not replace notes that someone has since written from fresher news.
    day = slot.astimezone(zone_of(following)).date()
    fresher = Note.objects.filter(kind=NoteKind.TOPIC, topic__in=following.topics, day=day, as_of__gte=slot)
    return None if fresher.exists() else slot


def _slot(following: Following, now: datetime, days_on: int) -> datetime:
    zone = zone_of(following)
    return datetime.combine(now.astimezone(zone).date() + timedelta(days=days_on), HOUR, zone).astimezone(UTC)
