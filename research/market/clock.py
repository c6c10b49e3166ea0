"""Market time: the wall clock on a live desk, a stored instant on a tape desk."""

from datetime import datetime
from functools import lru_cache
from pathlib import Path
from zoneinfo import ZoneInfo

from research.core import clock, zones
from research.core.calendar import calendar_for
from research.core.errors import RefusedError
from research.market.models import DeskState
from research.sources.tape import Tape


def desk_state() -> DeskState:
    """Whatever tells the time reads this first, so here every process learns of a change of zone."""
    state = DeskState.objects.first() or DeskState()
    zones.owners = ZoneInfo(state.zone)
    return state


def set_zone(zone: ZoneInfo) -> None:
    DeskState.objects.update_or_create(pk=1, defaults={"zone": zone.key})
    zones.owners = zone


def market_now() -> datetime:
    return desk_state().market_time or clock.wall_now()


def current_tape() -> Tape | None:
    folder = desk_state().tape_folder
    return open_tape(Path(folder)) if folder else None


def open_tape(folder: Path) -> Tape:
    return _tape(folder, max((file.stat().st_mtime_ns for file in folder.glob("*.csv")), default=0))


@lru_cache(maxsize=1)
def _tape(folder: Path, changed: int) -> Tape:
    return Tape(folder)


def settle_mode(tape_folder: Path | None, now: datetime | None = None) -> None:
    """Make the data folder live or tape on first use, and hold it to that afterwards."""
    state = DeskState.objects.first()
    if state and tape_folder and not state.tape_folder:
        raise RefusedError("This data folder is a live desk. Give the tape its own folder with DESK_HOME.")
    if state is None:
        start = (now or open_tape(tape_folder).first_morning()) if tape_folder else None
        state = DeskState(pk=1, market_time=start)
    if tape_folder:
        state.tape_folder = str(open_tape(tape_folder.resolve()).folder)
    if now and not state.tape_folder:
        raise RefusedError("DESK_NOW works only on a tape desk. Unset it, or set DESK_TAPE.")
    if now:
        calendar_for().last_completed(now)  # Refuses an instant outside the calendar.
        state.market_time = now
    state.save()
    zones.owners = ZoneInfo(state.zone)


def set_market_time(now: datetime) -> None:
    if not DeskState.objects.exclude(tape_folder="").update(market_time=now):
        raise RefusedError("Only a tape desk can move its clock. Set DESK_TAPE and a separate DESK_HOME.")


def next_morning(now: datetime) -> datetime | None:
    """The morning after the next close, or None once the tape has no further session."""
    tape, calendar = current_tape(), calendar_for()
    session = calendar.next_to_close(now)
    if tape is None or session > tape.last_session():
        return None
    return clock.morning_of(calendar.first_after(session))
