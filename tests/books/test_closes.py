"""A file's prices against the desk's closes."""

from decimal import Decimal

import pytest

from desk.actions import books
from research.books.reading.choices import UnreconciledError
from research.market.models import Instrument
from tests.books.test_reading import read
from tests.support.desks import make_book


def planned(row, **choices):
    holdings = read(f"Symbol,Qty,Avg cost,Last\n{row}", **choices)
    (position,) = books.plan_new_book(books.NewBook(name="New", holdings=holdings))[1].resolved.positions
    return position


@pytest.fixture
def close(tape):
    make_book(ACME=1)
    return books.show_book("Main").positions[0].close


def test_a_price_unlike_any_close_is_marked_or_asked_about(close):
    assert planned(f"ACME,10,5,{close}").needs is None
    assert "check that it is this listing" in planned(f"ACME,10,5,{close * 2}").needs
    with pytest.raises(UnreconciledError, match="a symbol may be wrong"):
        planned(f"ACME,10,5,{close * 20}")
    assert planned(f"ACME,10,5,{close * 20}", accept=True).quantity == 10


def test_prices_of_a_hundredth_show_that_the_costs_are_in_pounds(close):
    Instrument.objects.filter(symbol="ACME").update(currency="GBp")
    assert planned(f"ACME,10,90,{close}").currency == "GBp"
    position = planned(f"ACME,10,0.90,{close / 100}")
    assert (position.cost_per_share, position.currency, position.needs) == (Decimal("0.9"), "GBP", None)
