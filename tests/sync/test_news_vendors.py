"""What Yahoo's and Google's feeds really hold."""

from datetime import timedelta

from research.core import clock
from research.feed.headlines import store_headlines
from research.feed.models import Item, Kind
from research.sources.records import Headline
from research.sources.vendors.news import GoogleNews, YahooNews
from researchers.engine.tools.news_search import find_news
from tests.support.desks import instant, make_book, write
from tests.support.yahoo import news_feed, news_search

RECALL = "Acme Rockets recalls every engine"


def busy_night():
    last = instant("2025-10-30T06:00")
    chatter = [
        (f"Acme Rockets note{n}a item{n}b", last - timedelta(minutes=n), f"https://a.example/{n}") for n in range(25)
    ]
    return [*chatter, (RECALL, instant("2025-10-29T16:10"), "https://www.reuters.com/recall")]


def test_what_has_dropped_off_yahoos_feed_is_searched_for(market, vendors):
    vendors.serve(YahooNews.url, news_feed(*busy_night()))
    vendors.serve(GoogleNews.url, news_search(*busy_night()))
    make_book(ACME=1)
    brief = write()
    assert RECALL in [source.title for source in brief.sources]
    assert not any("may be missing" in gap for gap in brief.gaps)


def test_or_else_it_is_a_gap(market, vendors):
    vendors.serve(YahooNews.url, news_feed(*busy_night()))
    make_book(ACME=1)
    assert any(gap.startswith("Headlines on ACME from before Thu 30 Oct, 05:41") for gap in write().gaps)


def test_a_past_week_is_asked_for_by_its_dates_in_whole_words(market, vendors):
    lately = [(f"Wells Rockets day {n}", clock.wall_now() - timedelta(hours=n + 1)) for n in range(150)]
    vendors.serve(GoogleNews.url, news_search(*lately, ("Wells Rockets fined", instant("2025-03-05T16:30"))))
    [item] = find_news("Wells Rockets", instant("2025-03-03"), instant("2025-03-08"), 5).items
    assert vendors.asked("news.google")[0].url.params["q"] == "wells rockets after:2025-03-02 before:2025-03-09"
    assert item.at == instant("2025-03-05T23:59:59")


def test_a_date_alone_never_replaces_a_true_time(market, vendors):
    after_the_close = instant("2025-10-20T16:10")
    store_headlines([Headline(RECALL, "https://a.example/recall", after_the_close)], "yahoo_news", clock.wall_now())
    vendors.serve(GoogleNews.url, news_search((RECALL, after_the_close)))
    find_news("Acme Rockets", instant("2025-10-18"), clock.wall_now(), 5)
    assert Item.objects.get(kind=Kind.HEADLINE).at == after_the_close
