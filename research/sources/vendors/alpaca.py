"""Alpaca's market data. The same key can place orders on another host, which the desk never calls."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

from research.core.clock import NEW_YORK
from research.core.symbols import BROAD_MARKET, is_us_security, normalise_or_none
from research.sources import records
from research.sources.base import NotCoveredError, SourceError, StatusError
from research.sources.records import Listing
from research.sources.vendor import Key, Vendor, last_settled

HOST = "https://data.alpaca.markets"
KEY_ID, SECRET = Key("APCA_API_KEY_ID", "key ID"), Key("APCA_API_SECRET_KEY", "secret key")
MAX_PAGES, NEWS_PAGES = 20, 3
QUOTES_PER_REQUEST = 100
# An action is listed under the day that it is processed. For a dividend that is pay day, weeks after the ex-date.
_PROCESSING = timedelta(days=75)


def _spelled(symbol: str) -> str:
    return symbol.replace("-", ".")


def _day(bar: dict[str, Any]) -> date:
    return datetime.fromisoformat(bar["t"]).astimezone(NEW_YORK).date()


def _bar(row: dict[str, Any]) -> records.BarRecord:
    close, opens, high, low = (Decimal(row[name]) for name in "cohl")
    return records.BarRecord(_day(row), close, opens, high, low, int(row["v"]))


class Alpaca(Vendor):
    name, label, rank = "alpaca", "Alpaca", 30
    about = "US closes, splits, dividends and quotes whenever Yahoo fails or is off, and Benzinga's news."
    terms = "For the key's owner. Use a paper account's key; only the data host is called."
    keys = (KEY_ID, SECRET)
    signup_url = "https://alpaca.markets/"
    interval = 0.35  # The free plan allows 200 requests a minute.

    def covers(self, symbol: str) -> bool:
        return is_us_security(symbol)

    def probe(self) -> None:
        self._get("/v2/stocks/snapshots", symbols=BROAD_MARKET, feed="delayed_sip")

    def prices(self, listing: Listing, since: date, now: datetime) -> records.Prices:
        symbol, last = _spelled(listing.symbol), last_settled(listing.symbol, now)
        # With no `end`, the reply stops at the last minute that the free plan may see.
        query = {"timeframe": "1Day", "start": since, "adjustment": "raw", "feed": "sip", "limit": 10_000}
        with self.reading():
            pages = self._pages("/v2/stocks/bars", symbols=symbol, **query)
            if not (rows := [row for page in pages for row in (page["bars"] or {}).get(symbol, [])]):
                raise NotCoveredError(f"Alpaca has no prices for {listing.symbol}.")
            bars = list(map(_bar, rows))
            return self._with_actions([bar for bar in bars if bar.day <= last], symbol, since, now)

    def quotes(self, listings: list[Listing], now: datetime) -> list[records.QuoteRecord]:
        symbols = [_spelled(each.symbol) for each in listings]
        found: dict[str, Any] = {}
        with self.reading():
            for start in range(0, len(symbols), QUOTES_PER_REQUEST):
                batch = ",".join(symbols[start : start + QUOTES_PER_REQUEST])
                found |= self._get("/v2/stocks/snapshots", symbols=batch, feed="delayed_sip")
            snapshots = ((each.symbol, found.get(_spelled(each.symbol)) or {}) for each in listings)
            return [_quote(symbol, snapshot) for symbol, snapshot in snapshots if snapshot.get("latestTrade")]

    def headlines(self, listing: Listing, since: datetime, now: datetime) -> list[records.Headline]:
        return self._news(since, symbols=_spelled(listing.symbol))

    def wire(self, since: datetime, now: datetime) -> list[records.Headline]:
        return self._news(since)

    def _with_actions(self, bars: list[records.BarRecord], symbol: str, since: date, now: datetime) -> records.Prices:
        span = {"start": since - _PROCESSING, "end": now.date() + _PROCESSING}
        types = "forward_split,reverse_split,cash_dividend"
        pages = [
            page["corporate_actions"]
            for page in self._pages("/v1/corporate-actions", symbols=symbol, types=types, **span)
        ]

        def listed(*kinds: str) -> list[tuple[date, dict[str, Any]]]:
            rows = [
                (date.fromisoformat(row["ex_date"]), row)
                for page in pages
                for kind in kinds
                for row in page.get(kind, [])
            ]
            return [(day, row) for day, row in rows if day <= now.astimezone(NEW_YORK).date()]

        splits = [
            records.SplitRecord(day, Decimal(row["new_rate"]) / Decimal(row["old_rate"]))
            for day, row in listed("forward_splits", "reverse_splits")
        ]
        paid: dict[date, Decimal] = defaultdict(Decimal)
        for day, row in listed("cash_dividends"):
            if row.get("currency") in (None, "", "USD"):
                paid[day] += Decimal(row["rate"])
        return records.Prices(bars, splits, dividends=[records.DividendRecord(*each) for each in paid.items()])

    def _news(self, since: datetime, **query: str) -> list[records.Headline]:
        with self.reading():
            pages = islice(self._pages("/v1beta1/news", start=since.isoformat(), limit=50, **query), NEWS_PAGES)
            stories = [
                records.Headline(
                    title=row["headline"],
                    url=row.get("url") or "",
                    published_at=datetime.fromisoformat(row["created_at"]),
                    summary=row.get("summary") or "",
                    publisher=(row.get("source") or "").title(),
                    symbols=tuple(filter(None, map(normalise_or_none, row.get("symbols", [])))),
                )
                for page in pages
                for row in page["news"]
            ]
        # The list goes by the time of the last edit, so an old story can be in it.
        return [story for story in stories if story.published_at and story.published_at > since]

    def _pages(self, path: str, **query: Any) -> Iterator[Any]:
        for _ in range(MAX_PAGES):
            yield (page := self._get(path, **query))
            if not page.get("next_page_token"):
                return
            query["page_token"] = page["next_page_token"]
        raise SourceError("Alpaca's reply did not end.")

    def _get(self, path: str, **query: Any) -> Any:
        headers = {"APCA-API-KEY-ID": self.key(KEY_ID), "APCA-API-SECRET-KEY": self.key(SECRET)}
        try:
            return self.client.get(HOST + path, query, headers=headers).json()
        except StatusError as error:
            if error.status in (401, 403):
                raise SourceError("Alpaca refused the key. Enter it again on the Sources page.") from None
            raise


def _quote(symbol: str, snapshot: dict[str, Any]) -> records.QuoteRecord:
    """Before the open, the daily bar is still yesterday's."""
    trade = snapshot["latestTrade"]
    earlier = [bar for name in ("dailyBar", "prevDailyBar") if (bar := snapshot.get(name)) and _day(bar) < _day(trade)]
    previous = Decimal(earlier[0]["c"]) if earlier else None
    return records.QuoteRecord(symbol, datetime.fromisoformat(trade["t"]), Decimal(trade["p"]), previous)
