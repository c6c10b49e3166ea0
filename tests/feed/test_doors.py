"""The same story on the pages, in the API, on the state card and in an alert."""

import pytest

from desk.actions.delivery import DestinationChange, save_destination
from desk.actions.feed import FeedRequest, StoriesRequest, read_feed, read_stories
from desk.delivery.models import Message, Topic
from desk.delivery.news import post_news
from research.decisions.state_card import state_card
from research.feed.folding import one_for_each_story
from research.reports.evidence import Evidence
from tests.feed.test_stories import SUED, store
from tests.support.desks import go_to, instant, write

OPINION = "Should you buy Acme Rockets?"


@pytest.fixture
def sued(book):
    return store(*SUED, (OPINION, "fool.com"))


@pytest.mark.parametrize("path", ["/research/feed/", "/symbols/ACME/", "/"])
def test_a_page_has_one_row_for_the_story_and_none_for_opinion(sued, admin_client, path):
    page = admin_client.get(path).content.decode()
    assert (page.count("and 2 more"), page.count("Legal or regulatory"), OPINION in page) == (1, 1, False)


def test_the_feed_opens_to_the_sources_and_shows_opinion_when_asked(sued, admin_client):
    page = admin_client.get("/research/feed/?comment=on").content.decode()
    assert "3 sources since Tue 14 May" in page and all(item.title in page for item in sued)


def test_the_api_and_the_state_card_agree(sued, book):
    [story] = read_stories(StoriesRequest(book="Main"))
    assert (story.kind, story.symbols, len(story.publishers), len(story.sources)) == ("legal", ["ACME"], 3, 3)
    assert [item.story for item in read_feed(FeedRequest(symbol="ACME"))].count(story.id) == 3
    assert [each.item.pk for each in state_card(book, instant("2024-05-15")).headlines] == [story.sources[0].id]


def test_a_list_of_links_has_each_story_once(sued):
    evidence = Evidence()
    citations = [evidence.citations[evidence.show_item(item)] for item in reversed(sued)]
    assert [each.title for each in one_for_each_story(citations)] == [SUED[2][0], OPINION]


def test_an_alert_is_off_by_default_and_is_sent_once_then_again_only_for_a_denial(book):
    save_destination(DestinationChange(url="json://localhost/usual"))
    wants = save_destination(DestinationChange(url="json://localhost/alerts", topics=[Topic.STORY]))

    def alerts_at(time):
        go_to(time)
        post_news()
        messages = Message.objects.filter(key__startswith="story:").order_by("pk")
        assert {each.destination_id for each in messages} <= {wants.id}
        return [each.title for each in messages]

    store(("Acme Rockets paints a hangar", "CNBC"), *SUED[:2], at="2024-05-15T15:00:00Z")
    assert alerts_at("2024-05-15T09:00") == []
    [first] = alerts_at("2024-05-15T11:00")
    store(SUED[2], at="2024-05-15T17:00:00Z")
    assert alerts_at("2024-05-15T13:00") == [first]
    store(("Acme Rockets denies launch pad monopoly claim in Ruritania lawsuit", "CNBC"), at="2024-05-15T19:00:00Z")
    assert alerts_at("2024-05-15T15:00")[1].startswith("ACME: Acme Rockets denies")


def test_what_a_brief_has_told_is_no_alert(book):
    save_destination(DestinationChange(url="json://localhost/alerts", topics=[Topic.STORY]))
    store(*SUED, at="2024-05-15T15:00:00Z")
    go_to("2024-05-15T11:00")
    write()
    post_news()
    assert not Message.objects.exists()
