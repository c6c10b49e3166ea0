"""A team's desk: PostgreSQL, Redis and two clusters."""

import json
import os
import signal
import subprocess
import sys
import time
from decimal import Decimal
from threading import Barrier, BrokenBarrierError

import pytest

from tests.support.models import quiet_brief

pytestmark = [
    pytest.mark.processes,
    pytest.mark.skipif(not os.environ.get("DESK_TEST_REDIS_URL"), reason="DESK_TEST_REDIS_URL is not set"),
]
QUEUE_EACH_TWICE = """
from desk.jobs.queue import enqueue
from research.books.models import Book
from researchers.engine.models import Limits
from researchers.engine.runs import open_run
Limits.objects.update_or_create(pk=1, defaults={"daily_budget_usd": "1.00"})
for number in range(12):
    enqueue(enqueue(open_run("brief", {"kind": "focused", "focus": f"Question {number}."}, book=Book.objects.get())))
"""
READ_RUNS = """
import json
from researchers.engine.models import Run
print(json.dumps([[run.status, run.params["focus"], str(run.cost_usd)] for run in Run.objects.with_totals()]))
"""


def in_django(desk, code):
    command = [sys.executable, "-m", "django", "shell", "-v0", "-c", code]
    return subprocess.run(command, env=desk.environment, check=True, stdout=subprocess.PIPE).stdout


def test_two_clusters_share_the_work_run_nothing_twice_and_hold_the_budget(desk, model, other_database):
    # Only output is priced, so each request reserves $0.16 at most and costs $0.16 unless it was cut down to fit.
    services = {"DATABASE_URL": other_database, "REDIS_URL": os.environ["DESK_TEST_REDIS_URL"], "DESK_WORKERS": "1"}
    desk.environment |= model.environment | services | {"DESK_MODEL_PRICE": "0/10"}
    desk.run("book", "create", "Main", "--watch", "ACME", "--no-brief", now="2024-05-15")
    both, met = Barrier(2), []

    def answer(request):
        if not met:
            try:
                met.append(both.wait(timeout=90))  # With one worker each, only two clusters can be here at once.
            except BrokenBarrierError:
                met.append(None)
        model.usage = {"prompt_tokens": 10, "completion_tokens": request["max_tokens"]}
        return quiet_brief()

    model.script(answer)
    clusters = [desk.popen("worker") for _ in range(2)]
    try:
        for cluster in clusters:
            cluster.stdout.readline()
        in_django(desk, QUEUE_EACH_TWICE)
        for _ in range(100):
            runs = json.loads(in_django(desk, READ_RUNS))
            if not any(status in ("queued", "running") for status, *_ in runs):
                break
            time.sleep(0.5)
    finally:
        for cluster in clusters:
            cluster.send_signal(signal.SIGINT)
            cluster.communicate(timeout=60)

    assert sorted(met) == [0, 1]
    assert {status for status, *_ in runs} == {"done", "refused"}
    assert Decimal("0.80") <= sum(Decimal(cost) for *_, cost in runs) <= 1
    for status, focus, _ in runs:
        assert sum(focus in json.dumps(request) for request in model.requests) == (status == "done")
