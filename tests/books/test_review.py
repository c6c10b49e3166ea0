"""The review against sums worked out here, day by day, from the tape's own files."""

import csv
import random
import statistics
from collections import defaultdict
from datetime import date
from itertools import pairwise
from math import sqrt

import pytest

from desk.actions import book_edits, books
from desk.actions.review import ReviewRequest, SectorChange, correct_sector, review_book
from research.core.errors import InputError
from tests.support.desks import go_to, make_book


def review(since=None, shock=""):
    return review_book(ReviewRequest(book="Main", since=since, shock=shock))


def column(folder, name, day, value):
    found = defaultdict(dict)
    with (folder / f"{name}.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            found[row["symbol"]][row[day]] = float(row[value])
    return found


def by_hand(folder, since, until, holdings):
    """`holdings` gives (cash, shares) from each day on, in the shares of the tape's adjusted closes."""
    closes, dividends = column(folder, "bars", "date", "close"), column(folder, "dividends", "ex_date", "amount")
    growth, rival, gains = [1.0], 1.0, defaultdict(float)
    for before, day in pairwise(each for each in sorted(closes["SPY"]) if since <= each <= until):
        cash, shares = holdings[max(each for each in holdings if each <= day)]
        made = {x: n * (closes[x][day] + dividends[x].get(day, 0) - closes[x][before]) for x, n in shares.items()}
        growth.append(
            growth[-1] * (1 + sum(made.values()) / (cash + sum(n * closes[x][before] for x, n in shares.items())))
        )
        rival *= (closes["SPY"][day] + dividends["SPY"].get(day, 0)) / closes["SPY"][before]
        for symbol, gain in made.items():
            gains[symbol] += gain
    return growth, rival, gains


def assert_matches(shown, growth, rival, gains):
    assert shown.change == pytest.approx(growth[-1] - 1, abs=1e-6)
    assert shown.benchmark.change == pytest.approx(rival - 1, abs=1e-6)
    assert shown.drawdown == pytest.approx(growth[-1] / max(growth) - 1, abs=1e-6)
    assert {each.symbol: float(each.amount) for each in shown.contributions} == pytest.approx(gains, abs=0.5)
    assert sum(each.points for each in shown.contributions) == pytest.approx(shown.change)


def set_cash(amount, currency="USD"):
    book_edits.set_cash(book_edits.CashChange(book="Main", amount=amount, currency=currency))


def hold(**quantities):
    positions = [{"symbol": symbol, "quantity": each} for symbol, each in quantities.items()]
    books.import_holdings(books.Import(book="Main", holdings={"positions": positions}))


def test_a_real_book_with_a_short_through_two_splits(real_tape, test_data):
    folder, shares = test_data / "tape", {"NVDA": 2000, "AVGO": 600, "AAPL": 500, "PEP": 300, "INTC": -1500}
    go_to("2024-01-02")
    make_book(cash=50_000, NVDA=200, AVGO=60, AAPL=500, PEP=300, INTC=-1500)
    go_to("2024-06-20")
    hold(NVDA=2000, AVGO=60, AAPL=500, PEP=300, INTC=-1500)
    go_to("2024-08-06")
    shown = review(shock="QQQ=-10")
    assert shown.since == date(2023, 12, 29)
    assert_matches(shown, *by_hand(folder, "2023-12-29", "2024-08-05", {"2024": (50_000, shares)}))

    closes = column(folder, "bars", "date", "close")
    days = [day for day in sorted(closes["SPY"]) if day <= "2024-08-05"][-253:]
    returns = {x: [closes[x][b] / closes[x][a] - 1 for a, b in pairwise(days)] for x in (*shares, "SPY", "QQQ")}
    values = {symbol: count * closes[symbol][days[-1]] for symbol, count in shares.items()}
    weights = {symbol: value / (50_000 + sum(values.values())) for symbol, value in values.items()}
    daily = [sum(weight * returns[x][day] for x, weight in weights.items()) for day in range(252)]
    assert shown.risk.volatility == pytest.approx(statistics.stdev(daily) * sqrt(252), rel=1e-5)
    assert shown.risk.beta == pytest.approx(statistics.linear_regression(returns["SPY"], daily).slope, rel=1e-5)
    assert {each.symbol: each.share for each in shown.risk.shares} == pytest.approx(
        {x: w * statistics.covariance(returns[x], daily) / statistics.variance(daily) for x, w in weights.items()},
        abs=1e-5,
    )
    betas = {symbol: statistics.linear_regression(returns["QQQ"], returns[symbol]).slope for symbol in shares}
    assert float(shown.shock.amount) == pytest.approx(sum(-0.1 * betas[x] * values[x] for x in shares), abs=1)
    chips = next(each for each in shown.exposure.industries if each.name == "Semiconductors")
    assert (chips.weight, chips.short) == pytest.approx(
        (weights["NVDA"] + weights["AVGO"] + weights["INTC"], -weights["INTC"])
    )


@pytest.mark.parametrize("seed", range(3))
def test_trades_and_deposits_at_random_match_the_sums(tape, seed):
    chance = random.Random(seed)
    days = sorted({row["date"] for row in tape.tables["bars"] if "2024-01" < row["date"] < "2024-05"})
    for symbol in ("ACME", "BOLT", "SPY"):
        tape.closes(symbol, {day: f"{chance.uniform(90, 110):.2f}" for day in days})
        tape.add("dividends", symbol=symbol, ex_date=chance.choice(days), amount="1.5")
    split = chance.choice(days[1:])
    tape.add("splits", symbol="ACME", date=split, ratio=4)
    holdings = {}
    for day in [days[0], *sorted(chance.sample(days[2:], 4))]:
        go_to(day)
        cash, shares = (
            chance.randrange(5000, 9000),
            {"ACME": 4 * chance.randrange(1, 50), "BOLT": -chance.randrange(1, 30)},
        )
        entered = shares | {"ACME": shares["ACME"] // (4 if day <= split else 1)}
        hold(**entered) if holdings else make_book(**entered)
        set_cash(cash)
        holdings[day] = cash, shares
    go_to("2024-05-01")
    assert_matches(review(days[0]), *by_hand(tape.folder, days[0], days[-1], holdings))


def test_a_deposit_an_import_and_an_undone_mistake_change_no_past_return(book):
    go_to("2024-06-03")
    before = review("2024-05-01")
    set_cash(1_000_000)
    hold(ACME=5000, QQQ=3)
    after = review("2024-05-01")
    assert (after.change, after.contributions) == (before.change, before.contributions)
    go_to("2024-06-10")
    book_edits.undo(book_edits.Undo(book="Main"))
    assert "QQQ" not in [each.symbol for each in review("2024-05-01").contributions]
    assert "assume the holdings that were first recorded" in after.notes[0]


def test_a_name_sold_after_months_with_no_refresh_counts_until_then(tape):
    tape.closes("BOLT", {"2024-03-28": "75"}).add("dividends", symbol="SPY", ex_date="2024-03-15", amount=1)
    go_to("2024-01-02")
    make_book(cash=500, ACME=10, BOLT=40)
    go_to("2024-04-01")
    hold(QQQ=5)
    go_to("2024-05-15")
    holdings = {"2024": (500, {"ACME": 10, "BOLT": 40}), "2024-04-01": (500, {"QQQ": 5})}
    assert_matches(review(), *by_hand(tape.folder, "2023-12-29", "2024-05-14", holdings))


def test_dividends_count_as_gain_are_paid_by_a_short_and_leave_cash_alone(tape):
    for symbol in ("ACME", "BOLT"):
        tape.closes(symbol, {"2024-05-13": "100", "2024-05-14": "98"})
        tape.add("dividends", symbol=symbol, ex_date="2024-05-14", amount=2)
    make_book(cash=1000, ACME=30, BOLT=-10)
    shown = review("2024-05-13")
    assert (shown.change, shown.dividends, books.show_book("Main").cash) == (0, 40, 1000)


def test_a_spin_off_is_no_loss_and_adds_no_shares(tape):
    tape.closes("ACME", {"2024-05-09": "90", "2024-05-10": "100", "2024-05-13": "100", "2024-05-14": "100"})
    tape.add("splits", symbol="ACME", date="2024-05-13", ratio="1.253")
    make_book(ACME=100)
    shown = review("2024-05-09")
    assert (shown.change, shown.gain) == (pytest.approx(1 / 9), 1253)


def test_a_rate_moves_foreign_holdings_and_cash_alike(tape):
    tape.company("USDEUR=X", "Dollar", 0.9).closes("USDEUR=X", {"2024-05-13": "0.8", "2024-05-14": "0.88"})
    tape.closes("ACME", {"2024-05-13": "100", "2024-05-14": "110"})
    make_book(cash=1000, ACME=10)
    book_edits.change_book(book_edits.DetailsChange(book="Main", currency="EUR", benchmark="acme"))
    shown = review("2024-05-13")
    assert {each.symbol: each.amount for each in shown.contributions} == {"ACME": 168, "USD cash": 80}
    assert (shown.change, shown.benchmark.change) == pytest.approx((248 / 1600, 0.21))


def test_a_young_or_halted_name_is_said_and_is_never_a_gain(tape):
    tape.company("NEWCO", "Newco", 20, first=date(2024, 5, 6)).company("GONE", "Gone", 10, last=date(2024, 4, 5))
    make_book(ACME=10, NEWCO=100, GONE=10)
    shown, closes = review("2024-03-01"), column(tape.folder, "bars", "date", "close")
    gains = {each.symbol: float(each.amount) for each in shown.contributions}
    assert gains["NEWCO"] == pytest.approx(100 * (closes["NEWCO"]["2024-05-14"] - closes["NEWCO"]["2024-05-06"]))
    assert abs(shown.change) < 0.05
    assert shown.risk.covers == pytest.approx(1100 / 3100, abs=0.01)
    assert all(
        words in " ".join(shown.notes) for words in ("GONE is out of date", "count NEWCO only", "of gross exposure")
    )
    assert review("1990-01-01").since == date(2023, 6, 1)


def test_names_that_move_together_are_grouped_and_a_shock_to_one_moves_it_alone(tape):
    chance = random.Random(1)
    tape.closes("QQQ", {row["date"]: f"{chance.uniform(390, 410):.2f}" for row in tape.tables["bars"]})
    tape.closes("ACME", {"2024-05-14": "100"})
    make_book(ACME=100, BOLT=40, QQQ=5)
    shown = review(shock="acme=-20%")
    assert [each.symbols for each in shown.risk.groups] == [["ACME", "BOLT"]]
    assert (shown.shock.amount, shown.shock.move) == (-2000, -0.2)
    assert shown.shock.with_others < -2300


def test_the_owner_corrects_a_sector(tape):
    tape.add("profiles", symbol="ACME", sector="Industrials", industry="Rockets", description="")
    make_book(ACME=100, BOLT=40)
    assert [each.name for each in review().exposure.sectors] == ["Industrials", "Unclassified"]
    correct_sector(SectorChange(symbol="bolt", sector="industrials", industry="Bolts"))
    assert [(each.name, each.weight) for each in review().exposure.sectors] == [("Industrials", 1)]
    assert correct_sector(SectorChange(symbol="BOLT")).sector == "Unclassified"


@pytest.mark.parametrize("holdings", [{}, {"cash": 5}, {"ACME": -10}])
def test_a_book_with_nothing_to_measure_still_has_a_review(tape, holdings):
    make_book(**holdings)
    shown = review(shock="QQQ=-10").model_dump(mode="json")
    assert (shown["shock"]["amount"] == "0") == ("ACME" not in holdings)
    assert shown["return"] == (0 if "cash" in holdings else None)
    assert shown["risk"]["beta"] is None


@pytest.mark.parametrize(
    "asked", [{"since": "2031-01-01"}, {"shock": "QQQ"}, {"shock": "QQQ=lots"}, {"shock": "QQQ=-101"}]
)
def test_what_cannot_be_meant_is_refused(book, asked):
    with pytest.raises(InputError):
        review(**asked)
