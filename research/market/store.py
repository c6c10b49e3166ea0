"""Write prices."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import connection, transaction

from research.core.calendar import calendar_for
from research.market import basis
from research.market.actions import store_actions
from research.market.history import histories
from research.market.instruments import complete_listing
from research.market.models import Instrument, Quote
from research.sources.records import BarRecord, Prices, QuoteRecord

# How long after a run fixed its instant a quote may still arrive and count as of that instant.
FETCHING_TIME = timedelta(minutes=5)
# A large book's first prices are a million rows, and making a model of each costs ten times as much as writing it.
_PUT_BARS = """
    INSERT INTO market_bar (instrument_id, day, open, high, low, close, volume, source) VALUES {}
    ON CONFLICT (instrument_id, day) DO UPDATE SET open = excluded.open, high = excluded.high, low = excluded.low,
        close = excluded.close, volume = excluded.volume, source = excluded.source
"""
_ROW, _ROWS_AT_ONCE = "(%s, %s, %s, %s, %s, %s, %s, %s)", 120  # Under an older SQLite's 999 values a statement.


@transaction.atomic(savepoint=False)
def store_prices(instrument: Instrument, prices: Prices, source: str, now: datetime) -> None:
    calendar = calendar_for(instrument.calendar_code)  # As published: a bar may disprove a learned holiday.
    finished = calendar.last_completed(now)
    if prices.listing:
        complete_listing(instrument, prices.listing)
    store_actions(instrument, basis.actions_in_stored_unit(instrument, prices), source)
    bars = {bar.day: bar for bar in basis.in_stored_unit(instrument, prices)}
    sessions = calendar.between(min(bars), min(max(bars), finished)) if bars else []
    rows = [_row(instrument.pk, bars[day], source) for day in sessions if day in bars]
    with connection.cursor() as cursor:
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            batch = rows[start : start + _ROWS_AT_ONCE]
            cursor.execute(_PUT_BARS.format(", ".join([_ROW] * len(batch))), [value for row in batch for value in row])


def _row(instrument: int, bar: BarRecord, source: str) -> tuple[int | str | None, ...]:
    """As text, because the database's driver takes longer to convert a date or a Decimal than to store it."""
    day, close, opens, high, low, volume = bar
    opening, highest, lowest = str(opens) if opens else None, str(high) if high else None, str(low) if low else None
    return instrument, day.isoformat(), opening, highest, lowest, str(close), volume, source


def store_quotes(quotes: Iterable[QuoteRecord], source: str) -> None:
    latest = {quote.symbol: quote for quote in quotes if quote.price > 0}
    Quote.objects.bulk_create(
        [
            Quote(
                instrument=instrument,
                at=latest[symbol].at,
                price=latest[symbol].price,
                previous_close=latest[symbol].previous_close,
                source=source,
            )
            for symbol, instrument in Instrument.objects.in_bulk(latest, field_name="symbol").items()
        ],
        update_conflicts=True,
        unique_fields=["instrument"],
        update_fields=["at", "price", "previous_close", "source"],
    )


def admit_quotes(instruments: list[Instrument], now: datetime) -> None:
    """Make vendors' quotes fit to read as of `now`, once the closes that they follow are stored.

    A run fixes its instant before it fetches, so a quote may be stamped a little later: it counts as of `now`.
    One that is in other shares or another unit than the closes would read as a crash, and is dropped.
    """
    quotes = Quote.objects.filter(instrument__in=instruments)
    quotes.filter(at__gt=now, at__lte=now + FETCHING_TIME).update(at=now)
    known = {history.instrument.pk: history for history in histories(instruments, now, 2).values()}
    unfit = [quote.pk for quote in quotes if not basis.fits(quote, known[quote.instrument_id])]
    Quote.objects.filter(pk__in=unfit).delete()
