from datetime import date

import pytest

from desk.actions import book_edits
from desk.actions.review import ReviewRequest, review_book
from research.facts.fact import NoFactError
from research.facts.known import Facts
from research.language.periods import Period
from research.market.clock import market_now
from tests.support.desks import go_to, make_book

APRIL = Period.between(date(2024, 4, 1), date(2024, 4, 30))


@pytest.fixture
def facts(tape):
    tape.closes("ACME", {"2024-03-28": "100", "2024-04-15": "150", "2024-04-30": "120", "2024-05-14": "110"})
    tape.closes("BOLT", {"2024-03-28": "50", "2024-04-15": "50", "2024-04-30": "40", "2024-05-14": "40"})
    tape.closes("SPY", {"2024-03-28": "500", "2024-04-30": "525"})
    go_to("2024-03-01")
    book = make_book(cash=2000, ACME=100, BOLT=-40)
    go_to("2024-05-02")
    book_edits.set_cash(book_edits.CashChange(book="Main", amount=3000, currency="USD"))
    go_to("2024-05-15")
    review_book(ReviewRequest(book="Main"))
    return Facts(market_now(), book)


def test_each_figure_of_a_past_period_is_a_fact(facts):
    expected = {
        ("return", None): 0.24,
        ("benchmark_return", None): 0.05,
        ("excess_return", None): 0.19,
        ("gain", None): 2400,
        ("value", None): 12_400,
        ("drawdown", None): 12_400 / 15_000 - 1,
        ("gross_exposure", None): 13_600 / 12_400,
        ("short_amount", None): 1600,
        ("gain", "BOLT"): 400,
        ("return", "BOLT"): 0.2,
        ("contribution", "ACME"): 0.2,
        ("weight", "ACME"): 12_000 / 12_400,
    }
    found = {(key, name): facts.require(key, *[name] * bool(name), period=APRIL) for key, name in expected}
    assert {key: float(fact.value) for key, fact in found.items()} == pytest.approx(expected)


def test_risk_is_the_reviews_and_what_is_not_known_is_said(facts):
    shown = review_book(ReviewRequest(book="Main")).risk
    assert [float(facts.require(key).value) for key in ("beta", "volatility")] == [shown.beta, shown.volatility]
    assert float(facts.require("risk_share", "ACME").value) == shown.shares[0].share
    with pytest.raises(NoFactError, match="lacks the prices"):
        facts.require("return", period=Period.between(date(2020, 1, 1), date(2024, 4, 30)))
    with pytest.raises(NoFactError, match="did not hold"):
        facts.require("gain", "QQQ", APRIL)
