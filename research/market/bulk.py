"""Write many rows with one statement. The ORM's bulk methods take minutes on 100,000 of them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model

T = TypeVar("T")


def batches(values: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Short enough for any database's limit on parameters."""
    values = list(values)
    return (values[start : start + size] for start in range(0, len(values), size))


def insert_rows(model: type[Model], rows: Sequence[dict[str, Any]]) -> None:
    """Every row names the same columns, and the others get their defaults. One that is there is left as it is."""
    if not rows:
        return
    fields = [field for field in model._meta.concrete_fields if field.column in rows[0] or not field.primary_key]
    defaults = {str(field.column): field.get_default() for field in fields if field.column not in rows[0]}
    rows = [defaults | row for row in rows] if defaults else rows
    database = connections[DEFAULT_DB_ALIAS]  # Not through its proxy, which would be looked up for each value.
    prepared = {each.column: cache(partial(each.get_db_prep_save, connection=database)) for each in fields}
    columns, places = ", ".join(map(connection.ops.quote_name, map(str, prepared))), ", ".join(["%s"] * len(fields))
    values = [[prepare(row[str(column)]) for column, prepare in prepared.items()] for row in rows]
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({places}) ON CONFLICT DO NOTHING", values
        )


def update_rows(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row is the columns' new values, as plain texts, numbers, dates or truth values, and then the id."""
    changes = ", ".join(f"{column} = %s" for column in columns)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {model._meta.db_table} SET {changes} WHERE {model._meta.pk.column} = %s", rows)
