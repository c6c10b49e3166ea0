"""Whether workers are alive, told by the leases that they hold. An idle desk gives them a probe to hold one on."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Max, Q, QuerySet

from desk.jobs.models import Job
from desk.jobs.queue import enqueue, open_job
from research.core import clock
from researchers.engine.holders import COMMAND
from researchers.engine.models import ACTIVE, Run, State

PROBE = "probe"
# Time enough for a row's own task to have reached the broker.
HANDOVER = timedelta(seconds=10)
_BY_NO_WORKER = Q(worker="") | Q(worker__contains=f" {COMMAND} ")


def all_work() -> tuple[QuerySet[Any], ...]:
    return Job.objects.all(), Run.objects.all()


def workers_are_alive() -> bool:
    held = Q(status=State.RUNNING) | Q(key=PROBE)
    return any(
        rows.filter(held, lease_until__gt=clock.wall_now()).exclude(_BY_NO_WORKER).exists() for rows in all_work()
    )


def last_taken_at() -> datetime | None:
    lately = Q(created_at__gt=clock.wall_now() - timedelta(days=1)) | Q(key=PROBE)
    times = (rows.filter(lately).exclude(_BY_NO_WORKER).aggregate(at=Max("started_at"))["at"] for rows in all_work())
    return max(filter(None, times), default=None)


def send_probe() -> None:
    """One row serves every probe."""
    finished = Job.objects.filter(key=PROBE).exclude(status__in=ACTIVE)
    finished.update(status=State.QUEUED, created_at=clock.wall_now(), error="")
    enqueue(open_job(PROBE, key=PROBE))


def probe_job(probe: Job) -> None:
    """A row that is older than the probe and still queued may have lost its task."""
    for rows in all_work():
        for row in rows.filter(status=State.QUEUED, created_at__lt=probe.created_at - HANDOVER).order_by("pk"):
            enqueue(row)
