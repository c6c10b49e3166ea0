"""Open each book's brief for each slot, once."""

from datetime import date, datetime, time, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet

from desk.jobs.hours import desk_switch, timetables
from desk.jobs.models import Job, ScheduleSwitch
from desk.jobs.queue import enqueue
from desk.jobs.slots import LATE_LIMIT, NOT_RUNNING, BriefSlot, Timetable, in_time
from research.books.models import Book
from research.briefs.models import BriefKind
from research.core import clock, words, zones
from research.market.clock import desk_state, market_now
from researchers.engine.models import ACTIVE, Run, State
from researchers.engine.runs import open_run
from researchers.engine.work import cancel

MISSED_RECORDED_FOR = timedelta(days=14)
# Longer than any run of days on which an exchange has been shut.
_NEXT_SESSION_WITHIN = timedelta(days=21)
_BETWEEN_REPLAYED_SESSIONS = timedelta(minutes=1)


def scheduled_runs() -> QuerySet[Run]:
    return Run.objects.filter(kind="brief", params__has_key="slot")


def start_afresh(by: str) -> ScheduleSwitch:
    """Before hours change: open what the old ones made due, so that the new ones reach back to nothing."""
    queue_due()
    fields = {"handled_until": market_now(), "changed_at": clock.wall_now(), "changed_by": by}
    return ScheduleSwitch.objects.update_or_create(pk=1, defaults=fields)[0]


@transaction.atomic
def set_switch(on: bool, by: str) -> None:
    """Switching on never reaches back to a slot that has passed. Switching off withdraws what has not started."""
    if on != ScheduleSwitch.objects.filter(on=True).exists():
        fields = {"on": on, "handled_until": market_now(), "changed_at": clock.wall_now(), "changed_by": by}
        ScheduleSwitch.objects.update_or_create(pk=1, defaults=fields)
    if not on:
        for run in scheduled_runs().filter(status=State.QUEUED):
            cancel(run)


def tape_is_moving() -> bool:
    """A replay or a step to the next session is under way, so the clock is only passing through."""
    if Job.objects.filter(kind="next_session", status__in=ACTIVE).exists():
        return True
    recent = Q(status__in=ACTIVE) | Q(finished_at__gt=clock.wall_now() - _BETWEEN_REPLAYED_SESSIONS)
    return Run.objects.filter(recent, kind="brief", params__has_key="as_of").exists()


@transaction.atomic
def queue_due() -> None:
    if (switch := ScheduleSwitch.objects.select_for_update().filter(on=True).first()) is None:
        return
    now = market_now()
    after = max(switch.handled_until, now - MISSED_RECORDED_FOR)
    if desk_state().tape_folder:
        if tape_is_moving():
            return
        # The days that a tape's clock jumped over never happened to this desk, so nothing was missed on them.
        midnight = datetime.combine(words.today(now), time.min, zones.owners)
        after = max(after, min(midnight, now - LATE_LIMIT))
    due = [(slot, book) for book, table in timetables(switch).items() for slot in table.slots_between(after, now)]
    for slot, book in sorted(due, key=lambda pair: pair[0].at):
        if _is_owed(book, slot):
            _open(book, slot, now)
    ScheduleSwitch.objects.exclude(handled_until=now).update(handled_until=now)


def next_slots(tables: dict[Book, Timetable], now: datetime) -> dict[Book, BriefSlot]:
    had, coming = _sessions_had(now.date()), {}
    for book, table in tables.items():
        slots = table.slots_between(now, now + _NEXT_SESSION_WITHIN)
        if slot := next((each for each in slots if (book.pk, each.kind, str(each.session)) not in had), None):
            coming[book] = slot
    return coming


def last_morning_slot(session: date) -> datetime | None:
    """By when every book's scheduled morning brief for that session is due."""
    switch = desk_switch()
    tables = [table for table in timetables(switch).values() if switch.on and table.calendar.is_session(session)]
    slots = [slot for table in tables for slot in table.slots_on(session)]
    return max((slot.at for slot in slots if slot.kind == BriefKind.MORNING), default=None)


def _sessions_had(around: date) -> set[tuple[int, str, str]]:
    """Each book, kind and session that has had its run, at whatever hour it was then set for."""
    sessions = [str(around + timedelta(days)) for days in range(-2, 3)]
    runs = scheduled_runs().filter(params__session__in=sessions).exclude(status__in=(State.MISSED, State.CANCELLED))
    recent = runs.filter(created_at__gt=clock.wall_now() - MISSED_RECORDED_FOR).values_list("book", "params")
    return {(book, params["kind"], params["session"]) for book, params in recent}


def _is_owed(book: Book, slot: BriefSlot) -> bool:
    """Not by a book made since, one that has had this brief, or one for which a replay has written it."""
    if book.created_at > slot.at or (book.pk, slot.kind, str(slot.session)) in _sessions_had(slot.session):
        return False
    return not book.briefs.filter(kind=slot.kind, as_of__range=(slot.at, slot.at + LATE_LIMIT)).exists()


def _open(book: Book, slot: BriefSlot, now: datetime) -> None:
    params = {"kind": slot.kind, "slot": slot.at.isoformat(), "session": str(slot.session)}
    run = open_run("brief", params, book=book, key=f"slot:{book.pk}:{slot.at.isoformat()}")
    if in_time(slot.at, now):
        enqueue(run)
    else:
        mark_missed(run, NOT_RUNNING)


def mark_missed(run: Run, cause: str) -> None:
    due = words.moment(datetime.fromisoformat(run.params["slot"]))
    error = f"The {run.params['kind']} brief due {due} was not written. {cause}"
    Run.objects.filter(pk=run.pk, status=State.QUEUED).update(
        status=State.MISSED, error=error, step="", finished_at=clock.wall_now()
    )
