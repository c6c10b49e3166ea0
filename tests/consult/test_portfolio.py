"""ACME: 100 long, from $80 to $100. BOLT: 50 short, from $80 to $60. With $3,000 of cash the book is worth $10,000."""

import pytest

from tests.support.desks import make_book


@pytest.fixture
def book(acme):
    acme.closes("ACME", {"2024-04-30": 90, "2024-05-13": 125, "2024-05-14": 100})
    acme.closes("BOLT", {"2024-04-30": 50, "2024-05-13": 50, "2024-05-14": 60})
    acme.closes("SPY", {"2024-04-30": 500, "2024-05-14": 510})
    acme.headline("2024-05-14T15:00:00Z", "Acme Rockets shares plunge after regulator grounds its fleet")
    acme.headline("2024-05-14T22:00:00Z", "Acme Rockets shares fall after hours as its chief resigns")
    return make_book(cash=3000, ACME=100, BOLT=-50)


def test_questions_about_the_book(book, wrong):
    expected = {
        "what's my book worth": "$10,000",
        "How much cash do I have?": "was $3,000",
        "how much have I made on my BOLT short?": "gain on cost on Tue 14 May was +$1,000",
        "how many shares of acme do I own": "holds 100 shares",
        "what did I pay for ACME": "$80.00",
        "biggest position": "(ACME) has the largest weight in the book on Tue 14 May: 100.0%",
        "my exposure to industrials": "was $10,000",
        "what's my gross exposure": "was 130.0%",
        "my p&l yesterday": "was -$3,000",
        "worst performer this month": "(BOLT) has the lowest return",
        "which of my names are down this month": "for 1 of 2: BOLT",
        "how am I doing versus the S&P this month?": "2.0%",
        "what if ACME drops 20%": "change the book by -$2,000, or -20.0% of its net value",
        "what if ACME drops 20% > what about 5%?": "change the book by -$500",
        "What is my biggest risk?": "Acme Rockets is the largest single risk",
        "my exposure to China": "No sector or industry of the book is called “China”",
        "ACME price > how much of it do I own?": "holds 100 shares",
        "my p&l this month > and yesterday?": "was -$3,000",
        "How big is ACME as a percent of the book after yesterday's drop?": "was 100.0%",
        "How bad was yesterday for us, in dollars?": "was -$3,000",
        "gross exposure in dollars, longs plus shorts": "$13,000",
        "Say I sell half my ACME. How much does that raise?": "comes to $5,000",
        "What am I short?": "Boltworks (BOLT)",
        "Which holding has my biggest unrealized loss?": "the lowest gain on cost",
        "NAV this morning?": "value on Tue 14 May was $10,000",
        "what's the whole account worth, cash included?": "value on Tue 14 May was $10,000",
        "What would it cost to buy back the BOLT short?": "at the last close comes to $3,000",
        "BOLT gets a bid and goes to $90. What do I lose?": "change the book by -$1,500",
        "Say BOLT gets a bid and jumps 10%. How many dollars do I lose?": "change the book by -$300",
        "How much money did ACME make us yesterday?": "-$2,500",
        "how many dollars did we lose yesterday?": "was -$3,000",
    }
    assert wrong(expected) == {}


def test_a_move_is_explained_only_by_what_came_before_its_close(book, ask):
    for question in ("Why did ACME fall yesterday?", "Why is my book down?"):
        answer = ask(question).answer
        assert "regulator grounds its fleet" in answer
        assert "chief resigns" not in answer
    assert "Acme Rockets (-$2,500) and Boltworks (-$500)" in answer


def test_the_move_meant_may_be_the_longer_one(tape, ask):
    tape.closes("ACME", {"2024-05-09": 70, "2024-05-10": 60, "2024-05-13": 55, "2024-05-14": 56})
    answer = ask("Why is ACME down so much?").answer
    assert "over 5 sessions to Tue 14 May" in answer
    assert "on Thu 9 May, and no news that the desk has explains it" in answer


def test_with_several_books_the_desk_asks_which(book, ask):
    make_book("Other", cash=7)
    assert ask("How much cash do I have?").choices == ["Main", "Other"]
    assert "was $7." in ask("How much cash do I have?", "other").answer


def test_advice_is_declined_and_the_facts_are_given(book, ask):
    out = ask("Should I buy ACME?")
    assert (out.agent, out.status) == (None, "declined")
    assert "gives no opinions" in out.answer
    assert "was 20.0x" in out.answer


def test_a_multiple_is_set_against_its_own_history(book, ask):
    out = ask("Is ACME expensive?")
    assert (out.agent, out.warnings) == ("valuation", [])
    assert "was 20.0x" in out.answer
    assert "no peers to compare" in out.answer


def test_results_due_today_are_todays_though_the_day_ends_after_midnight_in_utc(acme, book, ask):
    acme.add("earnings", symbol="BOLT", date="2024-05-15")
    answer = ask("Which of my names report today?").answer
    assert "Boltworks earnings date" in answer
    assert "None of them" not in answer
