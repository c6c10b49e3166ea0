"""Read Yahoo's chart, quote and screener replies."""

from datetime import UTC, date, datetime
from decimal import Decimal
from math import log, prod
from typing import Any
from zoneinfo import ZoneInfo

from research.core.calendar import calendar_for
from research.core.money import as_traded
from research.core.symbols import is_us_security, normalise_or_none, venue_of
from research.sources.records import BarRecord, DividendRecord, Listing, MoverRecord, Prices, QuoteRecord, SplitRecord
from research.sources.vendor import last_settled

Json = dict[str, Any]
_SMALLEST_TELLING_SPLIT = log(1.4)  # A smaller one cannot be told from a day's move.


def number(value: Any) -> Decimal | None:
    """A value comes bare, or as `{raw, fmt}`, or as `{}` for none."""
    value = value.get("raw") if isinstance(value, dict) else value
    return Decimal(value) if isinstance(value, int | Decimal) else None


def instant(value: Any) -> datetime | None:
    seconds = number(value)
    return datetime.fromtimestamp(int(seconds), UTC) if seconds else None


def listing(symbol: str, meta: Json) -> Listing:
    currency = meta.get("currency") or ""
    name = meta.get("longName") or meta.get("shortName") or ""
    return Listing(symbol, name, {"GBX": "GBp"}.get(currency, currency) if len(currency) == 3 else "")


def prices(symbol: str, chart: Json, now: datetime) -> Prices:
    """Yahoo's closes are adjusted for every split to date, so the chart must run to today for that to be undone."""
    zone = ZoneInfo(chart["meta"]["exchangeTimezoneName"])
    if symbol.endswith("=X"):
        return Prices(_exchange_rates(symbol, chart, now), listing=listing(symbol, chart["meta"]))
    splits = [
        SplitRecord(datetime.fromtimestamp(each["date"], zone).date(), Decimal(each["numerator"]) / each["denominator"])
        for each in chart.get("events", {}).get("splits", {}).values()
        if each["numerator"] and each["denominator"]
    ]
    columns, last, bars = chart["indicators"]["quote"][0], _last_final(symbol, chart["meta"], now), []
    days = [datetime.fromtimestamp(stamp, zone).date() for stamp in chart.get("timestamp", [])]
    sent = [(day, close) for row, day in enumerate(days) if (close := number(columns["close"][row]))]
    first = max((split.day for split in splits if _is_unapplied(split, sent)), default=date.min)
    for row, day in enumerate(days):
        later = _later(splits, day)
        close, opens, high, low = (
            (price := number(columns[name][row])) and as_traded(price, later)
            for name in ("close", "open", "high", "low")
        )
        volume = number(columns["volume"][row])
        if close and first <= day <= last:
            bars.append(BarRecord(day, close, opens, high, low, round(volume / later) if volume else None))
    return Prices(bars, splits, listing(symbol, chart["meta"]), _dividends(chart, splits, first))


def _exchange_rates(symbol: str, chart: Json, now: datetime) -> list[BarRecord]:
    """Yahoo's close of a past day is its opening quote. This market never stops, so the next open is the true one."""
    meta, calendar = chart["meta"], calendar_for(venue_of(symbol).calendar)
    zone, opens = ZoneInfo(meta["exchangeTimezoneName"]), chart["indicators"]["quote"][0].get("open", [])
    closes: dict[date, Decimal] = {}
    if (traded := instant(meta.get("regularMarketTime"))) and (latest := number(meta.get("regularMarketPrice"))):
        closes[calendar.shift(calendar.first_after(traded.astimezone(zone).date()), -1)] = latest
    firsts: dict[date, Decimal] = {}
    for stamp, rate in zip(chart.get("timestamp", []), map(number, opens), strict=True):
        if rate:
            firsts.setdefault(calendar.shift(datetime.fromtimestamp(stamp, zone).date(), -1), rate)
    last = last_settled(symbol, now)
    return [BarRecord(day, as_traded(close)) for day, close in sorted((closes | firsts).items()) if day <= last]


def _dividends(chart: Json, splits: list[SplitRecord], first: date) -> list[DividendRecord]:
    """They are adjusted as the closes are. One that is paid in another currency is kept as a date alone."""
    zone, currency = ZoneInfo(chart["meta"]["exchangeTimezoneName"]), chart["meta"].get("currency")
    found = []
    for each in chart.get("events", {}).get("dividends", {}).values():
        day, amount = datetime.fromtimestamp(each["date"], zone).date(), number(each.get("amount"))
        if amount and amount > 0 and day >= first:
            paid = as_traded(amount, _later(splits, day))
            found.append(DividendRecord(day, paid if each.get("currency") in (None, "", currency) else None))
    return found


def _later(splits: list[SplitRecord], day: date) -> Decimal:
    return prod((split.ratio for split in splits if split.day > day), start=Decimal(1))


def _is_unapplied(split: SplitRecord, closes: list[tuple[date, Decimal]]) -> bool:
    """Yahoo may list a split before it has adjusted the closes. Then the earlier ones could be in either shares."""
    before = next((close for day, close in reversed(closes) if day < split.day), None)
    after = next((close for day, close in closes if day >= split.day), None)
    size = log(split.ratio)
    if not before or not after or abs(size) < _SMALLEST_TELLING_SPLIT:
        return False
    return abs(log(before / after) - size) < abs(size) / 4


def _last_final(symbol: str, meta: Json, now: datetime) -> date:
    """A US bar is final as soon as its last trade is the closing one."""
    traded = instant(meta.get("regularMarketTime"))
    closed = calendar_for().last_completed(min(traded, now)) if traded and is_us_security(symbol) else date.min
    return max(closed, last_settled(symbol, now))


def quote(row: Json) -> QuoteRecord | None:
    """The latest of the regular and extended-hours prices. The latter follow the regular close."""
    regular = number(row.get("regularMarketPrice"))
    previous = {"pre": regular, "post": regular, "regular": number(row.get("regularMarketPreviousClose"))}
    symbol = normalise_or_none(row["symbol"])
    seen = [
        QuoteRecord(symbol, at, price, previous[hours])
        for hours in previous
        if symbol
        and (at := instant(row.get(f"{hours}MarketTime")))
        and (price := number(row.get(f"{hours}MarketPrice")))
    ]
    return max(seen, key=lambda each: each.at, default=None)


def mover(row: Json) -> MoverRecord | None:
    symbol, at = normalise_or_none(row["symbol"]), instant(row.get("regularMarketTime"))
    change = number(row.get("regularMarketChangePercent"))
    return MoverRecord(symbol, listing(symbol, row).name, at, change / 100) if symbol and at and change else None
