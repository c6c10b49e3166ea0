import sqlite3
from datetime import date, timedelta
from zipfile import ZipFile

import pytest
from django.db import OperationalError

from desk.actions.doctor import diagnose
from desk.backup import backups
from desk.web import home
from desk.worker.kinds import DUE
from tests.support.desks import work_the_queue

pytestmark = pytest.mark.django_db(transaction=True)


def daily(settings):
    return sorted(path.name[10:14] for path in (settings.DESK_HOME / "backups").glob("daily-2024*"))


def back_up_if_due():
    backups.queue_due()
    work_the_queue()


def test_a_running_desk_keeps_seven_days_and_four_weeks(book, settings, set_wall_time):
    assert backups.queue_due in DUE
    (folder := settings.DESK_HOME / "backups").mkdir()
    (settings.DESK_HOME / "notes").mkdir()
    (settings.DESK_HOME / "notes/Mine.md").write_text("Part of a large vault")
    (folder / "daily-keep-this.zip").touch()
    for back in range(1, 60):
        (folder / f"daily-{date(2024, 5, 15) - timedelta(back):%Y%m%d}-120000-000000.zip").touch()
    for now in ("2024-05-15T08:00", "2024-05-15T11:00"):
        set_wall_time(now)
        back_up_if_due()
    assert daily(settings) == "0415 0422 0429 0506 0509 0510 0511 0512 0513 0514 0515".split()
    assert (folder / "daily-keep-this.zip").exists()
    with ZipFile(backups.latest_good_backup()[0]) as archive:
        assert b"Main" in archive.read("tables/books_book.jsonl")
        assert "files/notes/Mine.md" not in archive.namelist()


def test_a_damaged_database_pushes_no_good_backup_out_and_doctor_says_so(book, settings, set_wall_time, monkeypatch):
    settings.DAILY_BACKUPS = 1
    set_wall_time("2024-05-14")
    back_up_if_due()
    monkeypatch.setattr(backups, "damage", lambda: "a bad page")
    set_wall_time("2024-05-15")
    back_up_if_due()
    assert daily(settings) == ["0514"]
    assert [each.subject for each in diagnose(probe=False).findings if each.level == "problem"] == ["Backups"]


def test_they_can_be_turned_off(book, settings):
    settings.DAILY_BACKUPS = 0
    back_up_if_due()
    assert backups.latest_good_backup() is None


def test_a_page_names_a_full_disk(book, admin_client, monkeypatch):
    def fail(*arguments):
        full = sqlite3.OperationalError()
        full.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise OperationalError from full

    monkeypatch.setattr(home, "frame_of", fail)
    admin_client.raise_request_exception = False
    page = admin_client.get("/")
    assert page.status_code == 503 and "The disk is full" in page.text
