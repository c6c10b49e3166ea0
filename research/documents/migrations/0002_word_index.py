from typing import Any

from django.db import migrations

_ADD = "INSERT INTO documents_index (rowid, terms) VALUES (new.id, new.terms);"
_REMOVE = "INSERT INTO documents_index (documents_index, rowid, terms) VALUES ('delete', old.id, old.terms);"
STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE documents_index USING fts5(terms, content=documents_passage, content_rowid=id, columnsize=0)",
        f"CREATE TRIGGER documents_index_insert AFTER INSERT ON documents_passage BEGIN {_ADD} END",
        f"CREATE TRIGGER documents_index_delete AFTER DELETE ON documents_passage BEGIN {_REMOVE} END",
        f"CREATE TRIGGER documents_index_update AFTER UPDATE ON documents_passage BEGIN {_REMOVE} {_ADD} END",
    ],
    "postgresql": ["CREATE INDEX documents_index ON documents_passage USING gin (string_to_array(terms, ' '))"],
}


def create(apps: Any, schema_editor: Any) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("documents", "0001_initial")]

    operations = [migrations.RunPython(create)]
