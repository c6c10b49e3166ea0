"""Real clusters. Every signal goes to a process that descends from one that the test started."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Event
from urllib.request import urlopen

import pytest

from tests.support.models import calls

pytestmark = [pytest.mark.processes, pytest.mark.skipif(sys.platform != "linux", reason="Reads /proc")]
NOTHING = calls("submit_brief", what_moved=[{"text": "A quiet day."}])
PREAMBLE = "from desk.startup import start; start()\n"
QUICK_WORKER = """
from desk.worker import supervisor
import signal
supervisor.ROUND_SECONDS, supervisor.STALLED_AFTER, supervisor.PROBE_EVERY = 0.1, 10_000, 10
signal.signal(signal.SIGUSR1, lambda *_: setattr(supervisor, "STALLED_AFTER", 5))
signal.signal(signal.SIGUSR2, lambda *_: setattr(supervisor, "STALLED_AFTER", 10_000))
from desk.cli.serve import worker
worker()
"""
TWO_BRIEFS = """
from desk.actions import books, briefs
from desk.jobs.queue import enqueue
from researchers.engine.models import Run
for name in ("One", "Two"):
    books.create_book(books.NewBook(name=name, watch=["ACME"]))
    enqueue(Run.objects.get(pk=briefs.request_brief(briefs.BriefRequest(book=name)).id))  # Delivered twice.
"""


def until(condition):
    """The limit only keeps a broken test from hanging."""
    for _ in range(2000):
        if found := condition():
            return found
        time.sleep(0.05)
    pytest.fail("It never happened.")


def living():
    """Each process as (id, parent, group)."""
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent, group = path.read_text().rpartition(")")[2].split()[:3]
            if state != "Z":
                yield int(path.parent.name), int(parent), int(group)


def clusters_of(process):
    return [pid for pid, parent, group in living() if parent == process.pid and group == pid]


def members(cluster):
    return [pid for pid, _, group in living() if group == cluster]


def rows(desk, query):
    with closing(sqlite3.connect(desk.home / "desk.sqlite3", timeout=30)) as database:
        return database.execute(query).fetchall()


def last_task(desk):
    return rows(desk, "select started_at from jobs_job where key = 'probe' and started_at is not null")


def statuses(desk):
    return sorted(status for (status,) in rows(desk, "select status from engine_run"))


def python(desk, code, **options):
    environment = desk.environment | {"DESK_NOW": "2024-05-15T07:45"}
    return subprocess.Popen([sys.executable, "-c", PREAMBLE + code], env=environment, cwd=desk.home, **options)


@contextmanager
def quick_worker(desk):
    process = python(desk, QUICK_WORKER)
    try:
        yield process
    finally:
        process.terminate()
        assert process.wait(120) == 0


@contextmanager
def impatient(worker):
    """Five silent rounds are a stall. Only for a while, or a cluster that is slow to start would never get going."""
    worker.send_signal(signal.SIGUSR1)
    yield
    worker.send_signal(signal.SIGUSR2)


@pytest.fixture
def held_model(desk, model):
    """Two briefs are queued, and the model keeps each request waiting until `release` is set."""
    model.release = Event()
    model.script(lambda request: model.release.wait(300) and NOTHING)
    desk.environment |= model.environment | {"DESK_WORKERS": "2"}
    assert python(desk, TWO_BRIEFS).wait(120) == 0
    yield model
    model.release.set()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_stopping_the_server_leaves_no_process_behind(desk, number):
    with desk.serving(now="2024-05-15") as server:
        until(lambda: last_task(desk))
        assert urlopen(f"{server.url}/accounts/login/").status == 200
        (cluster,) = clusters_of(server)
        assert len(members(cluster)) >= 4
        server.send_signal(number)
        assert server.wait(120) == (-number if number == signal.SIGKILL else 0)
        until(lambda: not members(cluster))


def test_a_killed_worker_leaves_its_run_interrupted_with_its_spend_and_nothing_is_paid_twice(desk, held_model):
    with quick_worker(desk) as worker:
        until(lambda: len(held_model.requests) == 2)
        (cluster,) = clusters_of(worker)
        os.killpg(cluster, signal.SIGKILL)
        until(lambda: statuses(desk) == ["interrupted", "interrupted"])
        before = last_task(desk)
        until(lambda: last_task(desk) != before)
        assert clusters_of(worker) != [cluster]

    assert len(held_model.requests) == 2
    spend = rows(desk, "select cost_usd, reserved_usd from engine_turn")
    assert [cost == reserved > 0 for cost, reserved in spend] == [True, True]
    assert rows(desk, "select count(*) from briefs_brief") == [(0,)]


def test_stopping_in_mid_run_marks_it_interrupted_at_once(desk, held_model):
    with quick_worker(desk) as worker:
        until(lambda: len(held_model.requests) == 2)
        (cluster,) = clusters_of(worker)
    assert statuses(desk) == ["interrupted", "interrupted"]
    until(lambda: not members(cluster))


def test_two_clusters_pay_for_each_run_once(desk, held_model):
    with quick_worker(desk), quick_worker(desk):
        until(lambda: len(held_model.requests) == 2)
        held_model.release.set()
        until(lambda: statuses(desk) == ["done", "done"])
    assert len(held_model.requests) == 2


def test_two_long_runs_are_not_taken_for_a_stall_but_a_real_stall_is(desk, held_model):
    with quick_worker(desk) as worker:
        until(lambda: len(held_model.requests) == 2)
        (cluster,) = clusters_of(worker)
        probes = set()
        until(lambda: probes.update(last_task(desk)) or len(probes) > 3)
        assert clusters_of(worker) == [cluster]
        held_model.release.set()
        until(lambda: statuses(desk) == ["done", "done"])

        # Holding the write lock makes sure that no process is frozen with it.
        with closing(sqlite3.connect(desk.home / "desk.sqlite3", timeout=30)) as database:
            database.execute("begin immediate")
            os.killpg(cluster, signal.SIGSTOP)
        with impatient(worker):
            until(lambda: not members(cluster))
        before = last_task(desk)
        until(lambda: last_task(desk) != before)
