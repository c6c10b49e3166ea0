import csv
import io

import icalendar
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from desk.actions.book_edits import PositionChange, set_position
from desk.actions.calls import NewCall, add_call, score_calls
from desk.actions.pins import NewPin, pin
from desk.actions.replay import Replay, run_replay
from research.briefs.models import Brief
from research.calls.models import Call
from research.feed.models import Item
from researchers.engine.models import Limits
from tests.support.desks import go_to, work_the_queue, write
from tests.support.models import calls


def text_of(client, path):
    response = client.get(path, follow=True)
    assert response.status_code == 200
    return response.content.decode()


def test_vendor_text_stays_text_on_every_page(tape, book, admin_client):
    tape.headline("2024-05-15T10:00:00Z", 'Acme Rockets says 1 < 2 & "quotes" <3', 'https://news.example/"onclick="x')
    brief = write()
    for path in ("/research/feed/", "/search/?q=quotes", "/symbols/ACME/", f"/research/briefs/{brief.id}/"):
        page = text_of(admin_client, path)
        assert "1 &lt; 2 &amp; &quot;quotes&quot; &lt;3" in page
        assert '"onclick' not in page


def test_the_feed_filters_pages_and_shows_the_reaction(tape, book, admin_client):
    tape.closes("BOLT", {"2024-05-13": "50", "2024-05-14": "50.5"}).headline(
        "2024-05-13T21:00:00Z", "Boltworks tightens up"
    )
    for number in range(55):
        tape.headline("2024-05-15T10:00:00Z", f"Acme Rockets flight{number}a crew{number}b")
    write()
    first = admin_client.get("/research/feed/").context
    second = admin_client.get(f"/research/feed/?after={first['older']}").context
    assert len({entry.item for page in (first, second) for entry in page["entries"]}) == 56
    only = text_of(admin_client, "/research/feed/?symbol=bolt")
    assert "+1.0%</span> on Tue 14 May" in only
    assert "flight1a" not in only
    assert "Nothing matches" in text_of(admin_client, "/research/feed/?q=zebra&until=nonsense")


def test_a_feed_item_is_pinned_and_unpinned(tape, book, admin_client):
    tape.headline("2024-05-15T10:00:00Z", "Acme Rockets wins an order")
    write()
    item = Item.objects.get(kind="headline")
    assert (
        b"Pinned"
        in admin_client.post(f"/books/{book.pk}/pin/", {"item": item.pk}, headers={"HX-Request": "true"}).content
    )
    admin_client.post(f"/books/{book.pk}/pin/", {"item": item.pk, "pin": book.pins.get().pk})
    assert not book.pins.exists()


def test_the_calendar_file_has_earnings_releases_calls_and_holidays(tape, book, admin_client):
    tape.add("earnings", symbol="ACME", date="2024-05-22").add(
        "macro", scheduled_at="2024-05-17T12:30Z", name="Jobs; and, pay"
    )
    write()
    Call.objects.all().delete()
    add_call(NewCall(book="Main", text="ACME above 105 at 5 days"))
    events = icalendar.Calendar.from_ical(admin_client.get("/research/calendar.ics").content).walk("VEVENT")
    assert [(str(event["summary"]), event.start.isoformat()) for event in events[:4]] == [
        ("Jobs; and, pay", "2024-05-17T12:30:00+00:00"),
        ("Call due: ACME above $105.00 at 5 days", "2024-05-21T20:00:00+00:00"),
        ("Acme Rockets earnings date: 22 May 2024", "2024-05-22"),
        ("US markets closed", "2024-05-27"),
    ]


def test_the_record_has_no_rate_until_a_call_counts_and_a_status_filter_cannot_flatter_it(tape, book, admin_client):
    tape.closes("ACME", {"2024-05-15": 102})
    for text in ("ACME above 101 at 1 day", "ACME above 103 at 1 day"):
        admin_client.post("/research/calls/", {"text": text, "likely": 70})
    assert "no record to judge" in text_of(admin_client, "/research/calls/")
    go_to("2024-05-16")
    score_calls()
    page = text_of(admin_client, "/research/calls/?status=hit")
    assert "1 of 2 counted Calls hit" in page
    assert "Said 70%: 1 of 2 hit" in page
    rows = list(csv.DictReader(io.StringIO(text_of(admin_client, "/research/calls.csv"))))
    assert [(row["level"], row["status"], row["counted"]) for row in rows] == [
        ("103", "miss", "true"),
        ("101", "hit", "true"),
    ]


def test_a_refused_call_keeps_what_was_typed(book, admin_client):
    page = admin_client.post("/research/calls/", {"text": "NOPE above 5 at 1 day"}).content.decode()
    assert "Unknown symbol NOPE" in page
    assert 'value="NOPE above 5 at 1 day"' in page


def test_an_idea_is_measured_from_the_first_close_after_its_brief(tape, book, model, admin_client):
    tape.closes("ACME", {"2024-05-15": "110", "2024-05-17": "121"}).closes(
        "SPY", {"2024-05-15": "500", "2024-05-17": "510"}
    )
    idea = {
        "symbol": "ACME",
        "direction": "long",
        "conviction": 0.5,
        "days": 2,
        "reasoning": "Why not.",
        "invalidation": "A fall.",
    }
    model.script(calls("submit_brief", ideas=[idea]))
    write()
    assert "Not yet due" in text_of(admin_client, "/research/calls/")
    go_to("2024-05-20")
    write(builtin=True)
    (shown,) = admin_client.get("/research/calls/").context["ideas"]
    assert [float(each) for each in (shown.own, shown.market, shown.excess)] == [0.1, 0.02, 0.08]
    assert "Not repeated</span> Long ACME" in text_of(admin_client, "/research/")


def test_with_the_budget_spent_the_desk_says_so_and_the_builtin_is_one_click(book, model, admin_client):
    Limits.objects.update_or_create(pk=1, defaults={"daily_budget_usd": 0})
    admin_client.post(f"/books/{book.pk}/brief/")
    work_the_queue()
    page = text_of(admin_client, "/")
    assert "Refused" in page
    assert "Write the free built-in brief" in page
    admin_client.post(f"/books/{book.pk}/brief/", {"builtin": "1"})
    work_the_queue()
    assert (Brief.objects.get().model, model.requests) == ("builtin", [])


@pytest.mark.parametrize(
    "path", ["/", "/research/", "/research/feed/", "/research/calls/", "/search/?q=x", "/researcher/", "/analysts/"]
)
def test_a_desk_with_no_book_offers_the_next_step(tape, admin_client, path):
    assert "<h1" in text_of(admin_client, path)


def test_query_counts_do_not_grow_with_the_rows(tape, book, admin_client):
    for day in range(1, 31):
        tape.headline(f"2024-05-{day:02}T10:00:00Z", f"Acme Rockets and Boltworks sign deal {day}")
    tape.add("earnings", symbol="ACME", date="2024-06-04").add("earnings", symbol="ACME", date="2024-05-20")

    def counts(first, last):
        pin(NewPin(book="Main", question="What is the latest news on ACME?"))
        run_replay(Replay(book="Main", first=first, last=last))
        pin(NewPin(book="Main", question=f"And after {last}?"))
        found = {}
        for path in (
            "/",
            "/research/",
            "/research/briefs/",
            "/research/feed/",
            "/research/calendar/",
            "/research/calls/",
            "/research/pins/",
            "/symbols/ACME/",
            "/search/?q=acme",
            "/researcher/",
            f"/books/{book.pk}/",
        ):
            text_of(admin_client, path)
            with CaptureQueriesContext(connection) as queries:
                text_of(admin_client, path)
            found[path] = len(queries)
        return found

    few = counts("2024-05-06", "2024-05-15")
    for symbol in ("CCC", "DDD", "EEE"):
        tape.company(symbol, f"{symbol} Corp", 30).headline("2024-05-29T10:00:00Z", f"{symbol} grows")
        set_position(PositionChange(book="Main", symbol=symbol, quantity=5))
    many = counts("2024-05-16", "2024-05-30")
    assert {path: count for path, count in many.items() if count > few[path]} == {}
