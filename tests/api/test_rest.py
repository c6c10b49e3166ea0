import json

import pytest

from desk.accounts import tokens
from desk.accounts.models import Token
from desk.actions.tokens import NewToken, create_token, revoke_token
from desk.api.operations import OPERATIONS
from tests.support.desks import work_the_queue, write


@pytest.fixture
def api(client, book):
    def with_token(name="agent", read_only=False):
        headers = {"Authorization": f"Bearer {create_token(NewToken(name=name, read_only=read_only)).token}"}

        def ask(path, body=None, status=200):
            if body is None:
                response = client.get(path, headers=headers)
            else:
                response = client.post(path, json.dumps(body), "application/json", headers=headers)
            assert response.status_code == status, response.content
            return response.json()

        return ask

    return with_token


def test_an_agent_reads_requests_polls_and_records(tape, api):
    tape.headline("2024-05-15T10:00:00Z", "Acme Rockets wins an order")
    ask = api()
    assert ask("/api/state-card?book=Main")["brief_status"] == "missing"
    ask("/api/pins", {"book": "Main", "question": "What happened to Acme Rockets?"})
    run = ask("/api/briefs", {"book": "Main"})
    assert run["status"] == "queued"
    assert ask("/api/briefs", {"book": "main"})["id"] == run["id"]
    work_the_queue()

    finished = ask(f"/api/runs/{run['id']}")
    brief = ask(f"/api/briefs/{finished['result']['brief']}")
    assert len(brief["pin_answers"]) == 1
    assert isinstance(brief["calls"][0]["level"], str)
    assert [item["title"] for item in ask("/api/feed?symbol=acme&query=order")] == ["Acme Rockets wins an order"]
    ask("/api/ratings", {"brief": brief["id"], "useful": True})
    ask("/api/decisions", {"book": "Main", "what": "Hold", "brief": brief["id"]})
    card = ask("/api/state-card?book=Main")
    assert (card["brief"]["useful"], card["decisions"][0]["brief"]) == (True, brief["id"])
    assert ask("/api/calls?book=Main")["record"]["hit_rate"] is None


def test_the_api_gives_the_command_lines_json(api):
    brief = write()
    assert api()(f"/api/briefs/{brief.id}") == json.loads(brief.model_dump_json())


def test_the_token_is_checked_before_anything_else(client, api):
    api()
    for header in ("", "Bearer wrong", "Basic x", f"Bearer {Token.objects.get().digest}"):
        for path in ("/api/", "/api/researcher/rank?limit=nonsense", "/api/nothing", "/api/openapi.json", "/auto_fin"):
            assert client.get(path, headers={"Authorization": header}).status_code == 401


def test_a_signed_in_browser_may_read_the_description_and_nothing_else(admin_client):
    described = admin_client.get("/api/openapi.json").json()
    assert {each.path for each in OPERATIONS} == set(described["paths"])
    assert admin_client.get("/api/books").status_code == 401


def test_a_read_only_token_changes_nothing_and_a_revoked_one_reads_nothing(api):
    ask = api(read_only=True)
    for operation in (each for each in OPERATIONS if each.writes):
        assert "read-only" in ask(operation.path.format(id=1), {}, status=403)["error"]
    assert ask("/api/books")[0]["name"] == "Main"
    revoke_token("agent")
    ask("/api/books", status=401)


def test_errors_say_what_is_wrong(api):
    ask = api()
    assert "The books are Main" in ask("/api/calls?book=Other", status=404)["error"]
    assert ask("/api/pins", {"question": "Why?"}, status=422)["error"].startswith("book:")
    assert "Write a Call like" in ask("/api/calls", {"book": "Main", "text": "up"}, status=422)["error"]
    assert ask("/api/researcher/rank?rank_by=2y")["status"] == "needs_input"
    ask(f"/api/briefs/{10**30}", status=422)
    ask("/auto_fin", {"window_hours": 0}, status=422)


def test_a_token_past_its_rate_is_refused(api, monkeypatch, set_wall_time):
    set_wall_time("2024-05-15")
    monkeypatch.setattr(tokens, "REQUESTS_A_MINUTE", 2)
    ask = api()
    ask("/api/budget")
    ask("/api/budget")
    ask("/api/budget", status=429)
    api("other")("/api/budget")


def test_an_agent_consults_and_starts_a_study(api):
    ask = api()
    assert ask("/api/route", {"question": "What is the latest price of Acme?"})["agent"] == "market_data"
    asked = ask("/api/questions", {"question": "What is the latest price of Acme Rockets?"})
    study = ask("/api/studies", {"query": "How have Acme Rockets shares performed?"})
    work_the_queue()
    assert ask(f"/api/questions/{asked['id']}")["status"] == "answered"
    assert ask(f"/api/studies/{study['id']}")["phase"] == "complete"


def test_a_read_only_token_gets_the_review_and_the_books_history(api):
    ask = api(read_only=True)
    review = ask("/api/review?book=Main&since=2024-05-01&shock=QQQ%3D-10")
    assert (review["since"], review["benchmark"]["symbol"], review["shock"]["move"]) == ("2024-05-01", "SPY", -0.1)
    assert review["return"] == pytest.approx(sum(each["points"] for each in review["contributions"]))
    assert "shock" not in ask("/api/review?book=Main")
    assert "SYMBOL=PERCENT" in ask("/api/review?book=Main&shock=QQQ", status=422)["error"]
    assert [each["summary"] for each in ask("/api/books/changes?book=Main")] == ["Created the book"]
