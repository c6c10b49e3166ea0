from datetime import date, timedelta
from itertools import count

import pytest

from research.feed.browse import browse
from research.feed.headlines import store_headlines
from research.feed.models import Item, Kind, StoryItem
from research.feed.muting import mute
from research.feed.placing import place_items
from research.feed.stories import for_book, stories_about, stories_behind
from research.feed.titles import read_title
from research.language.names import Names
from research.market.models import Instrument
from research.sources.records import Headline, Listing
from tests.support.desks import instant, make_book, write

NAMES = Names([Listing("ACME", "Acme Rockets Inc"), Listing("BOLT", "Boltworks Corp")])
SUED = [
    ("Ruritania sues Acme Rockets over launch pad monopoly", "CNBC"),
    ("Acme Rockets hit with antitrust lawsuit in Ruritania", "ft.com"),
    ("Acme Rockets sued by Ruritania for launch pad monopoly, filing shows By Reuters", "investing.com"),
]
_addresses = count()


def store(*headlines, at="2024-05-14T15:00:00Z", **fields):
    """Each is a title and a publisher. They come a minute apart."""
    made = [
        Headline(title, f"https://a.example/{next(_addresses)}", instant(at) + timedelta(minutes=n), "", by, **fields)
        for n, (title, by) in enumerate(headlines)
    ]
    return store_headlines(made, "test", instant("2024-06-01"))


def stories(now="2024-05-15", since="2024-05-13"):
    return stories_about(Instrument.objects.filter(symbol__in=["ACME", "BOLT"]), instant(since), instant(now))


@pytest.mark.parametrize(
    ("title", "genre", "kind", "direction"),
    [
        ("Acme Rockets to buy Boltworks for $2 billion", "news", "deal", 0),
        ("Acme Rockets gives bullish forecast", "news", "guidance", 0),
        ("Acme Rockets shares sink as finance chief resigns", "news", "management", -1),
        ("Acme Rockets sales jump 40%", "news", "results", 0),
        ("Boltworks stock is soaring", "news", "price", 1),
        ("Bank upgrades Boltworks, citing an opportunity", "news", "rating", 0),
        ("Acme Rockets: Priced For Perfection", "opinion", "other", 0),
        ("Is Boltworks a buy after its recall?", "opinion", "outage", 0),
        ("Boltworks earnings preview", "preview", "results", 0),
        ("3 cheap rocket stocks for May", "list", "other", 0),
        ("Elm Advisors LLC sells 4,100 shares of Acme Rockets", "notice", "other", 0),
        ("Boltworks investors with losses should contact Grab & Run LLP", "advert", "other", 0),
    ],
)
def test_a_title_says_whether_it_is_news_and_of_what_kind(title, genre, kind, direction):
    read = read_title(title, NAMES)
    assert (read.genre, read.kind, read.direction) == (genre, kind, direction)


def test_reports_of_one_event_are_one_story_with_its_original_publishers(book):
    store(*SUED, ("Acme Rockets opens a visitor centre", "Local Star"), ("Should you buy Acme Rockets?", "fool.com"))
    sued, centre = stories()
    assert (len(sued.items), sued.kind, sued.first_at) == (3, "legal", instant("2024-05-14T15:00:00Z"))
    assert sorted(sued.publishers) == ["CNBC", "Financial Times", "Reuters"]
    assert centre.headline == "Acme Rockets opens a visitor centre" and centre.weight < sued.weight / 3


def test_a_story_is_read_as_it_stood_when_the_clock_goes_back(book):
    store(SUED[0])
    store(*SUED[1:], at="2024-05-16T15:00:00Z")
    assert [len(story.items) for story in stories("2024-05-17")] == [3]
    assert [(story.headline, story.credit) for story in stories("2024-05-15")] == [SUED[0]]
    assert stories("2024-05-14") == []


def test_a_denial_is_kept_and_brings_a_told_story_back(book):
    store(("Acme Rockets plans to close its Ruritania engine plant next spring", "CNBC"))
    told = instant("2024-05-15")
    store(("Acme Rockets will close Ruritania engine plant, says union", "Local Star"), at="2024-05-15T14:00:00Z")
    assert stories("2024-05-16")[0].development_since(told) is None
    denial = "Acme Rockets denies plans to close its Ruritania engine plant next spring"
    store((denial, "CNBC"), at="2024-05-15T16:00:00Z")
    [story] = stories("2024-05-16")
    assert story.denial.item.title == story.development_since(told).headline == denial != story.headline


def test_a_correction_at_the_same_address_is_not_lost(book):
    for hour, title in ((14, "Boltworks recalls 9 million bolts"), (15, "CORRECTED-Boltworks recalls 1 million bolts")):
        headline = Headline(title, "https://wire.example/1", instant(f"2024-05-14T{hour}:00:00Z"))
        store_headlines([headline, headline], "test", instant("2024-06-01"))
    [story] = stories()
    assert (len(story.items), story.denial.item.title) == (2, "CORRECTED-Boltworks recalls 1 million bolts")


def test_a_small_companys_one_release_leads_over_a_giants_daily_noise(book):
    for day in range(1, 14):
        noise = [(f"Acme Rockets topic{day}x{n} thing{day}x{n}", f"site{n}.example") for n in range(20)]
        store(*noise, at=f"2024-05-{day:02}T01:00:00Z")
    store(("Acme Rockets unveils a red nose cone", "CNBC"), ("Acme Rockets launches red nose cone line", "CNET"))
    store(("Boltworks agrees to takeover by Nutco", "GlobeNewswire"))
    ranked = for_book(stories(), {"ACME": 0.2, "BOLT": 0.05}, instant("2024-05-14"))
    assert [story.symbols for story in ranked[:2]] == [["BOLT"], ["ACME"]]


def test_a_results_filing_and_its_coverage_are_one_story(tape):
    tape.filing("2024-05-14T20:30:00Z").headline("2024-05-14T20:40:00Z", "Acme Rockets profit doubles")
    make_book(ACME=1)
    write()
    [story] = stories()
    assert ([item.kind for item in story.items], story.headline) == (["filing", "headline"], story.items[1].title)


def test_only_what_came_between_the_closes_can_explain_a_move(book):
    acme, day, now = Instrument.objects.get(symbol="ACME"), date(2024, 5, 14), instant("2024-05-15")
    store(*SUED, at="2024-05-14T20:30:00Z")
    store(("Acme Rockets shares are tumbling", "CNBC"), ("Acme Rockets unveils a red nose cone", "CNBC"))
    assert stories_behind(acme, day, -0.06, now) == []
    store(("Acme Rockets shares sink after engine recall", "Reuters"))
    assert [story.kind for story in stories_behind(acme, day, -0.06, now)] == ["outage"]
    assert [story.kind for story in stories_behind(acme, day, 0.06, now)] == ["product"]
    assert [story.kind for story in stories_behind(acme, date(2024, 5, 15), -0.06, instant("2024-05-16"))] == ["legal"]


def test_items_that_wait_for_a_story_get_one(book):
    store(*SUED)
    StoryItem.objects.update(story=None, genre="", terms="")
    assert stories() == []
    place_items()
    assert [len(story.items) for story in stories()] == [3]


@pytest.mark.parametrize("typed", ["fool.com", "The Motley Fool", "https://www.fool.com/investing/"])
def test_muting_a_publisher_clears_what_came_through_an_aggregator(book, typed):
    store(("Acme Rockets hires a mascot", "The Motley Fool"), site="www.fool.com")
    store(SUED[0])
    assert (mute(typed), Item.objects.filter(kind=Kind.HEADLINE).count()) == (1, 1)


def test_search_takes_phrases_names_and_symbols(book):
    def found(query):
        return sorted(item.title[:9] for item in browse(instant("2024-06-01"), kind=Kind.HEADLINE, query=query))

    store(("ACME cuts its launch margin", "CNBC"), ("Boltworks launch cuts a ribbon", "CNBC"))
    assert found('"launch cuts"') == found("“Launch Cuts”") == found("boltworks cuts") == ["Boltworks"]
    assert found("Acme Rockets") == found("margins") == ["ACME cuts"]
    assert found("ACME BOLT") == found("acme and bolt launch") == ["ACME cuts", "Boltworks"]
