"""A test is shown back as it was understood, or refused."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from research.core.errors import InputError
from research.facts import Facts, NoFactError
from research.facts.catalog import all_metrics
from research.market.models import Instrument
from research.theses.editing import fetch_figures
from research.theses.measuring import measure
from research.theses.reading import read_test
from research.theses.wording import finding_of, meaning_of
from tests.support.desks import instant

UNDERSTOOD = {
    "revenue growth under 20%": "its latest revenue growth on the year is under +20%",
    "sales shrink year on year": "its latest revenue growth on the year is under zero",
    "sales fall more than 5% QoQ": "its latest revenue growth on the quarter is under −5%",
    "revenue stops growing": "its latest revenue growth on the year is at or under zero",
    "growth drops to single digits": "its latest revenue growth on the year is under +10%",
    "growth slows": "its latest revenue growth on the year is under that of the quarter before",
    "gross margin falls below 35%": "its latest gross margin is under 35%",
    "GM < 35": "its latest gross margin is under 35%",
    "margins under 9%": "its latest net margin is under 9%",
    "gross margin falls 200bps": "its latest gross margin change on the year is at or under −2 points",
    "FCF negative for two straight quarters": "its latest free cash flow is under zero for 2 quarters in a row",
    "company posts a net loss": "its latest net income is under zero",
    "capex above 20% of revenue": "its latest capital expenditure is over 20% of its latest revenue",
    "TTM EPS at or below $3": "its diluted EPS over twelve months is at or under $3.00",
    "misses revenue guidance": "its latest revenue is under its revenue guidance",
    "close under 90": "its close is under $90.00",
    "Acme falls to $90": "its close is at or under $90.00",
    "hits 140": "its close is at or over $140.00",
    "close under 90 or above 150": "its close is under $90.00 or its close is over $150.00",
    "no longer above its 200-day average": "its close is at or under its 200-day average",
    "drops more than 10% in a day": "its change in price in one session is under −10%",
    "down 15%": "its change in price since 15 May 2024 is at or under −15%",
    "more than 20% below my cost": "its close, measured from its cost a share, is under −20%",
    "drawdown over 30%": "its close, measured from its highest close of the past year, is under −30%",
    "book drawdown over 15%": "the book's drawdown from its peak is under −15%",
    "more than 25% of the book": "its weight in the book is over 25%",
    "lags SPY by 10% over 3 months": "its total return over 63 sessions, less SPY's total return over 63 sessions, "
    "is under −10 points",
    "BOLT closes above 60": "BOLT's close is over $60.00",
    "News: a launch fails": "you, or a model with a quotation, find “a launch fails” in the news",
}
REFUSED = {
    "management loses focus": "no figure for “management focus”",
    "bookings growth under 10%": "no figure for “bookings”",
    "cloud revenue under $5bn": "no figure for “cloud”",
    "gross margin": "does not say what gross margin would have to do",
    "gross margin 35%": "which side",
    "gross margin stays above 35%": "what would break",
    "gross margin falls 2%": "in points",
    "revenue under 30": "give its unit",
    "Q3 revenue under $250m": "names no date",
    "close under 90 by December": "takes no period",
    "close under 90 for two quarters": "is not measured by",
    "close between 80 and 90": "between",
    "close around 90": "no level that is either passed or not",
    "adjusted gross margin under 35%": "only EPS",
    "revenue falls sharply": "sharply",
    "close under 90 and EPS under 1 or P/E over 50": "all by “or”",
    "news:": "what to look for",
}


@pytest.fixture
def facts(book):
    fetch_figures(book, Instrument.objects.get(symbol="ACME"), instant("2024-05-15"))
    return Facts(instant("2024-05-15"), book)


def meaning(text, facts):
    try:
        return meaning_of(read_test(text, "ACME", facts), "ACME", facts, facts.now)
    except InputError as error:
        return f"Refused: {error}"


def test_what_is_understood(facts):
    assert {text: meaning(text, facts) for text in UNDERSTOOD} == UNDERSTOOD


def test_what_is_refused_and_why(facts):
    said = {text: meaning(text, facts) for text in REFUSED}
    assert {text: each for text, each in said.items() if "Refused" not in each or REFUSED[text] not in each} == {}


def test_every_line_of_the_statements_can_be_tested_by_its_label(facts):
    levels = {"money": "$5 billion", "ratio": "7%", "price": "$2", "times": "3x"}
    filed = [each for each in all_metrics().values() if each.compute.__module__.endswith(".filed")]
    read = {
        each.key: read_test(f"{each.label} under {levels[each.unit]}", "ACME", facts).quantities[0].metric
        for each in filed
    }
    assert len(read) > 40 and {key: meant for key, meant in read.items() if key != meant} == {}


def test_any_jumble_of_its_words_is_refused_or_can_be_tried(facts):
    said = sorted({word for text in (*UNDERSTOOD, *REFUSED) for word in text.split()})

    @settings(max_examples=200, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.sampled_from(said), min_size=1, max_size=5).map(" ".join))
    def check(text):
        if not meaning(text, facts).startswith("Refused"):
            for condition in read_test(text, "ACME", facts).conditions:
                try:
                    assert finding_of(measure(condition, facts, facts.now)).endswith(".")
                except NoFactError as error:
                    assert str(error)

    check()
