"""The official client against real desk processes."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

pytestmark = pytest.mark.processes


@pytest.fixture
def stocked(desk):
    desk.tape.headline("2024-05-15T10:00:00Z", "Acme Rockets buys gold for its nozzles")
    desk.run("book", "create", "Main", "--watch", "ACME", "--no-brief", now="2024-05-15")
    return desk


def run(conversation):
    """In a thread of its own, since Playwright may have a loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, asyncio.wait_for(conversation, 240)).result()


async def use_the_desk(client):
    async def call(name, **arguments):
        result = await client.call_tool(name, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    started = await call("request_brief", book="Main")
    while (ended := await call("get_run", id=started["id"]))["status"] in ("queued", "running"):
        await asyncio.sleep(0.2)
    assert (await call("get_state_card", book="Main"))["brief"]["id"] == ended["result"]["brief"]
    assert "return" in (await call("get_review", book="Main", shock="QQQ=-10"))["benchmark"]
    digest = await call("auto_fin", topics="gold", window_hours=12, wait_seconds=120)
    assert (digest["status"], len(digest["notes"])) == ("completed", 1)
    refused = await client.call_tool("get_calls", {"book": "Other"})
    assert refused.is_error
    assert "The books are Main" in refused.content[0].text


def test_over_standard_input_with_no_worker(stocked):
    async def converse():
        command = StdioServerParameters(command=sys.executable, args=["-m", "desk", "mcp"], env=stocked.environment)
        async with Client(command) as client:
            await use_the_desk(client)

    run(converse())


def test_over_http_with_a_token(stocked):
    full, reader = (stocked.json("token", "create", *each)["token"] for each in (["full"], ["reader", "--read-only"]))

    async def converse(url, token, talk):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=180) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
        ):
            await talk(client)

    async def only_read(client):
        names = {tool.name for tool in (await client.list_tools()).tools}
        assert "get_state_card" in names
        assert not names & {"request_brief", "auto_fin", "pin"}
        assert (await client.call_tool("pin", {"book": "Main", "question": "Why?"})).is_error

    with stocked.serving() as server, httpx.Client(base_url=server.url, timeout=180) as plain:
        assert plain.post("/mcp", json={}).status_code == 401
        run(converse(server.url, full, use_the_desk))
        run(converse(server.url, reader, only_read))
        assert plain.get("/healthz").json() == {"status": "ok", "database": "ok", "worker": "ok"}
        digest = plain.post(
            "/auto_fin", json={"topics": "zebras", "wait_seconds": 120}, headers={"Authorization": f"Bearer {full}"}
        )
        assert digest.json()["status"] == "skipped"
