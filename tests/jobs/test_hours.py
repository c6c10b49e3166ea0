"""The owner's time zone, and each book's own hours."""

from datetime import date

import pytest

from desk.actions.replay import next_session
from desk.actions.schedule import ScheduleChange, schedule_state, set_schedule
from desk.jobs.schedule import queue_due, scheduled_runs
from research.books.models import Book
from research.briefs.models import Brief
from research.core import clock, words, zones
from research.core.errors import InputError
from research.facts import Facts
from research.language.periods import Period
from research.market.clock import market_now
from research.market.models import Instrument
from researchers.briefing.dossier import gather
from tests.support.desks import go_to, instant, make_book, work_the_queue, write

PAGE = "/researcher/settings/hours/"


def change(**fields):
    return set_schedule(ScheduleChange(**fields))


def tick_at(when):
    go_to(when)
    queue_due()


def opened():
    return [(run.book.name, run.params["kind"], run.params["slot"][5:16]) for run in scheduled_runs().order_by("pk")]


@pytest.fixture
def london(book):
    made = make_book("London", BOLT=1)
    Instrument.objects.filter(symbol="BOLT").update(calendar_code="XLON")
    book.positions.exclude(instrument__symbol="ACME").delete()
    return made


def test_a_london_book_keeps_londons_days_and_hours(london):
    go_to("2024-05-26")
    change(on=True, midday="off")
    # 27 May 2024 closed both markets, 19 June New York alone, and 26 August London alone.
    for day in ("05-27", "06-19", "08-26"):
        tick_at(f"2024-{day}T06:15Z")
        tick_at(f"2024-{day}T12:45Z")
    assert opened() == [("London", "morning", "06-19T06:15"), ("Main", "morning", "08-26T12:45")]


def test_a_mumbai_books_dossier_and_facts_count_mumbais_sessions(tape):
    """On 19 June 2024 New York was closed. Mumbai was closed on the 17th, for which this tape has a stray bar."""
    tape.company("TEA.NS", "Tea Gardens Ltd", 50).add("bars", symbol="TEA.NS", date="2024-06-19", close="55")
    tape.closes("TEA.NS", {"2024-06-18": 50, "2024-06-20": 44, "2024-06-21": None})
    make_book(**{"TEA.NS": 1})
    Book.objects.update(currency="INR")
    now, book = go_to("2024-06-20T03:00Z"), Book.objects.get()
    dossier = gather(book, "morning", "", "builtin", write().as_of, now)
    assert dossier.last_close == instant("2024-06-19T10:00Z")

    now, day = go_to("2024-06-24T03:00Z"), Period.on(date(2024, 6, 19))
    write()
    assert [Facts(now, book).require(key, period=day).value for key in ("value", "gain")] == [55, 5]


def test_a_book_may_differ_from_the_desk_and_go_back(london):
    go_to("2024-05-16T00:00")
    change(on=True, morning="6:30", zone="new york")
    own = change(book="London", morning="07:00", midday="off", zone="Europe/London")
    assert (own.next_run, own.zone) == (instant("2024-05-16T06:00Z"), "America/New_York")
    assert schedule_state(Book.objects.get(name="Main")).summary == "Next: morning brief, Thu 16 May, 06:30 EDT"
    assert change(book="London", morning="", zone="").next_run == instant("2024-05-16T10:30Z")


def test_moving_the_hour_neither_repeats_a_brief_nor_reaches_back(book):
    go_to("2024-05-16T07:00")
    change(on=True, midday="off")
    go_to("2024-05-16T07:45")
    assert change(morning="08:00").next_run == instant("2024-05-17T08:00")
    tick_at("2024-05-16T08:00")
    go_to("2024-05-17T07:30")
    change(morning="07:15")
    tick_at("2024-05-17T08:00")
    assert opened() == [("Main", "morning", "05-16T12:45")]


def test_a_midday_brief_covers_the_time_since_the_books_own_morning(book):
    change(on=True, morning="06:00", midday="11:00")
    for hour in ("06:00", "11:00"):
        tick_at(f"2024-05-16T{hour}")
        work_the_queue()
    assert Brief.objects.get(kind="midday").window_start == instant("2024-05-16T06:00")


def test_next_session_stops_at_the_chosen_hour(book):
    change(on=True, morning="05:30")
    next_session()
    work_the_queue()
    assert market_now() == instant("2024-05-16T05:30")


def test_with_both_briefs_off_nothing_is_due(book):
    state = change(on=True, morning="off", midday="OFF")
    tick_at("2024-05-16T12:00")
    assert (state.on, state.next_run, state.summary, opened()) == (True, None, "No brief is due", [])


@pytest.mark.parametrize(
    "fault",
    [
        {"morning": "25:00"},
        {"midday": "7"},
        {"morning": "7:5"},
        {"zone": "Mars/Olympus"},
        {"zone": ""},
        {"market": "X"},
    ],
)
def test_a_mistake_changes_nothing(book, fault):
    before = schedule_state()
    with pytest.raises(InputError):
        change(on=True, **fault)
    assert schedule_state() == before


def test_every_page_is_in_the_owners_zone(book, admin_client):
    change(zone="Asia/Kolkata")
    brief = write()
    zones.owners = clock.CHICAGO  # As in a process that has not heard of the change.
    page = admin_client.get(f"/research/briefs/{brief.id}/").text
    assert "As of 18:15 IST" in page
    for path in ("/", "/research/", "/research/feed/", "/research/calendar/", "/researcher/", "/sources/", PAGE):
        assert " CT" not in admin_client.get(path).text, path


def test_a_date_with_no_hour_keeps_its_day_in_any_zone():
    zones.owners = zones.zone_named("dubai")
    late = instant("2024-05-15T18:00")
    assert words.moment(late) == "Thu 16 May, 03:00 UTC+04"
    assert words.when_known(clock.end_of(instant("2024-05-15").date())) == "Wed 15 May"


def test_the_page_saves_hours_and_keeps_what_was_typed_on_a_mistake(book, admin_client):
    desk = {"save": "desk", "zone": "Europe/Londres", "morning_on": "on", "morning": "06:10"}
    page = admin_client.post(PAGE, desk).text
    assert "is not a time zone" in page
    assert 'value="06:10"' in page
    admin_client.post(PAGE, desk | {"zone": "Europe/London"})
    prefix = f"book-{book.pk}"
    admin_client.post(PAGE, {"save": prefix, f"{prefix}-midday_on": "on"})
    state = schedule_state()
    assert (state.zone, state.morning, state.midday) == ("Europe/London", "06:10", "off")
    assert (state.books[0].morning, state.books[0].midday) == ("off", "auto")
    admin_client.post(f"{PAGE}follow/", {"name": "Main"})
    assert schedule_state().books[0].morning == "06:10"
