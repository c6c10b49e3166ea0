"""Yahoo Finance: prices for most exchanges, and company data, with no key."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from urllib.parse import quote

from research.core.symbols import BROAD_MARKET, TEN_YEAR, TWO_YEAR, VOLATILITY, normalise_or_none
from research.sources import hosts, records, yahoo_company, yahoo_prices, yahoo_session, yahoo_statements
from research.sources.base import NotCoveredError
from research.sources.records import Listing
from research.sources.vendor import Vendor, VendorAccess
from research.sources.yahoo_prices import Json

QUOTES_PER_REQUEST = 100
MOVERS = 5
_TRADED = ("EQUITY", "ETF", "MUTUALFUND", "MONEYMARKET", "INDEX", "CRYPTOCURRENCY")


def _spelled(symbol: str) -> str:
    return "^VIX" if symbol == VOLATILITY else symbol


class Yahoo(Vendor):
    name, label, rank = "yahoo", "Yahoo Finance", 20
    about = "Closes, splits, dividends, quotes, futures, exchange rates, earnings dates, profiles, ratings and movers."
    terms = "Unofficial. For personal use; Yahoo's terms forbid automated collection."

    def __init__(self, access: VendorAccess | None = None) -> None:
        super().__init__(access)
        self._calendars: dict[str, Json | None] = {}

    def covers(self, symbol: str) -> bool:
        return symbol not in (TEN_YEAR, TWO_YEAR)

    def prepare(self) -> None:
        if not hosts.is_offline():
            yahoo_session.load(self.access.cache_folder)

    def probe(self) -> None:
        self.listing(BROAD_MARKET)

    def listing(self, symbol: str) -> Listing:
        with self.reading():
            return yahoo_prices.listing(symbol, self._chart(symbol, range="5d")["meta"])

    def listings(self, symbols: list[str]) -> list[Listing]:
        with self.reading():
            rows = ((normalise_or_none(row["symbol"]), row) for row in self._quote_rows(symbols))
            return [yahoo_prices.listing(symbol, row) for symbol, row in rows if symbol in symbols and symbol]

    def search(self, query: str) -> list[Listing]:
        with self.reading():
            return [
                Listing(symbol, row.get("longname") or row.get("shortname") or "")
                for row in self._search(query)
                if row.get("quoteType") in _TRADED and (symbol := normalise_or_none(row["symbol"]))
            ]

    def prices(self, listing: Listing, since: date, now: datetime) -> records.Prices:
        start, end = datetime.combine(since, time(), UTC) - timedelta(days=1), now + timedelta(days=1)
        with self.reading():
            span = {"period1": int(start.timestamp()), "period2": int(end.timestamp())}
            return yahoo_prices.prices(listing.symbol, self._chart(listing.symbol, events="div|split", **span), now)

    def quotes(self, listings: list[Listing], now: datetime) -> list[records.QuoteRecord]:
        with self.reading():
            return list(filter(None, map(yahoo_prices.quote, self._quote_rows([each.symbol for each in listings]))))

    def movers(self, now: datetime) -> list[records.MoverRecord]:
        with self.reading():
            replies = [
                self._get("/v1/finance/screener/predefined/saved", scrIds=screen, count=MOVERS, formatted="false")
                for screen in ("day_gainers", "day_losers")
            ]
            rows = [row for reply in replies for row in reply["finance"]["result"][0]["quotes"]]
            return list(filter(None, map(yahoo_prices.mover, rows)))

    def earnings(self, listing: Listing, now: datetime) -> list[records.EarningsRecord]:
        with self.reading():
            return yahoo_company.earnings(listing, self._calendar(listing.symbol), now)

    def announcements(self, listing: Listing, now: datetime) -> list[records.ActionRecord]:
        with self.reading():
            try:
                return yahoo_company.announcements(listing.symbol, self._calendar(listing.symbol))
            except NotCoveredError:
                # Yahoo drops an old symbol altogether, and names it only beside the new one in a search.
                if change := yahoo_company.symbol_change(listing.symbol, self._search(listing.symbol)):
                    return [change]
                raise

    def profile(self, listing: Listing) -> records.ProfileRecord:
        with self.reading():
            return yahoo_company.profile(listing.symbol, self._summary(listing.symbol, "assetProfile")["assetProfile"])

    def ratings(self, listing: Listing, now: datetime) -> list[records.RatingRecord]:
        with self.reading():
            history = self._summary(listing.symbol, "upgradeDowngradeHistory")["upgradeDowngradeHistory"]["history"]
            return yahoo_company.ratings(listing.symbol, history, now)

    def facts(self, listing: Listing, now: datetime) -> list[records.FactRecord]:
        span = {"period1": int((now - timedelta(days=6 * 366)).timestamp()), "period2": int(now.timestamp())}
        path = f"/ws/fundamentals-timeseries/v1/finance/timeseries/{quote(listing.symbol)}"
        absent = f"Yahoo has no statements for {listing.symbol}."
        series: list[Json] = []
        with self.reading(), self.not_covered(absent):
            for names in yahoo_statements.series_to_request():
                series += self._get(path, symbol=listing.symbol, type=names, **span)["timeseries"]["result"] or []
            if not (found := yahoo_statements.facts(series, now)):
                raise NotCoveredError(absent)
        return found

    def _search(self, query: str) -> Any:
        return self._get("/v1/finance/search", q=query[:100], quotesCount=10, newsCount=0)["quotes"]

    def _get(self, path: str, **params: Any) -> Any:
        return yahoo_session.get(path, params, self.interval, self.access.cache_folder)

    def _chart(self, symbol: str, **params: Any) -> Any:
        with self.not_covered(f"Yahoo does not list {symbol}."):
            reply = self._get(f"/v8/finance/chart/{quote(_spelled(symbol), safe='=')}", interval="1d", **params)
        return reply["chart"]["result"][0]

    def _quote_rows(self, symbols: list[str]) -> list[Json]:
        rows = []
        for start in range(0, len(symbols), QUOTES_PER_REQUEST):
            batch = ",".join(map(_spelled, symbols[start : start + QUOTES_PER_REQUEST]))
            rows += self._get("/v7/finance/quote", symbols=batch, formatted="false")["quoteResponse"]["result"]
        return rows

    def _summary(self, symbol: str, *modules: str) -> Any:
        """The first module is the one that must be there."""
        absent = f"Yahoo has no such data for {symbol}."
        with self.not_covered(absent):
            reply = self._get(
                f"/v10/finance/quoteSummary/{quote(symbol)}", modules=",".join(modules), formatted="false"
            )
        if modules[0] not in (summary := reply["quoteSummary"]["result"][0]):
            raise NotCoveredError(absent)
        return summary

    def _calendar(self, symbol: str) -> Json:
        """One reply serves both earnings and corporate actions. A source object lasts for one refresh."""
        if symbol not in self._calendars:
            try:
                self._calendars[symbol] = self._summary(symbol, "calendarEvents", "financialData", "corporateActions")
            except NotCoveredError:
                self._calendars[symbol] = None
        if (summary := self._calendars[symbol]) is None:
            raise NotCoveredError(f"Yahoo has no calendar for {symbol}.")
        return summary
