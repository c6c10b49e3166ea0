"""The JSON of the analyst actions. The field names are those of the kungfu researcher API."""

import datetime as dt
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from research.analysts.consensus import Consensus
from research.analysts.exchanges import ids_of, zone_of
from research.analysts.ratings import Grade
from research.analysts.reading import RecordLine
from research.analysts.scores import AnalystRecord
from research.analysts.stocks import Stock, stock_names
from research.core.shapes import Exact, Shape

# NUL is the one character that a database refuses.
Typed = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
Group = Literal["people", "firms"]
MOST_ROWS = 100_000


class RankRequest(Shape):
    rank_by: Typed = "total"
    limit: int = Field(10, ge=1, le=MOST_ROWS)
    min_reports: int = Field(5, ge=0)
    group: Group | None = None


class StockRequest(RankRequest):
    instrument_name: Typed = ""
    instrument_id: Typed = ""
    exchange_id: Typed = ""


class AuthorRequest(Shape):
    author_id: Typed = ""
    name: Typed = ""
    org_name: Typed = ""


class ReportsRequest(AuthorRequest):
    instrument_id: Typed = ""
    limit: int | None = Field(None, ge=1, le=MOST_ROWS)
    offset: int = Field(0, ge=0, le=10**9)


class ScoreRow(Shape):
    author_id: str
    name: str
    org_name: str
    kind: Literal["person", "firm"]
    total_score: float
    report_count: int
    stock_count: int
    score_1m: float
    win_rate_1m: float | None
    win_1m: int
    valid_1m: int
    score_3m: float
    win_rate_3m: float | None
    win_3m: int
    valid_3m: int
    score_6m: float
    win_rate_6m: float | None
    win_6m: int
    valid_6m: int
    score_1y: float
    win_rate_1y: float | None
    win_1y: int
    valid_1y: int


class OutcomeOut(Shape):
    due: dt.date
    excess_return: float | None
    won: bool | None


class ReportOut(Shape):
    info_code: str
    title: str
    stock_name: str
    instrument_id: str
    exchange_id: str
    org_name: str
    trading_day: dt.date
    datetime: dt.datetime
    rating: str
    industry: str
    symbol: str
    stance: str
    prior_rating: str
    target_price: Exact | None
    url: str
    source: str
    counted: bool
    entry_day: dt.date | None
    outcomes: dict[str, OutcomeOut]


class InstrumentOut(Shape):
    instrument_id: str
    exchange_id: str
    instrument_name: str
    symbol: str


class Forecast(Shape):
    instrument_id: str
    security_name: str
    exchange_id: str
    rating_org_num: int
    rating_buy_num: int
    rating_add_num: int
    rating_neutral_num: int
    rating_reduce_num: int
    rating_sale_num: int
    eps_current: Exact | None
    eps_next: Exact | None
    actual_eps: Exact | None
    aim_price_max: Exact | None
    aim_price_min: Exact | None
    aim_price_mean: Exact | None
    current_price: Exact | None
    price_day: dt.date | None
    currency: str


class StockResearcher(ScoreRow):
    total_reports: int
    reports: list[ReportOut]


class Completed(Shape):
    action: str
    status: Literal["completed"] = "completed"
    as_of: dt.datetime
    warnings: list[str] = []


class RankOut(Completed):
    rank_by: str
    group: str
    total: int
    researchers: list[ScoreRow]


class StockOut(Completed):
    instrument: InstrumentOut
    forecast: Forecast | None
    rank_by: str
    group: str
    total: int
    total_reports: int
    researchers: list[StockResearcher]


class AuthorOut(Completed):
    researcher: ScoreRow
    total: int
    reports: list[ReportOut]


class DetailOut(Completed):
    detail: ScoreRow


def _where_it_helps() -> Any:
    return Field(None, exclude_if=lambda value: value is None)


class NeedsInput(Shape):
    action: str
    status: Literal["needs_input"] = "needs_input"
    prompt: str
    missing: list[str]
    reason: str
    options: dict[str, list[Any]] | None = _where_it_helps()
    attempted: dict[str, str] | None = _where_it_helps()
    researcher: dict[str, str] | None = _where_it_helps()
    instrument: dict[str, str] | None = _where_it_helps()


def score_row(record: AnalystRecord) -> ScoreRow:
    horizons: dict[str, Any] = {}
    for result in record.results:
        horizons |= {
            f"score_{result.horizon}": round(result.score, 1),
            f"win_rate_{result.horizon}": None if result.rate is None else round(100 * result.rate, 2),
            f"win_{result.horizon}": result.wins,
            f"valid_{result.horizon}": result.valid,
        }
    return ScoreRow(
        author_id=record.author_id,
        name=record.name,
        org_name=record.firm,
        kind="firm" if record.is_firm else "person",
        total_score=round(record.total, 1),
        report_count=record.report_count,
        stock_count=record.stock_count,
        **horizons,
    )


def reports_out(lines: Sequence[RecordLine], names: dict[str, str] | None = None) -> list[ReportOut]:
    names = names or stock_names(line.report.symbol for line in lines)
    return [_report_out(line, names) for line in lines]


def _report_out(line: RecordLine, names: dict[str, str]) -> ReportOut:
    report = line.report
    instrument_id, exchange_id = ids_of(report.symbol)
    return ReportOut(
        info_code=report.code,
        title=report.heading,
        stock_name=report.stock_name or names.get(report.symbol, report.symbol),
        instrument_id=instrument_id,
        exchange_id=exchange_id,
        org_name=report.firm,
        trading_day=report.day,
        datetime=report.known_at.astimezone(zone_of(report.symbol, report.source)),
        rating=report.rating,
        industry=report.industry,
        symbol=report.symbol,
        stance=report.stance,
        prior_rating=report.prior_rating,
        target_price=report.target,
        url=report.url,
        source=report.source,
        counted=bool(line.counted),
        entry_day=report.entry_day,
        outcomes={
            each.horizon: OutcomeOut(due=each.due, excess_return=each.excess, won=each.won) for each in line.outcomes
        },
    )


def instrument_out(stock: Stock) -> InstrumentOut:
    code, exchange = ids_of(stock.symbol)
    return InstrumentOut(instrument_id=code, exchange_id=exchange, instrument_name=stock.name, symbol=stock.symbol)


def forecast_out(stock: Stock, consensus: Consensus) -> Forecast:
    instrument_id, exchange_id = ids_of(stock.symbol)
    return Forecast(
        instrument_id=instrument_id,
        security_name=stock.name,
        exchange_id=exchange_id,
        rating_org_num=consensus.firms,
        rating_buy_num=consensus.grades[Grade.STRONG_BUY] + consensus.grades[Grade.BUY],
        rating_add_num=consensus.grades[Grade.ADD],
        rating_neutral_num=consensus.neutral,
        rating_reduce_num=consensus.grades[Grade.REDUCE],
        rating_sale_num=consensus.grades[Grade.SELL],
        eps_current=consensus.eps_current,
        eps_next=consensus.eps_next,
        actual_eps=consensus.actual_eps,
        aim_price_max=consensus.highest_target,
        aim_price_min=consensus.lowest_target,
        aim_price_mean=consensus.mean_target,
        current_price=consensus.price,
        price_day=consensus.price_day,
        currency=consensus.currency,
    )
