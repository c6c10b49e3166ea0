"""Twenty worker processes, one budget."""

import json
import subprocess
import sys
from threading import Event

import pytest

from tests.support.models import calls, scripted_model

RUNS = 20
# Workers are forked from one parent that has done the imports, as the cluster's are.
WORKERS = f"""
import json, multiprocessing
from decimal import Decimal
from desk.startup import start
start()
from django.db import connection
from researchers.engine.connection import check_connection
from researchers.engine.work import perform
from researchers.engine import budget
from researchers.engine.models import Limits, Run
from researchers.engine.runs import open_run
import researchers.engine.llm.chat

Limits.objects.update_or_create(pk=1, defaults={{"daily_budget_usd": Decimal("3.50")}})
runs = [open_run("connection", {{}}).pk for _ in range({RUNS})]
connection.close()
forking = multiprocessing.get_context("fork")
together = forking.Barrier({RUNS})

def work(pk):
    together.wait()
    perform(Run.objects.get(pk=pk), check_connection)
    print(flush=True)

workers = [forking.Process(target=work, args=[pk]) for pk in runs]
for worker in workers:
    worker.start()
for worker in workers:
    worker.join()
print(json.dumps([str(budget.spent_today()), sorted(Run.objects.values_list("status", flat=True))]))
"""


@pytest.mark.processes
def test_twenty_runs_started_together_never_pass_a_budget_for_three(desk, other_database):
    with scripted_model() as model:
        # Each request may cost $1, and does. None is answered until all the other runs have ended.
        others_ended = Event()
        model.usage = {"prompt_tokens": 100, "completion_tokens": 2000}
        model.script(lambda request: others_ended.wait(60) and calls("confirm"))
        given = model.environment | {"DESK_MODEL_PRICE": "0/500", "DATABASE_URL": other_database}
        command = [sys.executable, "-c", WORKERS]
        with subprocess.Popen(command, env=desk.environment | given, stdout=subprocess.PIPE, text=True) as parent:
            for _ in range(RUNS - 3):
                parent.stdout.readline()
            others_ended.set()
            spent, statuses = json.loads(parent.stdout.read())

    assert (len(model.requests), float(spent)) == (3, 3)
    assert statuses == ["done"] * 3 + ["refused"] * 17
