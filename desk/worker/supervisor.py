"""Keep a cluster working, and tick once a minute."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from threading import Event, Thread

from django.conf import settings
from django.db import close_old_connections, connection

from desk.jobs.leases import last_taken_at, send_probe
from desk.worker.cluster import Cluster
from desk.worker.tick import tick
from research.core import clock

# Silence is counted in rounds, not by the clock, so that a laptop's sleep does not look like a stall.
ROUND_SECONDS = 5.0
PROBE_EVERY = 3
STALLED_AFTER = 12
log = logging.getLogger(__name__)


class Supervisor:
    """A cluster has stalled if it has a free worker, probes are being sent, and still no task is taken."""

    def __init__(self, start_cluster: Callable[[], Cluster] = Cluster) -> None:
        self.start_cluster = start_cluster
        self.cluster = start_cluster()
        self.retired: list[Cluster] = []
        self.rounds = self.silent_rounds = 0
        self.seen_task_at: datetime | None = None
        self.ticked_minute: datetime | None = None

    def tick_if_due(self) -> None:
        if (minute := clock.wall_now().replace(second=0, microsecond=0)) != self.ticked_minute:
            if self.ticked_minute and minute - self.ticked_minute > timedelta(minutes=1):
                # The machine slept, and its workers with it. They must not be taken for dead before they wake.
                self.cluster.renew_leases()
            self.ticked_minute = minute
            tick()

    def watch(self) -> None:
        for old in [each for each in self.retired if not each.busy_workers()]:
            self.retired.remove(old)
            old.stop(0)
        if not self.cluster.is_alive():
            self._replace("stopped")
        elif self.cluster.busy_workers() >= settings.Q_CLUSTER["workers"]:
            self.silent_rounds = 0
        else:
            self._listen()

    def stop(self) -> None:
        with ExitStack() as stopping:
            for cluster in (self.cluster, *self.retired):
                stopping.callback(cluster.stop)

    def _listen(self) -> None:
        task_at = last_taken_at()
        self.silent_rounds = self.silent_rounds + 1 if task_at == self.seen_task_at else 0
        self.seen_task_at = task_at
        if self.silent_rounds >= STALLED_AFTER:
            self._replace("stalled")
        if self.rounds % PROBE_EVERY == 0:
            send_probe()
        self.rounds += 1

    def _replace(self, cause: str) -> None:
        """A run that the old cluster is still working on is being paid for, so it is left to finish."""
        log.warning("The workers have %s. Starting new ones.", cause)
        old, self.cluster = self.cluster, self.start_cluster()
        old.finish_up()
        self.retired.append(old)
        self.rounds = self.silent_rounds = 0


@contextmanager
def supervised_cluster() -> Iterator[None]:
    supervisor, stopping = Supervisor(), Event()

    def supervise() -> None:
        while not stopping.is_set():
            for step in (supervisor.watch, supervisor.tick_if_due):
                try:
                    close_old_connections()
                    step()
                except Exception:
                    log.exception("The supervisor hit a fault, and will try again")
            stopping.wait(ROUND_SECONDS)
        connection.close()

    thread = Thread(target=supervise, name="supervisor", daemon=True)
    try:
        thread.start()
        yield
    finally:
        stopping.set()
        try:
            thread.join(ROUND_SECONDS)
        finally:
            supervisor.stop()
