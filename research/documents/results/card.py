"""What is read from a release. It is stored as JSON, and read again when `VERSION` rises."""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

VERSION = 2


class DocumentPlace(BaseModel):
    exhibit: str
    number: int  # Of the passage.


class CardFigure(BaseModel):
    metric: str  # A line's name in `companies.line_items`, or adjusted_eps.
    value: Decimal
    year_ago: Decimal | None = None
    months: int = 3  # More where the release gives only the year to date.
    part: str = ""  # The segment.
    breakdown: int = 0  # A release may divide its revenue in two ways, such as by region and by product.
    check: str  # What it was found to agree with.
    place: DocumentPlace

    @property
    def change(self) -> Decimal | None:
        """On the year: for a margin in points. None against a loss, where a percentage means nothing."""
        if self.metric.endswith("margin"):
            return None if self.year_ago is None else self.value - self.year_ago
        return self.value / self.year_ago - 1 if self.year_ago and self.year_ago > 0 else None


class Guidance(BaseModel):
    metric: str
    period: Literal["quarter", "year"]  # The next quarter, or the year that it is in.
    low: Decimal
    high: Decimal
    quote: str
    place: DocumentPlace

    @property
    def middle(self) -> Decimal:
        return (self.low + self.high) / 2


class Announcement(BaseModel):
    kind: Literal["buyback", "dividend", "split"]
    value: Decimal  # The amount authorised, the dividend a share, or the new shares for each old one.
    quote: str
    place: DocumentPlace


class CardContents(BaseModel):
    end: date | None
    year_ago_end: date | None
    fiscal_year: int | None
    quarter: int | None
    currency: str
    figures: list[CardFigure]
    segments: list[CardFigure]
    guidance: list[Guidance]
    announcements: list[Announcement]

    def figure(self, metric: str) -> CardFigure | None:
        return next((each for each in self.figures if each.metric == metric), None)

    def guided(self, metric: str, period: str = "quarter") -> Guidance | None:
        return next((each for each in self.guidance if (each.metric, each.period) == (metric, period)), None)
