"""Once a minute our own code decides what is due. It runs beside the workers, so long work never holds it up."""

import logging
from datetime import timedelta

from desk.jobs.leases import all_work
from desk.jobs.models import Job
from desk.worker.kinds import DUE
from research.core import clock
from researchers.engine.models import ACTIVE
from researchers.engine.work import mark_interrupted

KEEP_JOBS = timedelta(days=14)
log = logging.getLogger(__name__)


def tick() -> None:
    for rows in all_work():
        mark_interrupted(rows)
    Job.objects.filter(created_at__lt=clock.wall_now() - KEEP_JOBS).exclude(status__in=ACTIVE).delete()
    for queue_due in DUE:
        try:
            queue_due()
        except Exception:
            log.exception("%s.%s failed", queue_due.__module__, queue_due.__name__)
