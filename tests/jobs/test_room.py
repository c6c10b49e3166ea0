"""Long runs on every worker hold up neither a scheduled brief nor a delivery."""

import os

import pytest

from desk.actions.briefs import BriefRequest, request_brief
from desk.actions.schedule import ScheduleChange, set_schedule
from desk.jobs.leases import send_probe, workers_are_alive
from desk.jobs.models import Job
from desk.jobs.queue import enqueue, open_job
from desk.jobs.schedule import queue_due, scheduled_runs
from researchers.engine.holders import holder_name
from researchers.engine.models import Run
from researchers.engine.runs import open_run
from researchers.engine.work import cancel, claim
from tests.support.desks import go_to, work_the_queue


@pytest.fixture
def studies(book, settings):
    runs = [open_run("deep", {}) for _ in range(settings.WORKERS)]
    for run in runs:
        claim(run, holder_name(os.getpgrp()))
    return runs


def test_the_clocks_work_goes_ahead_and_other_work_waits_its_turn(studies):
    asked = request_brief(BriefRequest(book="Main", focus="Acme"))
    set_schedule(ScheduleChange(on=True))
    go_to("2024-05-16")
    queue_due()
    delivery = enqueue(open_job("deliver"))
    work_the_queue()
    assert (scheduled_runs().get().status, Job.objects.get(pk=delivery.pk).status) == ("done", "done")
    assert Run.objects.get(pk=asked.id).status == "queued"

    cancel(studies[0])
    send_probe()
    work_the_queue()
    assert Run.objects.get(pk=asked.id).status == "done"


def test_a_busy_worker_is_alive_but_a_command_is_no_worker(studies):
    assert workers_are_alive()
    Run.objects.update(worker=holder_name())
    assert not workers_are_alive()
