"""Splits, price factors, dividends and symbol changes, on a tape."""

from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest

from desk.actions import analysts
from desk.actions.analyst_shapes import StockRequest
from desk.actions.calls import NewCall, add_call, list_calls, score_calls
from desk.actions.corporate_actions import SharesCorrection, list_actions, set_shares
from research.books.valuation import value_book
from research.calls.agenda import agenda
from research.companies.statements import reported
from research.core.errors import InputError, NotFoundError
from research.core.ratios import declared_terms
from research.feed.models import Item, Kind
from research.market.notices import notices
from research.sync.refresh import refresh_book
from tests.support.companies import add_company_record
from tests.support.desks import go_to, instant, make_book
from tests.support.ratings import rate


def holding(book, moment):
    now = go_to(moment)
    refresh_book(book, now, instant("2024-05-14"))
    return value_book(book, now, 70).lines[0]


def told(line):
    return " ".join(each.text for each in notices(line.history, instant("2024-05-15")))


@pytest.mark.parametrize(
    ("ratio", "terms"),
    [("10", "10"), ("1.5", "3/2"), ("1.25", "5/4"), ("1.05", "21/20"), ("0.02", "1/50"), ("0.3333", "1/3"),
     ("1.33333333333333", "4/3"), ("0.13333333333333", "2/15"), ("1.253", None), ("2.39", None), ("1.046", None),
     ("0.4725", None), ("1.143", None), ("1.03", None), ("1", None)],
)  # fmt: skip
def test_a_ratio_is_a_split_only_if_a_company_would_declare_it(ratio, terms):
    assert declared_terms(Decimal(ratio)) == (terms and Fraction(terms))


def test_a_spin_off_adjusts_prices_and_no_share_count_or_eps(tape):
    add_company_record(tape).add("splits", symbol="ACME", date="2024-05-16", ratio="1.253")
    book = make_book(ACME=100)
    assert holding(book, "2024-05-15").history.close > 120
    line = holding(book, "2024-05-17")
    assert line.quantity == 100 and abs(line.history.move.change) < 0.02
    assert reported(line.history.instrument, "eps", line.history.now)[-1].value == Decimal("1.5")
    assert "factor of 1.253 on Thu 16 May. That is usually a spin-off" in told(line)


def test_the_owner_can_say_that_a_factor_was_a_split_and_no_refresh_undoes_it(tape, admin_client):
    tape.add("splits", symbol="ACME", date="2024-05-16", ratio="1.03")
    book = make_book(ACME=100)
    assert holding(book, "2024-05-17").quantity == 100
    answer = {"day": "2024-05-16", "shares": "103:100"}
    page = admin_client.post("/symbols/ACME/corporate-actions/", answer, follow=True)
    assert "ACME split 103-for-100" in page.text
    assert holding(book, "2024-05-20").quantity == 103
    set_shares(SharesCorrection(symbol="acme", day="2024-05-16", shares="1 for 1"))
    assert holding(book, "2024-05-21").quantity == 100
    assert [(each.kind, each.by_owner) for each in list_actions("ACME")] == [("factor", True)]
    with pytest.raises(NotFoundError):
        set_shares(SharesCorrection(symbol="ACME", day="2024-05-17", shares="2:1"))
    for shares in ("", "2", "0:1", "1.5:1", "1:9999999999"):
        with pytest.raises(InputError):
            set_shares(SharesCorrection(symbol="ACME", day="2024-05-16", shares=shares))


def test_a_target_from_before_a_spin_off_is_lowered_as_the_prices_are(tape):
    rate(tape.add("splits", symbol="ACME", date="2024-04-15", ratio="2.39"), "2024-03-28", price_target=100)
    after = analysts.stock_reports(StockRequest(instrument_name="ACME", min_reports=1))
    assert (after.forecast.aim_price_max, after.researchers[0].reports[0].target_price) == (100, 239)


def drop_by_a_fifth(tape):
    return tape.closes("ACME", {"2024-05-15": "100", "2024-05-16": "80.10"})


def test_a_drop_that_a_dividend_explains_is_a_gain_and_no_move(tape):
    drop_by_a_fifth(tape).add("dividends", symbol="ACME", ex_date="2024-05-16", amount="19.5")
    tape.add("dividends", symbol="ACME", ex_date="2024-05-16", amount="0.5")
    tape.add("quotes", symbol="ACME", at="2024-05-16T12:00:00Z", price="81")
    book = make_book(ACME=100)
    morning = holding(book, "2024-05-16")
    assert morning.history.quote_change == Decimal("0.01")
    assert "ACME goes ex-dividend by $20.00 a share this morning" in told(morning)
    line = holding(book, "2024-05-17")
    assert (line.day_gain, line.history.move.change) == (10, Decimal("0.001"))
    assert line.history.close_on(date(2024, 5, 15)) == 100
    assert not Item.objects.filter(kind=Kind.MOVER).exists()


@pytest.mark.parametrize(("amount", "gain"), [("$20.00", 10), ("$0.50", -1990), ("20%", -1990)])
def test_a_headlines_dividend_counts_only_if_the_closes_bear_it_out(tape, amount, gain):
    drop_by_a_fifth(tape).headline("2024-05-16T12:00:00Z", f"Acme Rockets is ex-dividend today for its {amount} payout")
    go_to("2024-05-17")  # The closes are stored with the book, before any headline is.
    line = holding(make_book(ACME=100), "2024-05-17")
    assert (line.day_gain, Item.objects.filter(kind=Kind.MOVER).exists()) == (gain, gain < 0)
    assert ("The amount is from a headline" in told(line)) == (gain > 0)


@pytest.mark.parametrize("quoted", ["1010", "101"])
def test_a_quote_on_the_morning_of_a_split_is_no_move_in_either_shares(tape, quoted):
    tape.closes("ACME", {"2024-05-15": "100"}).add("splits", symbol="ACME", date="2024-05-16", ratio=10)
    tape.add("quotes", symbol="ACME", at="2024-05-16T12:00:00Z", price=quoted)
    book = make_book(ACME=1)
    for moment, close in (("2024-05-16", 1000), ("2024-05-16T09:00", 100)):
        history = holding(book, moment).history
        assert (history.close, history.quote_change) == (close, Decimal("0.01"))


def test_coming_actions_are_in_the_calendar_once_they_are_announced(tape, admin_client):
    tape.add("splits", symbol="ACME", date="2024-05-28", ratio="1.5")
    tape.add("dividends", symbol="ACME", ex_date="2024-05-22", amount="0.5")
    book = make_book(ACME=1)

    def listed(moment):
        now = holding(book, moment).history.now
        return [
            each.title for each in agenda(book, date(2024, 5, 20), date(2024, 5, 31), now) if each.kind != "Holiday"
        ]

    dividend = "ACME goes ex-dividend by $0.75 a share"
    assert listed("2024-05-21") == [dividend, "ACME splits 3-for-2"]
    assert "ACME splits 3-for-2, Tue 28 May" in admin_client.get("/").text
    assert listed("2024-05-15") == [dividend]


def test_a_position_and_its_calls_follow_a_change_of_symbol(tape):
    tape.company("ROKT", "Acme Rockets Inc.", 100).add(
        "symbol_changes", symbol="ACME", date="2024-05-16", new_symbol="ROKT"
    )
    tape.tables["bars"] = [row for row in tape.tables["bars"] if row["symbol"] != "ACME" or row["date"] < "2024-05-16"]
    tape.closes("ROKT", {"2024-05-17": "110"})
    book = make_book(ACME=7)
    add_call(NewCall(book="Main", text="ACME above 105 at 3 days"))
    line = holding(book, "2024-05-20")
    assert (line.symbol, line.value) == ("ROKT", 770)
    assert told(line) == "ACME became ROKT on Thu 16 May. Positions, Calls and history carry over."
    score_calls()
    assert [(each.symbol, each.status) for each in list_calls("Main").calls] == [("ROKT", "hit")]


def test_pepsico_gains_its_dividend_on_the_real_tape(real_tape):
    line = holding(make_book(PEP=1000), "2024-06-10")
    before, after = line.history.closes[-2:]
    assert line.day_gain == 1000 * (after - before) + 1355
