"""Ordinary ways to ask that are easily taken for an easier question."""

import pytest

from tests.support.desks import make_book
from tests.support.documents import add_document, form_4


@pytest.fixture
def book(acme):
    acme.closes("ACME", {"2024-04-19": 80, "2024-04-22": 88, "2024-04-30": 96, "2024-05-14": 120})
    acme.closes("BOLT", {"2024-04-30": 50, "2024-05-14": 40})
    make_book(ACME=10, BOLT=-10)
    return acme


def test_a_close_that_a_change_starts_from(book, wrong):
    expected = {
        "how far is ACME off its April 19 close, percent": "rose 50.0%",
        "ACME change from the April 19 close through yesterday": "rose 50.0%",
        "ACME close on April 19 > how much is it up since, in percent?": "rose 50.0%",
        "ACME close on April 19 > how much did it move the next day?": "rose 10.0% on Mon 22 Apr",
        "ACME close on April 19 > and now?": "closed at $120.00",
        "Remind me where ACME ended April": "closed at $96.00",
        "acme close on 4/19": "closed at $80.00",
        "acme close on Monday the 22nd": "closed at $88.00",
        "ACME close on April 19, the day of the panic?": "closed at $80.00",
    }
    assert wrong(expected) == {}


def test_the_book_and_its_positions(book, wrong):
    expected = {
        "where did the book close last night?": "book's value",
        "What was my net value at the end of April?": "book's value on Tue 30 Apr",
        "how many ACME shares we sitting on": "holds 10 shares",
        "Am I short anything? > how many shares?": "is short 10 shares",
        "ACME price > how many shares of it do I have": "holds 10 shares",
        "If ACME goes to $150, what's my position worth?": "from $1,200 to $1,500",
        "How much has BOLT cost me since the April 30 close?": "+$100",
        "Back from the long weekend. What did we make yesterday?": "The book's gain",
        "acme as a % of the fund after that pop": "position's weight",
        "the market value of the ACME holding": "$1,200",
        "How did BOLT do since April 30? > what's that in dollars on my position": "+$100",
        "Where's BOLT trading? > how does that compare with my cost, in total dollars?": "Boltworks",
        "ACME closed at a record, what's our stake worth now?": "position's value on Tue 14 May was $1,200",
        "ACME reports this week. How many dollars do I have riding on it?": "$1,200",
        "smallest postion?": "smallest",
    }
    assert wrong(expected) == {}


def test_an_upgrade_is_known_by_its_two_ratings(book, ask):
    rating = {"symbol": "ACME", "firm": "Tern Securities", "analyst": "Ann Oduya", "action": ""}
    targets = {"price_target": 150, "prior_price_target": 110}
    book.add("ratings", date="2024-05-09", **rating, rating="Buy", prior_rating="Hold", **targets)
    answer = ask("Who upgraded ACME last week?").answer
    assert "Tern Securities (Ann Oduya) upgraded Acme Rockets to Buy from Hold" in answer
    assert "The target before was $110.00" in answer


def test_a_brokers_target_after_a_question_on_a_stock_is_for_that_stock(book, ask):
    assert ask("Any news on ACME?", "what's JPMorgan's target now?").question.endswith("price target on ACME?")


def test_who_sold_is_told_from_the_insiders_own_reports(book, ask):
    add_document(book, "2024-05-14T22:00:00Z", "4", form_4("S", 40_000), ending="xml")
    add_document(book, "2024-05-14T22:01:00Z", "4", form_4("A", 900), ending="xml")
    answer = ask("Which ACME exec sold stock?").answer
    assert "sold 40,000 shares" in answer
    assert "granted" not in answer


def test_a_move_this_morning_is_not_explained_by_yesterday(book, ask):
    book.headline("2024-05-15T10:00:00Z", "Acme Rockets wins its patent trial, shares rise")
    answer = ask("why is ACME up this morning").answer
    assert "no price yet today" in answer
    assert "wins its patent trial" in answer


def test_a_group_that_fell_gets_the_story_on_the_whole_sector(book, ask):
    book.closes("ACME", {"2024-05-13": 150})
    book.add("profiles", symbol="BOLT", sector="Industrials", description="", headquarters="", url="")
    book.headline("2024-05-14T15:00:00Z", "Industrials stocks fall as a big supplier warns", symbols="")
    assert "a big supplier warns" in ask("why did my industrials fall yesterday?").answer
