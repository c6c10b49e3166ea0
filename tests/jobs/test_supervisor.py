from datetime import timedelta

import pytest
from django.db import connection
from django_q.models import OrmQ

from desk.actions.briefs import BriefRequest, request_brief
from desk.jobs.leases import workers_are_alive
from desk.jobs.models import Job
from desk.jobs.queue import open_job
from desk.worker import supervisor as supervision
from desk.worker import tick as ticking
from desk.worker.supervisor import STALLED_AFTER, Supervisor
from desk.worker.tick import tick
from research.core import clock
from researchers.engine.models import Run, State
from tests.support.desks import work_the_queue


class PretendCluster:
    """Takes no task by itself. Real ones are in test_processes.py."""

    alive, busy, finishing, stopped = True, 0, False, False

    def is_alive(self):
        return self.alive

    def busy_workers(self):
        return self.busy

    def renew_leases(self):
        self.renewed_at = f"{clock.wall_now():%M:%S}"

    def finish_up(self):
        self.finishing = True

    def stop(self, grace_seconds=0):
        self.stopped = True


@pytest.fixture
def supervisor(db):
    return Supervisor(PretendCluster)


def watch(supervisor, rounds, *, working=False):
    for _ in range(rounds):
        supervisor.watch()
        if working:
            work_the_queue()


def test_a_cluster_that_answers_probes_is_left_alone(supervisor):
    first = supervisor.cluster
    assert not workers_are_alive()
    watch(supervisor, STALLED_AFTER * 3, working=True)
    assert supervisor.cluster is first
    assert workers_are_alive()


def test_long_runs_on_every_worker_are_no_stall_and_pile_up_no_probes(supervisor, settings):
    first = supervisor.cluster
    first.busy = settings.Q_CLUSTER["workers"]
    watch(supervisor, STALLED_AFTER * 3)
    assert supervisor.cluster is first
    assert not OrmQ.objects.exists()


def test_a_stalled_cluster_is_replaced_but_finishes_the_run_that_it_has(supervisor):
    first = supervisor.cluster
    first.busy = 1
    watch(supervisor, STALLED_AFTER - 1)
    assert supervisor.cluster is first
    watch(supervisor, 2)
    assert supervisor.cluster is not first
    assert (first.finishing, first.stopped) == (True, False)
    first.busy = 0
    watch(supervisor, 1)
    assert first.stopped


def test_workers_are_not_alive_once_their_last_lease_is_over(supervisor, monkeypatch):
    watch(supervisor, 1, working=True)
    later = clock.wall_now() + timedelta(minutes=3)
    monkeypatch.setattr(clock, "wall_now", lambda: later)
    assert not workers_are_alive()


def test_rows_whose_tasks_were_lost_are_handed_out_again(book, supervisor, set_wall_time):
    set_wall_time("2030-01-01T10:00")
    run, job = request_brief(BriefRequest(book="Main")), open_job("score")
    connection.run_on_commit = []
    set_wall_time("2030-01-01T10:01")
    watch(supervisor, 1, working=True)
    assert (Run.objects.get(pk=run.id).status, Job.objects.get(pk=job.pk).status) == (State.DONE, State.DONE)


def test_it_ticks_once_in_each_minute_and_spares_workers_that_slept_too(supervisor, set_wall_time, monkeypatch):
    ticks = []
    monkeypatch.setattr(supervision, "tick", lambda: ticks.append(f"{clock.wall_now():%M:%S}"))
    for when in ("44:50", "44:55", "45:00", "45:05", "59:30"):
        set_wall_time(f"2030-01-01T07:{when}")
        supervisor.tick_if_due()
    assert ticks == ["44:50", "45:00", "59:30"]
    assert supervisor.cluster.renewed_at == "59:30"


def test_the_tick_marks_expired_leases_and_outlives_a_failing_step(db, monkeypatch):
    now, reached = clock.wall_now(), []
    dead, living = open_job("score"), open_job("score")
    Job.objects.filter(pk=dead.pk).update(status=State.RUNNING, lease_until=now - timedelta(seconds=1))
    Job.objects.filter(pk=living.pk).update(status=State.RUNNING, lease_until=now + timedelta(hours=1))
    monkeypatch.setattr(ticking, "DUE", [lambda: 1 / 0, lambda: reached.append(True)])
    tick()
    assert list(Job.objects.order_by("pk").values_list("status", flat=True)) == [State.INTERRUPTED, State.RUNNING]
    assert reached
