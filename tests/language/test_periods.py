import itertools
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research.language.names import Names
from research.language.periods import Frame
from research.language.phrases import Phrases
from research.language.reading import Vocabulary, read
from research.language.subjects import Subject

TUESDAY = date(2024, 8, 6)


def reading(text, today=TUESDAY):
    return read(text, Vocabulary(today, Names(), Phrases([]), Phrases([]), lambda named: Subject((named.symbol,))))


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("on Monday", "2024-08-05", "2024-08-05"),
        ("yesterday", "2024-08-05", "2024-08-05"),
        ("last Friday", "2024-08-02", "2024-08-02"),
        ("on Mon 5 Aug", "2024-08-05", "2024-08-05"),
        ("March 1st, 2023", "2023-03-01", "2023-03-01"),
        ("2024-03-01", "2024-03-01", "2024-03-01"),
        ("on 25 December", "2023-12-25", "2023-12-25"),
        ("in April", "2024-04-01", "2024-04-30"),
        ("in may 2022", "2022-05-01", "2022-05-31"),
        ("last week", "2024-07-29", "2024-08-04"),
        ("last month", "2024-07-01", "2024-07-31"),
        ("on the 19th", "2024-07-19", "2024-07-19"),
        ("on the 31st", "2024-07-31", "2024-07-31"),
        ("on 7/17", "2024-07-17", "2024-07-17"),
        ("on 17/7", "2024-07-17", "2024-07-17"),
        ("on Halloween", "2023-10-31", "2023-10-31"),
        ("the first trading day of the year", "2024-01-02", "2024-01-02"),
        ("in the spring", "2024-03-01", "2024-05-31"),
        ("this summer", "2024-06-01", "2024-08-06"),
        ("so far this year", "2024-01-01", "2024-08-06"),
        ("since the start of the year", "2024-01-01", "2024-08-06"),
        ("since the end of June", "2024-07-01", "2024-08-06"),
        ("since July 10", "2024-07-11", "2024-08-06"),
        ("from 3 June to 10 June", "2024-06-04", "2024-06-10"),
        ("between March and May", "2024-03-01", "2024-05-31"),
        ("over the past three months", "2024-05-07", "2024-08-06"),
        ("in 2023", "2023-01-01", "2023-12-31"),
        ("the first half of 2023", "2023-01-01", "2023-06-30"),
    ],
)
def test_the_days_that_a_period_covers(text, start, end):
    (period,) = reading(text).periods
    assert (str(period.start), str(period.end)) == (start, end)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Q2 FY24", "Q2 FY2024"),
        ("2Q24", "Q2 2024"),
        ("the third quarter of fiscal 2023", "Q3 FY2023"),
        ("its fiscal first quarter", "Q1"),
        ("the June quarter", "the quarter to Jun 2024"),
        ("in the quarter ended 30 December 2023", "the quarter to Dec 2023"),
        ("FY2023-24", "FY2024"),
        ("last quarter", "the last quarter"),
        ("year over year", "1 year earlier"),
        ("sequentially", "1 quarter earlier"),
        ("20 trading days", "the last 20 sessions"),
    ],
)
def test_a_companys_periods_and_those_counted_back(text, label):
    assert [each.label for each in reading(text).periods] == [label]


@pytest.mark.parametrize("text", ["it may fall", "the Russell 2000", "3M's price", "$2024", "2000 shares"])
def test_names_verbs_and_amounts_are_no_periods(text):
    assert reading(text).periods == []


@pytest.mark.parametrize(("text", "cause"), [("30 February 2024", "not a date"), ("3/4/2024", "3/4/2024")])
def test_an_impossible_or_ambiguous_date_is_named_and_not_guessed(text, cause):
    assert reading(text).periods == []
    assert cause in reading(text).bad_dates[0]


@given(
    st.dates(date(2001, 1, 1), date(2030, 1, 1)), st.sampled_from(["%d %B %Y", "%b %d, %Y", "%Y-%m-%d", "%a %d %b %Y"])
)
def test_a_day_is_read_however_it_is_spelt(day, spelling):
    (period,) = reading(f"on {day:{spelling}}").periods
    assert (period.frame, period.end) == (Frame.DAY, day)


@given(
    st.lists(
        st.sampled_from("since from to and the end of last past 999 31 2024 q 4 may June years ago fy , $ %".split())
    )
)
def test_any_words_are_read_into_parts_in_order(words):
    parts = reading(" ".join(words)).parts
    assert all(before.end <= after.start for before, after in itertools.pairwise(parts))
