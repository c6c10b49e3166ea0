import pytest

from desk.actions.digests import FollowRequest, follow_topics, followed_topics
from desk.jobs.digests import queue_due
from researchers.engine.models import Run
from tests.support.desks import go_to, instant, work_the_queue
from tests.support.notes import digest, files


def follow(**options):
    follow_topics(FollowRequest(topics="gold", **options))


def decision_times():
    return [instant(run.params["now"]) for run in Run.objects.filter(key__startswith="digest:daily").order_by("pk")]


@pytest.fixture
def tick_at(db, set_wall_time):
    """On a live desk. Runs are queued and never worked, so nothing is fetched."""

    def tick(text):
        set_wall_time(text)
        queue_due()

    return tick


def test_nothing_runs_until_topics_are_saved_or_once_the_switch_is_off(tick_at):
    tick_at("2024-05-15T08:00")
    tick_at("2024-05-15T09:00")
    follow(daily=False)
    tick_at("2024-05-16T09:00")
    assert decision_times() == []
    assert followed_topics().next_at is None


def test_it_runs_once_a_day_at_nine_in_the_saved_zone_across_a_clock_change(tick_at):
    tick_at("2024-03-30T06:00Z")
    follow(timezone="Europe/London")
    for when in ("30T08:59", "30T09:00", "30T09:01", "31T07:59", "31T08:00"):
        tick_at(f"2024-03-{when}Z")
    assert decision_times() == [instant("2024-03-30T09:00Z"), instant("2024-03-31T08:00Z")]


def test_cls_runs_at_nine_in_shanghai(tick_at):
    tick_at("2024-05-15T00:00Z")
    follow_topics(FollowRequest(topics="黄金", source="cls"))
    tick_at("2024-05-15T01:00Z")
    assert Run.objects.get().params["topics"] == ["黄金"]


def test_an_empty_box_follows_nothing(tick_at, admin_client):
    tick_at("2024-05-15T08:00")
    follow()
    emptied = {"topics": " , ", "source": "feed", "window_hours": 24, "daily": "on", "save": ""}
    assert "Following nothing" in admin_client.post("/topics/", emptied, follow=True).text
    tick_at("2024-05-15T09:00")
    assert followed_topics().topics == []
    assert decision_times() == []


def test_saving_after_nine_waits_for_tomorrow_and_a_desk_that_was_off_catches_up_the_same_day_only(tick_at):
    tick_at("2024-05-15T15:00")
    follow()
    for when in ("15T15:01", "17T08:00", "17T20:00"):
        tick_at(f"2024-05-{when}")
    assert decision_times() == [instant("2024-05-17T09:00")]


def test_on_a_tape_the_next_morning_brings_the_digest_that_was_stepped_over(tape):
    tape.headline("2024-05-15T13:00:00Z", "Gold rises")
    follow()
    go_to("2024-05-16")
    queue_due()
    work_the_queue()
    assert "daily/2024-05-15/gold.md" in files()


def test_a_late_daily_digest_does_not_replace_a_fresher_one_of_the_saved_topics(tape):
    tape.headline("2024-05-15T13:00:00Z", "Gold rises")
    follow()
    go_to("2024-05-15T11:00")
    assert digest(None).topics == ["gold"]
    queue_due()
    assert decision_times() == []
