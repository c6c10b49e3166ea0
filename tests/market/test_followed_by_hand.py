"""Random runs of splits, spin-offs and dividends, beside a holder who keeps count with a pencil."""

from datetime import date
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest

from research.books.valuation import value_book
from research.calls.make import make_call
from research.calls.settle import judge
from research.calls.terms import Terms
from research.core.calendar import calendar_for
from research.market.history import history_of
from research.market.models import Instrument
from research.sync import kinds
from research.sync.refresh import refresh
from tests.support.desks import go_to, make_book

SPLITS = [Fraction(each) for each in ("2", "10", "3/2", "5/4", "1/3", "1/8")]
FACTORS = [Fraction(each) for each in ("1.253", "2.39", "1.046")]
FIRST = date(2024, 5, 15)


def decimal(value):
    return Decimal(value.numerator) / value.denominator


@pytest.mark.parametrize("seed", range(6))
def test_gains_and_calls_are_those_of_a_holding_followed_by_hand(tape, seed):
    random, days = Random(seed), calendar_for().between(FIRST, date(2024, 6, 5))
    # The tape holds what a vendor gives, which is adjusted for everything. BOLT has those closes and no actions.
    closes = {str(day): str(random.randrange(9000, 11000) / 100) for day in [date(2024, 5, 14), *days]}
    tape.closes("ACME", closes).closes("BOLT", closes)
    ratios = {day: random.choice(SPLITS + FACTORS) for day in random.sample(days[1:], 4)}
    dividends = {day: Fraction(random.randrange(1, 900), 100) for day in [*random.sample(days, 3), max(ratios)]}
    for day, ratio in ratios.items():
        tape.add("splits", symbol="ACME", date=day, ratio=round(decimal(ratio), 14))
    for day, amount in dividends.items():
        tape.add("dividends", symbol="ACME", ex_date=day, amount=decimal(amount))

    def as_traded(adjusted, day):
        price = Fraction(adjusted)
        for later in (ratio for when, ratio in ratios.items() if when > day):
            price *= later
        return price

    shares = Fraction(random.choice([120, -48]))
    book, now = make_book(watch=["BOLT"], ACME=int(shares)), go_to("2024-05-15")
    acme, bolt = Instrument.objects.filter(symbol__in=["ACME", "BOLT"])
    pairs = []
    for _ in range(8):
        level = Fraction(random.randrange(9000, 11000) * 2 + 1, 200)
        terms = {"direction": random.choice(["above", "below"]), "when": random.choice(["within", "at"])}
        terms |= {"symbol": "ACME", "days": random.randint(1, len(days))}
        stated = {acme: as_traded(level, FIRST), bolt: level}
        pairs.append(
            [
                make_call(book, "user", Terms(**terms, level=decimal(stated[each])), history_of(each, now))
                for each in stated
            ]
        )

    worth, gains = shares * as_traded(closes["2024-05-14"], date(2024, 5, 14)), {}
    for day in days:
        if ratios.get(day) in SPLITS:
            shares *= ratios[day]
        spun_off = worth * (1 - 1 / ratios[day]) if ratios.get(day) in FACTORS else 0
        paid, before = shares * as_traded(dividends.get(day, 0), day), worth
        worth = shares * as_traded(closes[str(day)], day)
        gains[day] = worth + spun_off + paid - before

        refresh([acme, bolt], now := go_to(f"{day}T18:00"), [kinds.PRICES, kinds.ANNOUNCEMENTS])
        line = value_book(book, now, 30).lines[0]
        by_hand = [float(each) for each in (shares, worth, gains[day])]
        assert [float(each) for each in (line.quantity, line.value, line.day_gain)] == pytest.approx(by_hand, rel=1e-4)

    in_hindsight = {day: float(line.quantity * line.history.gain_on(day)) for day in days}
    assert in_hindsight == pytest.approx({day: float(gain) for day, gain in gains.items()}, rel=1e-4)
    for with_actions, without in pairs:
        assert judge(with_actions, line.history)[:2] == judge(without, history_of(bolt, now))[:2]
