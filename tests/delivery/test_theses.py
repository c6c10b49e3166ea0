"""Broken theses and the weekly review."""

from datetime import date

import pytest

from desk.actions.check import CheckRequest, check_text
from desk.actions.delivery import DestinationChange, save_destination
from desk.delivery.models import Message, Topic
from desk.delivery.news import post_news
from research.sync.refresh import refresh_book
from researchers.briefing.scoring import score
from researchers.briefing.weekly import Week, weekly_review
from tests.support.desks import go_to, instant
from tests.support.theses import hold


def posted_by(day, book):
    now = go_to(day)
    refresh_book(book, now, instant("2024-05-10"))
    score(now)
    post_news()
    return list(Message.objects.order_by("pk"))


def test_a_broken_thesis_is_delivered_once_with_its_source(tape, book, chat):
    tape.closes("ACME", {"2024-05-15": 85, "2024-05-16": 84})
    save_destination(DestinationChange(url=chat.telegram))
    hold("close under 90", "close over 50")
    posted_by("2024-05-16", book)
    (message,) = posted_by("2024-05-17", book)
    assert message.title == "Main: your thesis on ACME is broken"
    assert "closed at $85.00" in message.parts[0] and "Source: ACME daily prices" in message.parts[0]


def test_the_weekly_review_is_sent_only_when_switched_on_and_once(tape, book, chat):
    tape.closes("ACME", {"2024-05-10": 100, "2024-05-17": 110}).closes("BOLT", {"2024-05-10": 50, "2024-05-17": 45})
    tape.headline("2024-05-16T12:00:00Z", "Acme Rockets is sued by its largest customer")
    saved = save_destination(DestinationChange(url=chat.telegram))
    hold("close over 105")
    assert [each.key[:6] for each in posted_by("2024-05-18", book)] == ["thesis"]
    save_destination(DestinationChange(id=saved.id, topics=[Topic.WEEKLY]))
    posted_by("2024-05-19", book)
    _, review = posted_by("2024-05-20", book)
    for words in ("gained $800 (+6.2%)", "+$1,000", "is sued by", "broke on Fri 17 May", "THE WEEK AHEAD"):
        assert words in "".join(review.parts)

    now = instant("2024-05-20")
    summary = next(weekly_review(book, Week.last_of(book, now), now).blocks()).text
    assert [each.verdict for each in check_text(CheckRequest(text=summary, book="Main"))][:2] == ["confirmed"] * 2


@pytest.mark.parametrize(
    ("now", "before", "last"),
    [
        ("2024-05-17", date(2024, 5, 3), date(2024, 5, 10)),
        ("2024-05-18", date(2024, 5, 10), date(2024, 5, 17)),
        ("2024-03-29", date(2024, 3, 22), date(2024, 3, 28)),
    ],
)
def test_a_week_ends_with_its_last_session(book, now, before, last):
    week = Week.last_of(book, instant(now))
    assert (week.before, week.last) == (before, last)
