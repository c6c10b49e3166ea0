from datetime import date

import httpx
import pytest

from research.documents.reading import read_file
from research.sources import edgar_pages
from research.sources.base import NotCoveredError, NotSetUpError, SourceError
from research.sources.records import Listing
from research.sources.vendor import VendorAccess
from research.sources.vendors.sec import TICKERS, Sec
from tests.support.desks import instant
from tests.support.sec import serve_sec

INDEX = """<div class="infoHead">Accepted</div><div class="info">2025-10-30 07:00:00</div>
<table summary="Document Format Files">
<tr><td>1</td><td></td><td><a href="/ix?doc=/Archives/a/body.htm">x</a></td><td>8-K</td></tr>
<tr><td>2</td><td></td><td><a href="/Archives/a/ex991.htm">x</a></td><td>EX-10.1</td></tr>
<tr><td>3</td><td></td><td><a href="/Archives/a/news.htm">x</a></td><td>EX-99</td></tr></table>"""


@pytest.fixture
def sec(tmp_path):
    return Sec(VendorAccess("ana@example.com", cache_folder=tmp_path))


def test_without_a_contact_address_nothing_is_sent(vendors):
    with pytest.raises(NotSetUpError, match="contact"):
        Sec().filings(Listing("ACME"), instant("2025-10-30"))
    assert vendors.requests == []


def test_a_refusal_says_what_to_check(vendors, sec):
    vendors.serve(TICKERS, "<html>Undeclared Automated Tool</html>", status=403)
    with pytest.raises(SourceError, match="contact address"):
        sec.directory()


def test_an_error_page_is_not_kept_as_the_ticker_list(vendors, sec):
    vendors.serve(TICKERS, "<html>Maintenance</html>")
    with pytest.raises(SourceError):
        sec.directory()
    serve_sec(vendors, ACME=[])
    assert [each.symbol for each in sec.directory()] == ["ACME"]


@pytest.mark.parametrize("index", [INDEX, httpx.Response(404)])
def test_results_filed_before_the_open_reach_that_mornings_brief(vendors, sec, index):
    """Read as New York time, the stamp would lie ahead."""
    serve_sec(vendors, ACME=[("8-K", "2025-10-30T11:00:00.000Z", "2.02,9.01"), ("144", "2025-10-29T11:00:00.000Z", "")])
    vendors.serve("www.sec.gov/Archives/*", index)
    [filing] = sec.filings(Listing("ACME"), instant("2025-10-30"))
    assert filing.accepted_at == instant("2025-10-30T07:00-04:00")


def test_the_release_is_found_by_its_type_and_not_its_name(vendors, sec):
    serve_sec(vendors, ACME=[("8-K", "2025-10-30T11:00:00.000Z", "2.02")])
    vendors.serve("www.sec.gov/Archives/edgar/*", INDEX)
    vendors.serve("www.sec.gov/Archives/a/news.htm", "<p>Sales were\n$5 million.</p>")
    [filing] = sec.filings(Listing("ACME"), instant("2025-10-30"))
    exhibits = [each for each in sec.document(Listing("ACME"), filing) if each.exhibit]
    assert exhibits[0].content == b"<p>Sales were\n$5 million.</p>"


def test_the_ticker_list_is_fetched_once_and_lacks_some_funds(recorded, sec):
    assert sec.registration(Listing("BRK-B")).cik == 1067983
    assert Sec(sec.access).registration(Listing("GOOG")).cik == sec.registration(Listing("GOOGL")).cik
    for symbol in ("VOO", "VOD.L"):
        with pytest.raises(NotCoveredError):
            sec.filings(Listing(symbol), instant("2025-10-30"))
    assert len(recorded.requests) == 1


@pytest.mark.parametrize(
    ("symbol", "day", "new_york"),
    [("AAPL", "2025-07-31", "16:30"), ("AAPL", "2026-01-29", "16:30"), ("MSFT", "2025-10-29", "16:07"),
     ("NVDA", "2026-02-25", "16:31"), ("NVDA", "2025-11-19", "16:20")],
)  # fmt: skip
def test_results_come_after_the_close_whichever_clock_the_stamp_uses(recorded, sec, symbol, day, new_york):
    filings = sec.filings(Listing(symbol), instant("2026-03-05"))
    [results] = [each for each in filings if each.filed_on == date.fromisoformat(day) and "2.02" in each.items]
    assert f"{results.accepted_at.astimezone(edgar_pages.NEW_YORK):%F %H:%M}" == f"{day} {new_york}"


def test_insiders_older_trades_are_left_out_and_no_filings_is_not_a_failure(recorded, sec):
    trades = [each for each in sec.filings(Listing("TSLA"), instant("2026-03-05")) if each.form == "4"]
    assert min(each.filed_on for each in trades) >= date(2025, 8, 27)
    recorded.serve("www.sec.gov/Archives/*", "<ownershipDocument/>")
    sec.document(Listing("TSLA"), trades[0])
    assert "/xsl" in trades[0].url and "/xsl" not in recorded.requests[-1].url.path
    recorded.serve("data.sec.gov/submissions/CIK0000350001.json", recorded.folder / "sec/submissions_no_filings.json")
    assert sec.filings(Listing("NONE", cik=350001), instant("2026-03-05")) == []
    with pytest.raises(NotCoveredError):
        sec.filings(Listing("GONE", cik=1), instant("2026-03-05"))


def test_a_real_8k_is_read_without_its_hidden_data(test_data):
    index = edgar_pages.read_index((test_data / "vendors/sec/8k_NVDA_item502_index.htm").read_bytes())
    assert (index.exhibits, index.documents[0][1].rsplit("/")[-1]) == ({}, "nvda-20260302.htm")
    text = "\n".join(each.text for each in read_file((test_data / "vendors/sec/8k_NVDA_item502_main.htm").read_bytes()))
    assert text.startswith("UNITED STATES") and "\nItem 5.02" in text
