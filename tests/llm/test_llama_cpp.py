"""The three wire formats against a real llama.cpp server. Opt-in: see docs/models.md."""

import os

import pytest

from researchers.engine.llm.connect import adapter_for
from researchers.engine.llm.types import ModelChoice, Reply, Say, TooLongError, ToolSpec

ADDRESS = os.environ.get("DESK_TEST_LLAMA_URL", "").rstrip("/")
pytestmark = pytest.mark.skipif(not ADDRESS, reason="DESK_TEST_LLAMA_URL is not set")
PRICE = ToolSpec("price", "A stock's price.", {"type": "object", "properties": {"symbol": {"type": "string"}}})
# A tiny model does not call tools unprompted, so an earlier call is given to it in each format.
CALLS = {
    "anthropic": [{"type": "tool_use", "id": "call_1", "name": "price", "input": {}}],
    "openai": [{"type": "function_call", "call_id": "call_1", "name": "price", "arguments": "{}"}],
    "llamacpp": {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": "call_1", "type": "function", "function": {"name": "price", "arguments": "{}"}}],
    },
}


@pytest.fixture(params=CALLS)
def adapter(request):
    return adapter_for(ModelChoice(request.param, "local", ADDRESS + ("" if request.param == "anthropic" else "/v1")))


def test_a_reply_is_read_and_taken_back(adapter):
    transcript = [Say("Name a colour.")]
    first = adapter.send("Be brief.", transcript, [PRICE], 16)
    second = adapter.send("Be brief.", [*transcript, first, Say("And another?")], [PRICE], 16)
    assert first.text and second.text
    assert 0 < first.usage.output_tokens <= 16
    assert second.usage.input_tokens > first.usage.input_tokens


def test_a_tool_result_reaches_the_model(adapter):
    asked = [Say("What is ACME's price?"), Reply("", [], None, "done", CALLS[adapter.choice.provider])]
    short, long = (
        adapter.send("Be brief.", [*asked, Say(results={"call_1": "101 " * n})], [PRICE], 16) for n in (1, 9)
    )
    assert long.usage.input_tokens > short.usage.input_tokens


def test_a_prompt_that_is_too_long_names_the_window(adapter):
    with pytest.raises(TooLongError) as caught:
        adapter.send("Be brief.", [Say("word " * 20_000)], [], 16)
    assert 0 < caught.value.window < 20_000
