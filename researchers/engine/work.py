"""Claim a row of work, hold its lease, and record how it ended."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from datetime import timedelta
from math import inf
from threading import Event, Thread
from time import monotonic
from typing import Any, TypeVar

from django.db import DatabaseError, connection
from django.db.models import Q, QuerySet

from research.core import clock
from research.core.errors import DeskError, RefusedError
from research.core.storage import storage_fault
from research.core.text import storable
from researchers.engine.holders import holder_name, is_gone
from researchers.engine.models import ACTIVE, State, Work

LEASE = timedelta(seconds=90)
LOOK_FOR_CANCEL_SECONDS = 0.5
T = TypeVar("T")
W = TypeVar("W", bound=Work)
log = logging.getLogger(__name__)


class StoppedError(DeskError):
    """The work was cancelled, or lost its lease."""


def _row(work: Work) -> QuerySet[Any]:
    return type(work)._default_manager.filter(pk=work.pk)


def perform(work: W, do: Callable[[W], dict[str, Any] | None]) -> W:
    """Do it unless someone else has. The outcome, a failure included, is on the row that is returned."""
    if claim(work):
        carry_out(work, do)
    work.refresh_from_db()
    return work


def claim(work: Work, worker: str = "") -> bool:
    now = clock.wall_now()
    lease = {"started_at": now, "lease_until": now + LEASE, "worker": worker or holder_name()}
    return bool(_row(work).filter(status=State.QUEUED).update(status=State.RUNNING, step="", **lease))


def carry_out(work: W, do: Callable[[W], dict[str, Any] | None]) -> None:
    """Work that this process has claimed."""
    work.refresh_from_db()
    ending: dict[str, Any] = {"status": State.INTERRUPTED, "error": "It was stopped before it finished."}
    try:
        with _leased(work):
            ending = {"status": State.DONE, "result": do(work) or {}}
    except DeskError as error:
        ending = {
            "status": State.REFUSED if isinstance(error, RefusedError) else State.FAILED,
            "error": storable(str(error)),
        }
    except Exception as error:
        log.exception("%s failed", work)
        ending = {
            "status": State.FAILED,
            "error": storage_fault(error) or f"The desk hit a fault ({type(error).__name__}). See its log.",
        }
    finally:
        _row(work).filter(status=State.RUNNING).update(finished_at=clock.wall_now(), step="", **ending)


def report(work: Work, step: str) -> None:
    """Say what is happening now. This is also where cancelled work stops."""
    if not _row(work).filter(status=State.RUNNING).update(step=storable(step)[:200]):
        raise StoppedError("It was cancelled.")


def in_background(call: Callable[[], T]) -> Future[T]:
    """In a thread that can be left behind, which an executor's cannot: the process would wait for it."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome


def wait_for(work: Work, outcome: Future[Any], seconds: float = inf) -> None:
    """Until it is ready or the time is up. Cancelled work stops waiting at once, which frees its worker."""
    ends = monotonic() + seconds
    while not wait([outcome], min(LOOK_FOR_CANCEL_SECONDS, ends - monotonic())).done and monotonic() < ends:
        if not _row(work).filter(status=State.RUNNING).exists():
            raise StoppedError("It was cancelled.")


def pause(work: Work, seconds: float) -> None:
    wait_for(work, Future(), seconds)


def cancel(work: Work) -> None:
    _row(work).filter(status__in=ACTIVE).update(status=State.CANCELLED, finished_at=clock.wall_now(), step="")


def is_being_worked(work: Work) -> bool:
    is_leased = work.status == State.RUNNING and work.lease_until and work.lease_until >= clock.wall_now()
    return bool(is_leased) and not is_gone(work.worker)


def mark_interrupted(rows: QuerySet[Any]) -> int:
    """Work whose process is gone, or has stopped renewing its lease. What it spent stays spent."""
    now, running = clock.wall_now(), rows.filter(status=State.RUNNING)
    gone = list(filter(is_gone, running.values_list("worker", flat=True)))
    dead = running.filter(Q(lease_until__lt=now) | Q(worker__in=gone))
    return dead.update(
        status=State.INTERRUPTED, finished_at=now, step="", error="Its process stopped before it finished."
    )


def raise_unless_done(work: Work) -> None:
    if work.status != State.DONE:
        error = RefusedError if work.status == State.REFUSED else DeskError
        raise error(work.error or f"The {work.kind} is {work.get_status_display().lower()}.")


@contextmanager
def _leased(work: Work) -> Iterator[None]:
    finished = Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 4):
            try:
                _row(work).filter(status=State.RUNNING).update(lease_until=clock.wall_now() + LEASE)
            except DatabaseError:
                log.warning("Could not renew the lease of %s", work)
            finally:
                connection.close()

    Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
