import os
import subprocess
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection

from desk.actions import deep
from research.core import clock
from research.core.errors import DeskError, RefusedError
from researchers.deep.machine import run_study
from researchers.deep.models import Study
from researchers.engine import budget
from researchers.engine.holders import COMMAND, group_name
from researchers.engine.models import Limits, Run
from researchers.engine.work import StoppedError, claim, mark_interrupted, perform
from tests.deep.script import QUESTION, report_of, resume, study
from tests.support.desks import go_to


def set_limits(**limits):
    Limits.objects.filter(pk=budget.limits().pk).update(**limits)


def paused(script, **options):
    """Each request costs $1, so a cap of $5 lasts for the framing and the first task."""
    script.model.usage = {"prompt_tokens": 1000, "completion_tokens": 19_800, "total_tokens": 20_800}
    with pytest.raises(RefusedError, match="is paused") as refusal:
        study(**options)
    return deep.list_studies()[0], str(refusal.value)


def test_the_cap_spans_resumed_runs_and_rises_only_as_far_as_the_limit(script):
    stopped, why = paused(script)
    assert (stopped.status, stopped.execution.tasks_completed, stopped.spent_usd) == ("paused", ["d1"], 5)
    assert "cap of $5.00" in why

    with pytest.raises(RefusedError, match="is paused"):
        resume(stopped.id)
    with pytest.raises(RefusedError, match="asks for your code"):
        resume(stopped.id, cap_usd=20)
    with pytest.raises(RefusedError, match="asks for your code"):
        study(cap_usd="5.01")
    assert budget.spent_today() == 5

    set_limits(run_cap_usd=20)
    done = resume(stopped.id, cap_usd=20)
    assert (done.phase, done.spent_usd, script.asked["d1"], script.asked["plan"]) == ("complete", 12, 2, 1)


def test_a_limit_lowered_since_binds_a_resumed_study(script):
    set_limits(run_cap_usd=20, daily_budget_usd=5)
    stopped, why = paused(script)
    assert "Today's budget" in why

    set_limits(run_cap_usd=5, daily_budget_usd=25)
    with pytest.raises(RefusedError, match=r"cap of \$5\.00"):
        resume(stopped.id)


def test_out_of_money_it_can_report_on_what_it_has_for_nothing(script):
    stopped, _ = paused(script)
    done = resume(stopped.id, report_now=True)
    report = report_of(done)

    assert (done.phase, done.spent_usd, done.coverage.current) == ("complete", 5, 33)
    assert "cut short" in report
    assert "Gross margin was 50.0%, up from 40.0%." in report
    assert "1 task was not run. The report was asked for first." in report


def test_it_can_report_before_it_has_found_anything(script):
    stopped, _ = paused(script, cap_usd=Decimal("0.01"))
    done = resume(stopped.id, report_now=True)

    assert (done.phase, done.coverage.current, script.model.requests) == ("complete", 0, [])


def test_clearing_keeps_the_spend(script):
    done, _ = paused(script, cap_usd=2)
    deep.clear_study(done.id)

    assert budget.spent_today() == done.spent_usd > 0
    assert Run.objects.filter(pk=done.run).exists()


def test_a_model_is_never_swapped_for_the_built_in_writer(script, settings):
    stopped, _ = paused(script)
    settings.MODEL_ENVIRONMENT = settings.MODEL_ENVIRONMENT | {"DESK_MODEL": "builtin"}

    with pytest.raises(RefusedError, match="begun by a model"):
        resume(stopped.id)


def test_cancelling_keeps_the_tasks_that_were_paid_for(script):
    def cancelled_meanwhile(request):
        deep.cancel_study(deep.latest_study())
        connection.close()
        return script.synthesis(request)

    script.instead["synthesis"] = cancelled_meanwhile
    with pytest.raises(DeskError, match="cancelled"):
        study()
    stopped, script.instead = deep.list_studies()[0], {}

    assert (stopped.status, stopped.execution.tasks_completed) == ("cancelled", ["d1", "r1", "r2"])
    go_to("2024-08-15")
    assert "70.0%" not in report_of(resume(stopped.id))  # It keeps the instant at which it began.
    assert script.asked["r2"] == 2


@pytest.fixture
def running(acme):
    row = Study.objects.get(pk=deep.prepare_study(deep.StudyRequest(query=QUESTION)).id)
    claim(row.run)
    return row


def test_a_live_process_keeps_its_study(running):
    assert deep.show_study(running.pk).status == "running"
    with pytest.raises(RefusedError, match="running in another process"):
        resume(running.pk)
    with pytest.raises(RefusedError, match="running in another process"):
        deep.set_study_phase(deep.PhaseChange(study=running.pk, phase="initial_research"))


def test_a_cancelled_study_resumes_at_once_and_its_old_worker_cannot_write(running):
    deep.cancel_study(running.pk)
    assert resume(running.pk).phase == "complete"
    with pytest.raises(StoppedError), running.saving(phase="planning"):
        pass


def test_on_another_machine_the_lease_must_run_out_and_the_loser_cannot_write(running):
    Run.objects.update(worker="elsewhere command 4194305")  # No process here has that id.
    with pytest.raises(RefusedError, match="running in another process"):
        resume(running.pk)

    Run.objects.update(lease_until=clock.wall_now() - timedelta(seconds=1))
    assert resume(running.pk).phase == "complete"
    with pytest.raises(StoppedError), running.saving(phase="planning"):
        pass


def test_a_process_that_died_loses_its_lease_before_its_parent_has_noticed(running):
    with subprocess.Popen(["true"]) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        Run.objects.update(worker=f"{group_name(COMMAND)}{process.pid}")
        assert deep.show_study(running.pk).status == "interrupted"
        assert mark_interrupted(Run.objects.all()) == 1


def test_a_queued_study_that_was_resumed_by_hand_is_not_worked_again(acme):
    queued = deep.request_study(deep.StudyRequest(query=QUESTION))
    done = resume(queued.id)

    assert perform(Run.objects.get(pk=queued.run), run_study).status == "interrupted"
    assert deep.show_study(done.id) == done


def test_a_study_set_to_a_phase_goes_on_from_there(acme):
    done = study(depth="executive")
    page = deep.study_report(done.id)

    for phase in ("initial_research", "planning", "execution", "story_lining", "complete"):
        assert deep.set_study_phase(deep.PhaseChange(study=done.id, phase=phase)).phase == phase
        assert (resume(done.id).tasks, deep.study_report(done.id)) == (done.tasks, page), phase


def test_a_phase_cannot_be_set_ahead_of_what_it_needs(acme):
    queued = deep.request_study(deep.StudyRequest(query=QUESTION))

    with pytest.raises(RefusedError, match="not been through story_lining"):
        deep.set_study_phase(deep.PhaseChange(study=queued.id, phase="reporting"))
    assert deep.show_study(queued.id).status == "queued"
