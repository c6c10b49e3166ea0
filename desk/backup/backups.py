"""Take backups, keep the daily ones in rotation, and find the latest good one."""

import json
import shlex
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User

from desk.backup import files
from desk.backup.archive import checked_manifest, write_archive
from desk.backup.integrity import damage
from desk.jobs.models import Job
from desk.jobs.queue import enqueue, open_job
from research.books.models import Book
from research.core import clock, words
from research.core.errors import DeskError, RefusedError
from research.core.files import write_private
from research.core.storage import DAMAGED
from research.market.clock import desk_state

WEEKS_KEPT = 4
_REMEMBERED = 20
_STAMP = "%Y%m%d-%H%M%S-%f"


def backups_folder() -> Path:
    return Path(settings.DESK_HOME) / "backups"


def stamped(reason: str, suffix: str = ".zip") -> Path:
    return backups_folder() / f"{reason}-{clock.wall_now():{_STAMP}}{suffix}"


def write_backup(target: Path, *, with_keys: bool = False) -> int:
    """One that the user asked for. Returns the number of rows."""
    rows = write_archive(target, [*files.in_data_folder(), *([files.keys_file()] if with_keys else [])])
    with suppress(OSError):  # Backing up to another disk must work when this one is full.
        remembered = dict.fromkeys([str(target.resolve()), *_written_elsewhere()])
        write_private(backups_folder() / "elsewhere.json", json.dumps(list(remembered)[:_REMEMBERED]))
    return rows


def automatic_backup(reason: str) -> Path:
    """It leaves out the user's own notes, which may be a whole vault and which nothing here changes."""
    target = stamped(reason)
    write_archive(target, [path for path in files.in_data_folder() if not files.is_users_note(path)])
    return target


def latest_good_backup() -> tuple[Path, datetime] | None:
    """The newest that reads whole, among the automatic ones and those that `desk backup` wrote."""
    known = filter(Path.is_file, [*backups_folder().glob("*.zip"), *map(Path, _written_elsewhere())])
    for path in sorted(known, key=lambda each: each.stat().st_mtime, reverse=True):
        with suppress(RefusedError):
            if made_at := checked_manifest(path).made_at:
                return path, made_at
    return None


def queue_due() -> None:
    """Once a day. One that failed is tried again each hour."""
    now = clock.wall_now()
    if not settings.DAILY_BACKUPS or any(backups_folder().glob(f"daily-{now:%Y%m%d}-*.zip")):
        return
    if not desk_state().is_sample and (Book.objects.exists() or User.objects.exists()):
        enqueue(open_job("backup", key=f"backup:{now:%Y%m%d-%H}"))


def daily_backup_job(job: Job) -> dict[str, Any]:
    """A damaged database is not backed up, so it never pushes a good backup out."""
    if damage():
        raise DeskError(DAMAGED)
    written = automatic_backup("daily")
    _rotate()
    return {"path": str(written)}


def _rotate() -> None:
    """Keeps the latest days, and before those the first backup of each of a few weeks."""
    made = {}
    for path in sorted(backups_folder().glob("daily-*.zip")):
        with suppress(ValueError):  # One that the user renamed is theirs.
            made[path] = datetime.strptime(f"{path.stem}Z", f"daily-{_STAMP}%z")
    older = list(made)[: -settings.DAILY_BACKUPS]
    first_of_week = {made[path].isocalendar()[:2]: path for path in reversed(older)}
    for path in set(older) - set(list(first_of_week.values())[:WEEKS_KEPT]):
        path.unlink(missing_ok=True)


def _written_elsewhere() -> list[str]:
    try:
        return list(json.loads((backups_folder() / "elsewhere.json").read_bytes()))
    except (OSError, ValueError):
        return []


def how_to_recover() -> str:
    if not (latest := latest_good_backup()):
        return "The desk knows of no good backup. If you have one, stop the desk and run: desk restore FILE"
    path, made_at = latest
    return (
        f"The latest good backup is from {words.moment(made_at, year=True)}. "
        f"Stop the desk and run: desk restore {shlex.quote(str(path))}"
    )
