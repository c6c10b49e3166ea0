import csv
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from research.core.errors import InputError
from research.facts import Facts
from researchers.consult.reader import clean_question, read_question
from researchers.consult.routing import route
from tests.support.desks import instant


@pytest.fixture
def routed(db):
    facts = Facts(instant("2024-06-03"))
    return lambda question: route(read_question(clean_question(question), facts), facts)


def share_right(routed, path):
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return sum((routed(row["question"]).agent or "null") == row["agent"] for row in rows) / len(rows)


ROUTES = {
    "Summarize the latest Q2 conference call for TCS": "conference_call",
    "What's the EPS for RELIANCE in FY2024?": "financial_statements",
    "Any breaking news about ADANIPORTS?": "news",
    "Tell me the weather in Mumbai today": "off_topic",
    "Summarize the call and give EPS for the quarter": "two_tasks",
    "Show me the balance sheet": "no_company",
    "how was Apple's Q2?": "conference_call",
    "Apple's Q2 revenue": "financial_statements",
    "Apple's revenue from the 10-K": "financial_statements",
    "What does Apple's 10-K say about revenue recognition?": "company_disclosures",
    "Apple's price to earnings": "financial_statements",
    "latest price of Zorbit": "market_data",
    "Where is the S&P 500?": "market_data",
    "What did Apple's CFO say about revenue and margins?": "conference_call",
    "Apple revenue and margins on the last call": "conference_call",
    "What did Microsoft say about Nvidia on its call?": "conference_call",
    "What did Apple's CFO say about margins, and its stock price": "two_tasks",
    "any news on AI": "no_company",
    "Apple and Microsoft revenue": "several_companies",
    "Should I buy Apple?": "opinion",
    "Apple's revenue in 2031": "opinion",
    "What forecast did Apple give on the call?": "conference_call",
    "Apple's EPS for Q5": "which_period",
    "Apple's close on 03/04/2024": "which_period",
    "tata share price": "which_company",
    "show me all the revenue for it now": "no_company",
    "SHOW ME ALL THE REVENUE FOR IT NOW": "no_company",
    "What is the price of NOW?": "market_data",
    "how is my portfolio doing": "portfolio",
    "What is my biggest risk?": "portfolio",
    "Is Nvidia expensive?": "valuation",
    "How many analysts rate Apple a buy?": "valuation",
    "The Russell 2000's price": "market_data",
    "nvidia": "no_task",
}


def test_the_rules(routed):
    assert {each: routed(each).agent or routed(each).cause for each in ROUTES} == ROUTES


def test_a_comparison_says_that_it_is_cross_company(routed):
    routing = routed("Compare Apple and Microsoft revenue")
    assert routing.agent == "financial_statements"
    assert "cross-company" in routing.reason


def test_a_period_is_normalised_only_when_certain(routed):
    assert routed("apple eps second quarter of fiscal 24").reason.endswith("for Q2 FY2024.")
    assert routed("apple price in march 2023").reason.endswith("for 1 Mar 2023 to 31 Mar 2023.")
    assert "20" not in routed("apple eps for Q2").reason
    assert "FY" not in routed("apple eps for Q2 2024").reason
    assert routed("3M's stock price").reason == "This asks for the market data of 3M."


@pytest.mark.parametrize(("question", "message"), [(" \n\u200b", "empty"), ("x" * 2001, "at most 2,000")])
def test_an_empty_or_long_question_gets_a_message(question, message):
    with pytest.raises(InputError, match=message):
        clean_question(question)


_PIECES = "apple|NOW|'s|$|^|(|)|and|,|&|q &|fy|99|0000|Q2|eps|price|999 years|feb 30|10-K|call|Inc.|news|ß|İ|台积电|-|."


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(st.lists(st.sampled_from(_PIECES.split("|")), min_size=1, max_size=12), st.sampled_from(["", " "]))
def test_any_text_gets_a_reason_on_one_line(routed, pieces, gap):
    routing = routed(gap.join(pieces))
    assert len(routing.reason.splitlines()) == 1
    assert bool(routing.agent) != bool(routing.cause)


def test_casually_typed_questions(routed):
    assert share_right(routed, Path(__file__).with_name("plain_questions.tsv")) >= 0.95


def test_public_questions(routed, test_data):
    assert share_right(routed, test_data / "questions" / "questions.tsv") >= 0.99
