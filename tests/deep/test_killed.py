"""A forked copy of the tests' process does the work, so each kill is real and none pays for a start-up."""

import os
import signal
import time

import pytest
from django.db import connection

from desk.actions import deep
from research.core.errors import RefusedError
from researchers.deep import planning
from researchers.deep.models import Task
from tests.deep.script import QUESTION, resume, study

pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded:DeprecationWarning")


def die(*arguments):
    os.kill(os.getpid(), signal.SIGKILL)


def test_killed_in_each_phase_it_resumes_at_once_to_the_same_report(script, settings):
    # A request that was in flight stays charged at its worst case.
    settings.MODEL_ENVIRONMENT = settings.MODEL_ENVIRONMENT | {"DESK_MODEL_PRICE": "1/5"}
    whole = study()
    script.asked.clear()
    pk, stood, refusals = deep.prepare_study(deep.StudyRequest(query=QUESTION)).id, [], []

    def meanwhile():
        while not Task.objects.filter(study=pk, status="done").exists():
            time.sleep(0.05)
        try:
            resume(pk)
        except RefusedError as error:
            refusals.append(str(error))
        connection.close()

    def killed_at(step):
        def kill(request):
            if step == "r1":
                meanwhile()
            os.kill(worker, signal.SIGKILL)
            return 400

        script.instead = {step: kill}
        connection.close()
        if not (worker := os.fork()):
            try:
                if step == "review":  # It asks nothing of the model, so it has to die from inside.
                    planning.add_tasks = die
                resume(pk)
            finally:
                os._exit(1)
        assert os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]) == -signal.SIGKILL
        stood.append(deep.show_study(pk))

    for step in ("context", "scope", "plan", "r1", "review", "synthesis", "layout", "report"):
        killed_at(step)
    script.instead = {}
    resume(pk)

    assert [each.phase for each in stood] == deep.Phase.values[:-1]
    assert {each.status for each in stood} == {"interrupted"}
    assert "running in another process" in refusals[0]
    assert deep.study_report(pk) == deep.study_report(whole.id)
    assert {key: script.asked[key] for key in ("d1", "r1", "r2")} == {"d1": 2, "r1": 3, "r2": 2}
