"""Hand work to the workers."""

from typing import Any, TypeVar
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django_q.tasks import async_task

from desk.jobs.models import Job
from research.core import clock
from researchers.engine.models import Run, State

W = TypeVar("W", Run, Job)


def open_job(kind: str, params: dict[str, Any] | None = None, *, key: str | None = None) -> Job:
    """A queued job, or the one that already has this key."""
    fields = {"kind": kind, "params": params or {}, "created_at": clock.wall_now()}
    return Job.objects.get_or_create(key=key or f"{kind}:{uuid4()}", defaults=fields)[0]


def enqueue(work: W) -> W:
    """Queueing a row twice is harmless: only one worker can claim it. If the broker is down, a probe finds the row."""
    if work.status == State.QUEUED:
        transaction.on_commit(lambda: async_task(settings.WORKER_TASK, work.table, work.pk), robust=True)
    return work
