"""Live desks whose vendors are played inside the test. The replies are made up, in the vendors' shapes."""

import pytest

from research.documents.calls import transcript_of
from research.documents.models import Document
from research.market.instruments import store_listing
from research.market.models import SourceSwitch
from research.market.secrets import set_secret
from research.sources.base import NotCoveredError, SourceError
from research.sources.records import Listing
from research.sources.vendors import vendor_classes
from research.sources.vendors.wikidata import Wikidata
from tests.support.companies import CALL
from tests.support.desks import instant

ALPHA, WIKIDATA = "www.alphavantage.co/query", "query.wikidata.org/sparql"
NOW = instant("2024-05-15")


@pytest.fixture
def company(db, vendors, set_wall_time):
    set_wall_time("2024-05-15")
    for kind in vendor_classes():
        SourceSwitch.objects.create(source=kind.name, on=kind.name in ("alphavantage", "wikidata"))
    set_secret("ALPHAVANTAGE_API_KEY", "SECRETKEY")
    return store_listing(Listing("ACME", "Acme Rockets Inc.", cik=7))


def bindings(*rows):
    return {"results": {"bindings": [{name: {"value": value} for name, value in row.items()} for row in rows]}}


def test_the_latest_call_is_looked_for_once(company, vendors, ask):
    turns = [{"speaker": speaker, "title": title, "content": text} for speaker, title, text in CALL]
    vendors.serve(ALPHA, {"transcript": []})
    vendors.serve(ALPHA, {"transcript": turns}, symbol="ACME", quarter="2024Q1", apikey="SECRETKEY")
    for _ in range(2):
        out = ask("What did ACME's CFO say about tariffs?")
        assert (out.period, out.sources[0].publisher) == ("Q1 FY2024", "Alpha Vantage")
    assert len(vendors.asked("alphavantage")) == 1
    assert [each.in_questions for each in Document.objects.get().passages.all()] == [False] * 3 + [True] * 4


def test_a_missing_call_costs_three_requests_at_most(company, vendors):
    vendors.serve(ALPHA, {"transcript": []})
    with pytest.raises(NotCoveredError):
        transcript_of(company, NOW)
    assert [each.url.params["quarter"] for each in vendors.requests] == ["2024Q1", "2023Q4", "2023Q3"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"Information": "Your API key SECRETKEY has a rate limit of 25 a day."}, "used up"),
        ({"Error Message": "apikey SECRETKEY is invalid"}, "Check its key"),
        ({"transcript": [{"who": "x"}]}, "cannot read"),
    ],
)
def test_a_refusal_is_a_failure_that_never_repeats_the_key(company, vendors, reply, message):
    vendors.serve(ALPHA, reply)
    with pytest.raises(SourceError, match=message) as raised:
        transcript_of(company, NOW)
    assert "SECRETKEY" not in str(raised.value)
    assert len(vendors.requests) == 1


def test_with_no_key_the_answer_says_how_to_get_transcripts(company, ask):
    set_secret("ALPHAVANTAGE_API_KEY", "")
    assert "free Alpha Vantage key" in ask("Summarize ACME's call").answer


def test_founders_come_from_wikidata(company, vendors, ask):
    acme = {"company": "http://www.wikidata.org/entity/Q1", "companyLabel": "Acme", "filer": "true"}
    founded = {"founded": "1999-01-01T00:00:00Z"}
    rows = [acme | founded | {"founderLabel": name} for name in ("Ada Lovell", "Bo Chen", "Q77")]
    vendors.serve(WIKIDATA, bindings(*rows, {"company": "http://www.wikidata.org/entity/Q2", "founderLabel": "Other"}))
    out = ask("Who founded ACME, and when?")
    assert "founded by Ada Lovell and Bo Chen." in out.answer
    assert "founded in 1999." in out.answer
    assert out.sources[0].url == "https://www.wikidata.org/wiki/Q1"
    assert '"0000000007"' in vendors.asked("wikidata")[0].url.params["query"]


def test_another_company_with_the_same_ticker_is_not_taken(vendors):
    vendors.serve(WIKIDATA, bindings({"company": "http://www.wikidata.org/entity/Q2", "companyLabel": "Tecsys"}))
    with pytest.raises(NotCoveredError):
        Wikidata().entry(Listing("TCS.NS", "Tata Consultancy Services"))
