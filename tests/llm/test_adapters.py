from decimal import Decimal
from threading import Event

import genai_prices
import pytest

from desk.actions.briefs import BriefRequest, write_brief
from research.briefs.models import Brief
from research.core.errors import DeskError
from researchers.engine import requests
from researchers.engine.llm import wire
from researchers.engine.llm.connect import adapter_for
from researchers.engine.llm.presets import PRESETS
from researchers.engine.llm.prices import has_price
from researchers.engine.llm.types import ModelChoice, ModelError, Say, TooLongError
from researchers.engine.models import Turn
from tests.support.desks import write
from tests.support.models import Raw, calls, quiet_brief, ref_of, says, scripted_model

# The provider, a model, and where genai-prices lists it.
PROVIDERS = [
    ("anthropic", "claude-fable-5-1", "anthropic"),
    ("openai", "gpt-6.2-sol", "openai"),
    ("openrouter", "anthropic/claude-fable-5.1", "openrouter"),
    ("gemini", "gemini-3.8-flash", "google"),
    ("deepseek", "deepseek-flash", "deepseek"),
    ("llamacpp", "local", None),
]
each_api = pytest.mark.parametrize("provider", ["anthropic", "openai", "compatible"])


def send(model, provider, effort=""):
    model.pose_as(provider, "some-model")
    choice = ModelChoice(provider, "some-model", model.environment["DESK_MODEL_URL"], "sk-test-secret", effort)
    return adapter_for(choice).send("Be brief.", [Say("Hello")], [], 100)


@pytest.mark.parametrize(("provider", "name", "price_list"), PROVIDERS)
def test_the_same_brief_passes_through_each_provider_at_the_listed_price(tape, book, model, provider, name, price_list):
    tape.headline("2024-05-15T10:00:00Z", "Acme Rockets wins a $40 million launch contract")
    model.pose_as(provider, name)
    cached = {"cached_tokens": 6000, "cache_write_tokens": 1500}
    model.usage = {"prompt_tokens": 8000, "completion_tokens": 500, "prompt_tokens_details": cached}

    def submit(amount):
        point = {"text": f"Acme won a ${amount} million contract.", "symbols": ["ACME"]}
        return lambda request: calls("submit_brief", what_moved=[point | {"sources": [ref_of(request, "wins")]}])

    model.script(calls("get_quotes", symbols=["SPY"]), submit(45), submit(40))
    brief = write()

    assert ([point.text for point in brief.what_moved], brief.warnings) == (["Acme won a $40 million contract."], [])
    # A tool call, a draft, its repair and the second reading.
    assert (brief.run.turns, brief.run.input_tokens, set(model.keys)) == (4, 32_000, {"sk-test-secret"})
    usage = genai_prices.Usage(input_tokens=8000, output_tokens=500, cache_read_tokens=6000, cache_write_tokens=1500)
    each = genai_prices.calc_price(usage, name, provider_id=price_list).total_price if price_list else 0
    assert brief.run.cost_usd == 4 * round(each, 8)
    if provider == "anthropic":
        assert each == Decimal("0.05025")  # 500 at $10, 6,000 at $0.25, 1,500 at $12.50 and 500 at $50 a million.
    if provider == "openrouter":
        assert "cache_control" in model.requests[-1]["messages"][-1]["content"][0]


@pytest.mark.parametrize(
    ("provider", "field", "value"),
    [
        ("anthropic", "output_config", {"effort": "low"}),
        ("openai", "reasoning", {"effort": "low"}),
        ("deepseek", "reasoning_effort", "low"),
    ],
)
def test_effort_is_sent_only_when_chosen(model, provider, field, value):
    model.script(says("Hi"))
    assert send(model, provider, "low").text == send(model, provider).text == "Hi"
    assert [request.get(field) for request in model.requests] == [value, None]


@each_api
@pytest.mark.parametrize(
    ("reply", "words", "retry", "billed"),
    [
        (Raw(401, {"error": {"message": "Incorrect key sk-test-secret"}}), "refused the key.*Settings", False, False),
        (Raw(400, [{"error": {"message": "API key not valid."}}]), "refused the key", False, False),
        (Raw(429, {"error": {"code": "insufficient_quota"}}), "out of credit", False, False),
        (Raw(429, "Slow down"), "limiting the rate.*Wait.*Slow down", True, False),
        (Raw(529, "<h1>Overloaded</h1>"), "overloaded.*Try again later.*“Overloaded”", True, False),
        (404, "does not know some-model", False, False),
        (Raw(400, {"error": {"message": "Bad: sk-test-secret"}}), r"Bad: \[key\]", False, False),
        (Raw(200, "<html>Welcome</html>"), "not a model's reply.*/v1", False, True),
        (Raw(200, {"choices": []}), "not a model's reply", False, True),
        (Raw(None), "broke before the reply", True, True),
    ],
)
def test_a_failure_names_its_cause_and_remedy(model, provider, reply, words, retry, billed):
    model.script(reply)
    with pytest.raises(ModelError, match=words) as caught:
        send(model, provider)
    assert (caught.value.retry, caught.value.billed, len(model.requests)) == (retry, billed, 1)
    assert "sk-test" not in str(caught.value)


@each_api
def test_a_time_out_is_charged_and_not_repeated(model, provider, monkeypatch):
    monkeypatch.setattr(wire, "TIMEOUT", 0.05)
    given_up = Event()
    model.script(lambda request: given_up.wait(30) and says("Late"))
    with pytest.raises(ModelError, match="did not answer in time") as caught:
        send(model, provider)
    given_up.set()
    assert (caught.value.retry, caught.value.billed) == (False, True)


@each_api
def test_a_server_that_is_down_costs_nothing(provider):
    with scripted_model() as stopped:
        pass
    with pytest.raises(ModelError, match="could not be reached") as caught:
        send(stopped, provider)
    assert not caught.value.billed


@each_api
def test_the_key_does_not_follow_a_redirect(model, provider):
    with scripted_model() as other:
        model.script(Raw(307, headers={"Location": f"http://127.0.0.1:{other.server_port}/v1/messages"}))
        with pytest.raises(ModelError, match="redirects"):
            send(model, provider)
        assert other.requests == []


@pytest.mark.parametrize(
    ("error", "window"),
    [
        ({"message": "prompt is too long: 210000 tokens > 200000 maximum"}, 200_000),
        ({"message": "This model's maximum context length is 8192 tokens. You asked for 9000."}, 8192),
        ({"message": "It exceeds the available context size", "n_prompt_tokens": 9000, "n_ctx": 4096}, 4096),
        ({"message": "Too much.", "code": "context_length_exceeded"}, None),
    ],
)
def test_the_window_is_read_from_a_refusal(model, error, window):
    model.script(Raw(400, {"error": error}))
    with pytest.raises(TooLongError) as caught:
        send(model, "compatible")
    assert caught.value.window == window


@each_api
def test_a_refusal_and_a_cut_off_call_store_no_brief(book, model, provider):
    model.pose_as(provider, "some-model", "1/1")
    model.script(says("") | {"finish_reason": "content_filter"})
    with pytest.raises(DeskError, match="refused to answer"):
        write()
    model.script(says("") | {"finish_reason": "length"}, quiet_brief() | {"finish_reason": "length"})
    with pytest.raises(DeskError, match="cut off"):
        write()
    assert (Brief.objects.count(), len(model.requests)) == (0, 3)


def test_a_wrong_key_fails_the_run_and_costs_nothing(book, model):
    model.script(401)
    with pytest.raises(DeskError, match=r"refused the key.*DESK_MODEL_KEY"):
        write_brief(BriefRequest(book="Main"))
    assert (Brief.objects.count(), [turn.cost_usd for turn in Turn.objects.all()]) == (0, [0])


def test_a_passing_failure_is_retried_after_the_wait_that_was_asked_for(book, model, monkeypatch):
    waits = []
    monkeypatch.setattr(requests, "pause", lambda run, seconds: waits.append(seconds))
    model.script(Raw(429, headers={"Retry-After": 7}), 503, quiet_brief())
    assert (write().run.cost_usd, waits) == (Decimal("0.02"), [7, 4])
    model.script(500)
    with pytest.raises(DeskError, match="failing"):
        write()
    assert len(model.requests) == 6


def test_a_bare_server_is_understood(book, model):
    call = {"function": {"name": "get_quotes", "arguments": {"symbols": ["SPY"]}}}
    model.script(Raw(200, {"choices": [{"message": {"tool_calls": [call, call]}}]}), quiet_brief())
    assert write().run.turns == 2
    assert "SPY" in Turn.objects.first().tool_uses.first().result


def test_what_only_some_providers_report_is_counted(model):
    model.script(says("Hi"))
    model.usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 115, "cost": 0.25}
    assert send(model, "openrouter").usage.reported_cost == Decimal("0.25")
    usage = send(model, "gemini").usage
    assert (usage.output_tokens, usage.reported_cost) == (105, None)
    model.script(Raw(200, {"error": {"code": 429, "message": "Busy upstream"}}))
    with pytest.raises(ModelError, match="Busy upstream"):
        send(model, "openrouter")


@pytest.mark.parametrize(
    ("reported", "cost"),
    [
        ({"cost": 0.0125, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.25}}, "0.2625"),
        ({"cost": 0, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.25}}, "0.25"),
        ({"cost": 0.25, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.25}}, "0.25"),
        ({"cost": 0.0125, "is_byok": True}, "0.02"),  # The fee alone is not believed, so the price decides.
    ],
)
def test_openrouter_with_the_users_own_provider_key_costs_the_fee_and_the_providers_bill(book, model, reported, cost):
    model.pose_as("openrouter", "some-model", "10/50")
    model.usage |= reported
    model.script(quiet_brief())
    assert write().run.cost_usd == Decimal(cost)


def test_gemini_is_given_the_wait_that_its_body_asks_for(book, model, monkeypatch):
    waits = []
    monkeypatch.setattr(requests, "pause", lambda run, seconds: waits.append(seconds))
    model.pose_as("gemini", "gemini-3.8-flash")
    model.script(429, quiet_brief())
    assert (write().run.turns, waits) == (2, [27])


@pytest.mark.parametrize("reason", ["content_filter", "content_filter: PROHIBITED_CONTENT", "RECITATION"])
def test_a_refusal_by_gemini_is_told_as_one_and_charged_by_its_tokens(book, model, reason):
    model.pose_as("gemini", "some-model", "10/50")
    model.script(says("") | {"finish_reason": reason})
    with pytest.raises(DeskError, match="refused to answer"):
        write()
    assert Turn.objects.get().cost_usd == Decimal("0.02")


def test_after_a_malformed_call_gemini_is_asked_again_and_keeps_its_repair(book, model):
    model.pose_as("gemini", "gemini-3.8-flash")
    malformed = {"role": "assistant", "finish_reason": "function_call_filter: MALFORMED_FUNCTION_CALL"}
    model.script(malformed, calls("submit_brief"), quiet_brief())
    assert write().run.turns == 3
    assert "malformed" in model.requests[1]["messages"][-1]["content"]
    model.script(malformed)
    with pytest.raises(DeskError, match="did not call submit_brief properly in 6 turns"):
        write()


def test_ollama_is_told_not_to_think_and_a_reply_that_its_window_cuts_names_the_window(book, model):
    model.pose_as("ollama", "qwen")
    model.script(quiet_brief())
    assert (write().run.turns, model.requests[0]["reasoning_effort"]) == (1, "none")
    model.script(says("{") | {"finish_reason": "length"})
    with pytest.raises(DeskError, match=r"window of 4,096 tokens.*OLLAMA_CONTEXT_LENGTH"):
        write()


def test_every_suggested_model_has_a_listed_price():
    suggested = [ModelChoice(provider, name) for provider, preset in PRESETS.items() for name in preset.models]
    assert [choice.id for choice in suggested if not has_price(choice)] == []
    assert PRESETS["deepseek"].models[0] == "deepseek-flash"
