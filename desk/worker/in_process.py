"""Do queued runs in this process while no worker does. `desk mcp` needs it, since it may be all that is running."""

import logging
import time
from datetime import timedelta
from threading import Thread

from django.db import DatabaseError

from desk.jobs.leases import workers_are_alive
from desk.worker.kinds import RUNS
from research.core import clock
from researchers.engine.models import Run, State
from researchers.engine.work import perform

LOOK_EVERY_SECONDS = 0.3
WORKERS_HEAD_START = timedelta(seconds=5)
log = logging.getLogger(__name__)


def work_in_this_process() -> None:
    Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    started = clock.wall_now()
    while True:
        time.sleep(LOOK_EVERY_SECONDS)
        try:
            for run in Run.objects.filter(status=State.QUEUED, created_at__gte=started).order_by("pk")[:1]:
                if not workers_are_alive() or run.elapsed > WORKERS_HEAD_START:
                    perform(run, RUNS[run.kind])
        except DatabaseError:
            log.exception("Could not look for queued runs")
