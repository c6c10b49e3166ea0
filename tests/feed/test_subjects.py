import pytest

from research.feed.subjects import IN_SUMMARY, IN_TITLE, subjects_of
from research.language.names import Directory, Names, aliases
from research.sources.records import Listing

OWN = {
    "HP": "Helmerich & Payne, Inc.",
    "HPQ": "HP INC",
    "NVDA": "NVIDIA CORP",
    "GOOG": "Alphabet Inc.",
    "TGT": "TARGET CORP",
    "ALL": "ALLSTATE CORP",
    "AMD": "ADVANCED MICRO DEVICES INC",
    "AI": "C3.ai, Inc.",
    "ICE": "Intercontinental Exchange, Inc.",
    "AAPL": "Apple Inc.",
    "MS": "MORGAN STANLEY",
    "BOLT": "Boltworks Industries Inc",
    "POWL": "POWELL INDUSTRIES INC",
    "BRK-B": "BERKSHIRE HATHAWAY INC",
    "F": "FORD MOTOR CO",
}
OTHERS = [Listing("APLF", "Apple Freight Lines Corp"), Listing("ZNTX", "ZENTRIX CORP"), Listing("PLLS", "Pool Corp")]
NAMES = Names([Listing(*each) for each in OWN.items()], Directory(OTHERS))


@pytest.mark.parametrize(
    ("title", "tags", "about"),
    [
        ("HP cuts its printer outlook", ["HP"], {"HPQ"}),
        ("Helmerich & Payne adds rigs", [], {"HP"}),
        ("Nutanix speeds up enterprise software", ["NVDA"], set()),
        ("Google and AMD take on Nvidia's chips", [], {"GOOG", "AMD", "NVDA"}),
        ("Analyst Lifts Nvidia Price Target", ["TGT"], {"NVDA"}),
        ("Boltworks Raises Revenue Target For The Year", ["TGT"], {"BOLT"}),
        ("Target misses on sales", [], {"TGT"}),
        ("Shoppers desert Target for cheaper stores", [], {"TGT"}),
        ("Walmart, Target Brace For A Thin Holiday", [], {"TGT"}),
        ("ICE raids meat plants in three states", ["ICE"], set()),
        ("ICE shares slip as trading cools", [], {"ICE"}),
        ("ALL eyes on artificial intelligence (AI)", [], set()),
        ("This AI Stock Could Double", ["AI"], set()),
        ("Insurer (NYSE:ALL) raises rates", [], {"ALL"}),
        ("Oil slides - Apple (NASDAQ:AAPL), NVIDIA (NASDAQ:NVDA)", ["NVDA"], set()),
        ("Apple Freight Lines loses a depot", ["AAPL"], set()),
        ("Rents soar in the Big Apple", ["AAPL"], set()),
        ("Powell signals patience on rates", [], set()),
        ("Morgan Stanley downgrades Nvidia", [], {"NVDA"}),
        ("Morgan Stanley names a new finance chief", [], {"MS"}),
        ("BRK.B fell 2% and F rose 1%", [], {"BRK-B", "F"}),
    ],
)
def test_a_story_is_about_whom_it_names_not_whom_it_is_tagged_with(title, tags, about):
    assert set(subjects_of(title, "", NAMES, tags)) == about


def test_a_name_in_the_summary_counts_for_less():
    assert subjects_of("AMD ships a chip", "It takes on Nvidia.", NAMES) == {"AMD": IN_TITLE, "NVDA": IN_SUMMARY}


def test_a_mention_spans_the_legal_ending_and_the_ticker_but_not_the_possessive():
    text = "Shares of Zentrix Corp (NYSE:ZNTX) sank by the pool as Nvidia's rose, and so did iPhone sales."
    found = [(text[each.start : each.end], each.symbol, each.is_brand) for each in NAMES.find(text)]
    assert found == [("Zentrix Corp (NYSE:ZNTX)", "ZNTX", False), ("Nvidia", "NVDA", False), ("iPhone", "AAPL", True)]


def test_a_question_may_name_a_company_in_lower_case():
    assert NAMES.symbols_in("is it all over for nvidia and amd?", typed=True) == ["NVDA", "AMD"]


def test_every_listing_of_a_company_is_named_at_once():
    names = Names([Listing("TSM", "TAIWAN SEMICONDUCTOR"), Listing("2330.TW", "Taiwan Semiconductor Manufacturing Co")])
    assert names.symbols_in("TSMC builds a plant") == ["TSM", "2330.TW"]


def test_the_press_has_its_own_names():
    assert aliases("GOOG", "Alphabet Inc.")[:2] == ["Alphabet", "Google"]
    assert aliases("BOLT", "BOLTWORKS INDUSTRIES INC") == ["Boltworks Industries", "Boltworks"]
