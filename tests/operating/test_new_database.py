import subprocess
import sys

from tests.support.processes import ROOT, Desk

DESCRIBE = """
import django
django.setup()
from django.contrib.auth.models import Permission
from django.db import connection
from research.books.stamp import add_triggers
add_triggers()
with connection.cursor() as cursor:
    look = connection.introspection
    for table in sorted(look.table_names(include_views=True)):
        # Django's own link tables get a wider id from its migrations than from its models.
        columns = [each for each in look.get_table_description(cursor, table) if each.name != "id"]
        print(table, sorted((each.name, each.type_code, each.null_ok) for each in columns))
        rules = look.get_constraints(cursor, table).values()
        print(sorted({str([each[key] for key in ("columns", "unique", "foreign_key", "check")]) for each in rules}))
    if connection.vendor == "sqlite":
        print(cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger' ORDER BY name").fetchall())
    cursor.execute("SELECT app, name FROM django_migrations ORDER BY app, name")
    print(cursor.fetchall(), Permission.objects.count())
"""


def python(desk, *arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=desk.environment, check=True, text=True, stdout=subprocess.PIPE).stdout


def test_a_new_desks_tables_are_those_that_the_migrations_give(tmp_path, migrated_home, other_database):
    new, migrated = Desk(tmp_path / "new"), Desk(migrated_home)
    if other_database:
        migrated.environment["DATABASE_URL"] = new.environment["DATABASE_URL"] = other_database
        python(migrated, ROOT / "manage.py", "migrate", "-v0")
    expected = python(migrated, "-c", DESCRIBE)
    if other_database:
        empty = "connection.cursor().execute('DROP SCHEMA public CASCADE; CREATE SCHEMA public')"
        python(new, "-c", f"from django.db import connection; {empty}")
    new.run("book", "list")
    assert python(new, "-c", DESCRIBE).splitlines() == expected.splitlines()
