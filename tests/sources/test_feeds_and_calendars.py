from datetime import date
from decimal import Decimal

import httpx
import pytest

from research.core.clock import NEW_YORK
from research.market.history import history_of
from research.market.instruments import instrument_for
from research.sources.base import SourceError
from research.sources.feeds import UserFeed
from research.sources.records import Listing
from research.sources.vendor import VendorAccess
from research.sources.vendors.calendars import Bea, Bls, Fomc
from research.sources.vendors.gauges import Cboe, Fred, Treasury
from research.sources.vendors.news import Cnbc, FedNews, GoogleNews, YahooNews
from research.sync.kinds import PRICES
from research.sync.refresh import refresh
from tests.support.desks import instant
from tests.support.yahoo import rss

LONG_AGO, NOW = instant("2020-01-02"), instant("2026-10-20")
OWN = "https://blog.example/feed.xml"


def schedule(vendor):
    return [(f"{each.at.astimezone(NEW_YORK):%F %H:%M}", each.name) for each in vendor.macro(NOW)]


def test_an_atom_feed_with_relative_links_and_its_own_encoding(vendors):
    atom = """<?xml version="1.0" encoding="iso-8859-1"?><feed xmlns="http://www.w3.org/2005/Atom"><title>Blog</title>
    <entry><title>Nestlé</title><link href="/a"/><updated>2026-10-19T10:00:00+02:00</updated></entry></feed>"""
    vendors.serve(OWN, atom.encode("latin-1"))
    [story] = UserFeed("feed-1", "Blog", f"{OWN}?token=s3cret").wire(LONG_AGO, NOW)
    assert (story.title, story.url) == ("Nestlé", "https://blog.example/a")
    assert story.published_at == instant("2026-10-19T08:00Z")


@pytest.mark.parametrize("body", ["", "<html><body>Sign in</body></html>", '{"error": 1}'])
def test_what_is_not_a_feed_is_a_failure_but_an_empty_feed_is_not(vendors, body):
    vendors.serve(YahooNews.url, body)
    with pytest.raises(SourceError, match="RSS or Atom"):
        YahooNews().headlines(Listing("ACME"), LONG_AGO, NOW)
    vendors.serve(YahooNews.url, rss())
    assert YahooNews().headlines(Listing("ACME"), LONG_AGO, NOW) == []


def test_a_reply_that_names_a_file_is_not_read_as_that_file(vendors, tmp_path):
    (tmp_path / "local.xml").write_text(rss(("Local", None)))
    vendors.serve(OWN, str(tmp_path / "local.xml"))
    with pytest.raises(SourceError):
        UserFeed("feed-1", "Blog", OWN).read()


def test_cnbcs_sponsored_items_are_dropped(vendors):
    item = "<item><title>{}</title><metadata:sponsored>{}</metadata:sponsored></item>"
    items = item.format("News", "false") + item.format("Advert", "true")
    space = "http://search.cnbc.com/rss/2.0/modules/siteContentMetadata"
    vendors.serve(Cnbc.url, f'<rss version="2.0" xmlns:metadata="{space}"><channel>{items}</channel></rss>')
    assert [story.title for story in Cnbc().wire(LONG_AGO, NOW)] == ["News"]


def test_the_recorded_feeds(recorded):
    assert len(Cnbc().wire(LONG_AGO, NOW)) == 3
    assert [story.title for story in FedNews().wire(LONG_AGO, NOW)] == ["Federal Reserve issues FOMC statement"]
    everything = YahooNews().headlines(Listing("PRE.L"), LONG_AGO, NOW)
    recent = YahooNews().headlines(Listing("PRE.L"), instant("2026-10-10"), NOW)
    assert 0 < len(recent) < len(everything) and recent[0].symbols == ("PRE.L",)


def test_google_titles_lose_their_publisher_and_their_list_of_links(recorded):
    stories = GoogleNews().news_search("monument", LONG_AGO, NOW)
    first = stories[0]
    assert (len(stories), first.title, first.summary) == (92, "Trump again shrinks two national monuments in Utah", "")
    assert (first.publisher, first.site) == ("The Washington Post", "www.washingtonpost.com")


def test_fomc_meetings_across_months_with_projections_and_by_notation(vendors):
    row = '<div><div class="fomc-meeting__month">{}</div><div class="fomc-meeting__date">{}</div></div>'
    rows = row.format("Apr/May", "30-1") + row.format("August", "22 (notation vote)") + row.format("December", "17-18*")
    vendors.serve(Fomc.url, f'<div class="panel"><h4><a>2024 FOMC Meetings</a></h4>{rows}</div>')
    assert schedule(Fomc()) == [
        ("2024-05-01 14:00", "FOMC rate decision"),
        ("2024-12-18 14:00", "FOMC rate decision, with projections"),
    ]


@pytest.mark.parametrize("kind", [Bls, Bea, Fomc])
@pytest.mark.parametrize("body", ["", "<html><body>Access denied</body></html>"])
def test_a_calendar_with_nothing_in_it_is_a_failure(vendors, kind, body):
    vendors.serve(kind.url, body)
    with pytest.raises(SourceError):
        kind(VendorAccess("ana@example.com")).macro(NOW)


def test_the_recorded_calendars(recorded):
    in_2027 = [at[5:10] for at, _ in schedule(Fomc()) if at.startswith("2027")]
    assert in_2027 == ["01-27", "03-17", "04-28", "06-09", "07-28", "09-15", "10-27", "12-08"]
    jobs = [
        at for at, name in schedule(Bls(VendorAccess("ana@example.com"))) if name.startswith("Employment Situation")
    ]
    assert (len(jobs), {at[11:] for at in jobs}) == (23, {"08:30"})
    bea = schedule(Bea())
    assert ("2026-10-29 08:30", "GDP, 3rd quarter 2026, advance estimate") in bea
    assert ("2026-09-30 08:30", "Personal Income and Outlays (PCE inflation), August 2026") in bea
    assert not [name for _, name in bea if "County" in name or "Trade" in name]


def test_yields_are_read_by_column_name_and_january_needs_last_year(vendors):
    vendors.serve(
        f"{Treasury.url}/2025/all", 'Date,"1.5 Month","2 Yr","10 Yr"\n12/31/2025,,3.47,4.18\n12/30/2025,,,4.1\n'
    )
    vendors.serve(f"{Treasury.url}/2026/all", "")
    treasury = Treasury()
    two, ten = (treasury.prices(Listing(each), date(2025, 12, 24), instant("2026-01-02")) for each in ("US2Y", "US10Y"))
    assert ([bar.close for bar in two.bars], len(ten.bars), len(vendors.requests)) == ([Decimal("3.47")], 2, 2)


def test_the_treasury_is_given_the_19_seconds_that_it_takes(vendors):
    def slowly(request):
        if request.extensions["timeout"]["read"] < 19:
            raise httpx.ReadTimeout("Slow", request=request)
        return "Date,2 Yr,10 Yr\n10/30/2025,3.6,4.1\n"

    vendors.serve(f"{Treasury.url}/*", slowly)
    [bar] = Treasury().prices(Listing("US10Y"), date(2025, 10, 1), instant("2025-10-31")).bars
    assert bar.close == Decimal("4.1")


def test_fred_gives_the_yields_when_the_treasury_fails(db, vendors, set_wall_time):
    def table(request):
        assert "Mozilla" not in request.headers["User-Agent"]
        return "observation_date,DGS2\n2025-10-28,3.47\n2025-10-29,\n2025-10-30,3.61\n"

    set_wall_time("2025-10-31T07:45")
    vendors.serve(f"{Treasury.url}/*", status=503)
    vendors.serve(Fred.url, table, id="DGS2")
    two_year, now = instrument_for("US2Y"), instant("2025-10-31T07:45")
    refresh([two_year], now, [PRICES])
    assert list(history_of(two_year, now).closes) == [Decimal("3.47"), Decimal("3.61")]
    assert vendors.requests[0].url.host == "home.treasury.gov"


def test_freds_recorded_table_is_read(vendors, test_data):
    vendors.serve(Fred.url, test_data / "vendors" / "fred" / "fredgraph_DGS10.csv")
    bars = Fred().prices(Listing("US10Y"), date(2026, 8, 3), instant("2026-09-30")).bars
    assert (bars[0].day, date(2026, 9, 7) in [bar.day for bar in bars]) == (date(2026, 8, 3), False)


def test_a_page_in_place_of_the_vix_table_is_a_failure(vendors):
    vendors.serve(Cboe.url, "<html>Moved</html>")
    with pytest.raises(SourceError):
        Cboe().prices(Listing("VIX"), date(2025, 1, 1), NOW)
