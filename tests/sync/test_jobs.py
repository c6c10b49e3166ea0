from datetime import timedelta

from desk.actions.pins import NewPin, pin
from desk.jobs.models import Job
from desk.jobs.refresh import queue_due
from research.core import clock
from research.feed.headlines import store_headlines
from research.feed.models import Item, Kind
from research.market.models import Instrument
from research.sources.records import Headline
from research.sources.vendors.news import Cnbc
from tests.support.desks import instant, make_book, work_the_queue
from tests.support.yahoo import rss


def test_the_queue_refreshes_once_a_slot_and_less_at_night(market, vendors, set_wall_time):
    make_book(ACME=1)
    vendors.serve(Cnbc.url, rss(("Acme Rockets wins an order", instant("2025-10-30T06:00"))))
    for moment in ("07:45", "07:50", "08:00", "22:00", "22:30"):
        set_wall_time(f"2025-10-30T{moment}")
        queue_due()
        work_the_queue()
    assert list(Job.objects.filter(kind="refresh").values_list("status", flat=True)) == ["done"] * 3
    assert Item.objects.get(kind=Kind.HEADLINE).symbols == ["ACME"]


def test_it_is_busy_while_a_books_own_market_is_open(market, set_wall_time):
    make_book(ACME=1)
    Instrument.objects.filter(symbol="ACME").update(calendar_code="XBOM")
    for moment in ("10:30", "10:45", "11:00"):
        set_wall_time(f"2025-10-30T{moment}+05:30")
        queue_due()
        Job.objects.update(status="done")
    assert Job.objects.filter(kind="refresh").count() == 3


def test_old_items_are_pruned_unless_pinned(market):
    make_book(ACME=1)
    now = clock.wall_now()
    ages = {"Old and pinned": 400, "Ancient, unloved": 300, "Recent": 20}
    stories = [Headline(title, f"https://news.example/{age}", now - timedelta(days=age)) for title, age in ages.items()]
    pinned = store_headlines(stories, "cnbc", now)[0]
    pin(NewPin(book="Main", question="Still true?", item=pinned.pk))
    queue_due()
    work_the_queue()
    assert set(Item.objects.filter(kind=Kind.HEADLINE).values_list("title", flat=True)) == {"Old and pinned", "Recent"}


def test_a_tape_desk_queues_neither(book):
    queue_due()
    assert not Job.objects.exists()
