"""Check that the desk can do its work, and say what to do where it cannot."""

import shutil
from collections.abc import Iterator
from datetime import timedelta
from typing import Literal

from django.conf import settings
from django.db import connection

from desk.actions.sources import SourceState, list_sources
from desk.backup.backups import how_to_recover, latest_good_backup
from desk.backup.integrity import damage
from desk.jobs.leases import workers_are_alive
from desk.jobs.models import Job
from research.books.models import Book
from research.books.valuation import value_book
from research.core import clock, words
from research.core.errors import DeskError
from research.core.shapes import Shape
from research.market.clock import current_tape, market_now
from researchers.engine.choice import current_model

Level = Literal["ok", "note", "problem"]
LITTLE_SPACE = 200_000_000
STALE_BACKUP = timedelta(days=2)


class Symptom(Shape):
    subject: str
    level: Level
    text: str
    advice: str = ""


class Diagnosis(Shape):
    ok: bool
    findings: list[Symptom]
    sources: list[SourceState]


def diagnose(*, probe: bool = True) -> Diagnosis:
    """With `probe`, each source is asked one question. The model is never called, as that costs money."""
    if fault := damage():
        found = Symptom(subject="Database", level="problem", text=f"It is damaged ({fault}).", advice=how_to_recover())
        return Diagnosis(ok=False, findings=[_folder(), found], sources=[])
    mode = _mode()
    whole = Symptom(
        subject="Database", level="ok", text=f"{connection.display_name}. All of it was read, with no fault."
    )
    findings = [_folder(), whole, _backups(), mode, _workers(), _model(), *_books()]
    sources = list_sources(probe=probe) if mode.level == "ok" else []
    broken = any(each.level == "problem" for each in findings) or any(each.needs_attention for each in sources)
    return Diagnosis(ok=not broken, findings=findings, sources=sources)


def _folder() -> Symptom:
    free = shutil.disk_usage(settings.DESK_HOME).free
    text = f"{settings.DESK_HOME}, with {free / 1e9:,.1f} GB free."
    if free < LITTLE_SPACE:
        return Symptom(subject="Data folder", level="problem", text=text, advice="Free some space on that disk.")
    return Symptom(subject="Data folder", level="ok", text=text)


def _backups() -> Symptom:
    last_daily = Job.objects.filter(kind="backup").order_by("pk").last()
    path, made_at = latest_good_backup() or (None, None)
    if last_daily and last_daily.error and not (made_at and made_at > last_daily.created_at):
        return Symptom(subject="Backups", level="problem", text="The daily backup failed.", advice=last_daily.error)
    text = f"The latest is {path}, from {words.moment(made_at, year=True)}." if made_at else "None yet."
    if made_at and clock.wall_now() - made_at < STALE_BACKUP:
        return Symptom(subject="Backups", level="ok", text=text)
    daily = ", or keep `desk serve` running for a daily one" if settings.DAILY_BACKUPS else ""
    return Symptom(subject="Backups", level="note", text=text, advice=f"Run `desk backup FILE`{daily}.")


def _mode() -> Symptom:
    now = words.moment(market_now(), year=True)
    try:
        tape = current_tape()
        where = (
            f"A tape desk on {tape.folder}, to {words.day(tape.last_session(), year=True)}" if tape else "A live desk"
        )
    except DeskError as error:
        return Symptom(subject="Market", level="problem", text=str(error))
    return Symptom(subject="Market", level="ok", text=f"{where}. Market time is {now}.")


def _workers() -> Symptom:
    if workers_are_alive():
        return Symptom(subject="Workers", level="ok", text="Running.")
    advice = "Commands work without them; refreshes and scheduled briefs need `desk serve`."
    return Symptom(subject="Workers", level="note", text="Not running.", advice=advice)


def _model() -> Symptom:
    try:
        choice = current_model()
    except DeskError as error:
        return Symptom(subject="Researcher", level="problem", text=str(error))
    text = "Built-in, with no model." if choice.is_builtin else f"{choice.id}. Settings has a connection test."
    return Symptom(subject="Researcher", level="ok", text=text)


def _books() -> Iterator[Symptom]:
    now, books = market_now(), list(Book.objects.all())
    if not books:
        yield Symptom(
            subject="Books", level="note", text="None yet.", advice="Run `desk book create NAME --from FILE`."
        )
    for book in books:
        histories, subject = value_book(book, now).histories, f"Book “{book}”"
        if stale := [symbol for symbol, history in histories.items() if not history.fresh]:
            advice = "A brief fetches closes. If a name stays stale, check its symbol and that it is still listed."
            yield Symptom(
                subject=subject, level="note", text=f"No fresh close for {words.listed(stale)}.", advice=advice
            )
        else:
            yield Symptom(subject=subject, level="ok", text=f"{words.count(len(histories), 'name')}, none stale.")
        if beyond := [
            each for each, known in histories.items() if known.instrument.calendar.published_until < now.date()
        ]:
            text = f"The holidays of {words.listed(beyond)} are not known this far ahead, so weekdays are assumed."
            yield Symptom(subject=subject, level="note", text=text, advice="Upgrade exchange-calendars.")
