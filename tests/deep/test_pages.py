from io import BytesIO
from zipfile import ZipFile

import pytest
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext

from desk.actions import deep
from desk.actions.decisions import list_decisions
from desk.actions.pins import list_pins
from desk.web.deep import symbol_context
from research.market.instruments import instrument_for
from researchers.deep.models import Study
from tests.deep.script import QUESTION, study
from tests.support.browser import serious_faults
from tests.support.desks import instant, make_book, work_the_queue


def test_start_follow_and_read(acme, admin_client):
    assert "Is it &lt;b&gt;?</textarea>" in admin_client.get("/deep/", {"query": "Is it <b>?"}).text
    assert not Study.objects.exists()

    address = admin_client.post("/deep/", {"query": QUESTION, "depth": "standard"}).url
    assert "Waiting for a worker" in admin_client.get(address).text
    standing = admin_client.get(address, headers={"HX-Request": "true"}).text
    assert 'aria-current="step"> Initial research' in " ".join(standing.split())
    assert admin_client.get(f"{address}report/").status_code == 400
    work_the_queue()

    assert admin_client.get(address, headers={"HX-Request": "true"}).headers["HX-Refresh"] == "true"
    assert "Read the report" in admin_client.get(address).text
    assert "attachment" in admin_client.get(f"{address}report/?download").headers["Content-Disposition"]
    archive = ZipFile(BytesIO(admin_client.get(f"{address}export/").getvalue()))
    assert {"state.json", "results/d1.json", "report.html"} <= {name.partition("/")[2] for name in archive.namelist()}


def test_cancel_resume_set_the_phase_and_clear(acme, admin_client):
    queued = deep.request_study(deep.StudyRequest(query=QUESTION))
    address = f"/deep/{queued.id}/"
    admin_client.post(f"/work/run/{queued.run}/cancel/")
    assert "Report on what it has" in admin_client.get(address).text

    admin_client.post(f"{address}resume/")
    work_the_queue()
    assert deep.show_study(queued.id).status == "complete"

    admin_client.post(f"{address}phase/", {"phase": "aggregation"})
    assert "Paused: aggregation" in admin_client.get("/deep/").text
    assert admin_client.get(f"{address}clear/").status_code == 405
    admin_client.post(f"{address}clear/")
    assert admin_client.get(address).status_code == 404


def test_a_study_is_pinned_and_a_decision_that_rests_on_it_outlives_it(acme, admin_client):
    book, done = make_book(ACME=10), study()
    address, decisions = f"/deep/{done.id}/", f"/books/{book.pk}/decisions/"
    admin_client.post(f"{address}pin/")
    assert [each.question for each in list_pins(book.name)] == [QUESTION]

    assert f"{decisions}?study={done.id}" in admin_client.get(address).text
    assert f'value="study:{done.id}" selected' in admin_client.get(decisions, {"study": done.id}).text
    assert "no finished study" in admin_client.post(decisions, {"what": "Hold", "basis": "study:99999"}).text
    decision = admin_client.post(decisions, {"what": "Hold", "basis": f"study:{done.id}"}).url
    linking = (decision, f"/researcher/runs/{done.run}/")
    assert all(f'href="{address}"' in admin_client.get(each).text for each in linking)

    deep.clear_study(done.id)
    admin_client.post(decision, {"what": "Hold on", "basis": f"study:{done.id}"})
    assert not any(f'href="{address}"' in admin_client.get(each).text for each in linking)
    assert [(each.what, each.report) for each in list_decisions(book.name)] == [("Hold on", f"study:{done.id}")]
    assert "gross margin for Q1 FY2024 (to 31 Mar 2024) was 50.0%" in admin_client.get(decision).text


def test_the_cap_is_shown_first_and_a_refusal_keeps_what_was_typed(acme, model, admin_client):
    assert "can be up to $5.00" in admin_client.get("/deep/").text
    page = admin_client.post("/deep/", {"query": "Keep these words", "depth": "standard", "cap_usd": "50"}).text

    assert "asks for your code" in page
    assert "Keep these words" in page
    assert not Study.objects.exists()


def test_the_list_costs_the_same_for_more_studies(acme, admin_client):
    def queries():
        with CaptureQueriesContext(connection) as seen:
            admin_client.get("/deep/")
        return len(seen)

    study("Is Boltworks cheap?")
    few = queries()
    study("Boltworks news")
    study("Boltworks filings")

    assert queries() == few
    assert "No study matches" in admin_client.get("/deep/", {"q": "zebra"}).text


def test_a_symbol_shows_its_finished_studies_from_their_instant_on(acme):
    study()
    deep.request_study(deep.StudyRequest(query="Unfinished on Acme Rockets"))

    def section(symbol, day):
        return render_to_string("deep/on_symbol.html", symbol_context(instrument_for(symbol), instant(day)))

    assert "margin sustainable" in section("ACME", "2024-05-15")
    assert "Unfinished" not in section("ACME", "2024-05-15")
    assert "No study of ACME" in section("ACME", "2024-05-14")
    assert "No study of BOLT" in section("BOLT", "2024-05-15")


def test_the_report_has_a_policy_of_its_own_and_needs_a_sign_in(acme, admin_client, client):
    address = f"/deep/{study('Acme Rockets margin </style><script>alert(1)</script>').id}/report/"
    response = admin_client.get(address)

    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'; style-src 'sha256-")
    assert "<script" not in response.text
    assert client.get(address).status_code == 302


@pytest.mark.browser
def test_the_report_is_styled_under_its_policy_and_fetches_nothing(acme, admin_client, page):
    response, fetched = admin_client.get(f"/deep/{study().id}/report/"), []

    def serve(route):
        fetched.append(route.request.url)
        route.fulfill(body=response.content, headers=dict(response.headers))

    page.route("**/*", serve)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("http://localhost/report/")

    assert page.evaluate("getComputedStyle(document.querySelector('main')).maxWidth") == "800px"
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert fetched == ["http://localhost/report/"]
    assert serious_faults(page) == []
