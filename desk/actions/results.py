"""A company's latest results card."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from desk.actions.documents import company
from research.companies.results import results_after
from research.core import words
from research.core.errors import NotFoundError
from research.core.shapes import Exact, Shape
from research.documents.results.card import CardFigure
from research.documents.results.quarters import Expected, ReleasedQuarter, latest_quarter
from research.documents.results.wording import LABELS, statements
from research.market.clock import market_now
from research.sync import kinds
from research.sync.refresh import FOR_A_PAGE, refresh
from research.sync.releases import fetch_releases

_PLACE = Field(description="Opens the release at the place, on the desk.")


class ResultsRequest(Shape):
    symbol: str = Field(min_length=1, max_length=40)


class FigureOut(Shape):
    metric: str
    value: Exact
    change: float | None = Field(description="On the year: 0.05 is 5%, or for a margin five points.")
    year_ago: Exact | None
    months: int = Field(description="More than 3 where the release gives only the year to date.")
    agrees_with: str
    url: str = _PLACE


class SegmentOut(FigureOut):
    name: str
    breakdown: int = Field(description="Segments with the same number add up to revenue.")


class GuidanceOut(Shape):
    metric: str
    period: Literal["quarter", "year"]
    low: Exact
    high: Exact
    quote: str
    url: str = _PLACE


class ComparisonOut(Shape):
    metric: str
    against: Literal["guidance", "consensus"]
    low: Exact
    high: Exact
    verdict: str
    surprise: float | None


class AnnouncementOut(Shape):
    kind: str
    value: Exact
    quote: str
    url: str = _PLACE


class ResultsOut(Shape):
    symbol: str
    period: str
    reported_at: datetime
    source: str
    currency: str
    revenue: Exact
    eps: Exact | None = Field(description="GAAP and diluted, in the shares of the release's day.")
    figures: list[FigureOut]
    segments: list[SegmentOut]
    guidance: list[GuidanceOut]
    comparisons: list[ComparisonOut]
    announcements: list[AnnouncementOut]
    summary: list[str]
    gaps: list[str]


def show_results(request: ResultsRequest) -> ResultsOut:
    instrument, now = company(request.symbol), market_now()
    refresh([instrument], now, [kinds.REGISTRATION, kinds.PRICES, kinds.FILINGS, kinds.EARNINGS], FOR_A_PAGE)
    failures = fetch_releases([instrument], now, FOR_A_PAGE)
    quarter = latest_quarter(instrument, now)
    newer = results_after(instrument, quarter.filing.accepted_at if quarter else None, now)
    gaps = [f"No card could be read for the results of {words.day(newer.day, year=True)}.", *failures] if newer else []
    if not quarter:
        raise NotFoundError(" ".join([f"The desk has no results card for {instrument}.", *gaps]))
    return _out(quarter, gaps)


def _out(quarter: ReleasedQuarter, gaps: list[str]) -> ResultsOut:
    card, figures = quarter.card, quarter.figures
    return ResultsOut(
        symbol=quarter.instrument.symbol,
        period=quarter.period,
        reported_at=quarter.filing.accepted_at,
        source=quarter.source_url,
        currency=card.currency,
        revenue=figures["revenue"].value,
        eps=figures["eps"].value if "eps" in figures else None,
        figures=[_figure(quarter, figures[metric]) for metric in LABELS if metric in figures],
        segments=[
            SegmentOut(**dict(_figure(quarter, each)), name=each.part, breakdown=each.breakdown)
            for each in card.segments
        ],
        guidance=[GuidanceOut(**dict(each), url=quarter.link(each.place)) for each in card.guidance],
        comparisons=[_comparison(each) for each in (*quarter.against_guidance, *quarter.against_consensus)],
        announcements=[AnnouncementOut(**dict(each), url=quarter.link(each.place)) for each in card.announcements],
        summary=[each.text for each in statements(quarter)],
        gaps=gaps,
    )


def _figure(quarter: ReleasedQuarter, figure: CardFigure) -> FigureOut:
    return FigureOut(
        metric=figure.metric,
        value=round(figure.value, 4),
        change=None if figure.change is None else round(float(figure.change), 4),
        year_ago=None if figure.year_ago is None else round(figure.year_ago, 4),
        months=figure.months,
        agrees_with=figure.check,
        url=quarter.link(figure.place),
    )


def _comparison(expected: Expected) -> ComparisonOut:
    return ComparisonOut(
        metric=expected.figure.metric,
        against="guidance" if expected.guidance else "consensus",
        low=expected.low,
        high=expected.high,
        verdict=expected.verdict,
        surprise=None if expected.surprise is None else round(float(expected.surprise), 4),
    )
