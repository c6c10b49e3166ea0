"""Give an empty database today's tables in one step. Playing every migration in turn takes ten times as long."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from django.apps import apps
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations import RunPython
from django.db.migrations.recorder import MigrationRecorder

# The models do not describe the indexes of words, which these migrations make.
_WORD_INDEXES = (("feed", "0001_initial"), ("documents", "0002_word_index"))


def shipped_migrations() -> set[tuple[str, str]]:
    """From the names of their files: to import them all would slow every command."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in iter_modules([str(Path(app.path, "migrations"))])
    }


def create_tables() -> None:
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        for app, name in _WORD_INDEXES:
            for operation in import_module(f"{apps.get_app_config(app).name}.migrations.{name}").Migration.operations:
                if isinstance(operation, RunPython):
                    operation.code(apps, editor)  # type: ignore[arg-type]
        played = sorted(shipped_migrations())
        recorder.migration_qs.bulk_create(recorder.Migration(app=app, name=name) for app, name in played)
    emit_post_migrate_signal(0, False, connection.alias)  # Django's permissions and content types.
