"""The columns of each tape file. `docs/tape.md` describes them."""

import re
from datetime import datetime
from functools import cache

from research.core.symbols import normalise, normalise_or_none
from research.sources import edgar, records
from research.sources.tape_files import TapeRow


def bar(row: TapeRow) -> records.BarRecord | None:
    """A row with no close is a missing session."""
    if not (close := row.optional_number("close")) or close < 0:
        return None
    opens, high, low = row.optional_number("open"), row.optional_number("high"), row.optional_number("low")
    return records.BarRecord(row.day("date"), close, opens, high, low, row.optional_integer("volume"))


def split(row: TapeRow) -> records.SplitRecord:
    if (ratio := row.number("ratio")) <= 0:
        raise ValueError("ratio must be above zero")
    return records.SplitRecord(row.day("date"), ratio)


def dividend(row: TapeRow) -> records.DividendRecord:
    if (amount := row.optional_number("amount")) and amount < 0:
        raise ValueError("amount must not be below zero")
    return records.DividendRecord(row.day("ex_date"), amount)


def symbol_change(row: TapeRow) -> records.SymbolChangeRecord:
    return records.SymbolChangeRecord(row.day("date"), normalise(row["symbol"]), normalise(row["new_symbol"]))


def quote(row: TapeRow) -> records.QuoteRecord:
    previous = row.optional_number("previous_close")
    return records.QuoteRecord(normalise(row["symbol"]), row.instant("at"), row.number("price"), previous)


@cache
def _tags(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(normalise_or_none, re.split(r"[,;| ]+", text))))


def headline(row: TapeRow) -> tuple[datetime, records.Headline] | None:
    """A row with no time is left out: nothing says when it may be revealed."""
    if not row["published_at"]:
        return None
    at = row.instant("published_at")
    return at, records.Headline(row["title"], row["url"], at, row["summary"], row["publisher"], _tags(row["symbols"]))


def filing(row: TapeRow) -> records.FilingRecord:
    filed_on, cik = row.day("filing_date"), row.optional_integer("cik")
    return records.FilingRecord(
        accession=row["accession"],
        form=row["form"],
        filed_on=filed_on,
        accepted_at=edgar.accepted_instant(row["accepted_at"], row["form"], filed_on),
        url=row["url"] or (edgar.filing_url(cik, row["accession"], row["primary_document"]) if cik else ""),
        items=tuple(re.findall(r"\d+\.\d+", row["items"])),
        period=row.optional_day("report_date"),
        description=row["description"],
    )


def fact(row: TapeRow) -> records.FactRecord:
    return records.FactRecord(
        tag=row["tag"],
        unit=row["unit"],
        start=row.optional_day("start"),
        end=row.day("end"),
        value=row.number("value"),
        fiscal_year=row.optional_integer("fy"),
        fiscal_period=row["fp"],
        form=row["form"],
        filed_on=row.day("filed"),
        accession=row["accession"],
    )


def earnings(row: TapeRow) -> records.EarningsRecord:
    return records.EarningsRecord(
        day=row.day("date"),
        at=row.instant("at") if row["at"] else None,
        eps_estimate=row.optional_number("eps_estimate"),
        revenue_estimate=row.optional_number("revenue_estimate"),
    )


def macro(row: TapeRow) -> records.MacroRecord:
    return records.MacroRecord(row.instant("scheduled_at"), row["name"], row["url"], row["publisher"])


def profile(row: TapeRow) -> records.ProfileRecord:
    return records.ProfileRecord(
        description=row["description"],
        sector=row["sector"],
        industry=row["industry"],
        headquarters=row["headquarters"],
        website=row["website"],
        employees=row.optional_integer("employees"),
        founded=row.optional_integer("founded"),
        founders=row["founders"],
        url=row["url"],
    )


def speech(row: TapeRow) -> records.TranscriptRecord:
    said = records.Speech(row["speaker"], row["title"], row["text"])
    year, quarter = int(row.number("fiscal_year")), int(row.number("quarter"))
    return records.TranscriptRecord(year, quarter, row.instant("held_at"), (said,), row["url"])


def rating(row: TapeRow) -> records.RatingRecord:
    # Some vendors write a changed target as "old » new".
    row["price_target"] = row["price_target"].rpartition("»")[2].strip()
    row["prior_price_target"] = row["prior_price_target"].partition("»")[0].strip()
    return records.RatingRecord(
        symbol=normalise(row["symbol"]),
        day=row.day("date"),
        firm=row["firm"],
        rating=row["rating"],
        analyst=row["analyst"],
        action=row["action"],
        prior_rating=row["prior_rating"],
        target=row.optional_number("price_target") or None,
        prior_target=row.optional_number("prior_price_target") or None,
    )
