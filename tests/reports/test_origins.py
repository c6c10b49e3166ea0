"""No figure is confirmed because its digits were shown somewhere."""

import pytest

from research.facts import Facts
from research.reports.checker import Checker
from research.reports.drafts import DraftLine
from research.reports.evidence import Evidence
from research.sync.refresh import refresh_prices
from tests.support.desks import instant, make_book, write
from tests.support.models import calls, shown

NOW = instant("2024-05-15")


@pytest.fixture
def facts(tape):
    tape.closes("ACME", {"2024-05-13": "100", "2024-05-14": "92"})
    tape.closes("BOLT", {"2024-05-13": "50", "2024-05-14": "46"})
    book = make_book(ACME=137, BOLT=10, cash=5000)
    refresh_prices(book, NOW)
    return Facts(NOW, book)


def by_code(text, evidence, facts):
    return Checker(evidence, facts, by_code=True).check(DraftLine(text=text))


def test_each_figure_that_code_printed_opens_its_own_fact(facts):
    evidence, moves = Evidence(), [facts.get("change", symbol) for symbol in ("ACME", "BOLT")]
    text = evidence.worded("the first mark is -8.0%, the second -8.0% and your limit 12%.", moves)
    claim = by_code(text.capitalize(), evidence, facts)
    assert [each.against for each in claim.figures] == [each.describe() for each in moves]
    assert claim.marked().endswith("your limit 12%.")


def test_the_same_digits_in_another_sentence_prove_nothing(facts):
    evidence = Evidence()
    evidence.worded("The first mark is -8.0%.", [facts.get("change", "ACME")])
    assert by_code("The toll is -8.0%.", evidence, facts).unverified == ["-8.0%"]


def test_a_repeated_finding_keeps_its_marks(facts):
    evidence, text = Evidence(), "Acme Rockets fell 8.0% after it fired its auditor. The toll is $77."
    finding = Checker(evidence, facts).check(DraftLine(text=text))
    evidence.findings.append(finding)
    assert by_code(text, evidence, facts).marked() == finding.marked()
    assert finding.marked().count("(unverified)") == 2


@pytest.mark.parametrize(
    ("text", "is_confirmed"),
    [
        ("You set a stop at $71.50 on Acme Rockets.", True),
        ("Acme Rockets charges $71.50 for a ticket.", False),
        ("The toll is $71.50.", False),
    ],
)
def test_a_record_confirms_a_figure_only_in_its_own_sense(facts, text, is_confirmed):
    evidence = Evidence()
    evidence.show_record("ACME", "Your decision", "Set a stop on ACME at $71.50")
    claim = Checker(evidence, facts).check(DraftLine(text=text, symbols=["ACME"]))
    assert [each.against is not None for each in claim.figures if each.written == "$71.50"] == [is_confirmed]


def test_a_figure_of_the_dossier_is_confirmed_only_as_the_fact_that_it_is(facts, model):
    true, false = "Our Acme Rockets position is worth $12,604.", "A ticket to orbit is $12,604."
    model.script(calls("submit_brief", what_moved=[{"text": each, "symbols": ["ACME"]} for each in (true, false)]))
    brief = write()
    assert "value $12,604" in shown(model.requests[0])
    assert [each.unverified for each in brief.what_moved] == [[], ["$12,604"]]
