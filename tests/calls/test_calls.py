from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desk.actions.calls import NewCall, add_call, list_calls, score_calls
from research.calls.terms import parse_call
from research.core.errors import InputError, RefusedError
from tests.support.desks import go_to, make_book


def call(text, probability=None):
    return add_call(NewCall(book="Main", text=text, probability=probability, confirm=True))


def outcome(now):
    go_to(now)
    score_calls()
    found = list_calls("Main")
    return found.calls[-1].status, found.record.count


@given(st.decimals("0.01", 10**6, places=2), st.integers(1, 252), st.sampled_from(["within", "at"]))
def test_a_call_reads_back_as_typed(level, days, when):
    terms = parse_call(f"  brk.b ABOVE ${level:,}  {when} {days} days")
    assert (terms.direction, terms.level, terms.when, terms.days) == ("above", level, when, days)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "ACME up",
        "ACME above 0 at 5 days",
        "ACME above 1 at 0 days",
        "ACME above 1 at 253 days",
        "ACME above 1,5 at 5 days",
    ],
)
def test_a_call_that_cannot_be_scored_is_refused(text):
    with pytest.raises(InputError):
        parse_call(text)


def test_an_early_hit_shows_at_once_and_counts_only_when_due(tape, book):
    tape.closes("ACME", {"2024-05-16": "110"})
    assert str(call("ACME above 105 within 5 days").due) == "2024-05-21"
    assert outcome("2024-05-16T14:59") == ("open", 0)
    assert outcome("2024-05-17") == ("hit", 0)
    assert outcome("2024-05-22") == ("hit", 1)


def test_going_back_in_time_reopens_a_call(tape, book):
    call("ACME above 105 within 2 days")
    assert outcome("2024-05-20") == ("miss", 1)
    assert outcome("2024-05-16") == ("open", 0)


def test_a_close_exactly_on_the_level_is_a_miss(tape, book):
    tape.closes("ACME", {"2024-05-15": "105.00"})
    call("ACME above 105 within 1 day")
    assert outcome("2024-05-16") == ("miss", 1)


def test_at_looks_only_at_the_last_close(tape, book):
    tape.closes("ACME", {"2024-05-15": "110"})
    call("ACME above 105 at 2 days")
    assert outcome("2024-05-17") == ("miss", 1)


def test_a_call_made_after_the_close_starts_with_the_next_session(book):
    go_to("2024-05-24T15:00")
    assert str(call("ACME above 105 at 1 day").due) == "2024-05-28"  # Past a weekend and Memorial Day.


def test_a_missing_close_is_never_a_miss(tape, book):
    tape.closes("ACME", {"2024-05-16": None})
    call("ACME above 105 within 3 days")
    assert outcome("2024-06-03") == ("open", 0)
    assert outcome("2024-06-04") == ("void", 0)
    assert list_calls("Main").record.void == 1


def test_a_split_rescales_the_level(tape):
    tape.add("splits", symbol="ACME", date="2024-05-16", ratio=10).closes("ACME", {"2024-05-17": "112"})
    make_book(ACME=10)
    made = call("ACME above 1,100 within 5 days")
    assert made.reference_price > 900
    assert outcome("2024-05-17") == ("open", 0)
    assert outcome("2024-05-22") == ("hit", 1)
    assert list_calls("Main").calls[0].level == 1100


def test_a_repeat_is_shown_but_not_counted(book):
    call("ACME above 110 within 5 days")
    go_to("2024-05-16")
    texts = ("above 111 within 5", "above 113 within 5", "above 110 at 5", "below 110 within 5")
    assert [call(f"ACME {text} days").excluded for text in texts] == ["repeat", None, None, "foregone"]
    assert outcome("2024-06-03")[1] == 3


def test_a_call_on_results_that_no_price_has_seen_is_not_counted(tape, book):
    tape.filing("2024-05-14T20:21:00Z")
    assert call("ACME above 105 within 1 day").excluded == "after_results"
    tape.add("quotes", symbol="ACME", at="2024-05-15T12:00:00Z", price="108")
    made = call("ACME above 120 within 1 day")
    assert (made.excluded, made.reference_price) == (None, Decimal(108))


def test_no_call_is_made_on_a_stale_price(tape):
    tape.closes("ACME", {"2024-05-14": None})
    make_book(ACME=1)
    with pytest.raises(RefusedError, match="stale, from 13 May 2024"):
        call("ACME above 105 within 5 days")


def test_a_call_with_no_probability_is_in_the_hit_rate_but_not_in_brier(tape, book):
    tape.closes("ACME", {"2024-05-15": "102"})
    hit, miss = call("ACME above 101 at 1 day", 0.8), call("ACME below 99 at 1 day")
    outcome("2024-05-16")
    record = list_calls("Main").record
    assert (record.hit_rate, record.chance_rate) == pytest.approx((0.5, (hit.chance + miss.chance) / 2))
    assert (record.brier, record.skill) == pytest.approx((0.04, 1 - 0.04 / (1 - hit.chance) ** 2))
    assert list_calls("Main").by_author == {"user": record}


def test_a_sure_thing_is_not_counted(book):
    assert call("ACME above 10 at 1 day", 0.99).excluded == "foregone"
    assert outcome("2024-05-16") == ("hit", 0)
