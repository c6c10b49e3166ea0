from decimal import Decimal

import pytest

from desk.actions.results import ResultsRequest, show_results
from research.companies.results import latest_results
from research.core.errors import NotFoundError
from research.facts.fetching import fetch_for
from research.facts.known import Facts
from research.market.instruments import instrument_for
from research.reports.evidence import Evidence
from researchers.briefing.dossier import gather
from researchers.engine.tools.company import release_lines
from tests.support.companies import file_report, flows
from tests.support.desks import go_to, instant, make_book, write
from tests.support.documents import add_release, html, paragraph, release


def results(symbol="ACME"):
    return show_results(ResultsRequest(symbol=symbol))


def facts_at(when, symbol="ACME"):
    facts = Facts(go_to(when))
    instrument_for(symbol)
    fetch_for(facts, [facts.subject(symbol)], ["revenue"])
    return facts


@pytest.fixture
def reported(tape):
    guide = "We expect {} quarter revenue of ${} million, plus or minus 2%, and EPS of $1.40 to $1.60."
    first = release(280, paragraph(guide.format("second", 290)), quarter="first", ends="January 1")
    add_release(tape, "2024-01-30T21:05:00Z", first)
    file_report(tape, "2024-02-01", "10-Q", 2024, "Q1", flows("2023-10-01", "2023-12-31", 280, 1.4))
    add_release(tape, "2024-04-30T20:05:00Z", release(300, paragraph(guide.format("third", 320))))
    file_report(tape, "2024-05-10", "10-Q", 2024, "Q2", flows("2024-01-01", "2024-03-31", 301, 1.5))
    return tape.add("earnings", symbol="ACME", date="2024-04-30", revenue_estimate=305 * 10**6)


def test_a_card_is_measured_against_earlier_guidance_and_the_consensus(reported, admin_client):
    card = results()
    assert (card.period, card.revenue, card.eps) == ("Q2 FY2024", 300 * 10**6, Decimal("1.5"))
    assert [(each.metric, each.against, each.verdict) for each in card.comparisons] == [
        ("revenue", "guidance", "above"),
        ("eps", "guidance", "within"),
        ("revenue", "consensus", "below"),
    ]
    assert card.summary[0] == "Revenue was $300 million, up 25% on the year."
    assert "Above its guidance of $284.2 million to $295.8 million" in admin_client.get("/symbols/ACME/").text
    place = admin_client.get(card.guidance[0].url).text.partition('id="here"')[2]
    assert "We expect third quarter revenue" in place[:100]
    go_to("2024-04-30T15:04")
    assert results().period == "Q1 FY2024"


def test_a_release_gives_the_newest_quarter_until_it_is_filed(reported):
    facts = facts_at("2024-04-30T15:30")
    revenue = facts.require("revenue", "ACME")
    assert (revenue.value, revenue.when[:9]) == (300 * 10**6, "Q2 FY2024")
    assert revenue.citations()[0].path.startswith("/documents/")
    assert facts.require("gross_margin", "ACME").value == Decimal("0.4")
    assert facts.require("segment_revenue", "ACME").part == "Launches"
    guided = facts.readings("revenue_guidance", facts.subject("ACME"))
    assert [(each.when, each.value / 10**6) for each in guided[::3]] == [("Q3 FY2024", 320), ("Q2 FY2024", 290)]
    assert facts_at("2024-05-15").require("revenue", "ACME").value == 301 * 10**6


def test_results_that_cannot_be_read_are_said_to_be_out(tape):
    file_report(tape, "2024-02-01", "10-Q", 2024, "Q1", flows("2023-10-01", "2023-12-31", 280, 1.4))
    tape.filing("2024-04-30T16:05:00-04:00")
    assert facts_at("2024-05-01").require("revenue", "ACME").note == "newer results came out on 30 Apr 2024"
    with pytest.raises(NotFoundError, match="results of 30 Apr 2024"):
        results()


def test_a_report_of_deliveries_is_not_results_though_no_calendar_says_so(tape):
    lines = ["Acme Production and Deliveries", "We built 43 boosters.", "We delivered 38.", "Thank you."]
    lines.append("Our net income and cash flow will be announced with the quarter's results.")
    add_release(tape, "2024-05-14T13:00:00Z", html(*map(paragraph, lines)))
    with pytest.raises(NotFoundError, match=r"no results card for ACME\.$"):
        results()
    assert latest_results([instrument_for("ACME")], instant("2024-05-01"), instant("2024-05-15"))["ACME"].interim


def test_nvidias_may_results_are_known_the_next_morning(real_tape):
    revenue = facts_at("2024-05-23", "NVDA").require("revenue", "NVDA")
    assert (revenue.value, revenue.when[:9]) == (26_044 * 10**6, "Q1 FY2025")
    assert results("NVDA").summary[:3] == [
        "Revenue was $26.0 billion, up 262% on the year.",
        "Revenue was above its own guidance of $24.0 billion ($23.5 billion to $24.5 billion).",
        "Diluted EPS was $5.98, up 629% on the year.",
    ]
    assert facts_at("2024-06-11", "NVDA").require("adjusted_eps", "NVDA").value == Decimal("0.612")
    go_to("2024-04-03")
    with pytest.raises(NotFoundError):
        results("TSLA")


def test_the_card_leads_the_next_mornings_brief_and_is_in_the_dossier(reported):
    go_to("2024-05-01")
    book = make_book(ACME=100)
    brief = write()
    first = brief.what_moved[0]
    for words in ("$300 million, up 25%", "above its own guidance of $290 million", "revenue of $320 million"):
        assert words in first.text
    assert (first.unverified, brief.warnings) == ([], [])
    dossier = gather(book, "morning", "", "builtin", instant("2024-04-30"), instant("2024-05-01"))
    assert "Launches revenue was $240 million" in " ".join(
        release_lines(Evidence(), dossier.reporting[0].results.filing)
    )


def test_the_brief_after_nvidias_may_results(real_tape):
    make_book(NVDA=10, AAPL=10)
    brief = write()
    for words in ("$26.0 billion, up 262%", "own guidance of $24.0 billion", "revenue of $28.0 billion", "10-for-1"):
        assert words in brief.what_moved[0].text
    assert brief.warnings == []
