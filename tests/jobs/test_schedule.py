from datetime import date

import pytest

from desk.actions.briefs import BriefRequest, request_brief
from desk.actions.replay import Replay, next_session, run_replay
from desk.actions.schedule import ScheduleChange, schedule_state, set_schedule
from desk.jobs.schedule import queue_due, scheduled_runs
from desk.worker.tasks import take
from research.briefs.models import Brief
from research.market.models import DeskState
from researchers.engine.models import Run
from tests.support.desks import go_to, make_book, work_the_queue, write
from tests.support.models import calls

NOTHING = calls("submit_brief", what_moved=[{"text": "A quiet day."}])


def turn(on):
    set_schedule(ScheduleChange(on=on))


def tick_at(when):
    go_to(when)
    queue_due()
    work_the_queue()


def outcomes():
    return [(run.params["kind"], run.status) for run in scheduled_runs().order_by("pk")]


def test_it_is_off_by_default_and_shows_no_time(book):
    tick_at("2024-05-16")
    state = schedule_state()
    assert (state.on, state.next_run, state.summary) == (False, None, "Schedule off")
    assert not Run.objects.exists()


def test_each_book_with_names_gets_a_morning_and_a_midday_brief(book):
    make_book("Watched", watch=["BOLT"])
    make_book("Empty")
    turn(True)
    for when in ("2024-05-16T07:44", "2024-05-16T07:45", "2024-05-16T07:46", "2024-05-16T12:00"):
        tick_at(when)

    assert list(Brief.objects.order_by("pk").values_list("book__name", "kind")) == [
        ("Main", "morning"),
        ("Watched", "morning"),
        ("Main", "midday"),
        ("Watched", "midday"),
    ]
    assert Brief.objects.latest("pk").window_start == Brief.objects.earliest("pk").as_of
    assert schedule_state().summary == "Next: morning brief, Fri 17 May, 07:45 CT"


@pytest.mark.parametrize(("woke", "status"), [("09:14:59", "done"), ("09:15", "missed")])
def test_a_slot_runs_only_if_under_ninety_minutes_late(book, woke, status):
    turn(True)
    tick_at(f"2024-05-16T{woke}")
    assert outcomes() == [("morning", status)]
    assert Brief.objects.count() == (status == "done")


def test_a_live_desk_records_every_slot_that_it_slept_through(book, set_wall_time):
    turn(True)
    DeskState.objects.update(tape_folder="", market_time=None)
    set_wall_time("2024-05-17T10:00")
    queue_due()
    queue_due()
    assert outcomes() == [(kind, "missed") for kind in ("midday", "morning", "midday", "morning")]
    assert "Fri 17 May, 07:45 CT" in scheduled_runs().latest("pk").error


def test_a_run_that_waited_too_long_for_a_worker_is_missed_and_costs_nothing(book, model):
    turn(True)
    go_to("2024-05-16")
    queue_due()
    go_to("2024-05-16T11:00")
    work_the_queue()
    assert (outcomes(), model.requests) == ([("morning", "missed")], [])


def test_switching_on_does_not_reach_back_and_switching_off_withdraws(book):
    go_to("2024-05-15T08:00")
    turn(True)
    tick_at("2024-05-15T08:01")
    assert outcomes() == []

    go_to("2024-05-15T12:00")
    turn(True)  # Already on: the slot that is due must not be lost.
    queue_due()
    turn(False)
    work_the_queue()
    assert outcomes() == [("midday", "cancelled")]


def test_a_holiday_has_no_scheduled_run_but_a_requested_one_runs(book):
    turn(True)
    tick_at("2026-12-25")
    tick_at("2026-12-25T12:00")
    assert outcomes() == []
    assert write().as_of.date() == date(2026, 12, 25)


def test_a_second_tick_a_redelivered_task_and_a_clock_put_back_never_pay_twice(book, model):
    model.script(NOTHING)
    turn(True)
    go_to("2024-05-16")
    queue_due()
    queue_due()
    work_the_queue()
    take("run", scheduled_runs().get().pk)
    tick_at("2024-05-16T07:00")
    tick_at("2024-05-16T07:50")
    assert (outcomes(), len(model.requests)) == ([("morning", "done")], 1)


def test_a_double_click_pays_once(book, model):
    model.script(NOTHING)
    first, second = (request_brief(BriefRequest(book="Main")) for _ in range(2))
    work_the_queue()
    assert (first.id, len(model.requests), Brief.objects.count()) == (second.id, 1, 1)


@pytest.mark.parametrize("on", [False, True])
def test_next_session_pays_a_model_only_with_the_schedule_on(book, model, on):
    model.script(NOTHING)
    turn(on)
    next_session()
    work_the_queue()
    queue_due()
    work_the_queue()
    assert (outcomes(), len(model.requests)) == ([("morning", "done")] * on, int(on))


def test_a_replay_sets_off_no_scheduled_run(book, set_wall_time):
    other = make_book("Other", BOLT=1)
    turn(True)

    def ticking(runs):
        for run in runs:
            queue_due()
            yield run

    run_replay(Replay(book="Main", first=date(2024, 5, 16), last=date(2024, 5, 17)), ticking)
    assert outcomes() == []

    # Once the clock has come to rest on a slot, a book that the replay did not brief is owed its own.
    set_wall_time("2099-01-01")
    queue_due()
    assert [run.book for run in scheduled_runs()] == [other]


def test_only_staff_throw_the_switch_and_only_by_post(book, client, admin_client, django_user_model):
    url = "/researcher/settings/schedule/"
    client.force_login(django_user_model.objects.create_user("reader"))
    assert client.post(url, {"on": "true"}).status_code == 403
    assert admin_client.get(url, {"on": "true"}).status_code == 405
    admin_client.post(url, {"on": "perhaps"})
    assert not schedule_state().on
    admin_client.post(url, {"on": "true"})
    assert schedule_state().on


def test_the_switch_shows_a_missed_run_and_that_no_worker_is_alive(book, admin_client):
    turn(True)
    tick_at("2024-05-16T10:00")
    page = admin_client.get("/researcher/settings/hours/").text
    for words in ("Turn the schedule off", "Missed", "was not running", "No worker is running"):
        assert words in page
