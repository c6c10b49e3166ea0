from datetime import date

import pytest

from research.feed.muting import mute
from research.sources.base import SourceError
from researchers.engine.tools.context import ToolContext
from researchers.engine.tools.news_search import search_news
from researchers.engine.tools.papers import search_papers
from tests.deep.script import story
from tests.support.desks import instant

WORKS = "api.openalex.org/works"
NOW = instant("2024-05-15")


def work(number, title, day="2020-03-01", **more):
    return {
        "id": f"https://openalex.org/W{number}",
        "doi": f"https://doi.org/10.5555/{number}",
        "display_name": title,
        "publication_date": day,
        "authorships": [{"author": {"display_name": "A. Author"}}],
        "primary_location": {"source": {"display_name": "Journal of Tests"}},
        "abstract_inverted_index": {"Margins": [0], "by": [2], "fade": [1], "38%": [3], "a": [4], "year.": [5]},
        "is_retracted": False,
    } | more


def test_news_search_reaches_past_the_feed_and_not_past_now(acme):
    story(acme, "2024-02-01", "Acme Rockets margins thin out")
    found = search_news(ToolContext(NOW), "Acme's margins")

    assert found.index("hits a record") < found.index("thin out")
    assert "stuns" not in found
    assert "thin out" not in search_news(ToolContext(NOW), "Acme margins", days=30)


def test_news_search_reads_an_earlier_period_and_tells_which_are_one_story(acme):
    story(acme, "2024-04-09", "Acme Rockets sued over lithium and cobalt mining", "one.example")
    story(acme, "2024-04-09", "Lawsuit hits Acme Rockets over its cobalt and lithium mining", "two.example")
    context = ToolContext(NOW)
    context.instrument("ACME")
    found = search_news(context, "Acme", days=30, last_day=date(2024, 4, 30))

    assert (found.count("the same story as S1"), "margin" in found) == (1, False)
    assert "stuns" not in search_news(context, "Acme", last_day=date.max)


def test_a_story_with_the_word_outranks_one_with_only_its_letters(acme):
    story(acme, "2024-05-14", "Acme Rockets said to aim high")
    story(acme, "2024-04-20", "Acme Rockets tries AI")

    assert "tries AI" in search_news(ToolContext(NOW), "Acme AI", limit=1)


def test_a_muted_publisher_is_not_found(acme):
    assert "rival cuts" in search_news(ToolContext(NOW), "Acme prices")
    mute("orbit.example")
    found = search_news(ToolContext(NOW), "Acme prices")

    assert "rival cuts" not in found
    assert "are holding" in found


def test_a_failed_news_search_is_not_no_news(db, vendors):
    assert search_news(ToolContext(NOW), "Acme").startswith("The news search failed")


def test_papers_can_be_cited_and_their_figures_checked(db, vendors):
    bare = work(2, "Bare", doi=None, primary_location=None, abstract_inverted_index=None, authorships=[])
    unfit = [work(3, "Later", "2024-05-15"), work(4, "Withdrawn", is_retracted=True), work(5, None)]
    vendors.serve(WORKS, {"results": [work(1, "<i>Profit</i> persistence"), bare, *unfit]})
    context = ToolContext(NOW)
    found = search_papers(context, "Do margins fade? NOT *")

    assert "[S1] Journal of Tests, 1 Mar 2020: Profit persistence, by A. Author — Margins fade by 38% a year." in found
    assert [each.url for each in context.evidence.citations.values()] == [
        "https://doi.org/10.5555/1",
        "https://openalex.org/W2",
    ]
    assert context.checker().label("They fade 38%, not 50%.", ["S1"]).unverified == ["50%"]
    asked = vendors.asked("openalex")[0].url.params
    assert (asked["search"], asked["filter"]) == (
        "do margins fade not",
        "to_publication_date:2024-05-14,is_retracted:false",
    )


@pytest.mark.parametrize(("body", "status"), [({"error": "Budget spent"}, 429), ({"meta": {}}, 200), ("<html>", 200)])
def test_a_failing_catalogue_is_a_failure_and_not_an_empty_result(db, vendors, body, status):
    vendors.serve(WORKS, body, status=status)

    with pytest.raises(SourceError):
        search_papers(ToolContext(NOW), "margins")
