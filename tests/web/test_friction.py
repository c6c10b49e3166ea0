"""Stale tabs, oversized requests, and faults in plain words."""

from decimal import Decimal
from typing import Literal

import pytest
from django.test import Client
from pydantic import Field, ValidationError

from desk.actions.decisions import NewDecision, record_decision
from desk.actions.tokens import NewToken, create_token
from research.core.shapes import Shape, explain
from research.decisions.models import Decision
from research.decisions.reading import describe_decision
from tests.support.desks import write

FROM_CALLS = {"Referer": "http://testserver/research/calls/"}


def test_a_form_sent_after_the_sign_in_ended_leads_back_to_its_page(book, client, admin_user):
    sign_in = client.post(f"/books/{book.pk}/brief/", headers=FROM_CALLS).url
    landed = client.post(sign_in, {"username": "admin", "password": "password"}, follow=True)
    assert (landed.status_code, landed.request["PATH_INFO"]) == (200, "/research/calls/")


def test_opening_a_forms_address_explains_itself(book, admin_client):
    response = admin_client.get(f"/books/{book.pk}/brief/")
    assert (response.status_code, response["Allow"]) == (405, "POST")
    assert "Go to the Desk" in response.text


def test_an_expired_form_gives_back_the_prose_and_never_a_password(book, admin_user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin_user)
    client.get("/")
    sent = {"focus": "Margins <at> Acme", "old_password": "private"}
    response = client.post(f"/books/{book.pk}/brief/", sent, headers=FROM_CALLS)
    assert response.status_code == 403
    assert "Margins &lt;at&gt; Acme" in response.text
    assert 'href="http://testserver/research/calls/"' in response.text
    assert "private" not in response.text
    assert "Margins" not in client.post(f"/books/{book.pk}/brief/", sent).text


def test_an_oversized_request_names_the_limit(book, admin_client):
    page = admin_client.post("/check/", {"text": "x" * 9_000_000})
    token = create_token(NewToken(name="agent", read_only=False)).token
    body, headers = {"book": "Main", "focus": "x" * 9_000_000}, {"Authorization": f"Bearer {token}"}
    api = admin_client.post("/api/briefs", body, "application/json", headers=headers)
    assert (page.status_code, api.status_code) == (413, 413)
    assert "8 MB" in page.text
    assert "8 MB" in api.json()["error"]


class Lot(Shape):
    cost_per_share: Decimal = Field(ge=0)
    side: Literal["long", "short"] = "long"


class Lots(Shape):
    name: str = Field(max_length=2000)
    lots: list[Lot] = []


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        ({}, "Name is missing."),
        ({"name": "x" * 2001}, "Name must be at most 2,000 characters."),
        ({"name": "", "lots": [{"cost_per_share": -1}]}, "Cost per share (entry 1) must be at least 0."),
        ({"name": "", "lots": [{"cost_per_share": "nan"}]}, "Cost per share (entry 1) must be a number."),
        ({"name": "", "lots": [{"cost_per_share": 1, "side": "up"}]}, "Side (entry 1) must be 'long' or 'short'."),
        ("text", "It must be an object with named fields."),
    ],
)
def test_a_fault_is_told_in_plain_words(sent, said):
    with pytest.raises(ValidationError) as caught:
        Lots.model_validate(sent)
    assert explain(caught.value) == said


def test_a_program_is_told_the_fields_exact_name():
    with pytest.raises(ValidationError) as caught:
        Lots.model_validate({"name": "", "lots": [{"cost_per_share": -1}]})
    assert explain(caught.value, exact_names=True) == "lots.0.cost_per_share: must be at least 0."


def test_notes_and_reasons_keep_their_lines(book, admin_client):
    typed = "First <b>\r\n\r\n\r\nSecond\u202e"
    admin_client.post(f"/books/{book.pk}/", {"form": "note", "text": typed})
    made = record_decision(NewDecision(book="Main", what="Hold", why=typed))
    for path in (f"/books/{book.pk}/", f"/decisions/{made.id}/"):
        assert "First &lt;b&gt;<br><br>Second<" in admin_client.get(path).text, path
    assert "\n" not in describe_decision(Decision.objects.get())


@pytest.fixture
def browsing(page, live_server, book, admin_client):
    page.context.add_cookies(
        [{"name": "sessionid", "value": admin_client.cookies["sessionid"].value, "url": live_server.url}]
    )
    page.set_viewport_size({"width": 390, "height": 600})
    return page


@pytest.mark.browser
def test_on_a_phone_a_rating_survives_back_and_errors_and_gains_are_in_sight(browsing, live_server, book):
    from playwright.sync_api import expect

    page, brief = browsing, write()
    page.goto(f"{live_server.url}/research/briefs/{brief.id}/")
    page.locator("#useful-yes").click()
    expect(page.locator("#useful-yes")).to_have_attribute("aria-pressed", "true")
    page.goto(f"{live_server.url}/books/{book.pk}/")
    page.go_back()
    expect(page.locator("#useful-yes")).to_have_attribute("aria-pressed", "true")

    page.goto(f"{live_server.url}/books/{book.pk}/")
    form = page.locator("form:has([name$=cost_per_share])")
    form.locator("[name=symbol]").fill("ACME")
    form.locator("[name$=quantity]").fill("5")
    form.locator("[name$=cost_per_share]").fill("-3")
    form.locator("button").first.click()
    expect(page.locator("[role=alert]:visible").first).to_be_in_viewport()
    expect(page.locator("[role=alert]:visible").first).not_to_contain_text("cost_per_share")

    book.accounts.update(name="Renamed in another tab")
    page.locator("button[name=position][value=BOLT]").click()
    refusal = page.locator("main > .notice.error:visible")
    refusal.wait_for()
    page.get_by_role("button", name="Add the note").scroll_into_view_if_needed()
    expect(refusal).to_be_in_viewport()

    book.positions.update(quantity=123_456)
    page.goto(live_server.url)
    assert page.get_by_role("group", name="Positions").evaluate("box => box.scrollWidth <= box.clientWidth")
