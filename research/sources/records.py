"""What a source returns. Text is as the vendor sent it: whoever stores it sanitizes it."""

from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

UNFILED = "unfiled:"


@dataclass(frozen=True, slots=True)
class Listing:
    symbol: str
    name: str = ""
    currency: str = ""  # Empty: the usual one for the symbol's suffix.
    cik: int | None = None


class BarRecord(NamedTuple):
    """A finished session, as traded that day: adjusted for no split and no dividend."""

    day: date
    close: Decimal
    open: Decimal | None = None
    high: Decimal | None = None
    low: Decimal | None = None
    volume: int | None = None


@dataclass(frozen=True, slots=True)
class SplitRecord:
    day: date  # The first session at the new price.
    ratio: Decimal  # Earlier prices are divided by this. Vendors list a spin-off's factor in the same way.


@dataclass(frozen=True, slots=True)
class DividendRecord:
    day: date  # The ex-date.
    amount: Decimal | None  # As paid, in the currency of the prices. A notice may give only the date.


@dataclass(frozen=True, slots=True)
class SymbolChangeRecord:
    day: date  # The first session under the new symbol.
    old: str
    new: str


ActionRecord = SplitRecord | DividendRecord | SymbolChangeRecord


@dataclass(frozen=True, slots=True)
class Prices:
    bars: list[BarRecord]
    splits: list[SplitRecord] = field(default_factory=list)
    listing: Listing | None = None  # The name and currency that came with the prices.
    dividends: list[DividendRecord] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class QuoteRecord:
    symbol: str
    at: datetime
    price: Decimal
    previous_close: Decimal | None = None


@dataclass(frozen=True, slots=True)
class MoverRecord:
    symbol: str
    name: str
    at: datetime
    change: Decimal  # A share of the previous close.


@dataclass(frozen=True, slots=True)
class Headline:
    title: str
    url: str
    published_at: datetime | None
    summary: str = ""
    publisher: str = ""
    symbols: tuple[str, ...] = ()  # The vendor's tags: a hint, never proof.
    site: str = ""  # The publisher's own address, where `url` is an aggregator's.


@dataclass(frozen=True, slots=True)
class FilingRecord:
    accession: str
    form: str
    filed_on: date
    accepted_at: datetime
    url: str
    items: tuple[str, ...] = ()
    period: date | None = None
    description: str = ""


@dataclass(frozen=True, slots=True)
class FactRecord:
    """A figure that comes from a vendor's summary, not from a filing, has an accession that starts with UNFILED."""

    tag: str
    unit: str
    start: date | None
    end: date
    value: Decimal
    fiscal_year: int | None  # Of the filing, not of this row.
    fiscal_period: str
    form: str
    filed_on: date
    accession: str


@dataclass(frozen=True, slots=True)
class EarningsRecord:
    day: date
    at: datetime | None = None
    estimated: bool = False
    eps_estimate: Decimal | None = None
    revenue_estimate: Decimal | None = None


@dataclass(frozen=True, slots=True)
class MacroRecord:
    at: datetime
    name: str
    url: str = ""
    publisher: str = ""


@dataclass(frozen=True, slots=True)
class ProfileRecord:
    description: str = ""
    sector: str = ""
    industry: str = ""
    headquarters: str = ""
    website: str = ""
    employees: int | None = None
    founded: int | None = None
    founders: str = ""
    url: str = ""  # Where these facts can be read.


@dataclass(frozen=True, slots=True)
class DocumentRecord:
    """A filing or one of its exhibits, as it was published."""

    content: bytes
    url: str
    exhibit: str = ""  # Its type, such as EX-99.1.


@dataclass(frozen=True, slots=True)
class Speech:
    speaker: str
    title: str
    text: str


@dataclass(frozen=True, slots=True)
class TranscriptRecord:
    fiscal_year: int
    quarter: int
    held_at: datetime | None
    speeches: tuple[Speech, ...]
    url: str = ""


@dataclass(frozen=True, slots=True)
class RatingRecord:
    """Targets are in the shares of the report's day."""

    symbol: str
    day: date
    firm: str
    rating: str
    analyst: str = ""
    action: str = ""
    prior_rating: str = ""
    target: Decimal | None = None
    prior_target: Decimal | None = None
    at: datetime | None = None  # Where the vendor gives the hour.
