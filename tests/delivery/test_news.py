from datetime import date

import pytest
from django.core import serializers

from desk.actions import delivery
from desk.actions.delivery import DestinationChange, save_destination
from desk.actions.digests import FollowRequest, follow_topics
from desk.actions.replay import Replay, run_replay
from desk.actions.schedule import ScheduleChange, set_schedule
from desk.delivery.models import Destination, Message
from desk.jobs import delivery as delivery_jobs
from desk.jobs import digests as digest_jobs
from desk.jobs import schedule
from research.briefs.models import Brief
from research.market.models import DeskState
from research.market.secrets import secret
from researchers.briefing.scoring import score
from tests.support.desks import go_to, work_the_queue, write
from tests.support.models import calls

PAGE = "/researcher/settings/delivery/"


def ticks():
    for _ in range(2):
        schedule.queue_due()
        work_the_queue()
        delivery_jobs.queue_due()
        work_the_queue()


def titles(chat):
    return [text.split("\n")[0] for text in chat.texts]


def test_a_brief_is_delivered_once_and_earlier_ones_not_at_all(tape, book, chat):
    write()
    save_destination(DestinationChange(url=chat.telegram))
    tape.headline("2024-05-15T22:00:00Z", "Acme Rockets wins an AT&T contract", url="https://news.example/a_b")
    go_to("2024-05-16")
    write()
    ticks()
    assert titles(chat) == ["Main: requested brief, Thu 16 May"]
    for words in ("WHAT MOVED", "Ideas, not orders.", "wins an AT&T contract ( https://news.example/a_b )"):
        assert words in chat.texts[0]


@pytest.mark.parametrize(
    ("public", "root"), [("", "http://localhost:8123"), ("https://desk.example/", "https://desk.example")]
)
def test_a_delivered_brief_links_back_and_sets_its_gaps_apart(book, chat, admin_client, monkeypatch, public, root):
    monkeypatch.setenv("DESK_PUBLIC_URL", public)
    hook = f"http://127.0.0.1:{chat.server_port}/hook"
    admin_client.post(PAGE, {"url": hook, "requested_brief": "on"}, headers={"Host": "localhost:8123"})
    brief = write()
    Brief.objects.update(gaps=["Filings failed."])
    ticks()
    assert "\n\nGAPS\n• Filings failed." in chat.bodies[-1]["message"]
    assert chat.bodies[-1]["message"].endswith(f"\n\nOn the desk: {root}/research/briefs/{brief.id}/")


def test_a_destination_gets_only_its_topics_and_a_failed_scheduled_run_says_why(book, chat, model):
    save_destination(DestinationChange(url=chat.telegram, topics=["failed_run"]))
    write(builtin=True)
    model.script(401)
    set_schedule(ScheduleChange(on=True))
    go_to("2024-05-16")
    ticks()
    assert titles(chat) == ["Main: no morning brief (failed)"]
    assert "key" in chat.texts[0]


def test_a_failed_daily_digest_is_a_failed_scheduled_run(tape, chat, model):
    save_destination(DestinationChange(url=chat.telegram, topics=["failed_run"]))
    follow_topics(FollowRequest(topics="gold"))
    tape.headline("2024-05-15T10:00:00Z", "Gold rises")
    model.script(401)
    go_to("2024-05-16")
    digest_jobs.queue_due()
    ticks()
    assert titles(chat) == ["No daily topic digest (failed)"]
    assert "key" in chat.texts[0]


def test_days_of_missed_slots_are_one_message(book, chat, set_wall_time):
    set_schedule(ScheduleChange(on=True))
    DeskState.objects.update(tape_folder="", market_time=None)
    set_wall_time("2024-05-17T10:00")
    save_destination(DestinationChange(url=chat.telegram))
    ticks()
    assert titles(chat) == ["Main: no morning brief (missed)"]


def test_one_event_that_two_briefs_watched_for_is_one_message(tape, book, chat, model):
    tape.closes("ACME", {"2024-05-16": 120})
    model.script(
        calls("submit_brief", watching=[{"symbol": "ACME", "trigger": "close_above", "level": 110, "unlocks": "Add."}])
    )
    save_destination(DestinationChange(url=chat.telegram, topics=["trigger"]))
    write()
    go_to("2024-05-16")
    write()
    score(go_to("2024-05-17"))
    ticks()
    assert titles(chat) == ["Main: ACME closes above $110.00"]
    assert "Closed at $120.00 on Thu 16 May" in chat.texts[0]


def test_a_replay_sends_only_its_last_brief(book, chat):
    save_destination(DestinationChange(url=chat.telegram, topics=["scheduled_brief"]))
    run_replay(Replay(book="Main", first=date(2024, 5, 16), last=date(2024, 5, 20)))
    assert delivery.deliver_now().sent == 1
    assert titles(chat) == ["Main: morning brief, Mon 20 May"]


def test_the_page_adds_tests_retries_edits_and_removes_and_never_shows_the_url(book, chat, admin_client):
    pages = [admin_client.post(PAGE, {"url": chat.telegram, "name": "<Phone>", "trigger": "on"}, follow=True)]
    to = Destination.objects.get()
    chat.answers = [400]
    pages.append(admin_client.post(f"{PAGE}{to.pk}/test/", follow=True))
    assert "Not delivered" in pages[-1].text
    assert "Try again now" in pages[-1].text
    pages.append(admin_client.post(f"{PAGE}messages/{Message.objects.get().pk}/retry/", follow=True))
    assert chat.texts == [f"A test from Research Desk\n{delivery.TEST_TEXT}"]

    pages.append(admin_client.get(f"{PAGE}{to.pk}/"))
    admin_client.post(f"{PAGE}{to.pk}/", {"name": "Phone", "failed_run": "on"})
    assert (Destination.objects.get().topics, secret(to.secret_name)) == (["failed_run"], chat.telegram)
    stored = serializers.serialize("json", [*Destination.objects.all(), *Message.objects.all()])
    for text in (stored, *(page.text for page in pages)):
        assert "very-secret-token" not in text
    assert "<Phone>" not in pages[0].text

    admin_client.post(f"{PAGE}{to.pk}/remove/")
    assert (Destination.objects.count(), secret(to.secret_name)) == (0, "")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("nosuch://very-secret-token", "cannot use that URL"),
        ("tgram://very-secret-token", "cannot use that URL"),
        ("tgram://123456789:very-secret-token/1/2", "several recipients"),
        ("tgram://123456789:very-secret-token/1 tgram://123456789:other/2", "Give one URL"),
        ("tgram://123456789:very-secret-token/100200", "already has that URL"),
        ("very-secret-token" * 200, "at most 2000"),
    ],
    ids=["unknown", "incomplete", "two chats", "two URLs", "the same again", "too long"],
)
def test_a_bad_url_is_refused_without_being_repeated(db, chat, admin_client, caplog, url, cause):
    save_destination(DestinationChange(url=chat.telegram))
    page = admin_client.post(PAGE, {"url": url, "name": "Kept"}).text
    assert cause in page
    assert 'value="Kept"' in page
    assert "very-secret-token" not in page + caplog.text
    assert Destination.objects.count() == 1


def test_delivery_is_for_staff(db, chat, client, django_user_model):
    pk = save_destination(DestinationChange(url=chat.telegram)).id
    client.force_login(django_user_model.objects.create_user("reader"))
    paths = ["", f"{pk}/", f"{pk}/test/", f"{pk}/remove/", "messages/1/retry/"]
    assert {client.post(PAGE + path).status_code for path in paths} | {client.get(PAGE).status_code} == {403}
