"""Read the whole database, to find damage before the user does."""

from django.db import DatabaseError, connection

from research.core.storage import DAMAGED, storage_fault


def damage() -> str | None:
    """The first fault, in the database's own words."""
    try:
        return _sqlite_damage() if connection.vendor == "sqlite" else _postgresql_damage()
    except DatabaseError as error:
        if storage_fault(error) != DAMAGED:
            raise
        return str(error).splitlines()[0]


def _sqlite_damage() -> str | None:
    with connection.cursor() as cursor:
        verdict: str = cursor.execute("PRAGMA integrity_check(1)").fetchone()[0]
        if verdict != "ok":
            return verdict.splitlines()[-1]
        orphan = cursor.execute("PRAGMA foreign_key_check").fetchone()
    return f"a row of {orphan[0]} has lost its row of {orphan[2]}" if orphan else None


def _postgresql_damage() -> str | None:
    """PostgreSQL raises on a bad page as it reads it, and casting a row to text makes it read all of the row."""
    with connection.cursor() as cursor:
        for table in connection.introspection.django_table_names(only_existing=True, include_views=False):
            cursor.execute(f"SELECT max(length(stored::text)) FROM {connection.ops.quote_name(table)} stored")
    return None
