from datetime import date

import pytest

from research.core.calendar import calendar_for
from research.core.symbols import is_us_security, normalise, venue_of


@pytest.mark.parametrize(
    ("symbol", "currency", "zone"),
    [
        ("ACME.NE", "CAD", "America/Toronto"),
        ("ACME.CN", "CAD", "America/Toronto"),
        ("2222.SR", "SAR", "Asia/Riyadh"),
        ("ACME.AT", "EUR", "Europe/Athens"),
        ("ACME.IL", "USD", "Europe/London"),
        ("ACME.BA", "ARS", "America/Argentina/Buenos_Aires"),
        ("ACME.PR", "CZK", "Europe/Prague"),
        ("ACME.BD", "HUF", "Europe/Budapest"),
        ("ACME.MU", "EUR", "Europe/Berlin"),
        ("ACME.VN", "VND", "Asia/Ho_Chi_Minh"),
    ],
)
def test_a_foreign_suffix_keeps_its_dot_currency_and_hours(symbol, currency, zone):
    venue = venue_of(symbol)
    assert (normalise(symbol.lower()), is_us_security(symbol), venue.currency) == (symbol, False, currency)
    assert calendar_for(venue.calendar).zone.key == zone


def test_a_share_class_is_still_no_suffix():
    assert [normalise(each) for each in ("BRK.B", "ACME.WS", "ACME.UN.TO")] == ["BRK-B", "ACME-WS", "ACME-UN.TO"]


def test_riyadh_trades_from_sunday_to_thursday_past_its_published_calendar():
    week = calendar_for(venue_of("2222.SR").calendar).between(date(2031, 7, 6), date(2031, 7, 12))
    assert [f"{day:%a}" for day in week] == ["Sun", "Mon", "Tue", "Wed", "Thu"]
