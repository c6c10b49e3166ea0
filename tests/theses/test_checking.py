from datetime import date
from decimal import Decimal

import pytest

from desk.actions import theses
from desk.actions.theses import NewRuling, WhichThesis, list_theses
from research.core.errors import InputError, NotFoundError, RefusedError
from research.market.models import Instrument
from research.theses.checking import tried_at
from research.theses.models import Thesis
from tests.support.companies import file_report, flows
from tests.support.desks import go_to, instant
from tests.support.theses import hold, tried_on

ACME = WhichThesis(book="Main", symbol="ACME")


def test_a_price_test_is_dated_from_the_close_that_broke_it_and_follows_the_clock_back(tape, book):
    tape.closes("ACME", {"2024-05-16": 90, "2024-05-17": 89, "2024-05-20": 88, "2024-05-21": 87})
    hold("close under 90")
    (late,) = tried_on("2024-05-22")
    assert (late.status, late.value, late.since) == ("broken", 87, instant("2024-05-17T16:00:00-04:00"))
    assert tried_on("2024-05-17")[0].status == "holds"  # 90 is not under 90.
    assert tried_on("2024-05-22")[0].since == late.since
    assert tried_on("2024-05-23")[0].status == "holds"
    go_to("2024-05-14")
    assert list_theses("Main") == []


def test_levels_follow_a_split_even_when_the_thesis_is_edited(tape, book):
    tape.add("splits", symbol="ACME", date="2024-05-20", ratio=2)
    tape.closes("ACME", {"2024-05-20": 50, "2024-05-21": 44})
    hold("close under 90", "EPS under $1")
    price, earnings = tried_on("2024-05-21")
    assert (price.status, earnings.status, earnings.value) == ("holds", "holds", Decimal("0.75"))
    assert "under $45.00 ($90.00 when written" in price.understood
    assert hold("close under 90", why="In other words.")[0].status == "holds"
    assert tried_on("2024-05-22")[0].status == "broken"


def test_on_the_morning_of_a_split_a_level_may_be_in_either_shares(tape, book):
    tape.add("splits", symbol="ACME", date="2024-05-20", ratio=4).closes("ACME", {"2024-05-20": 22})
    go_to("2024-05-20")
    assert [each.status for each in hold("close under 90", "close under 23", "hits 21")] == ["holds"] * 3
    assert [each.status for each in tried_on("2024-05-21")] == ["broken", "broken", "holds"]


def test_a_test_follows_its_name_to_a_new_symbol(book):
    hold("close over 50")
    Instrument.objects.filter(symbol="ACME").update(symbol="ROCK")
    assert tried_at(book, instant("2024-05-15"))[0].tests[0].is_broken


def test_a_run_needs_each_close_and_a_short_is_weighed_by_its_size(tape, book):
    tape.closes("BOLT", {"2024-05-15": 70, "2024-05-16": 50, "2024-05-17": 70, "2024-05-20": 70})
    hold("closes above 60 two days in a row", "more than 20% of the book", symbol="BOLT")
    assert [each.status for each in tried_on("2024-05-17")] == ["holds", "holds"]
    assert [each.status for each in tried_on("2024-05-20")] == ["holds", "broken"]
    assert [each.status for each in tried_on("2024-05-21")] == ["broken", "broken"]


def test_quarters_in_a_row_and_both_of_two_conditions(tape, book):
    file_report(tape, "2024-06-20", "10-Q", 2024, "Q3", flows("2024-03-01", "2024-05-31", 200, 0.5))
    tests = hold(
        "EPS under $1.40 for two quarters", "EPS under $1.60 for two quarters", "EPS under 2 and close under 9"
    )
    assert [each.status for each in tests] == ["holds", "broken", "holds"]


def test_what_the_desk_cannot_tell_is_unknown_with_the_reason(book):
    missing, foreign = hold("inventory over $5bn", "close under €90")
    assert (missing.status, foreign.status) == ("unknown", "unknown")
    assert "no filed inventory" in missing.finding and "the level is in EUR" in foreign.finding


def test_one_bad_test_saves_nothing_and_every_version_is_kept(book):
    hold("close under 90")
    with pytest.raises(InputError, match=r"“vibes turn bad” was not understood.*Tests that work"):
        hold("close under 80", "vibes turn bad")
    assert [each.text for each in list_theses("Main")[0].tests] == ["close under 90"]
    hold("close under 90")
    hold("close under 80", why="Second thoughts.")
    theses.clear_thesis(ACME)
    assert list_theses("Main") == []
    assert [each.why for each in Thesis.objects.all()] == ["", "Second thoughts.", "Rockets are a growth business."]
    with pytest.raises(NotFoundError):
        theses.clear_thesis(ACME)
    with pytest.raises(RefusedError, match="neither holds nor watches"):
        hold(symbol="SPY")


def test_news_is_only_evidence_until_the_owner_says(tape, book):
    tape.headline("2024-05-14T12:00:00Z", "Lawmakers ban Acme Rockets exports to Freedonia")
    tape.headline("2024-05-15T20:00:00Z", "US curbs Acme Rockets exports to Freedonia")
    tape.headline("2024-05-15T21:00:00Z", "Acme Rockets opens an office in Freedonia")
    assert hold("news: export ban to Freedonia")[0].status == "holds"
    (test,) = tried_on("2024-05-16")
    assert (test.status, [each.text[:8] for each in test.evidence]) == ("unknown", ["US curbs"])

    ruling = ACME.model_dump() | {"test": test.id}
    (broken,) = theses.rule_on(NewRuling(**ruling, broken=True, evidence=test.evidence[0].key)).tests
    assert (broken.status, broken.source) == ("broken", test.evidence[0].url)
    go_to("2024-05-17")
    (mended,) = theses.rule_on(NewRuling(**ruling, broken=False)).tests
    assert (mended.status, mended.evidence) == ("holds", [])
    assert tried_on("2024-05-16")[0].since.date() == date(2024, 5, 16)


@pytest.mark.parametrize("symbol", ["ACME", "BOLT"])
def test_the_tests_on_offer_are_understood_and_hold_today(book, symbol):
    offered = [each.text for each in theses.suggest_tests(WhichThesis(book="Main", symbol=symbol))]
    assert any(text.startswith("close under" if symbol == "ACME" else "close over") for text in offered)
    assert {each.status for each in hold(*offered, symbol=symbol)} == {"holds"}
