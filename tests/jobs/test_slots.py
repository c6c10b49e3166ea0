from collections import Counter
from datetime import date, timedelta
from itertools import accumulate, pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desk.actions.schedule import ScheduleChange, set_schedule
from desk.jobs import schedule
from desk.jobs.slots import Timetable
from research.core import clock
from research.core.calendar import calendar_for
from research.core.clock import CHICAGO
from researchers.engine.models import State
from tests.support.desks import go_to, instant, make_book

HOLIDAYS_2026 = [(1, 1), (1, 19), (2, 16), (4, 3), (5, 25), (6, 19), (7, 3), (9, 7), (11, 26), (12, 25)]
HALF_DAYS_2026 = [(11, 27), (12, 24)]


def expected_2026():
    """From the NYSE's published holidays, with no help from the desk's calendar."""
    for day in (date(2026, 1, 1) + timedelta(n) for n in range(365)):
        if day.weekday() < 5 and (day.month, day.day) not in HOLIDAYS_2026:
            yield f"{day} 07:45 morning"
            if (day.month, day.day) not in HALF_DAYS_2026:
                yield f"{day} 12:00 midday"


def test_a_simulated_2026_opens_exactly_the_right_runs(tape, monkeypatch):
    """The ticks fall at fixed UTC hours, so that both sides of each clock change must be right."""
    make_book(ACME=1)
    go_to("2026-01-01T00:00")
    set_schedule(ScheduleChange(on=True))
    for day in range(365):
        for hours in (13.9, 18.1):
            now = instant("2026-01-01T00:00Z") + timedelta(days=day, hours=hours)
            monkeypatch.setattr(schedule, "market_now", lambda now=now: now)
            schedule.queue_due()

    runs = list(schedule.scheduled_runs().order_by("pk"))
    at = [clock.parse_instant(run.params["slot"]).astimezone(CHICAGO) for run in runs]
    assert [f"{when:%Y-%m-%d %H:%M} {run.params['kind']}" for when, run in zip(at, runs, strict=True)] == list(
        expected_2026()
    )
    assert Counter(run.status for run in runs) == {State.QUEUED: 500}


def test_the_morning_keeps_its_chicago_hour_across_the_clock_change():
    slots = Timetable(calendar_for(), CHICAGO).slots_between(instant("2026-03-06T00:00"), instant("2026-03-09T08:00"))
    assert [f"{slot.at:%d %H:%M %Z}" for slot in slots] == ["06 13:45 UTC", "06 18:00 UTC", "09 12:45 UTC"]


MARKETS = st.sampled_from(["XNYS", "XLON", "XBOM", "XTKS"])
ZONES = st.sampled_from(["America/Chicago", "Europe/London", "Asia/Kolkata", "Australia/Sydney", "Pacific/Auckland"])
HOURS = st.just("auto") | st.times().map(lambda at: f"{at:%H:%M}")
# Each begins a few days before the clocks change in the US, Europe, Australia or New Zealand.
STARTS = st.sampled_from(["2026-03-04", "2026-03-25", "2026-04-01", "2026-09-23", "2026-10-21", "2026-10-28"])


@given(MARKETS, ZONES, HOURS, HOURS, STARTS, st.lists(st.integers(1, 3000), min_size=5, max_size=20))
def test_each_session_has_its_briefs_once_however_the_ticks_fall(market, zone, morning, midday, start, gaps):
    calendar = calendar_for(market)
    table = Timetable(calendar, ZoneInfo(zone), morning, midday)
    ticks = [instant(start) + timedelta(minutes=minutes) for minutes in accumulate([0, *gaps, 10_000])]
    slots = [slot for after, until in pairwise(ticks) for slot in table.slots_between(after, until)]

    mornings = [slot.session for slot in slots if slot.kind == "morning"]
    assert mornings == calendar.between(mornings[0], mornings[-1])
    assert len({(slot.kind, slot.session) for slot in slots}) == len(slots)
    for slot in slots:
        chosen = morning if slot.kind == "morning" else midday
        assert chosen in ("auto", f"{slot.at.astimezone(table.zone):%H:%M}")
        assert abs(slot.at - calendar.open_at(slot.session)) < timedelta(hours=29)


@pytest.mark.parametrize(("market", "local"), [("XLON", "07:15"), ("XBOM", "08:30"), ("XNYS", "08:45")])
def test_left_alone_the_morning_comes_before_the_markets_own_open_all_year(market, local):
    calendar = calendar_for(market)
    table = Timetable(calendar, CHICAGO, midday="off")
    slots = table.slots_between(instant("2025-01-01T00:00Z"), instant("2026-01-01T00:00Z"))
    assert [slot.session for slot in slots] == calendar.between(date(2025, 1, 1), date(2025, 12, 31))
    assert {f"{slot.at.astimezone(calendar.zone):%H:%M}" for slot in slots} == {local}


def test_far_from_its_market_a_brief_falls_on_the_readers_other_date():
    monday = date(2026, 6, 1)
    (evening_before,) = Timetable(calendar_for("XTKS"), CHICAGO, "18:00", "off").slots_on(monday)
    (next_dawn,) = Timetable(calendar_for(), ZoneInfo("Australia/Sydney"), "off", "04:00").slots_on(monday)
    assert (evening_before.at, next_dawn.at) == (instant("2026-05-31T18:00"), instant("2026-06-02T04:00+10:00"))
