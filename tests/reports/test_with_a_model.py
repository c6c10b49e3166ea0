"""Repair, the second reading and withholding, and what the reader is shown of each."""

import json

import pytest

from desk.actions.briefs import brief_markdown
from desk.delivery.text import markdown_as_plain
from tests.support.desks import make_book, write
from tests.support.models import calls, says, shown

STORY = "https://news.example/order"
TITLE, SUMMARY = "Acme Rockets wins a launch order", "Lilliput will pay $40 million for six flights. Work starts soon."


@pytest.fixture(autouse=True)
def desk(tape):
    tape.closes("ACME", {"2024-05-13": "100", "2024-05-14": "92"})
    tape.headline("2024-05-14T15:00:00Z", TITLE, STORY, SUMMARY)
    make_book(ACME=100)


def brief_of(*texts, sources=(STORY,)):
    return calls("submit_brief", what_moved=[{"text": text, "sources": list(sources)} for text in texts])


def reading(*verdicts):
    return calls("submit_reading", verdicts=list(verdicts))


def test_a_false_figure_goes_back_with_the_right_value_and_is_withheld_if_it_stays(model, admin_client):
    false = "Acme Rockets fell 3.1% on Tuesday."
    model.script(brief_of(f"{false} Acme Rockets closed at $92.00.", sources=()))
    brief = write()
    told = model.requests[1]["messages"][-1]["content"]
    assert false in told
    assert "8.00%" in told
    assert [each.text for each in brief.what_moved] == ["Acme Rockets closed at $92.00."]
    assert [each.code for each in brief.warnings] == ["contradicted_claim"]
    page = admin_client.get(f"/research/briefs/{brief.id}/").text
    assert "3.1%" not in brief.model_dump_json() + brief_markdown(brief.id) + page
    run_page = admin_client.get(f"/researcher/runs/{brief.run.id}/").text
    assert f"<del>{false}</del>" in run_page
    assert model.readings == []  # With no statement of events, there is nothing to read again.


def test_the_second_reading_sees_only_sentences_and_quotations_and_overrules_the_count_of_words(model):
    loose, twisted = "Acme Rockets landed fresh business.", "Acme Rockets almost won a launch order."
    model.script(brief_of(twisted, loose))
    model.reading = reading("contradicted", "supported")
    brief = write()
    asked = shown(model.readings[0])
    assert f"1. {twisted}\nQuotation: {TITLE}" in asked
    assert "$92" not in asked
    assert len(json.dumps(model.readings)) < 0.15 * model.sizes[0]
    assert [(each.text, each.marked) for each in brief.what_moved] == [(loose, [])]
    assert [each.code for each in brief.warnings] == ["contradicted_claim"]


@pytest.mark.parametrize("output_tokens", [1_000, 6_000])
def test_the_second_reading_adds_at_most_15_per_cent_to_a_briefs_cost(model, output_tokens):
    said = [f"Acme Rockets won a launch order{', and work starts soon' * count}." for count in range(1, 26)]
    model.script(brief_of(*said))
    model.usage = {"prompt_tokens": 10_000, "completion_tokens": output_tokens, "total_tokens": 0}
    write()
    [request], brief_cost = model.readings, len(model.requests) * (10_000 * 10 + output_tokens * 50)
    tokens = len(shown(request) + json.dumps(request["tools"])) / 3.5
    assert 0.12 * brief_cost < tokens * 10 + request["max_tokens"] * 50 < 0.151 * brief_cost
    assert 3 < shown(request).count("Quotation:") < len(said)


@pytest.mark.parametrize("reply", [401, says("They look fine."), reading("supported", "supported")])
def test_a_second_reading_that_fails_costs_nothing_but_itself(model, reply):
    model.script(brief_of("Acme Rockets won a launch order."))
    model.reading = reply
    brief = write()
    assert (len(brief.what_moved), brief.warnings, len(model.readings)) == (1, [], 1)


def test_unconfirmed_words_are_marked_in_every_output(model, admin_client):
    model.script(brief_of("Acme Rockets fell 8.0% after it fired its auditor."))
    brief = write()
    [point] = brief.what_moved
    assert ([each.text for each in point.marked], point.unverified) == (["it fired its auditor"], [])
    assert [each.code for each in brief.warnings] == ["unsupported_claim"]
    assert "fired its auditor (unverified)." in markdown_as_plain(brief_markdown(brief.id))
    assert "fired its auditor <small>unverified</small>" in admin_client.get(f"/research/briefs/{brief.id}/").text


def test_a_figure_shows_its_fact_and_a_citation_its_quotation(model, admin_client):
    model.script(brief_of("Acme Rockets fell 8.0%. Lilliput is paying $40 million for six flights."))
    brief, quotation = write(), "Lilliput will pay $40 million for six flights."
    assert [(each.source, each.text) for each in brief.what_moved[0].quotes] == [(brief.sources[0].id, quotation)]
    page = admin_client.get(f"/research/briefs/{brief.id}/").text
    assert "close-to-close change, Tue 14 May: −8.00%" in page
    assert page.count(f"<q>{quotation}</q>") == 2  # On the citation's card, and under the source.
    assert f"“{quotation}”" in brief_markdown(brief.id)


def test_a_source_that_is_no_feed_item_stays_cited(tape, model):
    tape.add("ratings", symbol="ACME", date="2024-01-09", analyst="Ida Lane", firm="Lane & Co", rating="Buy")

    def cite_the_rating(request):
        ref = shown(request).rpartition("[S")[2].partition("]")[0]
        return brief_of("Ida Lane rated Acme Rockets a buy.", sources=[f"S{ref}"])

    model.script(calls("get_analysts", symbol="ACME"), cite_the_rating)
    brief = write()
    assert [(each.id, each.publisher) for each in brief.sources] == [(-1, "Lane & Co")]
    assert (brief.what_moved[0].sources, brief.warnings) == ([-1], [])
