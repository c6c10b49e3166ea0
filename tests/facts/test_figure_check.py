from decimal import Decimal

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from research.facts import Facts
from research.facts.vocabulary import reading_of
from research.reports.figure_check import judge_figures
from research.reports.ranks import rulings_on_ranks
from research.sync.refresh import refresh_prices
from tests.support.desks import go_to, instant

TRUE = """
Acme fell 10% to $90 on Tuesday.
Acme shed a tenth of its value yesterday, while Boltworks tacked on 4%.
Acme and Cogwheel lost 10% and 2.5%, respectively.
Acme fell 10% and Cogwheel 2.5%.
Acme (-10%) and Boltworks (+4%) moved most.
ACME -10.0%, BOLT +4.0%.
Acme had a bad day. It closed at $90.00, down from $100.
At $90, Acme is still up 50% this year.
Acme is 25% below its March high of $120.
From its $120 peak, Acme has fallen by a quarter.
Acme lagged the S&P 500 by 9 points.
Acme fell 10%, versus 1% for SPY.
Acme closed below $95.
Tuesday's 10% drop in Acme cost us $10,000.
The book lost $10,900, or nearly 10%, and is now worth $100,000.
We lost $400 on the Boltworks short.
Acme is 90% of the book ($90,000).
Cash of $900 is 0.9% of net assets.
Our two industrials longs add up to $109,500.
We hold 1,000 Acme shares at an average cost of $80.
Our unrealised gain on Acme is $10,000, or 12.5%.
Acme's revenue rose 25% to $300 million in the March quarter.
Acme earned $30 million, or $1.50 a share, in fiscal Q2.
Acme's revenue of $300 million compares with $240 million a year earlier.
Acme's sales grew 7.1% sequentially.
Acme grew revenue 25% and EPS 67% last quarter.
Acme's fiscal 2023 revenue was $1.0 billion, up a quarter.
Acme posted a 40% gross margin.
Acme trades at 18 times earnings.
Acme slipped under $100, and is below its 50-day average.
Acme alone took $10,000 out of the book on Tuesday.
Acme is a $90,000 position.
Acme and Cogwheel both fell; the former lost 10%, the latter 2.5%.
Acme peaked at $120 on 1 March and has since lost 25%.
Going into Tuesday, Acme stood at $100.
Acme: “Boltworks sells its stake in Cogwheel” (Daily Gear). Our position lost $10,000.
Acme lagged Cogwheel on Tuesday, falling 10% to Cogwheel's 2.5%.
Acme did worse than Cogwheel, down 10% against 2.5%.
Acme is 50% to the good this year.
Our Acme stake is 12.5% over cost.
The Acme stake cost us $80,000 and is now worth $90,000.
Our $80,000 in Acme has turned into $90,000.
Acme alone was 92% of Tuesday's loss.
The rest of the book lost $900, leaving Acme aside.
Acme kept 10 cents of every sales dollar as net income.
Cogwheel lost its $20 handle, closing at $19.50.
Acme stopped $10 short of $100.
Acme and Boltworks each cost us between $300 and $11,000 on Tuesday.
Acme has had a fine year, up 50%.
Acme is 50% above where it ended 2023.
Acme's revenue was $300 million, against $240 million in the same period of 2023.
Acme closed at $120 on 1 March and is 25% lower today.
Acme fell 10%, after a gain of 2% the day before.
Acme fell 17% from the close of Fri 1 Mar to Mon 13 May.
Acme is worth 1.1 times what we paid.
Acme's revenue for fiscal 2023 was $1.0 billion, up 25% on fiscal 2022.
Acme's revenue was $300 million, up from $280 million three months earlier.
"""
FALSE = """
Acme rose 10% on Tuesday.
Acme fell 10% on Monday.
Acme is down 10% so far this year.
Acme gained 50% yesterday.
Acme fell 2.5% and Cogwheel fell 10%.
Acme and Cogwheel lost 2.5% and 10%, respectively.
Acme and Cogwheel each lost more than 5% on Tuesday.
Acme had a bad day. It closed at $52.00.
Acme is 25% above its March high.
Acme closed above $95 on Tuesday.
Acme closed at €90 on Tuesday.
We lost $90,000 on Acme on Tuesday.
We made $400 on the Boltworks short on Tuesday.
We bought Acme at $90.
Cogwheel is 90% of the book.
We hold 2,000 shares of Acme.
Acme closed above its 50-day average on Tuesday.
Acme's March-quarter net income was $300 million.
Acme's revenue in the March quarter was $280 million.
Acme's revenue in the March quarter was $300 billion.
Acme's EPS doubled last quarter.
Acme's revenue grew 25% sequentially.
Sequentially, Acme's revenue was up 25%.
Acme posted a net loss of $30 million last quarter.
"""
FALSE_IN_AN_IDIOM = """
Acme did worse than Cogwheel, down 2.5% against 10%.
Acme is 50% in the hole this year.
Acme alone was 10% of Tuesday's loss.
The rest of the book lost $10,900, leaving Acme aside.
Acme kept 40 cents of every sales dollar as net income.
Cogwheel held its $20 handle on Tuesday.
Acme had a poor month, up 50%, and is down 10% for the year.
Acme is worth three times what we paid.
Acme set a record close of $90 on Tuesday.
Acme made us $10,000 on Tuesday.
Acme's highest close of the year, $90, came in March.
Cogwheel's 200-day average, $19.50, is falling.
Acme cut its revenue by 25% year on year in the March quarter.
Acme is trading below our $80 cost.
Between them, Acme and Cogwheel are worth more than $200,000.
"""
NOT_KNOWN = """
Acme's launch revenue was $300 million last quarter.
Acme's adjusted EPS was $1.50 last quarter.
Acme's suppliers fell 10% on Tuesday.
Acme was weak. Zenith fell 10% on Tuesday.
Acme expects revenue of $300 million next quarter.
Acme did not fall 10% on Tuesday.
Acme is up 50%.
Acme rose to $90 on Tuesday.
Acme is at a 52-week high.
Acme's revenue was $280 million.
Acme fell 30% after its factory fire.
The S&P 500 closed at 5,246.68.
We are long 200 shares of Boltworks.
Acme is down 10% this morning.
"""


def verdicts(text, facts, about=()):
    return {each.verdict for each in judge_figures(text, facts, about)}


def each_line(text, facts):
    return {line: verdicts(line, facts) for line in text.strip().splitlines()}


def test_true_sentences_are_confirmed_however_they_are_put(facts):
    assert {line: found for line, found in each_line(TRUE, facts).items() if found != {"confirmed"}} == {}


def test_real_numbers_in_the_wrong_place_are_contradicted(facts):
    assert {line: found for line, found in each_line(FALSE, facts).items() if "contradicted" not in found} == {}


def test_a_second_way_of_reading_lets_no_false_figure_through(facts):
    assert [line for line, found in each_line(FALSE_IN_AN_IDIOM, facts).items() if found <= {"confirmed"}] == []


def test_what_may_mean_something_else_is_neither_confirmed_nor_contradicted(facts):
    assert {line: found for line, found in each_line(NOT_KNOWN, facts).items() if found != {"unconfirmed"}} == {}


def test_a_place_in_the_book_that_is_another_holdings_is_marked(facts):
    def marks(text):
        return [each.reason for each in rulings_on_ranks(text, reading_of(text, facts).parts, facts)]

    assert marks("Acme is our largest position.") == marks("Cogwheel is our second-largest holding.") == []
    assert marks("Cogwheel is not our largest position.") == []
    (reason,) = marks("Cogwheel is our largest position.")
    assert "Acme Rockets" in reason
    assert "$90,000" in reason


def test_a_verdict_gives_the_fact_and_so_the_right_value(facts):
    (right,), (wrong,) = (judge_figures(f"Acme fell {size}% on Tuesday.", facts) for size in (10, 50))
    assert right.fact.describe() == "Acme Rockets, close-to-close change, Tue 14 May: −10.00%"
    assert wrong.reason == f"The desk has {right.fact.describe()}."


def test_a_point_on_one_name_need_not_repeat_it(facts):
    assert verdicts("It fell 10% on Tuesday.", facts, ["ACME"]) == {"confirmed"}
    assert verdicts("It fell 10% on Tuesday.", facts, ["COG"]) == {"contradicted"}


def test_a_supposition_is_opinion_and_a_count_is_no_figure(facts):
    assert verdicts("If Acme falls another 20%, we would lose $18,000.", facts) == {"opinion"}
    assert verdicts("Acme filed 3 forms and flew 1,200 passengers.", facts) == set()


def test_nothing_later_than_now_confirms_a_figure(facts):
    assert verdicts("Acme closed at $90 on 14 May 2024.", Facts(instant("2024-05-14"), facts.book)) == {"unconfirmed"}


def test_an_earlier_price_is_right_in_the_shares_of_then_or_of_now(facts, tape):
    tape.add("splits", symbol="ACME", date="2024-05-20", ratio=2)
    refresh_prices(facts.book, later := go_to("2024-05-22"))
    then = Facts(later).get("close", "ACME", facts.get("close", "ACME").period).value
    for price, verdict in ((then, "confirmed"), (2 * then, "confirmed"), (3 * then, "contradicted")):
        assert verdicts(f"Acme closed at ${price:.2f} on 14 May.", Facts(later)) == {verdict}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.decimals("0.1", 60, places=1), st.sampled_from(["fell", "rose"]), st.sampled_from(["Acme", "Boltworks"]))
def test_only_the_true_size_and_direction_of_a_move_is_confirmed(facts, size, verb, name):
    is_true = (name, verb, size) in {("Acme", "fell", Decimal(10)), ("Boltworks", "rose", Decimal(4))}
    assert (verdicts(f"{name} {verb} {size}% on Tuesday.", facts) == {"confirmed"}) is is_true


WORDS = (
    "Acme Boltworks the book we our it fell rose up 10% $90 $0 0% a third doubled 3x of from to at by below its high "
    "revenue margin 50-day Tuesday Q2 2023 1999 since YTD a year earlier and , ( ) . versus each short P/E chips"
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=400)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=14))
def test_any_run_of_words_gets_verdicts_on_slices_of_it(facts, words):
    text = " ".join(words)
    assert all(text[each.figure.start : each.figure.end] == each.figure.written for each in judge_figures(text, facts))
