import pytest

from research.facts import Facts
from research.sync.refresh import refresh
from tests.support.companies import add_company_record
from tests.support.desks import instant, make_book


@pytest.fixture
def facts(tape):
    """On Wednesday 15 May 2024. Acme fell 10% on Tuesday, and Boltworks, which the book is short, rose 4%."""
    add_company_record(tape)
    tape.company("COG", "Cogwheel Inc.", 20)
    tape.closes("ACME", {"2023-12-29": 60, "2024-03-01": 120, "2024-05-10": 98, "2024-05-13": 100, "2024-05-14": 90})
    tape.closes("BOLT", {"2024-05-13": 50, "2024-05-14": 52})
    tape.closes("COG", {"2024-05-13": 20, "2024-05-14": 19.5})
    tape.closes("SPY", {"2024-05-13": 500, "2024-05-14": 495})
    tape.add("profiles", symbol="COG", sector="Industrials", description="Gears.")
    book = make_book(ACME=1000, BOLT=-200, COG=1000, cash=900)
    refresh(book.instruments(), instant("2024-05-15"))
    return Facts(instant("2024-05-15"), book)
