import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal
from threading import Event
from time import sleep

import pytest
from django.db import connection

from research.briefs.models import Brief
from research.core.errors import DeskError, RefusedError
from research.core.shapes import Shape
from researchers.engine import budget
from researchers.engine.changes import keep_limits
from researchers.engine.choice import current_model
from researchers.engine.loop import Assignment, converse
from researchers.engine.models import ChosenModel, Connection, Run, ToolUse, Turn
from researchers.engine.runs import open_run
from researchers.engine.tool import Tool
from researchers.engine.work import cancel
from tests.support.desks import make_book, write
from tests.support.models import Raw, calls, quiet_brief, says, shown

BRIEF = json.dumps({"why_it_matters": [{"text": "A quiet day."}]})


class Answer(Shape):
    """The answer."""

    word: str


def look_up(seen: list, symbol: str, days: int = 1) -> str:
    """Look a symbol up."""
    seen.append(symbol)
    return "<untrusted>\n" + "news " * 10 * days + "\n</untrusted>"


def running(**caps):
    run = open_run("brief", {})
    Run.objects.filter(pk=run.pk).update(status="running", **caps)
    return run


def ask(run, seen=None, task="", choice=None):
    tools = [Tool.of(look_up, [] if seen is None else seen)]
    return converse(run, choice or current_model(), Assignment("Answer.", "Go.", "submit", Answer, tools, task=task))


@pytest.mark.parametrize(
    "text",
    [
        f"Sure, here it is:\n```json\n{BRIEF}\n```\nAnything else?",
        f'<think>Maybe {{"ideas": 3}}?</think>{BRIEF}',
        f'Maybe {{"ideas": 3}}?</think>{BRIEF}',
        f'<tool_call>{{"name": "submit_brief", "arguments": {BRIEF}}}</tool_call>',
    ],
)
def test_json_is_found_behind_chatter_and_thinking(book, model, text):
    model.script(says(text))
    brief = write()
    assert ([point.text for point in brief.why_it_matters], brief.run.turns) == (["A quiet day."], 1)


@pytest.mark.parametrize("text", [BRIEF[:-9], "I cannot tell.", '{"error": "no key"}', "", '{"a":' + "[" * 5000])
def test_an_unusable_reply_gets_one_repair_and_then_fails(book, model, text):
    model.script(says(text))
    with pytest.raises(DeskError, match=r"even after a second try.*Try again"):
        write()
    assert (len(model.requests), Brief.objects.count()) == (2, 0)


@pytest.mark.parametrize("draft", [{}, {"ideas": []}, {"calls": [{"symbol": "ACME"}]}, {"what_moved": [{"text": ""}]}])
def test_a_brief_of_which_nothing_stands_gets_one_repair_and_then_offers_the_built_in_one(book, model, draft):
    model.script(calls("submit_brief", **draft))
    with pytest.raises(DeskError, match=r"nothing that could be published.*built-in brief"):
        write()
    assert (len(model.requests), Brief.objects.count(), Run.objects.get().status) == (2, 0, "failed")
    model.script(calls("submit_brief", **draft), quiet_brief())
    assert [point.text for point in write().why_it_matters] == ["A quiet day."]


def test_a_repeated_call_is_not_run_again_and_the_model_is_told_to_submit(db, model):
    seen = []
    model.script(calls("look_up", symbol="A", days=2), calls("look_up", days=2, symbol="A"))
    with pytest.raises(DeskError, match="did not call submit"):
        ask(running(), seen)
    assert (seen, len(model.requests)) == (["A"], 5)
    assert ["Submit now" in shown(request) for request in model.requests[1:3]] == [False, True]


def test_a_model_that_keeps_inventing_tools_is_stopped_early(db, model):
    model.script(calls("place_order"))
    with pytest.raises(DeskError, match="did not call submit"):
        ask(running())
    assert len(model.requests) == 6


def test_a_request_that_might_pass_the_cap_is_not_sent(db, model):
    run = running()
    budget.reserve(run, Decimal("4.90"))
    with pytest.raises(RefusedError, match=r"cap of \$5.00"):
        ask(run)
    assert model.requests == []


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": 0, "completion_tokens": 0}, {"prompt_tokens": -5}])
def test_a_reply_without_usage_is_charged_its_reservation(db, model, usage):
    model.usage = usage
    model.script(calls("submit", word="yes"))
    ask(running())
    turn = Turn.objects.get()
    assert turn.cost_usd == turn.reserved_usd > Decimal("0.80")


def test_an_unknown_price_is_asked_for(book, model):
    model.pose_as("compatible", "nobody-knows")
    with pytest.raises(RefusedError, match="DESK_MODEL_PRICE"):
        write()
    assert model.requests == []


def test_a_spent_budget_refuses_the_brief_until_midnight_but_not_the_built_in_one(book, model, set_wall_time):
    model.script(quiet_brief())
    set_wall_time("2026-03-02T23:59:00-06:00")
    budget.reserve(running(), Decimal(1)).run.turns.update(cost_usd=25)
    with pytest.raises(RefusedError, match="Today's budget"):
        write()
    assert (write(builtin=True).model, model.requests) == ("builtin", [])
    set_wall_time("2026-03-03T00:00:00-06:00")
    assert write().run.turns == 1


def test_no_caller_can_open_a_run_above_the_limits(db):
    run = open_run("deep", {}, cap_usd=Decimal(50))
    assert (run.cap_usd, run.turn_cap) == (5, 40)


def test_lowering_the_cap_binds_a_run_under_way(db, model):
    run = running()
    keep_limits({"run_cap_usd": Decimal("0.01")})
    with pytest.raises(RefusedError, match=r"cap of \$0.01"):
        ask(run)


def test_a_cancelled_run_sends_nothing_more(db, model):
    cancel(run := running())
    with pytest.raises(DeskError, match="cancelled"):
        ask(run)
    assert model.requests == []


@pytest.mark.parametrize("is_hung", [True, False])
def test_cancelling_frees_a_worker_that_waits_for_a_reply_or_a_retry(transactional_db, model, is_hung):
    run, asked, answer = running(), Event(), Event()

    def hang_or_refuse(request):
        asked.set()
        return answer.wait(120) and says("Late") if is_hung else Raw(429, headers={"Retry-After": 60})

    def work():
        try:
            ask(run)
        finally:
            connection.close()

    model.script(hang_or_refuse)
    with ThreadPoolExecutor() as pool:
        worker = pool.submit(work)
        asked.wait(60)
        cancel(run)
        assert "cancelled" in str(worker.exception(timeout=30))
    assert (Turn.objects.get().cost_usd > Decimal("0.5"), len(model.requests)) == (is_hung, 1)
    answer.set()
    for _ in range(600):
        if Turn.objects.get().finished_at:
            break
        sleep(0.05)
    assert Turn.objects.get().cost_usd == (Decimal("0.02") if is_hung else 0)


@pytest.mark.parametrize(
    ("effort", "cap", "limit"),
    [("low", 5, 16_000), ("", 5, 32_000), ("high", 5, 32_000), ("max", 5, 64_000), ("max", 2, 32_000)],
)
def test_the_reply_limit_grows_with_the_effort_inside_the_cap(db, model, effort, cap, limit):
    model.pose_as("anthropic", "claude-fable-5-1")
    model.script(calls("submit", word="yes"))
    ask(running(cap_usd=cap), choice=replace(current_model(), effort=effort))
    assert model.requests[0]["max_tokens"] == limit
    assert "Submit now" not in shown(model.requests[0])
    assert Turn.objects.get().reserved_usd <= cap


def test_conversations_in_threads_share_the_turn_cap(transactional_db, model):
    run = running(turn_cap=3)
    model.script(calls("submit", word="yes"))

    def in_thread(task):
        try:
            return ask(run, task=task).word
        except RefusedError as error:
            return str(error)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        ends = sorted(pool.map(in_thread, "abcd"))
    assert ends == ["The run has used its cap of 3 turns. Raise the turn cap in Settings.", "yes", "yes", "yes"]
    assert (len(model.requests), budget.spent_by(run)) == (3, Decimal("0.06"))


def test_a_model_that_only_talks_is_told_so(book, model):
    model.script(says("All is well."))
    with pytest.raises(DeskError, match="The reply was prose, not a call of submit_brief"):
        write()


def test_a_cap_that_went_on_replies_without_usage_says_so(db, model):
    model.usage, run = None, running(cap_usd=1)
    model.script(calls("submit", word="yes"))
    with pytest.raises(RefusedError, match="no token count for 2 requests"):
        [ask(run) for _ in range(3)]


def test_text_that_no_database_takes_is_still_kept(db, model):
    model.script(calls("look_up", symbol="A\0") | {"content": "a\0b \\u0000"}, calls("submit", word="yes"))
    assert ask(running()).word == "yes"
    assert Turn.objects.first().raw["content"] == "ab \\u0000"


def test_a_huge_tool_result_is_cut_to_the_window_with_its_boundary_closed(db, model):
    model.script(calls("look_up", symbol="A", days=40_000), calls("submit", word="yes"))
    ask(running(), choice=replace(current_model(), context_tokens=8000))
    assert len(ToolUse.objects.first().result) > 2_000_000
    assert model.sizes[1] < 8000 * 2.5
    assert "</untrusted>\n[The rest was cut" in shown(model.requests[1])


@pytest.fixture
def crowded_book(tape):
    names = [f"{first}{second}X" for first in "CDEFGH" for second in "ABCDEFGHIJ"]
    bars = [row for row in tape.tables["bars"] if row["symbol"] == "ACME" and "2024-05" <= row["date"] < "2024-05-16"]
    tape.tables["bars"] += [row | {"symbol": name} for name in names for row in bars]
    tape.tables["headlines"] += [
        {
            "published_at": "2024-05-15T10:00:00Z",
            "symbols": names[n % 60],
            "title": f"{names[n % 60]} stock: {' '.join(f'{n * word * 7919:x}' for word in range(1, 7))}",
            "url": f"https://news.example/{n}",
        }
        for n in range(1, 501)
    ]
    tape.save("bars", "headlines")
    return make_book(**dict.fromkeys(names, 10))


def test_a_small_window_gets_a_shorter_dossier_and_the_brief_says_so(crowded_book, model):
    def small_server(request):
        if len(json.dumps(request)) / 3 > 8000:
            return Raw(400, {"error": {"message": "This model's maximum context length is 8000 tokens."}})
        return quiet_brief()

    model.script(small_server)
    learnt = write()
    small = Connection.objects.create(provider="llamacpp", name="local", url=current_model().url, context_tokens=8000)
    ChosenModel.objects.create(connection=small)
    told = write()

    assert (learnt.run.turns, told.run.turns) == (2, 1)
    for brief in (learnt, told):
        assert "context window of 8,000 tokens" in brief.gaps[-1]
        assert "smaller names" in brief.gaps[-1]
    assert "smaller names" in shown(model.requests[-1]).partition("## Left out")[2]
    assert model.sizes[-1] / 3 + model.requests[-1]["max_tokens"] <= 8000


def test_a_small_book_fits_the_default_window_of_ollama(book, model):
    model.pose_as("ollama", "local")
    model.script(quiet_brief())
    assert write().run.cost_usd == 0
    assert "ACME (" in shown(model.requests[0])


def test_a_window_that_nothing_fits_is_named(book, model):
    model.script(Raw(400, {"error": {"message": "exceeds the available context size", "n_ctx": 1024}}))
    with pytest.raises(DeskError, match=r"window of 1,024 tokens.*larger window"):
        write()
    assert len(model.requests) == 1
