import json
from datetime import date
from decimal import Decimal

import pytest

from desk.actions.consult import QuestionIn, ask
from research.core.errors import InputError
from research.facts import NoFactError, Unit, catalog
from research.facts.arithmetic import calculated
from research.facts.changes import growth
from research.facts.vocabulary import reading_of
from research.language.periods import Period
from research.reports.figure_check import judge_figures
from researchers.engine.tools.catalog import desk_tools
from researchers.engine.tools.context import ToolContext


def asked(facts, metric, words, symbol="ACME"):
    return facts.require(metric, symbol, *reading_of(words, facts).periods)


def tool(context, name, arguments):
    return next(each for each in desk_tools(context) if each.spec.name == name).call(json.dumps(arguments))


def test_a_period_picks_the_right_figure(facts):
    cases = [
        ("change", "YTD", "0.5"),
        ("change", "since 1 March", "-0.25"),
        ("close", "at the end of 2023", "60"),
        ("close", "on Sunday", "98"),
        ("high", "in March", "120"),
        ("revenue", "Q2 FY2023", "240e6"),
        ("revenue", "Q4 FY2023", "280e6"),
        ("revenue", "calendar Q1 2024", "300e6"),
        ("revenue", "the first half of fiscal 2024", "580e6"),
        ("revenue", "the past 12 months", "1120e6"),
        ("revenue", "last year", "1000e6"),
        ("gross_margin", "the past 12 months", "0.4"),
        ("assets", "the September 2023 quarter", "2000e6"),
        ("price_to_earnings", "", "18"),
    ]
    assert [case for case in cases if asked(facts, *case[:2]).value != Decimal(case[2])] == []


def test_no_other_figure_stands_in_and_the_desk_says_why(facts):
    for metric, words, symbol, why in [
        ("revenue", "Q3 FY2024", "ACME", "no revenue of Acme Rockets for Q3 FY2024"),
        ("revenue", "", "BOLT", "no filed revenue of Boltworks"),
        ("close", "16 May 2024", "ACME", "No close is known for 16 May 2024"),
        ("close", "in 2021", "ACME", "no close of Acme Rockets for 31 Dec 2021"),
        ("record_high", "", "ACME", "do not go back far enough"),
        ("weight", "", "SPY", "does not hold"),
    ]:
        with pytest.raises(NoFactError, match=why):
            asked(facts, metric, words, symbol)


def test_a_fact_knows_its_growth_and_its_sources(facts):
    assert growth(facts, facts.get("revenue", "ACME")).shown == "+25.0%"
    titles = [each.title for each in facts.get("price_to_earnings", "ACME").citations()]
    assert [title.split(" to ")[0].split(" filed")[0] for title in titles] == ["ACME daily prices", "ACME 10-Q"]


def test_an_earlier_p_e_uses_only_what_was_filed_by_then(facts):
    assert facts.get("price_to_earnings", "ACME", Period.on(date(2023, 12, 29))).value == 60 / Decimal(4)


def test_the_tools_give_facts_and_a_sum_on_them_is_confirmed(facts):
    context, claim = ToolContext(facts.now, facts.book), "A 15% fall in Acme is a hit of $13,500."
    shown = tool(context, "get_facts", {"subjects": ["ACME", "the book"], "metrics": ["value"]})
    assert shown.splitlines() == [
        "F1 ACME: Acme Rockets, value, Tue 14 May: $90,000",
        "F2 The book, value, Tue 14 May: $100,000",
    ]
    assert judge_figures(claim, context.facts)[1].verdict == "unconfirmed"
    assert "−$13,500" in tool(context, "calculate", {"expression": "F1 * -0.15", "label": "loss in a 15% fall"})
    assert judge_figures(claim, context.facts)[1].verdict == "confirmed"
    assert "90.00%" in tool(context, "calculate", {"expression": "f1/f2", "label": "share"})


def test_a_sum_cannot_overrule_a_fact(facts):
    context = ToolContext(facts.now, facts.book)
    tool(context, "get_facts", {"subjects": ["ACME"], "metrics": ["close"]})
    tool(context, "calculate", {"expression": "F1 * 2", "label": "close"})
    assert judge_figures("Acme closed at $180 on Tuesday.", context.facts)[0].verdict == "contradicted"


def test_get_facts_takes_plain_words_and_refuses_what_it_cannot_read(facts):
    for arguments, answer in [
        ({"metrics": ["Gross margin"], "period": "FY2023"}, "gross margin, FY2023 (to 30 Sep 2023): 40.00%"),
        ({"metrics": ["mojo"]}, "“mojo” is no metric. These are: "),
        ({"metrics": ["close"], "period": "the good old days"}, "is not one period"),
        ({"metrics": ["close"], "period": "3/4/2024"}, "3/4/2024"),
    ]:
        assert answer in tool(ToolContext(facts.now), "get_facts", {"subjects": ["Acme"], **arguments})


def test_a_sum_with_no_meaning_is_refused(facts):
    for expression in ["2 + 2", "F9", "F1 + F2", "F1 * F1", "F1 / 0", "F1 ** 99", "open('x')", "(", "F1*1e99"]:
        with pytest.raises(InputError):
            calculated(expression, "x", {"F1": facts.get("value"), "F2": facts.get("weight", "ACME")})


@pytest.fixture
def a_new_metric(monkeypatch):
    monkeypatch.setattr(catalog, "_DECLARED", dict(catalog.all_metrics()))

    @catalog.metric("round_lot", "price of a round lot", Unit.MONEY, "round lot, round lot price")
    def _round_lot(query):
        close = query.other("close")
        yield query.fact(100 * close.value, close.when, currency=close.currency, inputs=(close,))


def test_one_declaration_reaches_the_tools_consult_and_the_check(a_new_metric, facts):
    assert "was $9,000" in ask(QuestionIn(question="what is acme's round lot?")).answer
    assert "$9,000" in tool(ToolContext(facts.now), "get_facts", {"subjects": ["ACME"], "metrics": ["round lot"]})
    found = [judge_figures(f"Acme's round lot price is ${size}.", facts)[0].verdict for size in ("9,000", "5,200")]
    assert found == ["confirmed", "contradicted"]
