"""Whatever a model writes, a false sentence is sent back and then withheld, and a doubtful one is marked everywhere."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp import Client

from desk.actions import consult
from desk.actions.briefs import brief_markdown
from desk.actions.delivery import DestinationChange, save_destination
from desk.actions.tokens import NewToken, create_token
from desk.api.mcp_server import build_server
from desk.delivery.models import Message
from desk.delivery.news import post_news
from research.notes.folder import notes_folder
from research.notes.models import Note
from tests.deep.script import Script, stock_the_tape, study
from tests.support.desks import make_book, open_desk, write
from tests.support.models import calls, ref_of, shown
from tests.support.notes import digest
from tests.support.tapes import TapeFiles

TITLE, FALSE = "Acme Rockets wins a launch order", "Acme Rockets fell 3.1% on Tuesday."
TEXT = f"{FALSE} Acme Rockets won a launch order after it fired its auditor. The toll is $77."
MARKED = ["it fired its auditor", "$77"]


@pytest.fixture(autouse=True)
def desk(transactional_db, tmp_path):
    """A study's tasks and MCP's tools run in threads, which see only what is committed."""
    tape = stock_the_tape(TapeFiles(tmp_path / "tape"))
    tape.closes("ACME", {"2024-05-13": "100", "2024-05-14": "92"})
    tape.headline("2024-05-15T10:00:00Z", TITLE)
    open_desk(tape.folder, "2024-05-15")
    make_book(ACME=100)


def point(request, source=TITLE):
    return {"text": TEXT, "symbols": ["ACME"], "sources": [ref_of(request, source)]}


@pytest.fixture
def doors(admin_client):
    """What the API and MCP give for one thing, which must be the same."""
    headers = {"Authorization": f"Bearer {create_token(NewToken(name='agent')).token}"}

    async def over_mcp(tool, pk):
        async with Client(build_server(can_write=False)) as client:
            return (await client.call_tool(tool, {"id": pk})).structured_content

    def fetch(path, tool, pk):
        given = admin_client.get(path, headers=headers).json()
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(asyncio.run, over_mcp(tool, pk)).result() in (given, {"result": given})
        assert FALSE not in json.dumps(given)
        return given

    return fetch


def assert_sent_back(model):
    repairs = [request["messages"][-1]["content"] for request in model.requests]
    assert any(re.search(f"contradicted_claim: “{FALSE}”.*−8.00%", each) for each in repairs)


def assert_marked(*outputs):
    for output in outputs:
        text = re.sub(r"<[^>]*>|[\\*]", "", output)
        assert "3.1%" not in text
        for words in MARKED:
            assert re.search(rf"{re.escape(words)} \(?unverified", text), text


def test_a_brief(model, admin_client, doors):
    save_destination(DestinationChange(url="mailto://127.0.0.1:9?from=desk@example.com&to=me@example.com"))
    model.script(lambda request: calls("submit_brief", what_moved=[point(request)]))
    pk = write().id
    post_news()  # It only fills the outbox.
    assert_sent_back(model)
    pages = (admin_client.get(path).text for path in (f"/research/briefs/{pk}/", "/"))
    assert_marked(*pages, brief_markdown(pk), "".join(Message.objects.get().parts))
    assert [each["text"] for each in doors(f"/api/briefs/{pk}", "get_brief", pk)["what_moved"][0]["marked"]] == MARKED


def test_an_answer(model, admin_client, doors):
    model.script(lambda request: calls("submit_answer", points=[point(request)]))
    out = consult.ask(consult.QuestionIn(question="Latest news on ACME"))
    assert_sent_back(model)
    given = doors(f"/api/questions/{out.id}", "get_answer", out.id)
    assert_marked(admin_client.get(f"/consult/{out.conversation}/").text, given["answer"])


def test_a_study(model, admin_client, doors):
    Script(model).instead["report"] = lambda request: calls("submit_report", summary=[point(request, "rival cuts")])
    pk = study(depth="executive").id
    assert_sent_back(model)
    given = doors(f"/api/studies/{pk}/files", "get_study_files", pk)
    assert_marked(admin_client.get(f"/deep/{pk}/report/").text, given["report.html"], Note.objects.get().text)


def test_a_digest(model, admin_client, doors):
    def reply(request):
        tool = request["tools"][-1]["function"]["name"]
        if tool == "submit_groups":
            return calls(tool, groups=[{"topic": "T1", "stories": re.findall(r"\[(S\d+)\]", shown(request))}])
        if tool == "submit_note":
            return calls(tool, title="Launches", today=[point(request)])
        return calls(tool, sections=[{"heading": "Launches", "points": [{"text": TEXT, "sources": ["S1"]}]}])

    model.script(reply)
    pk = digest("launch").digest
    assert_sent_back(model)
    files = [each.read_text(encoding="utf-8") for each in notes_folder().glob("daily/*/*.md")]
    assert len(files) == 2
    assert_marked(
        admin_client.get(f"/topics/notes/{pk}/").text, doors(f"/api/notes/{pk}", "get_note", pk)["text"], *files
    )
