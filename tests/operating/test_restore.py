"""A restore cannot hurt, and a damaged database or a full disk is said in a sentence."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.promises.release import STORED, unpack, visit
from tests.support.processes import Desk

pytestmark = pytest.mark.processes
BACKUP = STORED / "backup.zip"  # Of release 0.1.0, so each restore here also migrates.
GOLD = "notes/daily/2024-05-15/gold.md"
SINCE = """
from desk.startup import start
start()
from desk.actions import books, digests, tokens
books.create_book(books.NewBook(name="Later"))
digests.write_digest(digests.DigestRequest(topics="hinges", builtin=True))
tokens.revoke_token("agent")
"""
# Starts up on each folder in turn, as the next command would, and prints its books.
NEXT_COMMAND = """
import json, pathlib, shutil, sys
from desk.startup import start
start()
from django.conf import settings
from django.db import connection
from desk.actions.book_lists import list_books
from desk.backup.integrity import damage
for folder in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    connection.close()
    settings.DESK_HOME, connection.settings_dict["NAME"] = folder, str(folder / "desk.sqlite3")
    start()
    print(json.dumps([folder.name, [book.name for book in list_books()], damage()]))
"""


def python(desk, *arguments, status=0):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=desk.environment, cwd=desk.home.parent, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def interrupted(desk, *arguments, status=0):
    return python(desk, "-m", "tests.operating.interrupting", *arguments, status=status)


def files_of(home):
    """Hidden ones too. Not the database, the locks, the caches or the backups."""
    kept = (path for path in home.rglob("*") if path.is_file() and path.suffix != ".lock")
    names = (str(path.relative_to(home)) for path in kept)
    skipped = ("desk.sqlite3", "cache/", "backups/before-", "revoked.json")
    return {name: (home / name).read_bytes() for name in names if not name.startswith(skipped)}


def book_names(desk):
    return [book["name"] for book in desk.json("book", "list")]


def zero_page(desk, table=None):
    database = desk.home / "desk.sqlite3"
    with closing(sqlite3.connect(database)) as opened:
        (page,) = opened.execute("select rootpage from sqlite_schema where name = ?", [table]).fetchone() or [1]
    with database.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))


@pytest.fixture(scope="module")
def moved_on(tmp_path_factory):
    """The backup's desk, since given a book, a digest and notes of the user's, and with a token revoked."""
    desk = unpack(tmp_path_factory.mktemp("moved-on"))
    python(desk, "-c", SINCE)
    shutil.rmtree(desk.home / "backups", ignore_errors=True)
    shutil.rmtree(desk.home / "studies")
    (desk.home / "notes/Mine.md").write_text("My own thoughts")
    shutil.copy(desk.home / GOLD, desk.home / "notes/daily/2024-05-15/gold copy.md")
    with (desk.home / GOLD).open("a") as file:
        file.write("A remark in the margin")
    return desk


@pytest.fixture
def used(moved_on, tmp_path):
    shutil.copytree(moved_on.home, tmp_path / "used")
    return Desk(tmp_path / "used", SimpleNamespace(folder=moved_on.tape.folder))


def test_stopped_at_any_moment_it_leaves_the_old_desk_or_the_new_one_whole(used, tmp_path):
    (stopped := tmp_path / "stopped").mkdir()
    old = files_of(used.home)
    interrupted(used, "copy", stopped, "restore", BACKUP)
    new = files_of(used.home)

    assert new["notes/Mine.md"] == old["notes/Mine.md"]
    assert "notes/daily/2024-05-15/gold copy.md" in new
    assert new["notes/daily/2024-05-15/gold (before restore).md"] == old[GOLD] != new[GOLD]
    assert old.keys() - new.keys() == {"notes/daily/2024-05-15/hinges.md"}
    assert "studies/study-1.html" in new

    outcomes = []
    for name, books, damage in map(json.loads, python(used, "-c", NEXT_COMMAND, stopped).stdout.splitlines()):
        outcomes.append("old" if "Later" in books else "new")
        assert ("Main" in books, damage) == (True, None), name
        assert files_of(stopped / name) == (old if outcomes[-1] == "old" else new), name
    assert len(outcomes) >= 20
    assert outcomes.count("old") > 10 and outcomes.count("new") > 3


def test_killed_before_the_swap_or_after_it_on_either_database(used, other_database):
    if other_database:
        used.run("backup", used.home.parent / "later.zip")
        used.environment["DATABASE_URL"] = other_database
        used.run("restore", used.home.parent / "later.zip")
    old = files_of(used.home)
    interrupted(used, "kill", 'INSERT INTO "books_book"', "restore", BACKUP, status=-signal.SIGKILL)
    assert "Later" in book_names(used)
    assert files_of(used.home) == old

    interrupted(used, "kill", "(before restore)", "restore", BACKUP, status=-signal.SIGKILL)
    assert book_names(used) == ["Main", "Pensión 退休"]
    assert b"margin" not in files_of(used.home)[GOLD]
    assert visit(used, ["/api/books"])["/api/books"][0] == 401


def test_on_a_full_disk_the_desk_stays_as_it_was(used):
    old = files_of(used.home)
    for room in (40_000, 200_000):  # Too little for a backup of the present desk, then for the new database.
        said = interrupted(used, "limit", room, "restore", BACKUP, status=1).stderr
        assert "could not be" in said
        assert files_of(used.home) == old
        assert list(used.home.glob("backups/*")) == []
    assert "The disk is full" in interrupted(used, "limit", 40_000, "brief", "Main", "--builtin", status=1).stderr
    assert "Later" in book_names(used)


def test_a_killed_backup_leaves_nothing(used, tmp_path):
    (place := tmp_path / "usb").mkdir()
    interrupted(used, "kill", 'FROM "books_book"', "backup", place / "desk.zip", status=-signal.SIGKILL)
    assert list(place.iterdir()) == []


def test_after_the_loss_of_the_database_a_linked_vault_and_a_revocation_survive(used, tmp_path):
    vault = (used.home / "notes").rename(tmp_path / "vault")
    (used.home / "notes").symlink_to(vault)
    before = files_of(vault)
    zero_page(used)
    damaged = (used.home / "desk.sqlite3").read_bytes()

    restored = used.json("restore", BACKUP)
    assert set(before.values()) <= set(files_of(vault).values())
    assert (vault / "Mine.md").read_text() == "My own thoughts"
    assert (used.home / restored["replaced"]).read_bytes() == damaged
    assert visit(used, ["/api/books"])["/api/books"][0] == 401


def test_damage_is_found_and_the_latest_good_backup_is_named(used, tmp_path):
    good, cut = tmp_path / "good.zip", tmp_path / "cut.zip"
    used.run("backup", good)
    used.run("backup", cut)
    cut.write_bytes(cut.read_bytes()[:-200])
    zero_page(used, "books_book")
    for command in (["doctor", "--no-probe"], ["book", "list"], ["backup", good]):
        said = used.run(*command, status=1).stderr
        assert f"desk restore {good}" in said and "Traceback" not in said

    (used.home / "desk.sqlite3").write_bytes(b"")
    assert f"desk restore {good}" in used.run("doctor", status=1).stderr
