import pytest

from research.feed.browse import browse
from research.feed.headlines import store_headlines
from research.feed.models import Item, Kind
from research.sources.records import Headline
from tests.support.desks import instant, make_book, write


def store(title, url, at="2024-05-15T10:00:00Z"):
    return store_headlines([Headline(title, url, instant(at))], "test", instant("2024-06-01"))[0]


def test_copies_merge_by_address_and_by_title(book):
    first = store("Acme Rockets wins a large launch contract from Ruritania", "https://a.example/1")
    assert store("Another title altogether", "http://www.a.example/1?utm_source=x") == first
    assert store("Acme Rockets Wins Large Launch Contract From Ruritania By Reuters", "https://b.example/2") == first
    assert Item.objects.filter(kind=Kind.HEADLINE).count() == 1


@pytest.mark.parametrize(
    ("other", "at"),
    [
        ("Acme Rockets stock falls 5% after the launch contract news", "2024-05-15T11:00:00Z"),
        ("Acme Rockets stock rises 7% after the launch contract news", "2024-05-15T11:00:00Z"),
        ("Boltworks stock rises 5% after the launch contract news", "2024-05-15T11:00:00Z"),
        ("Acme Rockets stock rises 5% after the launch contract news", "2024-05-25T11:00:00Z"),
    ],
)
def test_a_changed_word_or_another_week_is_another_story(book, other, at):
    first = store("Acme Rockets stock rises 5% after the launch contract news", "https://a.example/1")
    assert store(other, "https://a.example/2", at) != first


def test_an_earlier_copy_that_arrives_later_dates_the_story(book):
    store("Acme Rockets wins a launch contract", "https://a.example/late", "2024-05-15T20:00:00Z")
    item = store("Acme Rockets wins a launch contract", "https://a.example/early", "2024-05-15T09:00:00Z")
    assert (item.url, item.mentions.get().at) == ("https://a.example/early", instant("2024-05-15T09:00:00Z"))


def test_a_name_added_later_finds_its_stories(tape):
    tape.headline("2024-05-15T10:00:00Z", "Boltworks recalls a million bolts")
    make_book(ACME=1)
    write()
    make_book("Other", BOLT=1)
    assert "Boltworks recalls a million bolts" in [source.title for source in write("Other").sources]


def test_an_unusual_move_is_an_item_and_a_split_is_not(tape):
    tape.closes("BOLT", {"2024-05-14": "55"}).add("splits", symbol="ACME", date="2024-05-14", ratio=10)
    make_book(ACME=1, BOLT=1)
    assert [item.symbols for item in Item.objects.filter(kind=Kind.MOVER)] == [["BOLT"]]


def test_search_follows_the_feed_as_it_changes(book):
    def found(query):
        return [item.title for item in browse(instant("2024-06-01"), query=query)]

    store("Robots weld BRK.B's new 10-K", "https://a.example/1", "2024-05-15T20:00:00Z")
    store("黄金价格上涨", "https://a.example/2")
    assert found("ROBOT weld") == found("brk.b 10-K") == ["Robots weld BRK.B's new 10-K"]
    assert (found("黄金"), found("robot zebra"), found('"AND OR* NEAR(')) == (["黄金价格上涨"], [], [])
    store("Nestlé sets a goal for 2031", "https://a.example/3")
    assert found("nestlé 2031") == found("2031") == ["Nestlé sets a goal for 2031"]
    assert (found("价格 上涨"), found("价格 下跌"), found("2032")) == (["黄金价格上涨"], [], [])
    store("Earlier wording", "https://a.example/1", "2024-05-15T09:00:00Z")
    assert (found("robot"), found("wording")) == ([], ["Earlier wording"])
