import pytest

from desk.actions import consult
from research.companies.resolve import companies_in
from research.market.instruments import UnknownSymbolError, instrument_for
from researchers.engine.models import Run
from tests.support.desks import go_to, make_book


def test_a_reply_continues_the_question(acme, wrong):
    expected = {
        "Show me the balance sheet > acme rockets": "was $2,200 million",
        "ACME price and latest call > Earnings calls": "Ada Lovell",
        "ACME price and latest call > the first one": "closed at",
        "ACME price and latest call > the call": "Ada Lovell",
        "ACME and BOLT share price > BOLT": "Boltworks closed at",
        "ACME and BOLT share price > compare them": "Side by side",
        "ACME revenue for that year > FY2022": "was $800.0 million",
        "$ACME > revenue": "was $300.0 million",
        "XQZT share price > ACME": "Acme Rockets closed at",
        "Show me the balance sheet > BOLT share price": "Boltworks closed at",
    }
    assert wrong(expected) == {}


def test_a_follow_up_fills_some_slots_and_keeps_the_rest(acme, wrong):
    acme.closes("ACME", {"2024-04-02": 61}).closes("BOLT", {"2024-03-28": 20, "2024-04-30": 25})
    expected = {
        "ACME revenue > and its EPS?": "diluted EPS for Q2 FY2024 (to 31 Mar 2024) was $1.50",
        "ACME revenue > gross margin?": "was 40.0%",
        "ACME revenue > What did the CFO say?": "James Okafor, CFO",
        "ACME revenue FY2023 > and in 2022?": "was $800.0 million",
        "ACME revenue FY2022 > and its EPS?": "was $3.20",
        "ACME revenue in Q3 2023 > what about Q2?": "revenue for Q2 FY2023 (to 31 Mar 2023) was $240.0 million",
        "ACME revenue in Q2 2024 > and 2023?": "revenue for Q2 FY2023",
        "ACME revenue last year > and the year before?": "revenue for FY2022",
        "ACME revenue Q1 FY2024 > and the quarter before?": "revenue for Q4 FY2023",
        "BOLT's revenue in 2022? > and ACME in 2023?": "was $1,000 million",
        "ACME's close on 1 April 2024? > and the day after?": "closed at $61.00 on Tue 2 Apr",
        "How did BOLT do in March? > and the month after?": "Boltworks rose 25.0%",
        "ACME revenue FY2022 > and the year after?": "was $1,000 million",
        "ACME revenue FY2023 > how much is that up on a year ago?": "25.0%",
        "ACME revenue Q2 FY2024 > how does that compare with Q1?": "7.1%",
        "ACME's close on 30 April > do BOLT too": "Boltworks closed at $25.00 on Tue 30 Apr",
        "ACME revenue Q1 FY2024 > and the one before?": "revenue for Q4 FY2023",
        "ACME revenue Q1 FY2024 > and the quarter after that?": "revenue for Q2 FY2024",
        "ACME share price > what about BOLT?": "Boltworks closed at",
        "ACME share price > thanks > what about BOLT?": "Boltworks closed at",
        "ACME's close on 1 March 2024? > and on 2 April?": "closed at $61.00 on Tue 2 Apr",
        "How did ACME stock do in March? > what about BOLT in April?": "Boltworks rose 25.0%",
        "What did ACME's CEO say about boosters? > what about tariffs?": "one reason for the Nevada factory",
    }
    assert wrong(expected) == {}


def test_two_specialists_run_only_when_the_user_picks_that(acme, ask):
    asked = ask("Summarize the call and give EPS for the quarter")
    assert (asked.agent, asked.status, asked.choices[-1]) == (None, "needs_reply", "A combined report")
    assert not Run.objects.exists()
    combined = ask("Summarize the call and give EPS for the quarter", "both", "ACME").answer
    assert "Demand for boosters" in combined
    assert "was $1.50" in combined


@pytest.mark.parametrize("message", ["what is the weather like", "thanks", "should I buy BOLT?"])
def test_a_change_of_subject_is_not_taken_for_a_company(acme, ask, message):
    assert ask("Show me the balance sheet", message).status == "declined"


@pytest.fixture
def two_of_tcs(tape):
    return tape.company("TCS", "Container Store Group, Inc.", 2).company("INFY.NS", "Infosys", 1400)


@pytest.mark.parametrize(("reply", "symbol"), [("tata", "TCS.NS"), ("1", "TCS"), ("the container store", "TCS")])
def test_a_ticker_of_two_companies_is_asked_about(two_of_tcs, ask, reply, symbol):
    asked = ask("TCS share price")
    assert asked.choices == ["Container Store (TCS)", "Tata Consultancy Services (TCS.NS)"]
    assert f"({symbol})." in ask("TCS share price", reply).answer


def test_the_market_of_the_book_settles_it(two_of_tcs, ask):
    make_book("India", watch=["INFY.NS"])
    make_book("Home", watch=["ACME"])
    assert "Tata Consultancy Services (TCS.NS)" in ask("TCS share price", book="India").answer
    assert "Container Store (TCS)" in ask("TCS share price", book="Home").answer
    assert "(TCS.NS)" in ask("TCS share price on the NSE", book="Home").answer


def test_names_resolve_in_lower_case_or_misspelt_but_words_do_not(tape):
    tape.company("ALL", "Allstate Corp", 150).company("NOW", "ServiceNow, Inc.", 700)
    assert [each.symbol for each in companies_in("is it all over now for boltworks and micosoft")] == ["BOLT", "MSFT"]


def test_a_misspelt_name_is_found_in_the_directory(tape, ask):
    assert "“boltwroks” is taken as Boltworks (BOLT)." in ask("boltwroks share price").answer


def test_conversations_of_a_later_time_are_hidden(acme, ask):
    ask("ACME share price")
    assert consult.known_conversations().count() == 1
    go_to("2024-05-01")
    assert not consult.known_conversations().exists()


@pytest.mark.processes
def test_the_commands(desk):
    routed = desk.json("route", "Any breaking news about ADANIPORTS?", now="2024-05-15")
    assert routed == {"agent": "news", "reason": "This asks for the news of ADANIPORTS."}
    assert desk.json("ask", "what is the share price", status=2)["agent"] is None
    answered = desk.json("ask", "acme")
    assert (answered["agent"], answered["period"]) == ("market_data", "Tue 14 May")
    assert "empty" in desk.run("ask", " ", status=2).stderr


def test_a_longer_name_is_another_company(tape, ask):
    tape.company("AAPL", "Apple Inc.", 190).company("APLE", "Apple Hospitality REIT, Inc.", 15)
    make_book(AAPL=1)
    assert "(APLE)" in ask("apple hospitality share price", book="Main").answer
    assert "(AAPL)" in ask("apple share price", book="Main").answer


def test_asking_about_a_company_with_no_prices_does_not_make_it_a_known_symbol(tape, ask):
    tape.add("companies", symbol="DORM", name="Dormant Mills", cik=99)
    assert "No price of Dormant Mills" in ask("Dormant Mills share price").answer
    with pytest.raises(UnknownSymbolError, match="Unknown symbol DORM"):
        instrument_for("DORM")
