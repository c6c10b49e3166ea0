"""Keep a live desk's data fresh between briefs."""

from datetime import datetime
from typing import Any

from desk.jobs.models import Job
from desk.jobs.queue import enqueue, open_job
from research.books.markets import markets_of
from research.books.models import Book
from research.core.calendar import calendar_for
from research.core.clock import NEW_YORK
from research.market.clock import desk_state, market_now
from research.sync.documents import read_companies
from research.sync.kinds import DAY
from research.sync.prune import prune_items, prune_replies
from research.sync.refresh import refresh_books
from researchers.engine.models import ACTIVE
from researchers.engine.work import report

BUSY_MINUTES, QUIET_MINUTES = 15, 60
EXTENDED_HOURS = range(4, 21)
SECONDS_ALLOWED, SECONDS_TO_READ = 600, 120


def active_refresh() -> Job | None:
    return Job.objects.filter(kind="refresh", status__in=ACTIVE).order_by("pk").first()


def _slot(now: datetime) -> int:
    local = now.astimezone(NEW_YORK)
    is_busy = calendar_for().is_session(local.date()) and local.hour in EXTENDED_HOURS
    codes = {code for codes in markets_of(Book.objects.all()).values() for code in codes}
    is_busy = is_busy or any(calendar_for(code).is_open(now) for code in codes)
    minute = int(now.timestamp()) // 60
    return minute - minute % (BUSY_MINUTES if is_busy else QUIET_MINUTES)


def queue_due() -> None:
    """A tape has nothing new until its clock moves, and that can move back, so it is never pruned."""
    if desk_state().tape_folder or not Book.objects.exists():
        return
    now = market_now()
    if active_refresh() is None:
        enqueue(open_job("refresh", key=f"refresh:{_slot(now)}"))
    enqueue(open_job("prune", key=f"prune:{now.date()}"))


def refresh_job(job: Job) -> dict[str, Any]:
    report(job, "Fetching what is new")
    books, now = list(Book.objects.all()), market_now()
    refresh_books(books, now, now - DAY, SECONDS_ALLOWED)
    report(job, "Reading filings")
    read_companies(
        list({each.pk: each for book in books for each in book.instruments()}.values()), now, SECONDS_TO_READ
    )
    return {"books": len(books)}


def prune_job(job: Job) -> dict[str, Any]:
    now = market_now()
    return {"items": prune_items(now), "replies": prune_replies(now)}
