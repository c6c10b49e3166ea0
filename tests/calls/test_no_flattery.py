import math
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from statistics import NormalDist
from threading import Barrier

import pytest
from django.db import connection

from desk.actions.calls import NewCall, add_call, list_calls, score_calls
from research.calls.doubts import QuestionError
from research.calls.make import make_call
from research.calls.models import Call
from research.calls.terms import parse_call
from research.market.history import history_of
from research.market.models import Instrument
from tests.support.desks import go_to, instant, make_book, open_desk
from tests.support.tapes import TapeFiles


def call(text, **answers):
    return add_call(NewCall(book="Main", text=text, **answers))


def acme(moment):
    return history_of(Instrument.objects.get(symbol="ACME"), instant(moment))


def settled(moment):
    go_to(moment)
    score_calls()
    return list_calls("Main")


@pytest.mark.parametrize(("days", "sessions"), [(1, 5 / 390), (3, 2 + 5 / 390)])
def test_only_the_time_that_is_left_counts(tape, book, days, sessions):
    tape.add("quotes", symbol="ACME", at="2024-05-15T19:55:00Z", price="100")
    go_to("2024-05-15T14:55")
    made = call(f"ACME above 99.6 at {days} days", confirm=True)
    spread = acme("2024-05-15T14:55").volatility * math.sqrt(sessions)
    assert made.chance == pytest.approx(NormalDist().cdf(math.log(100 / 99.6) / spread))
    assert made.excluded == ("foregone" if days == 1 else None)
    assert call("ACME above 99.6 within 3 days", confirm=True).chance > 0.99


def test_an_announced_dividend_is_no_insight(tape, book):
    tape.add("dividends", symbol="ACME", ex_date="2024-05-16", amount=10)
    assert call("ACME below 97 at 2 days").excluded == "foregone"
    assert call("ACME below 97 at 1 day").chance < 0.01


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("above 90 within 5", "is already true"),
        ("below 120 at 5", "is already true"),
        ("above 1900 at 5", r"\+1,?\d{3}"),
    ],
)
def test_a_likely_slip_is_confirmed_before_it_is_frozen(book, text, asked):
    with pytest.raises(QuestionError, match=asked):
        call(f"ACME {text} days")
    assert not Call.objects.exists()
    call(f"ACME {text} days", confirm=True)
    assert settled("2024-05-23").record.hits == 0


def test_the_form_asks_about_a_fraction_in_the_per_cent_field(book, admin_client):
    typed = {"text": "ACME above 103 within 5 days", "likely": "0.6"}
    page = admin_client.post("/research/calls/", typed)
    assert "For 60%, write 60." in page.text and 'type="checkbox"' in page.text
    tick = {"confirm": "ACME above 103 within 5 days|0.6"}
    assert "already true" in admin_client.post("/research/calls/", {"text": "ACME above 9 at 5 days"} | tick).text
    assert not Call.objects.exists()
    admin_client.post("/research/calls/", typed | tick)
    assert Call.objects.get().probability == 0.006


@pytest.fixture
def split_morning(tape):
    tape.add("splits", symbol="ACME", date="2024-05-15", ratio=10)
    tape.closes("ACME", {"2024-05-14": "100", "2024-05-15": "101"})
    return make_book(ACME=1)


def test_on_a_split_morning_a_call_asks_which_shares_are_meant(split_morning, admin_client):
    with pytest.raises(QuestionError, match=r"ACME splits 10-for-1 .* \$1,000.00 is \$100.00"):
        call("ACME above 102 within 1 day")
    assert "the new shares</label>" in admin_client.post("/research/calls/", {"text": "ACME above 102 at 1 day"}).text
    new, old = call("ACME above 102 within 1 day", shares="new"), call("ACME above 1020 within 1 day")
    assert (new.reference_price, old.reference_price, old.excluded) == (100, 1000, "repeat")
    assert new.chance == pytest.approx(old.chance)
    assert [(each.status, each.settled_close) for each in settled("2024-05-16").calls] == [
        ("miss", 1010),
        ("miss", 101),
    ]


def test_a_writers_level_on_a_split_morning_is_read_in_the_shares_that_it_fits(split_morning):
    call("ACME below 900 at 1 day")
    for level in (102, 1020):
        make_call(split_morning, f"model:{level}", parse_call(f"ACME above {level} at 1 day"), acme("2024-05-15"))
    assert {each.status for each in settled("2024-05-16").calls} == {"miss"}


def test_a_settled_card_gives_the_close_its_date_and_the_split(split_morning, admin_client):
    call("ACME above 1005 within 1 day")
    made = settled("2024-05-16").calls[0]
    assert (str(made.settled_on), made.settled_close) == ("2024-05-15", Decimal(1010))
    assert (
        "Settled on the close of $101.00 on 15 May 2024. "
        "ACME split 10-for-1 on Wed 15 May, which made the level $100.50."
    ) in admin_client.get("/research/calls/").text


def test_repeats_stay_off_the_desk(book, admin_client):
    for _ in range(7):
        call("ACME above 103 within 2 days")
    call("BOLT above 53 within 9 days")
    page = admin_client.get("/").text
    assert (page.count("ACME above $103.00"), page.count("BOLT above $53.00")) == (1, 1)


def test_of_ten_identical_calls_at_once_one_counts(transactional_db, tmp_path):
    open_desk(TapeFiles(tmp_path / "tape").folder, "2024-05-15")
    book, together = make_book(ACME=1), Barrier(10)

    def send(second):
        history = acme(f"2024-05-15T07:45:0{second}")
        together.wait()
        make_call(book, "user", parse_call("ACME above 103 within 5 days"), history)
        connection.close()

    with ThreadPoolExecutor(10) as threads:
        list(threads.map(send, range(10)))
    assert sorted(Call.objects.values_list("excluded", flat=True)) == ["", *["repeat"] * 9]
