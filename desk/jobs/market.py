"""Jobs that follow the market's clock."""

from datetime import datetime
from typing import Any

from desk.jobs.models import Job
from desk.jobs.queue import enqueue, open_job
from research.analysts.sync import sync_ratings
from research.books.models import Book
from research.briefs.reading import window_start
from research.briefs.triggers import unfired
from research.calls.settle import unsettled
from research.market.clock import market_now, set_market_time
from research.sync.refresh import refresh_book
from research.theses.models import Thesis
from researchers.briefing.replay import morning_brief
from researchers.briefing.scoring import score
from researchers.engine.choice import current_model
from researchers.engine.work import report

SCORE_EVERY_MINUTES = 15


def queue_scoring() -> None:
    """Often enough to follow every exchange's close, and to pick up one that a vendor posts late."""
    now = market_now()
    if unsettled(now).exists() or unfired(now).exists() or Thesis.objects.exists():
        enqueue(open_job("score", key=f"score:{int(now.timestamp()) // (60 * SCORE_EVERY_MINUTES)}"))


def score_job(job: Job) -> dict[str, Any]:
    settled, fired = score(market_now())
    return {"settled": len(settled), "fired": len(fired)}


def next_session_job(job: Job) -> dict[str, Any]:
    """With the built-in Researcher each book also gets its morning brief. A model is never paid unasked."""
    now = datetime.fromisoformat(job.params["to"])
    report(job, "Settling Calls on the new close")
    set_market_time(now)
    result = score_job(job)
    for book in Book.objects.all():
        if book.instruments():
            report(job, f"Reading the morning's news for {book}")
            if current_model().is_builtin:
                morning_brief(book, now)
            else:
                refresh_book(book, now, window_start(book, "morning", now))
    sync_ratings(now)
    return result
