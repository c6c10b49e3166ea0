"""A mark that the database itself changes with every write to a table that a book's figures rest on.

Triggers set it, in the writer's own transaction, so no process, admin page or plain SQL can write without changing it.
It is random, so a rollback or a restore never brings an old mark back with other data.
"""

from functools import cache

from django.apps import apps
from django.db import connection, transaction
from django.db.models import Model

Stamp = tuple[float, ...]
_INPUTS = ("market", "books", "calls", "theses", "sync.Fetch", "companies.Profile", "companies.SectorCorrection")
_WATCHING = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger' AND name LIKE 'stamp%'",
    "postgresql": "SELECT tgname FROM pg_trigger WHERE tgname LIKE 'stamp%' AND pg_table_is_visible(tgrelid)",
}
# With one row, writers would queue for its lock and could deadlock. Each adds its own, and clears those that it can.
_POSTGRESQL_FUNCTION = """
    CREATE OR REPLACE FUNCTION desk_restamp() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
    BEGIN
        DELETE FROM desk_stamp WHERE mark IN (SELECT mark FROM desk_stamp FOR UPDATE SKIP LOCKED);
        INSERT INTO desk_stamp VALUES (random());
        RETURN NULL;
    END $$
"""


@cache
def input_models() -> list[type[Model]]:
    return [each for each in apps.get_models() if each._meta.app_label in _INPUTS or each._meta.label in _INPUTS]


def current_stamp() -> Stamp | None:
    """None while a trigger is missing: a migration that rebuilds a table drops its triggers."""
    if _missing_triggers():
        return None
    with connection.cursor() as cursor:
        cursor.execute("SELECT mark FROM desk_stamp ORDER BY mark")
        return tuple(mark for (mark,) in cursor.fetchall())


def add_triggers() -> None:
    if not _missing_triggers():
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("CREATE TABLE IF NOT EXISTS desk_stamp (mark DOUBLE PRECISION NOT NULL)")
        if connection.vendor == "postgresql":
            cursor.execute(_POSTGRESQL_FUNCTION)
        cursor.execute("DELETE FROM desk_stamp")
        cursor.execute("INSERT INTO desk_stamp VALUES (random())")
        for name, definition in _missing_triggers().items():
            cursor.execute(f"CREATE TRIGGER {name} {definition}")


def _missing_triggers() -> dict[str, str]:
    with connection.cursor() as cursor:
        cursor.execute(_WATCHING[connection.vendor])
        present = {name for (name,) in cursor.fetchall()}
    return {name: definition for name, definition in _triggers(connection.vendor).items() if name not in present}


@cache
def _triggers(vendor: str) -> dict[str, str]:
    tables = [model._meta.db_table for model in input_models()]
    if vendor == "postgresql":
        writes = "INSERT OR UPDATE OR DELETE OR TRUNCATE"
        return {f"stamp_{table}": f"AFTER {writes} ON {table} EXECUTE FUNCTION desk_restamp()" for table in tables}
    return {
        f"stamp_{table}_{write}": f"AFTER {write} ON {table} BEGIN UPDATE desk_stamp SET mark = random(); END"
        for table in tables
        for write in ("insert", "update", "delete")
    }
