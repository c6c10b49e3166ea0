"""Build the backup's desk beside the present one, and swap it in. Stopped at any point, it leaves one of them whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection, transaction

from desk.accounts.access import present_access, reapply
from desk.backup import tables
from desk.backup.archive import Manifest, checked_manifest
from desk.backup.backups import automatic_backup, stamped
from desk.backup.files import plan_files
from desk.backup.integrity import damage
from desk.backup.swap import NEW_DATABASE, Swap, settle_interrupted_restore
from research.core.errors import DeskError
from research.core.files import flush_to_disk, whole_file
from research.core.storage import FULL, storage_fault
from research.core.text import one_line


@dataclass(frozen=True)
class Restored:
    replaced: Path | None  # A backup of the desk as it was, or a copy of its damaged database.
    set_aside: list[Path]  # The user's edits to files that the desk wrote.


def restore_backup(source: Path) -> Restored:
    manifest, replaced = checked_manifest(source), None
    try:
        settle_interrupted_restore()
        replaced = _keep_present_desk()
        swap = _swap_database(source, manifest)
    except (DatabaseError, OSError, ValidationError, ValueError, KeyError) as error:
        if settle_interrupted_restore():  # The fault came after the swap, so the desk is the new one.
            return Restored(replaced, [])
        for copy in replaced.parent.glob(f"{replaced.name}*") if replaced else []:
            copy.unlink()
        cause = FULL if storage_fault(error) == FULL else f"The cause: {one_line(str(error), 200)}"
        raise DeskError(f"{source} could not be restored, and the desk is as it was. {cause}") from None
    swap.finish()
    return Restored(replaced, [settings.DESK_HOME / name for name in swap.set_aside.values()])


def _keep_present_desk() -> Path | None:
    try:
        if not damage():
            return automatic_backup("before-restore") if tables.applied_migrations() else None
    except DatabaseError as error:
        if connection.vendor != "sqlite" or storage_fault(error) == FULL:
            raise
    if connection.vendor != "sqlite":
        raise DeskError("The database is damaged. Set DATABASE_URL to an empty one, and restore into that.")
    connection.close()
    copy = stamped("damaged", ".sqlite3")
    for ending in ("", "-wal"):
        if (part := Path(f"{connection.settings_dict['NAME']}{ending}")).exists():
            with part.open("rb") as damaged, whole_file(Path(f"{copy}{ending}"), durable=True) as file:
                shutil.copyfileobj(damaged, file)
    return copy


def _swap_database(source: Path, manifest: Manifest) -> Swap:
    access = present_access()
    with ZipFile(source) as archive:
        swap, contents = plan_files(archive, manifest)
        swap.prepare(contents)
        with _new_sqlite_file() if connection.vendor == "sqlite" else _new_postgresql_tables():
            tables.load(archive, manifest.migrations)
            tables.migrate_to_present()
            reapply(access, same_desk=manifest.is_of_this_desk)
            swap.mark_database()
    return swap


@contextmanager
def _new_sqlite_file() -> Iterator[None]:
    database = Path(connection.settings_dict["NAME"])
    new, options = settings.DESK_HOME / NEW_DATABASE, connection.settings_dict["OPTIONS"]
    connection.close()
    # It needs no journal on disk: a file that was not finished is thrown away.
    unjournalled = {"init_command": "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF;"}
    connection.settings_dict.update(NAME=str(new), OPTIONS=unjournalled)
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict.update(NAME=str(database), OPTIONS=options)
    flush_to_disk(new)
    _empty_write_ahead_log(database)
    new.replace(database.resolve())
    flush_to_disk(database.parent)


def _empty_write_ahead_log(database: Path) -> None:
    """SQLite would replay the old database's log into the new one."""
    try:
        with connection.cursor() as cursor:
            is_busy = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    except DatabaseError as error:
        if storage_fault(error) == FULL:
            raise
        is_busy = False  # It is damaged, and a copy has been kept with its log.
    connection.close()
    if is_busy:
        raise DatabaseError("another program has the database open")
    for ending in ("-wal", "-shm"):
        Path(f"{database.resolve()}{ending}").unlink(missing_ok=True)


@contextmanager
def _new_postgresql_tables() -> Iterator[None]:
    """PostgreSQL changes its schema inside a transaction too, so the old tables stand until this one commits."""
    with transaction.atomic():
        tables.drop_own_tables()
        yield
