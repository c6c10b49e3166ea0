import pytest

from research.companies.sectors import classify
from research.core import clock
from research.sources.sic import sector_of
from research.sync.refresh import refresh_for_review
from tests.support.desks import make_book
from tests.support.sec import serve_sec


def test_the_secs_code_serves_where_no_vendor_has_a_profile(market, vendors):
    serve_sec(vendors, ACME=[])
    filer = {"sic": "3674", "sicDescription": "Semiconductors & Related Devices"}
    vendors.serve("data.sec.gov/submissions/CIK0000000001.json", filer)
    book = make_book(ACME=1)
    refresh_for_review(book, clock.wall_now())
    found = classify(book.instruments())["ACME"]
    assert (found.sector, found.industry) == ("Technology", "Semiconductors")


@pytest.mark.parametrize(
    ("code", "sector"),
    [
        ("2834", "Healthcare"),
        ("2821", "Basic Materials"),
        ("6798", "Real Estate"),
        ("100", "Consumer Defensive"),
        ("", ""),
    ],
)
def test_the_longest_fitting_prefix_names_the_sector(code, sector):
    assert sector_of(code) == sector
