from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from desk.actions.briefs import BriefRating, BriefRequest, rate_brief, request_brief
from research.core.errors import DeskError
from research.market.clock import market_now
from researchers.engine.spending import spend_by_day, worth_by_writer
from tests.support.desks import work_the_queue, write
from tests.support.models import calls, quiet_brief, says


def test_an_empty_desk_says_so(admin_client, tape):
    assert "has not run yet" in admin_client.get("/researcher/?kind=nonsense&page=x").text
    assert "No run matches" in admin_client.get("/researcher/?status=failed").text
    assert admin_client.get("/researcher/runs/1/").status_code == 404


def test_a_run_shows_its_turns_tools_and_warnings_as_text(admin_client, book, model):
    points = [{"text": text, "symbols": ["ACME"]} for text in ("ACME closed at $181.30.", "We would not add here.")]
    model.script(
        calls("get_quotes", symbols=["SPY"]) | {"content": "<b>x</b>"}, calls("submit_brief", what_moved=points)
    )
    page = admin_client.get(f"/researcher/runs/{write().run.id}/").text
    for words in ("Turn 3", "get_quotes", "&lt;b&gt;x", "ACME closed at $181.30.", "The desk has", "$0.06", "3,000"):
        assert words in page
    assert "sk-test-secret" not in page
    assert "1 withheld" in admin_client.get("/researcher/").text


def test_worth_counts_failed_attempts_ratings_and_decisions(book, model, set_wall_time):
    set_wall_time("2026-03-01T12:00")
    model.script(says("No."))
    with pytest.raises(DeskError):
        write()
    set_wall_time("2026-03-03T12:00")
    model.script(quiet_brief())
    briefs = [write().id for _ in range(4)]
    write(builtin=True)
    for brief, useful in zip(briefs, (True, False), strict=False):
        rate_brief(BriefRating(brief=brief, useful=useful))
    for what in ("Held", "Held again"):
        book.decisions.create(what=what, brief_id=briefs[0], made_at=market_now())

    paid, free = worth_by_writer()
    assert (paid.briefs, paid.cost_per_brief, paid.useful_share, paid.decided_share) == (4, Decimal("0.03"), 0.5, 0.25)
    assert (free.cost_per_brief, free.useful_share) == (0, None)
    assert list(spend_by_day(3).values()) == [Decimal("0.04"), 0, Decimal("0.08")]


def test_a_waiting_run_can_be_cancelled(admin_client, book, model):
    run = request_brief(BriefRequest(book="Main"))
    assert f"/work/run/{run.id}/cancel/" in admin_client.get(f"/researcher/runs/{run.id}/").text
    admin_client.post(f"/work/run/{run.id}/cancel/")
    work_the_queue()
    assert "Cancelled" in admin_client.get(f"/researcher/runs/{run.id}/").text
    assert model.requests == []


def test_queries_do_not_grow_with_runs_or_turns(admin_client, book, model):
    def queries(turns):
        model.script(*(calls("get_quotes", symbols=["SPY"] * n) for n in range(1, turns)), quiet_brief())
        run = write().run
        with CaptureQueriesContext(connection) as captured:
            admin_client.get("/researcher/")
            admin_client.get(f"/researcher/runs/{run.id}/")
        return len(captured)

    assert queries(1) == queries(5)
