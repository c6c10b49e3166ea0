"""The owner's time zone, in which every page and message gives its times."""

from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from research.core.clock import CHICAGO
from research.core.errors import InputError

# One for the whole desk, so its threads share it. `research.market.clock.desk_state` keeps it current.
owners: ZoneInfo = CHICAGO
_CITIES = {"mumbai": "Asia/Kolkata", "delhi": "Asia/Kolkata", "beijing": "Asia/Shanghai", "frankfurt": "Europe/Berlin"}


@cache
def zone_names() -> list[str]:
    return sorted(available_timezones() - {"Factory", "localtime"})


def zone_named(text: str) -> ZoneInfo:
    """`Europe/London`, in any letter case, or just its city."""
    typed = text.strip().lower().replace(" ", "_")
    names = {name.rpartition("/")[2].lower(): name for name in zone_names()} | _CITIES
    names |= {name.lower(): name for name in zone_names()}
    if typed not in names:
        raise InputError(f"“{text[:40]}” is not a time zone. Write one such as Europe/London or Asia/Kolkata.")
    return ZoneInfo(names[typed])
