"""The database as rows of JSON, read and written through the models as they stood at its own migrations.

So a backup can be taken before an upgrade's migrations, restored by a later release, and moved between databases.
"""

import io
import json
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any
from zipfile import ZipFile

from django.core.management import call_command
from django.core.management.color import no_style
from django.core.management.commands import migrate
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from research.core.errors import RefusedError

Migration = tuple[str, str]
# Queued tasks and sign-ins are signed with a secret that stays behind. Our own rows say what is still to do.
_TRANSIENT = ("django_q", "sessions")
_BATCH = 2000


def applied_migrations() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def require_known(migrations: list[Migration], what: str) -> None:
    graph = MigrationLoader(None).graph
    replaced = {old for node in graph.nodes.values() if node for old in node.replaces}
    apps = {app for app, _ in graph.nodes}
    if any(each[0] in apps and each not in graph.nodes and each not in replaced for each in migrations):
        raise RefusedError(f"{what} is from a newer release of Research Desk. Upgrade first.")


def _known(migrations: list[Migration]) -> list[Migration]:
    nodes = MigrationLoader(None).graph.nodes
    return [each for each in migrations if each in nodes]


def _models(migrations: list[Migration]) -> list[type[Model]]:
    state = MigrationLoader(None).project_state(_known(migrations))
    models = state.apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def _backed_up_models(migrations: list[Migration]) -> list[type[Model]]:
    return [model for model in _models(migrations) if model._meta.app_label not in _TRANSIENT]


def has_every_table(archive: ZipFile, migrations: list[Migration]) -> bool:
    members = set(map(_member, _backed_up_models(migrations)))
    return bool(members) and members <= set(archive.namelist())


@contextmanager
def _snapshot() -> Iterator[None]:
    """One consistent view that blocks no writer. Django's own transaction would take SQLite's write lock."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def dump(archive: ZipFile, migrations: list[Migration]) -> int:
    """Returns the number of rows."""
    models, count = _backed_up_models(migrations), 0
    with _snapshot():
        for model in models:
            names = [field.attname for field in model._meta.concrete_fields if not field.generated]
            with io.TextIOWrapper(archive.open(_member(model), "w", force_zip64=True), "utf-8") as file:
                print(json.dumps(names), file=file)
                for row in model._base_manager.order_by("pk").values_list(*names).iterator(_BATCH):
                    print(json.dumps(row, default=_as_text), file=file)
                    count += 1
    return count


def load(archive: ZipFile, migrations: list[Migration]) -> None:
    """Fill an empty database with the archive's tables, at the archive's migrations."""
    executor, wanted = MigrationExecutor(connection, _check_waiting_keys), _known(migrations)
    in_order = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    executor.migrate(wanted, [step for step in in_order if (step[0].app_label, step[0].name) in wanted])
    models = _backed_up_models(migrations)
    with transaction.atomic(), connection.cursor() as cursor:
        for model in models:
            table = connection.ops.quote_name(model._meta.db_table)
            cursor.execute(f"DELETE FROM {table}")
            with io.TextIOWrapper(archive.open(_member(model)), "utf-8") as file:
                by_name = {field.attname: field for field in model._meta.concrete_fields}
                fields = [by_name[name] for name in json.loads(next(file))]
                columns = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
                # Plain SQL, since the ORM would stamp `auto_now` fields with the time of the restore.
                insert = f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
                while lines := list(islice(file, _BATCH)):
                    rows = (zip(fields, json.loads(line), strict=True) for line in lines)
                    values = [
                        [field.get_db_prep_save(field.to_python(v), connection) for field, v in row] for row in rows
                    ]
                    cursor.executemany(insert, values)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _member(model: type[Model]) -> str:
    return f"tables/{model._meta.db_table}.jsonl"


def _as_text(value: object) -> str:
    """As the field's `to_python` reads it."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _check_waiting_keys(action: str, migration: Any = None, fake: bool | None = False) -> None:
    """In one long transaction, PostgreSQL alters no table whose foreign keys are still waiting to be checked."""
    if action == "apply_start" and connection.vendor == "postgresql" and connection.in_atomic_block:
        connection.check_constraints()


class _Migrate(migrate.Command):
    migration_progress_callback = staticmethod(_check_waiting_keys)


def migrate_to_present() -> None:
    call_command(_Migrate(), verbosity=0, skip_checks=True)


def drop_own_tables() -> None:
    """A PostgreSQL database may hold other tables too."""
    tables = [model._meta.db_table for model in _models(applied_migrations())] + ["django_migrations"]
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {', '.join(map(connection.ops.quote_name, tables))} CASCADE")
