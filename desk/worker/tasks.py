"""What a worker does with a task. Long work never takes the workers that the clock's own work needs."""

import os
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from filelock import FileLock

from desk.jobs.leases import PROBE, all_work
from desk.jobs.models import Job
from desk.jobs.queue import enqueue
from desk.jobs.schedule import mark_missed
from desk.jobs.slots import NO_WORKER, in_time
from desk.worker.kinds import JOBS, RUNS
from research.market.clock import market_now
from researchers.engine.holders import group_name, holder_name
from researchers.engine.models import Run, State
from researchers.engine.work import carry_out, claim

WAITING = "Waiting for a worker"
# A cluster has two workers beyond DESK_WORKERS. Scheduled briefs may take one, and the last is for these alone.
_QUICK = (PROBE, "deliver")


def held_by(cluster: str) -> list[QuerySet[Any]]:
    return [rows.filter(status=State.RUNNING, worker__startswith=cluster) for rows in all_work()]


def take(table: str, pk: int) -> None:
    work = (Run.objects.all() if table == "run" else Job.objects.all()).filter(pk=pk, status=State.QUEUED).first()
    if work is None:
        return
    if isinstance(work, Run) and _is_too_late(work):
        mark_missed(work, NO_WORKER)
    elif not _claim_if_there_is_room(work):
        return
    elif isinstance(work, Run):
        carry_out(work, RUNS[work.kind])
    else:
        carry_out(work, JOBS[work.kind])
    _hand_out_what_waited()


def _is_too_late(run: Run) -> bool:
    return "slot" in run.params and not in_time(datetime.fromisoformat(run.params["slot"]), market_now())


def _claim_if_there_is_room(work: Run | Job) -> bool:
    cluster, worker = group_name(os.getpgrp()), holder_name(os.getpgrp())
    if work.kind in _QUICK:
        return claim(work, worker)
    # Marked before the count, so that a worker which finishes meanwhile finds it.
    type(work).objects.filter(pk=work.pk, status=State.QUEUED).update(step=WAITING)
    with FileLock(settings.DESK_HOME / "workers.lock"):
        busy = sum(rows.exclude(kind__in=_QUICK).count() for rows in held_by(cluster))
        return busy < settings.WORKERS + ("slot" in work.params) and claim(work, worker)


def _hand_out_what_waited() -> None:
    waiting = [row for rows in all_work() for row in rows.filter(status=State.QUEUED, step=WAITING)]
    for row in sorted(waiting, key=lambda each: ("slot" not in each.params, each.created_at))[: settings.WORKERS + 1]:
        enqueue(row)
