"""One django-q cluster, in a process group of its own."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from datetime import timedelta

from desk.worker import cluster_main
from desk.worker.tasks import held_by
from research.core import clock
from researchers.engine.holders import group_name
from researchers.engine.work import LEASE, mark_interrupted

GRACE_SECONDS = 5


class Cluster:
    def __init__(self) -> None:
        # A session of its own keeps Ctrl-C from reaching the workers, which would hang their parent.
        self.process = subprocess.Popen(
            [sys.executable, "-m", cluster_main.__name__],
            env=os.environ | {"OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES"},
            stdin=subprocess.PIPE,
            start_new_session=True,
        )
        self.name = group_name(self.process.pid)

    def is_alive(self) -> bool:
        return self.process.poll() is None

    def busy_workers(self) -> int:
        """Also ends the lease of any worker that has died. A frozen one lets its lease run out."""
        for rows in held_by(self.name):
            mark_interrupted(rows)
        return sum(rows.count() for rows in held_by(self.name))

    def renew_leases(self) -> None:
        for rows in held_by(self.name):
            rows.update(lease_until=clock.wall_now() + LEASE)

    def finish_up(self) -> None:
        """Take no more tasks."""
        self.process.terminate()

    def stop(self, grace_seconds: float = GRACE_SECONDS) -> None:
        self.finish_up()
        try:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(grace_seconds)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.communicate()
            for rows in held_by(self.name):
                rows.update(lease_until=clock.wall_now() - timedelta(seconds=1))
                mark_interrupted(rows)
