"""The VIX and Treasury yields, from those who publish them."""

import csv
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal

from research.core import clock
from research.core.clock import NEW_YORK
from research.core.symbols import TEN_YEAR, TWO_YEAR, VOLATILITY
from research.sources.client import VendorReply
from research.sources.records import BarRecord, Listing, Prices
from research.sources.vendor import Vendor, VendorAccess, last_settled


def _closes(reply: VendorReply, day_column: str, column: str, first: date, last: date) -> list[BarRecord]:
    """Columns are read by name, as the Treasury adds new ones. A blank is a day with no value."""
    rows, bars = csv.DictReader(reply.text.splitlines()), []
    if rows.fieldnames and not {day_column, column} <= set(rows.fieldnames):
        raise ValueError("not the table")
    for row in rows:
        if first <= (day := _day(row[day_column])) <= last and row[column] not in ("", "N/A", "."):
            bars.append(BarRecord(day, Decimal(row[column])))
    return bars


def _day(text: str) -> date:
    if "/" not in text:
        return date.fromisoformat(text)
    month, day, year = map(int, text.split("/"))
    return date(year, month, day)


class _Gauge(Vendor):
    rank = 10
    symbols: tuple[str, ...]

    def covers(self, symbol: str) -> bool:
        return symbol in self.symbols

    def probe(self) -> None:
        self.prices(Listing(self.symbols[0]), clock.wall_now().date() - timedelta(days=5), clock.wall_now())


class Cboe(_Gauge):
    name, label, symbols = "cboe", "Cboe", (VOLATILITY,)
    about = "Daily closes of the VIX."
    terms = "For personal use."
    url = "https://cdn.cboe.com/api/global/us_indices/daily_prices/VIX_History.csv"

    def prices(self, listing: Listing, since: date, now: datetime) -> Prices:
        reply = self.client.get(self.url, conditional=True)
        with self.reading():
            return Prices(_closes(reply, "DATE", "CLOSE", since, last_settled(listing.symbol, now)))


class Treasury(_Gauge):
    name, label, symbols = "treasury", "US Treasury", (TEN_YEAR, TWO_YEAR)
    about = "The 10-year and 2-year yields."
    terms = "US government work, free to use."
    url = "https://home.treasury.gov/resource-center/data-chart-center/interest-rates/daily-treasury-rates.csv"

    def __init__(self, access: VendorAccess | None = None) -> None:
        super().__init__(access)
        self.client = replace(self.client, extra_seconds=22)  # It often takes 17 to 19 seconds to begin a reply.
        self._years: dict[int, VendorReply] = {}

    def prices(self, listing: Listing, since: date, now: datetime) -> Prices:
        """Each year is a request of its own, so the history starts with last year."""
        year, column = now.astimezone(NEW_YORK).year, "10 Yr" if listing.symbol == TEN_YEAR else "2 Yr"
        replies = [self._year(each) for each in range(max(since.year, year - 1), year + 1)]
        with self.reading():
            return Prices([bar for reply in replies for bar in _closes(reply, "Date", column, since, now.date())])

    def _year(self, year: int) -> VendorReply:
        if year not in self._years:
            query = {"type": "daily_treasury_yield_curve", "field_tdr_date_value": year, "page": "", "_format": "csv"}
            self._years[year] = self.client.get(f"{self.url}/{year}/all", query, conditional=True)
        return self._years[year]


class Fred(_Gauge):
    name, label, symbols = "fred", "FRED", (TEN_YEAR, TWO_YEAR)
    about = "The same yields, a day later, when the Treasury fails or is off."
    terms = "The Federal Reserve's own series, free to use with credit to FRED."
    url = "https://fred.stlouisfed.org/graph/fredgraph.csv"
    rank = 11

    def prices(self, listing: Listing, since: date, now: datetime) -> Prices:
        series = "DGS10" if listing.symbol == TEN_YEAR else "DGS2"
        # It leaves a caller that looks like a browser waiting.
        reply = self.client.get(self.url, {"id": series, "cosd": str(since)}, headers={"User-Agent": "research-desk"})
        with self.reading():
            return Prices(_closes(reply, "observation_date", series, since, now.date()))
