import pytest

from research.sources.base import SourceError
from research.sources.records import Listing
from research.sources.vendor import VendorAccess
from research.sources.vendors.alphavantage import KEY, AlphaVantage
from tests.support.desks import instant

TOO_FAST = {"Information": "Slow down (1 request per second). A paid plan lifts the rate limit of 25 requests per day."}
CALL = {"transcript": [{"speaker": "Ada Reyes", "content": "Good morning."}]}


def transcript(vendors, *replies):
    replies = list(replies)
    vendors.serve("www.alphavantage.co/query", lambda request: replies.pop(0))
    return AlphaVantage(VendorAccess(keys={KEY.name: "a-key"})).transcript(
        Listing("ACME"), 2024, 1, instant("2024-05-15")
    )


def test_being_told_to_slow_down_is_waited_out(vendors):
    assert len(transcript(vendors, TOO_FAST, CALL).speeches) == 1
    assert 2 in vendors.pauses


def test_a_pace_that_stays_too_fast_is_not_told_as_the_daily_limit(vendors):
    with pytest.raises(SourceError, match=r"one request a second.*in a moment"):
        transcript(vendors, TOO_FAST, TOO_FAST, TOO_FAST)
