"""Make the data folder ready. Every command does this first."""

import os
from functools import cache
from pathlib import Path

import django
from django.conf import settings
from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock, ReadWriteLock, Timeout

from desk.schema import create_tables, shipped_migrations
from research.core.clock import parse_instant
from research.core.errors import DeskError, RefusedError
from research.core.storage import storage_fault


def start() -> None:
    claim_folder(alone=False)
    from research.books.stamp import add_triggers
    from research.market.clock import settle_mode

    tape, now = os.environ.get("DESK_TAPE"), os.environ.get("DESK_NOW")
    with FileLock(settings.DESK_HOME / "start.lock"):
        try:
            _settle_interrupted_restore()
            _migrate()
            add_triggers()
        except DatabaseError as error:
            if storage_fault(error):
                raise
            cause = str(error).splitlines()[0]
            raise DeskError(
                f"The database cannot be used ({cause}). Check DATABASE_URL, or run: desk restore FILE"
            ) from None
        settle_mode(Path(tape).expanduser() if tape else None, parse_instant(now) if now else None)
        _place_waiting_items()


@cache  # Which also keeps the lock for the life of the process.
def claim_folder(alone: bool) -> ReadWriteLock:
    """Any number of commands share the folder. A restore needs it alone."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "desk.settings"
    os.umask(0o077)
    try:
        django.setup()
    except OSError as error:
        raise DeskError(
            f"The data folder cannot be used ({error.strerror}: {error.filename}). Check DESK_HOME."
        ) from None
    lock = ReadWriteLock(settings.DESK_HOME / "in-use.lock")
    try:
        (lock.acquire_write if alone else lock.acquire_read)(timeout=2)
    except Timeout:
        raise RefusedError(
            "The desk is in use. Stop it first." if alone else "The desk is being restored. Try again soon."
        ) from None
    return lock


def _settle_interrupted_restore() -> None:
    from desk.backup.swap import settle_interrupted_restore

    settle_interrupted_restore()


def _place_waiting_items() -> None:
    """Those of an earlier release, or of a refresh that was cut short."""
    from research.feed.models import StoryItem

    if StoryItem.objects.filter(story=None).exists():
        from research.feed.placing import place_items

        place_items()


def _migrate() -> None:
    applied = sorted(MigrationRecorder(connection).applied_migrations())
    if not applied:
        _refuse_to_hide_a_loss()
        create_tables()
    elif set(applied) != shipped_migrations():
        _upgrade(applied)


def _refuse_to_hide_a_loss() -> None:
    """SQLite takes a lost or emptied file for a new one. A new desk would hide the loss, and offer its owner's link."""
    if connection.vendor != "sqlite" or not (settings.DESK_HOME / "backups").exists():
        return
    from desk.backup import backups

    if backups.latest_good_backup():
        raise DeskError(
            f"This data folder held a desk, but its database is missing or empty. To start afresh, move "
            f"{backups.backups_folder()} away. {backups.how_to_recover()}"
        )


def _upgrade(applied: list[tuple[str, str]]) -> None:
    from django.db.migrations.executor import MigrationExecutor

    from desk.backup import backups, tables

    tables.require_known(applied, "This data folder")
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        backups.automatic_backup("before-upgrade")
        tables.migrate_to_present()
