"""Move a tape desk's clock: one session, or many."""

from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal

from desk.actions.settings import likely_brief_cost
from desk.jobs.models import Job
from desk.jobs.queue import enqueue, open_job
from desk.jobs.schedule import last_morning_slot
from research.books.edit import find_book
from research.calls.record import calls_of, track_record
from research.core.calendar import calendar_for
from research.core.errors import RefusedError
from research.core.scoring import TrackRecord
from research.core.shapes import Exact, Shape
from research.market.clock import market_now, next_morning
from researchers.briefing.replay import replay, sessions_to_replay
from researchers.briefing.write import require_names
from researchers.engine import budget
from researchers.engine.models import ACTIVE
from researchers.engine.work import mark_interrupted


class Replay(Shape):
    book: str
    first: date
    last: date


class ReplayPlan(Shape):
    sessions: int
    model: str
    likely_cost_usd: Exact


class ReplayOut(Shape):
    book: str
    sessions: int
    briefs: int
    cost_usd: Exact
    record: TrackRecord


def plan_replay(request: Replay) -> ReplayPlan:
    require_names(find_book(request.book))
    sessions, each = len(sessions_to_replay(request.first, request.last)), likely_brief_cost()
    return ReplayPlan(sessions=sessions, model=each.model, likely_cost_usd=each.cost_usd * sessions)


def run_replay(request: Replay, progress: Callable[[Iterable], Iterable] = iter) -> ReplayOut:
    book, sessions = find_book(request.book), sessions_to_replay(request.first, request.last)
    runs = [run for run in progress(replay(book, sessions)) if run]
    now = market_now()
    return ReplayOut(
        book=book.name,
        sessions=len(sessions),
        briefs=len(runs),
        cost_usd=sum(map(budget.spent_by, runs), Decimal(0)),
        record=track_record(calls_of(book, now), now),
    )


def next_session() -> int:
    """Queue the step and return its job's id. A second click while it runs moves nothing further."""
    mark_interrupted(Job.objects.all())
    if running := Job.objects.filter(kind="next_session", status__in=ACTIVE).first():
        return running.pk
    now = market_now()
    if (morning := next_morning(now)) is None:
        raise RefusedError("There is no next session: this is a live desk, or the tape has ended.")
    calendar, slot = calendar_for(), last_morning_slot(morning.date())
    if slot and calendar.last_completed(slot) == calendar.last_completed(morning):
        morning = slot
    return enqueue(open_job("next_session", {"to": morning.isoformat()})).pk
