import json

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from typer.testing import CliRunner

from desk.actions.handoff import show_state_card, state_card_markdown
from desk.cli import theses as commands
from researchers.briefing.scoring import score
from tests.support.desks import go_to
from tests.support.theses import hold


@pytest.fixture
def owner(client, db):
    client.force_login(User.objects.create_superuser("owner"), "django.contrib.auth.backends.ModelBackend")
    return client


def test_the_commands(book, monkeypatch):
    monkeypatch.setattr(commands, "start", lambda: None)

    def desk(*arguments):
        return CliRunner().invoke(commands.app, ["thesis", *arguments], catch_exceptions=False).stdout

    assert '--breaks-if "gross margin under 39%"' in desk("set", "Main", "acme", "Rockets")
    assert "Breaks if its close is under $90.00." in desk("set", "Main", "ACME", "Why", "--breaks-if", "close under 90")
    desk("set", "Main", "ACME", "Rockets", "--breaks-if", "revenue growth under 30%")
    (test,) = json.loads(desk("show", "Main", "--json"))[0]["tests"]
    assert (test["status"], test["value"], test["since"][:10]) == ("broken", "0.25", "2024-05-15") and test["source"]
    desk("clear", "Main", "ACME")
    assert json.loads(desk("show", "Main", "--json")) == []


def test_the_form_keeps_what_was_typed_and_shows_back_what_it_saved(book, owner):
    page, typed = (
        f"/books/{book.pk}/theses/ACME/",
        {"why": "<b>Rockets</b>", "breaks_if": "close under 90\r\n\r\nvibes"},
    )
    refused = owner.post(page, typed).text
    assert "“vibes” was not understood" in refused and "close under 90" in refused
    owner.post(page, typed | {"breaks_if": "close under 90", "offered": ["gross margin under 39%"]})
    shown = owner.get("/symbols/ACME/").text
    assert "&lt;b&gt;Rockets" in shown and "Breaks if its latest gross margin is under 39%" in shown


def test_a_close_puts_a_broken_thesis_first_on_the_desk_and_on_the_state_card(tape, book, owner):
    tape.closes("ACME", {"2024-05-15": 85})
    hold("close under 90")
    assert "Theses that need you" not in owner.get("/").text
    score(go_to("2024-05-16"))
    desk = owner.get("/").text
    assert desk.index("closed at $85.00") < desk.index("<dt>Value")
    card = show_state_card("Main")
    assert card.theses[0].status == "broken" and "The thesis on ACME is broken." in card.flags
    assert "Broken: “close under 90”" in state_card_markdown("Main") and "below its peak" in card.risk[0]


def test_the_list_makes_no_more_queries_for_more_theses(book, owner):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert owner.get(f"/books/{book.pk}/theses/").status_code == 200
        return len(made)

    hold("close under 90")
    queries()
    one = queries()
    hold("close over 90", "news: a recall", "more than 50% of the book", symbol="BOLT")
    assert queries() == one
