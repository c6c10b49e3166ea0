"""A conversation is its author's."""

import pytest
from django.contrib.auth.models import User
from django.test import Client

from desk.actions.consult import QuestionIn, ask
from desk.actions.tokens import NewToken, create_token
from researchers.consult.models import Exchange
from tests.support.desks import work_the_queue

QUESTION = "How has ACME stock done this year?"


def member(name):
    client = Client()
    client.force_login(User.objects.create_user(name), "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.mark.parametrize("other", ["member", "owner"])
def test_nobody_else_reads_continues_pins_or_deletes_it(book, admin_client, other):
    author, reader = member("author"), admin_client if other == "owner" else member("other")
    author.post("/consult/", {"question": QUESTION})
    work_the_queue()
    asked = Exchange.objects.get()
    page = f"/consult/{asked.conversation_id}/"
    for path in ("/consult/", page, "/researcher/", f"/researcher/runs/{asked.run_id}/"):
        assert QUESTION in author.get(path).text, path
        assert QUESTION not in reader.get(path).text, path
    for path in (page, f"{page}delete/", f"/consult/questions/{asked.pk}/pin/"):
        reader.post(path, {"question": "And last year?"})
    assert (Exchange.objects.count(), book.pins.count()) == (1, 0)

    token = {"Authorization": f"Bearer {create_token(NewToken(name='agent')).token}"}
    assert Client().get(f"/api/questions/{asked.pk}", headers=token).status_code == 404


def test_one_started_by_a_command_is_for_staff(book, admin_client):
    ask(QuestionIn(question=QUESTION))
    assert QUESTION in admin_client.get("/consult/").text
    assert QUESTION not in member("other").get("/consult/").text
