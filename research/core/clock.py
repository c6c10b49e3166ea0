"""Wall time, and the fixed hours of the desk's day. Market time is in `research.market.clock`."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from research.core.errors import InputError

CHICAGO = ZoneInfo("America/Chicago")
NEW_YORK = ZoneInfo("America/New_York")
MORNING = time(7, 45)
# For New York, these give 07:45 and 12:00 in Chicago.
MORNING_BEFORE_OPEN = timedelta(minutes=45)
MIDDAY_AFTER_OPEN = timedelta(hours=3, minutes=30)


def wall_now() -> datetime:
    """Call this as `clock.wall_now()`, so that a test can set it."""
    return datetime.now(UTC)


def morning_of(day: date) -> datetime:
    return datetime.combine(day, MORNING, CHICAGO).astimezone(UTC)


def end_of(day: date, zone: ZoneInfo = NEW_YORK) -> datetime:
    """When something with a date and no hour counts as known."""
    return datetime.combine(day, time(23, 59, 59), zone).astimezone(UTC)


def parse_instant(text: str, zone: ZoneInfo = CHICAGO) -> datetime:
    """Read ISO 8601. A time with no offset is in `zone`."""
    try:
        instant = datetime.fromisoformat(text.strip())
        return (instant if instant.tzinfo else instant.replace(tzinfo=zone)).astimezone(UTC)
    except (ValueError, OverflowError):
        raise InputError(f"“{text[:40]}” is not a time. Write it like 2024-05-23T07:45:00-05:00.") from None
