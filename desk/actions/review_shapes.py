"""A review as the doors show it. Ratios are numbers: 0.05 is 5%."""

from datetime import date, datetime

from pydantic import Field

from research.books.exposure import Exposure, Slice
from research.books.findings import ReviewFindings
from research.core.shapes import Exact, Shape


class BenchmarkOut(Shape):
    symbol: str
    change: float | None = Field(serialization_alias="return", description="With its dividends.")

    model_config = Shape.model_config | {"serialize_by_alias": True}


class ContributionOut(Shape):
    symbol: str
    amount: Exact
    dividends: Exact
    points: float = Field(description="Its part of the book's return.")


class DueOut(Shape):
    symbol: str
    ex_date: date
    amount: Exact | None
    is_estimate: bool


class SliceOut(Shape):
    name: str
    weight: float = Field(description="Longs less shorts, over net value.")
    long: float
    short: float
    symbols: list[str]


class ExposureOut(Shape):
    long: float | None = None
    short: float | None = Field(None, description="Positive.")
    gross: float | None = None
    net: float | None = None
    sectors: list[SliceOut] = []
    industries: list[SliceOut] = []
    currencies: list[SliceOut] = []


class RiskShareOut(Shape):
    symbol: str
    share: float
    weight: float
    beta: float
    volatility: float


class GroupOut(Shape):
    symbols: list[str]
    correlation: float
    weight: float
    share: float


class RiskOut(Shape):
    beta: float | None = None
    volatility: float | None = None
    shares: list[RiskShareOut] = []
    groups: list[GroupOut] = Field([], description="Holdings that move together.")
    sessions: int = 0
    covers: float = Field(0, description="The share of gross exposure with enough prices.")


class ShockOut(Shape):
    symbol: str
    move: float
    amount: Exact
    is_index: bool
    with_others: Exact | None = Field(description="If every holding follows by its beta to the symbol.")
    amounts: dict[str, Exact]
    covers: float


class ReviewOut(Shape):
    book: str
    currency: str
    as_of: datetime
    since: date | None
    value: Exact
    change: float | None = Field(serialization_alias="return")
    gain: Exact | None
    benchmark: BenchmarkOut
    drawdown: float | None = Field(description="From the period's highest close to the last: zero or negative.")
    worst_drawdown: float | None
    dividends: Exact | None = Field(description="Received in the period, less those that shorts paid.")
    dividends_due: list[DueOut]
    contributions: list[ContributionOut]
    exposure: ExposureOut
    risk: RiskOut
    shock: ShockOut | None = Field(None, exclude_if=lambda value: value is None)
    notes: list[str] = Field(description="What the figures assume or leave out.")

    model_config = Shape.model_config | {"serialize_by_alias": True}


def review_out(found: ReviewFindings) -> ReviewOut:
    review, made = found.review, found.performance
    return ReviewOut(
        book=review.book.name,
        currency=review.book.currency,
        as_of=review.now,
        since=made and made.since,
        value=round(review.valuation.total, 2),
        change=made and made.change,
        gain=made and made.gain,
        benchmark=BenchmarkOut(symbol=review.book.benchmark, change=made and made.benchmark_change),
        drawdown=made and made.drawdown,
        worst_drawdown=made and made.worst_drawdown,
        dividends=made and made.dividends,
        dividends_due=[DueOut.model_validate(each) for each in review.income.due],
        contributions=[ContributionOut.model_validate(each) for each in made.contributions] if made else [],
        exposure=_exposure_out(review.exposure) if review.exposure else ExposureOut(),
        risk=RiskOut.model_validate(review.risk or {}),
        shock=found.shock and ShockOut.model_validate(found.shock),
        notes=found.notes,
    )


def _exposure_out(exposure: Exposure) -> ExposureOut:
    whole = exposure.whole
    return ExposureOut(
        long=whole.long,
        short=whole.short,
        gross=whole.gross,
        net=whole.weight,
        sectors=list(map(_slice_out, exposure.sectors)),
        industries=list(map(_slice_out, exposure.industries)),
        currencies=list(map(_slice_out, exposure.currencies)),
    )


def _slice_out(part: Slice) -> SliceOut:
    return SliceOut(name=part.name, weight=part.weight, long=part.long, short=part.short, symbols=list(part.values))
