import pytest

from desk.actions import consult
from research.core.errors import DeskError
from researchers.engine.models import Run
from tests.support.desks import make_book
from tests.support.models import calls, ref_of, says, shown


def test_the_model_words_the_answer_and_the_table_stays(acme, model, ask):
    def answer(request):
        point = {"text": "EPS was $4.00 in FY2023, up 25%.", "sources": [ref_of(request, "diluted EPS for")]}
        return calls("submit_answer", points=[point])

    model.script(answer)
    out = ask("ACME EPS in FY2023")
    assert out.answer.splitlines()[2].startswith("EPS was $4.00 in FY2023, up 25%. [1]")
    assert "| Diluted EPS" in out.answer
    assert (out.warnings, len(model.requests)) == ([], 1)


def test_invented_figures_and_sources_are_caught_after_one_try_at_repair(acme, model, ask):
    point = {"text": "EPS was $9.99, see https://invented.example/a.", "sources": ["S99"]}
    model.script(calls("submit_answer", points=[point]))
    out = ask("ACME EPS in FY2023")
    assert "$9.99" not in out.answer
    assert "invented.example" not in out.answer
    assert {each.code for each in out.warnings} == {"dropped_source", "contradicted_claim"}
    assert len(model.requests) == 2


def test_a_passage_from_a_tool_can_be_cited(acme, model, ask):
    def answer(request):
        point = {"text": "The CFO put tariffs at $5 million.", "sources": [ref_of(request, "Tariffs will cost")]}
        return calls("submit_answer", points=[point])

    model.script(calls("get_call_passages", symbol="ACME", about="CFO tariffs"), answer)
    out = ask("Summarize ACME's call")
    assert "Tariffs will cost" not in shown(model.requests[0])
    assert (out.sources[0].title, out.warnings) == ("ACME Q2 FY2024 earnings call, Q&A: James Okafor, CFO", [])


def test_the_model_is_not_asked_what_the_rules_or_an_empty_record_settle(acme, model, ask):
    assert consult.route_question("ACME revenue").agent == "financial_statements"
    assert ask("Show me the balance sheet").status == "needs_reply"
    assert "no filed revenue" in ask("BOLT revenue").answer
    assert model.requests == []


def test_the_model_routes_what_the_rules_cannot(acme, model):
    model.script(calls("submit_route", agent="news", reason="News."))
    assert consult.route_question("$ACME: yay or nay with the unions").agent == "news"
    assert Run.objects.with_totals().get().cost_usd > 0


@pytest.mark.parametrize("reply", [calls("submit_route", agent="oracle", reason="x"), says("news"), 400])
def test_an_invalid_route_leaves_the_question_of_the_rules(acme, model, reply):
    model.script(reply)
    routed = consult.route_question("$ACME: yay or nay with the unions")
    assert (routed.agent, routed.reason[:19]) == (None, "What would you like")


def test_the_model_cannot_route_a_question_with_no_company(acme, model):
    model.script(calls("submit_route", agent="financial_statements", reason="Surely Apple."))
    assert consult.route_question("the board, generally speaking").reason.startswith("For which company")


def test_the_reason_of_a_model_is_one_sentence_with_no_link(acme, model):
    model.script(calls("submit_route", agent=None, reason="Do you mean\nhttps://x.example/a today? Or not."))
    reason = consult.route_question("$ACME: yay or nay with the unions").reason
    assert reason == "Do you mean an address at x[.]example today?"


def test_a_failed_model_is_never_replaced_silently(acme, model, ask):
    model.script(400)
    with pytest.raises(DeskError):
        ask("ACME EPS in FY2023")
    assert "Built-in, with no model" in ask("ACME EPS in FY2023", builtin=True).answer


def test_what_the_rules_cannot_read_goes_to_the_model_with_its_tools(acme, model, ask):
    make_book(ACME=10, cash=500)
    point = {"text": "The book's cash is $500."}
    model.script(calls("get_facts", subjects=["the book"], metrics=["cash"]), calls("submit_answer", points=[point]))
    out = ask("Is anything lying idle for a rainy day?")
    assert (out.status, out.warnings) == ("answered", [])
    assert "The book's cash is $500." in out.answer


def test_the_model_may_still_find_a_question_off_topic(acme, model, ask):
    model.script(calls("submit_answer", off_topic=True))
    assert (ask("how tall do giraffes get").status, len(model.requests)) == ("declined", 1)
