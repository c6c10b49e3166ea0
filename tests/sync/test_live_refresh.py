"""What a live desk asks for, and what it says when it gets no answer."""

import shutil
import threading
from collections import Counter
from datetime import timedelta

import httpx

from desk.actions import sources
from research.books.valuation import value_book
from research.calls.agenda import days_ahead
from research.core import clock
from research.core.calendar import calendar_for
from research.feed.models import Item, Kind
from research.feed.reading import coming, items_about
from research.market.instruments import instrument_for
from research.market.providers import reply_folder
from research.sources import hosts
from research.sources.vendors.calendars import Bea, Bls, Fomc
from research.sources.vendors.gauges import Cboe, Treasury
from research.sources.vendors.news import Cnbc, FedNews, GoogleNews, YahooNews
from research.sync import fetcher, kinds
from research.sync.context import extras
from research.sync.gaps import absence
from research.sync.models import Fetch
from research.sync.refresh import refresh, refresh_book
from tests.support.desks import instant, make_book, write
from tests.support.sec import serve_sec
from tests.support.yahoo import YAHOO, closes_until, rss


def refreshed(book):
    refresh_book(book, clock.wall_now(), clock.wall_now() - timedelta(days=1))


def calendar_reply(**events):
    return {"quoteSummary": {"result": [{"calendarEvents": events, "assetProfile": {"sector": "Space"}}]}}


def seconds(text):
    return int(instant(text).timestamp())


def ical(title, start):
    return f"BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:{title}\nDTSTART:{start}\nEND:VEVENT\nEND:VCALENDAR\n"


def serve_the_rest(vendors):
    vendors.serve(FedNews.url, rss())
    vendors.serve(Bls.url, ical("Consumer Price Index", "20251113T133000Z"))
    vendors.serve(Bea.url, ical("Personal Income and Outlays", "20251126T133000Z"))
    cells = '<div class="fomc-meeting__month">December</div><div class="fomc-meeting__date">9-10</div>'
    vendors.serve(Fomc.url, f"<div><h4>2025 FOMC Meetings</h4><div>{cells}</div></div>")
    vendors.serve(Cboe.url, "DATE,CLOSE\n10/29/2025,17\n10/30/2025,17\n")
    vendors.serve(f"{Treasury.url}/*", "Date,2 Yr,10 Yr\n10/30/2025,3.6,4.1\n10/29/2025,3.6,4.1\n")
    vendors.serve(f"{YAHOO}/v1/finance/screener/*", {"finance": {"result": [{"quotes": []}]}})
    vendors.serve(f"{YAHOO}/v10/*", calendar_reply())
    row = {"end": "2025-06-30", "val": 1, "form": "10-Q", "filed": "2025-08-01", "accn": "1"}
    vendors.serve("data.sec.gov/api/*", {"facts": {"us-gaap": {"Assets": {"units": {"USD": [row]}}}}})


def test_a_warm_refresh_of_fifty_names_asks_only_for_what_may_have_changed(market, vendors, set_wall_time):
    """The counts in docs/sources.md come from here."""
    names = [f"N{n}" for n in range(50)]
    for symbol in [*names, "SPY", "QQQ", "^VIX", "ES=F", "NQ=F"]:
        market.prices(symbol, closes_until("2025-10-30", sessions=3), name=f"{symbol} Inc")
        market.quote(symbol, 100, clock.wall_now(), 100)
    serve_sec(vendors, **{symbol: [] for symbol in names})
    serve_the_rest(vendors)
    book, counts = make_book(watch=names), {}
    Fetch.objects.all().delete()
    shutil.rmtree(reply_folder(), ignore_errors=True)
    for moment in ("30T07:45", "30T07:46", "30T08:00", "30T08:15", "30T08:30", "30T15:30", "31T07:45"):
        set_wall_time(f"2025-10-{moment}")
        vendors.requests.clear()
        hosts.forget()  # The test's pauses take no time, so the hosts' turns would pile up.
        refreshed(book)
        counts[moment] = Counter(request.url.host for request in vendors.requests)
    assert [each.total() for each in counts.values()] == [316, 0, 3, 105, 57, 161, 160]
    assert counts["30T08:00"] == {YAHOO: 1, "www.cnbc.com": 1, "www.federalreserve.gov": 1}


def test_later_closes_are_asked_for_from_last_week(market, vendors, set_wall_time):
    acme = instrument_for("ACME")
    for moment in ("2025-10-30", "2025-10-31"):
        set_wall_time(moment)
        refresh([acme], clock.wall_now(), [kinds.PRICES])
    first, second = (int(each.url.params["period1"]) for each in vendors.asked("period1"))
    assert first < seconds("2021-01-04") and seconds("2025-10-20") < second < seconds("2025-10-29")


def test_figures_are_fetched_again_once_a_new_report_is_filed(market, vendors, set_wall_time):
    serve_the_rest(vendors)
    acme, asked = instrument_for("ACME"), []
    for day, filings in (("10-30", []), ("10-31", []), ("11-03", [("10-Q", "2025-10-31T20:00:00.000Z", "")])):
        serve_sec(vendors, ACME=filings)
        set_wall_time(f"2025-{day}")
        refresh([acme], clock.wall_now(), [kinds.FILINGS, kinds.FACTS])
        asked.append(len(vendors.asked("companyfacts")))
    assert asked == [1, 1, 2]


def test_a_rate_limit_on_one_name_costs_only_that_name(market, vendors):
    names = ["AA", "BB", "CC", "DD", "EE"]
    for symbol in names:
        market.prices(symbol, closes_until("2025-10-29"))
    vendors.serve(f"{YAHOO}/v8/finance/chart/CC", "Too Many Requests", status=429)
    make_book(**dict.fromkeys(names, 1))
    gaps = write().gaps
    assert f"Prices for CC: Yahoo Finance failed. {YAHOO} answered 429 (too many requests)." in gaps
    assert "No price is known for CC; the book's value leaves that out." in gaps
    assert len(vendors.asked("chart/CC")) <= 2 * 2 * hosts.ATTEMPTS  # Its listing and its closes; yfinance asks twice.


def test_one_lost_request_costs_only_that_name(market, vendors):
    def lost(request):
        raise httpx.ReadTimeout("No answer", request=request)

    for symbol in ("AAA", "BBB", "CCC"):
        market.prices(symbol, closes_until("2025-10-29"))
    names = [instrument_for(symbol) for symbol in ("AAA", "BBB", "CCC")]
    vendors.serve(f"{YAHOO}/v8/finance/chart/BBB", lost)
    refresh(names, clock.wall_now(), [kinds.PRICES])
    assert [each.bars.exists() for each in names] == [True, False, True]


def test_a_release_that_cannot_be_fetched_is_a_gap_until_it_is(market, vendors, set_wall_time):
    serve_sec(vendors, ACME=[("8-K", "2025-10-29T16:30:00.000Z", "2.02,9.01")])
    vendors.serve("www.sec.gov/Archives/*", status=404)
    make_book(ACME=1)
    [gap] = [gap for gap in write().gaps if "release of" in gap]
    assert gap.startswith("The earnings release of ACME could not be fetched") and "404" in gap
    row = "<tr><td>2</td><td></td><td><a href='/Archives/news.htm'>x</a></td><td>EX-99.1</td></tr>"
    vendors.serve("www.sec.gov/Archives/*", f"<table summary='Document Format Files'>{row}</table>")
    vendors.serve("www.sec.gov/Archives/news.htm", "<p>Revenue for the quarter was $5 million.</p>")
    set_wall_time("2025-10-30T08:00")
    assert not [gap for gap in write().gaps if "release of" in gap]
    assert len(vendors.asked("news.htm")) == 1


def test_a_failing_source_is_asked_less_and_less_often(market, vendors, set_wall_time):
    vendors.serve(Cnbc.url, status=410)
    asked = []
    for minute in range(45, 60):
        set_wall_time(f"2025-10-30T07:{minute}")
        before = len(vendors.asked("cnbc"))
        refresh([], clock.wall_now(), [kinds.WIRE])
        asked += [minute] * (len(vendors.asked("cnbc")) - before)
    assert asked == [45, 46, 48, 52]


def test_a_retired_endpoint_is_a_failure_and_never_no_filings(market, vendors):
    serve_sec(vendors, ACME=[])
    vendors.serve("data.sec.gov/*", {"Error Message": "Legacy Endpoint"}, status=403)
    make_book(ACME=1)
    assert any(gap.startswith("Filings for ACME: SEC EDGAR failed.") for gap in write().gaps)
    assert "failing" in absence(kinds.FILINGS, instrument_for("ACME"))
    assert "403" in next(each for each in sources.list_sources() if each.name == "sec").error


def test_with_no_key_and_no_address_prices_and_news_load_and_the_gap_is_named(market, vendors):
    sources.set_contact("")
    serve_the_rest(vendors)
    vendors.serve(YahooNews.url, rss(("Acme Rockets wins a launch contract", instant("2025-10-30T06:00"))))
    make_book(ACME=1)
    brief = write()
    assert [source.title for source in brief.sources] == ["Acme Rockets wins a launch contract"]
    assert [gap.partition(". ")[0] for gap in brief.gaps] == [
        "Filings for ACME: not set up",
        "The macro calendar: not set up",
    ]  # And yesterday, before the desk first read a feed, is not called a hole.


def test_a_silent_day_while_the_desk_was_collecting_is_a_gap(market, vendors, set_wall_time):
    refreshed(make_book(ACME=1))
    set_wall_time("2025-10-31")
    vendors.serve(Cnbc.url, rss(("Stocks rise", instant("2025-10-31T06:00"))))
    assert "Headlines are missing for Thu 30 Oct: a gap in the data, not a quiet day." in write().gaps


def test_an_old_story_is_not_news_and_an_undated_one_is_marked(market, vendors):
    vendors.serve(
        YahooNews.url, rss(("Acme Rockets faces a probe", instant("2022-07-29")), ("Acme Rockets hires", None))
    )
    refreshed(make_book(ACME=1))
    items = items_about(instrument_for("ACME"), instant("2025-10-01"), clock.wall_now())
    assert [(item.title, item.dated) for item in items] == [("Acme Rockets hires", False)]


def test_google_news_stands_in_only_when_yahoos_headlines_fail(market, vendors, set_wall_time):
    vendors.serve(GoogleNews.url, rss(("Acme Rockets soars", instant("2025-10-30T06:00"))))
    refreshed(book := make_book(ACME=1))
    assert vendors.asked("news.google") == []
    vendors.serve(YahooNews.url, status=404)
    set_wall_time("2025-10-30T08:20")
    refreshed(book)
    assert Item.objects.get(kind=Kind.HEADLINE).source == "google_news"


def test_with_no_network_a_brief_comes_from_the_store_and_says_so(market, vendors, set_wall_time):
    refreshed(make_book(ACME=1))
    vendors.routes.clear()
    hosts.forget()
    set_wall_time("2025-10-30T08:20")
    vendors.requests.clear()
    brief = write()
    assert brief.gaps[0].startswith("The network seems to be down:")
    assert brief.gaps[0].endswith("This brief is written from what was stored by Thu 30 Oct, 07:45 CT.")
    assert not [gap for gap in brief.gaps if "failed" in gap]
    assert "$100" in " ".join(point.text for point in brief.why_it_matters)
    assert max(Counter(request.url.host for request in vendors.requests).values()) <= 2  # The Fed has two.


def test_a_network_that_never_answers_does_not_hold_the_brief(market, vendors, monkeypatch):
    make_book(ACME=1)
    released, threads = threading.Event(), set(threading.enumerate())

    def hang(request):
        assert threading.current_thread() is not threading.main_thread()
        released.wait(60)
        raise httpx.ConnectTimeout("No answer")

    vendors.routes.clear()
    vendors.serve("*", hang)
    hosts.forget()
    monkeypatch.setattr(fetcher, "PATIENCE", 0.2)
    Fetch.objects.all().delete()
    gaps = write().gaps
    still_waiting = set(threading.enumerate()) - threads
    released.set()
    for thread in still_waiting:
        thread.join(10)
    assert gaps[0].startswith("The network seems to be down:") and still_waiting


def test_hosts_are_asked_side_by_side(market, vendors):
    both = threading.Barrier(2, timeout=10)
    for url in (Cnbc.url, FedNews.url):
        vendors.serve(url, lambda request: rss(title=both.wait()))
    refresh([], clock.wall_now(), [kinds.WIRE])
    assert list(Fetch.objects.values_list("outcome", flat=True)) == ["ok", "ok"]


def test_a_source_that_is_off_is_never_asked(market, vendors):
    for name in ("cnbc", "yahoo_news"):
        sources.switch_source(sources.Switch(source=name, on=False))
    refreshed(make_book(ACME=1))
    assert vendors.asked("cnbc") == vendors.asked("feeds.finance") == [] != vendors.asked("news.google")


def test_a_calendar_that_has_run_out_is_not_published(market, vendors):
    vendors.serve(Bea.url, ical("Personal Income and Outlays", "20250926T123000Z"))
    make_book(ACME=1)
    assert "The BEA calendar ends on 26 Sep 2025: later releases are not published yet." in write().gaps


def test_dates_ahead_reach_the_calendar_and_the_consensus_outlives_the_results(market, vendors, set_wall_time):
    due = {"earningsDate": [seconds("2025-10-30T15:00")], "earningsAverage": 1.5}
    vendors.serve(f"{YAHOO}/v10/*", calendar_reply(earnings=due, exDividendDate=seconds("2025-10-31T00:00Z")))
    refreshed(book := make_book(ACME=1))
    assert days_ahead(value_book(book, clock.wall_now()), 3) == [
        "Acme Rockets earnings date: 30 Oct 2025",
        "ACME goes ex-dividend, Fri 31 Oct",
    ]
    vendors.serve(f"{YAHOO}/v10/*", calendar_reply(earnings=due | {"earningsAverage": 1.9}))
    set_wall_time("2025-10-31")
    refreshed(book)
    assert Item.objects.get(kind=Kind.EARNINGS).summary == "Consensus: EPS $1.50."


def test_futures_and_the_markets_movers_are_there_for_the_dossier(market, vendors):
    market.quote("ES=F", 6930, instant("2025-10-30T07:35"), previous=7000)
    row = {"symbol": "ZOOM", "longName": "Zoom Co", "regularMarketChangePercent": 21.5}
    gainers = [row | {"regularMarketTime": seconds("2025-10-29T15:00")}]
    vendors.serve(f"{YAHOO}/v1/finance/screener/*", {"finance": {"result": [{"quotes": []}]}})
    vendors.serve(
        f"{YAHOO}/v1/finance/screener/*", {"finance": {"result": [{"quotes": gainers}]}}, scrIds="day_gainers"
    )
    refreshed(make_book(ACME=1))
    found = extras(clock.wall_now())
    assert [(each.name, float(each.change)) for each in found.futures] == [("S&P 500 futures", -0.01)]
    assert [item.summary for item in found.movers] == ["Zoom Co (ZOOM) +21.5%."]
    assert extras(instant("2025-10-31")) == type(found)([], [])


def test_a_name_comes_from_the_vendor_and_a_namesakes_story_is_not_attached(market, vendors):
    for symbol, name in (("HP", "Helmerich & Payne, Inc."), ("TOTDY", "Toto Ltd.")):
        market.prices(symbol, closes_until("2025-10-29"), name=name)
    early = instant("2025-10-30T06:00")
    vendors.serve(
        YahooNews.url, rss(("HP Inc. (HPQ) cuts printer jobs", early), ("Helmerich & Payne adds rigs", early))
    )
    refreshed(book := make_book(HP=1, TOTDY=1))
    assert sorted(each.name for each in book.instruments()) == ["Helmerich & Payne, Inc.", "Toto Ltd."]
    about = items_about(instrument_for("HP"), instant("2025-10-29"), clock.wall_now())
    assert [item.title for item in about] == ["Helmerich & Payne adds rigs"]


def test_a_moved_date_leaves_the_calendar_even_if_a_brief_cites_it(market, vendors, set_wall_time):
    book = make_book(ACME=1)
    for today, due in (("10-30", "2025-11-03T15:00"), ("10-31", "2025-11-04T15:00")):
        set_wall_time(f"2025-{today}")
        vendors.serve(f"{YAHOO}/v10/*", calendar_reply(earnings={"earningsDate": [seconds(due)]}))
        write()
    assert [item.at for item in coming(book.instruments(), clock.wall_now(), 5, calendar_for())] == [instant(due)]
    assert Item.objects.get(kind=Kind.EARNINGS, importance=0).citations.exists()
