"""Read what Yahoo says about a company: its calendar, corporate actions, profile and ratings."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from research.core.calendar import calendar_for
from research.core.clock import NEW_YORK
from research.core.symbols import is_us_security, normalise_or_none, venue_of
from research.sources import records
from research.sources.records import Listing
from research.sources.yahoo_prices import Json, instant, number

_ACTIONS = {"up": "upgrade", "down": "downgrade", "init": "initiate", "main": "maintain", "reit": "reiterate"}


def earnings(listing: Listing, summary: Json, now: datetime) -> list[records.EarningsRecord]:
    due = summary["calendarEvents"].get("earnings", {})
    if not (times := sorted(filter(None, map(instant, due.get("earningsDate", []))))):
        return []
    estimated = len(times) > 1 or bool(due.get("isEarningsDateEstimate"))  # Two dates are a range.
    if estimated and times[0] <= now:
        return []  # A guess that has passed is no evidence that the company reported.
    day = times[0].astimezone(calendar_for(venue_of(listing.symbol).calendar).zone).date()
    # Once results are out, the old date carries the next quarter's consensus. And a consensus is in the currency
    # of the accounts, which for a depositary receipt or a London share is not that of the price.
    currency = listing.currency or venue_of(listing.symbol).currency
    accounts = summary.get("financialData", {}).get("financialCurrency") or "USD"
    consensus = due if times[0] > now and accounts == currency else {}
    eps, revenue = number(consensus.get("earningsAverage")), number(consensus.get("revenueAverage"))
    return [records.EarningsRecord(day, None if estimated else times[0], estimated, eps, revenue or None)]


def announcements(symbol: str, summary: Json) -> list[records.ActionRecord]:
    """Outside the US an announced amount has no unit to go by, so it waits for the chart."""
    splits, dividends = [], {}
    if at := instant(summary["calendarEvents"].get("exDividendDate")):
        dividends[at.date()] = records.DividendRecord(at.date(), None)  # Midnight UTC, wherever the listing is.
    for notice in summary.get("corporateActions", {}).get("corporateActions", []):
        terms = notice.get("meta", {})
        if not (milliseconds := number(terms.get("dateEpochMs"))):
            continue
        day = (datetime.fromtimestamp(int(milliseconds) // 1000, UTC) + timedelta(hours=12)).date()  # Local midnight.
        if ratio := terms.get("splitRatio"):
            new, old = map(Decimal, ratio.split(":"))
            splits += [records.SplitRecord(day, new / old)] if new > 0 and old > 0 and new != old else []
        elif terms.get("eventType") == "DIVIDEND":
            amount = Decimal(str(terms.get("amount") or 0))
            dividends[day] = records.DividendRecord(day, amount if amount > 0 and is_us_security(symbol) else None)
    return [*splits, *dividends.values()]


def symbol_change(symbol: str, found: list[Json]) -> records.SymbolChangeRecord | None:
    if any(row.get("symbol") == symbol for row in found):
        return None  # It is still listed, or has gone to another company.
    for row in found:
        if (
            row.get("prevTicker") == symbol
            and row.get("tickerChangeDate")
            and (new := normalise_or_none(row["symbol"]))
        ):
            return records.SymbolChangeRecord(date.fromisoformat(row["tickerChangeDate"][:10]), symbol, new)
    return None


def profile(symbol: str, details: Json) -> records.ProfileRecord:
    employees = number(details.get("fullTimeEmployees"))
    return records.ProfileRecord(
        description=details.get("longBusinessSummary") or "",
        sector=details.get("sector") or "",
        industry=details.get("industry") or "",
        headquarters=", ".join(filter(None, map(details.get, ("city", "state", "country")))),
        website=details.get("website") or "",
        employees=int(employees) if employees else None,
        url=f"https://finance.yahoo.com/quote/{symbol}/profile/",
    )


def ratings(symbol: str, history: list[Json], now: datetime) -> list[records.RatingRecord]:
    """Yahoo names firms, never analysts. A target of 0 means none."""
    return [
        records.RatingRecord(
            symbol=symbol,
            day=at.astimezone(NEW_YORK).date(),
            firm=row.get("firm") or "",
            rating=row.get("toGrade") or "",
            action=_ACTIONS.get(row.get("action", ""), ""),
            prior_rating=row.get("fromGrade") or "",
            target=number(row.get("currentPriceTarget")) or None,
            prior_target=number(row.get("priorPriceTarget")) or None,
            at=at,
        )
        for row in history
        if (at := instant(row["epochGradeDate"])) and at <= now
    ]
