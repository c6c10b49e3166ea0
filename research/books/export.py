"""The figures behind each of a review's charts, as CSV. Ratios are numbers: 0.05 is 5%."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence

from research.books.findings import ReviewFindings
from research.core.text import spreadsheet_text

Rows = Iterator[Sequence[object]]


def _returns(found: ReviewFindings) -> Rows:
    yield "date", "return", "benchmark_return", "drawdown"
    if made := found.performance:
        for place, (day, growth, drawdown) in enumerate(zip(made.days, made.growth, made.drawdowns, strict=True)):
            yield day, growth - 1, made.benchmark_growth[place] - 1 if made.benchmark_growth else None, drawdown


def _contributions(found: ReviewFindings) -> Rows:
    yield "symbol", "amount", "dividends", "currency", "points", "own_return"
    for each in found.performance.contributions if found.performance else []:
        yield each.symbol, each.amount, each.dividends, found.review.book.currency, each.points, each.change


def _holdings(found: ReviewFindings) -> Rows:
    yield "name", "sector", "industry", "value", "currency", "weight", "own_return"
    if exposure := found.review.exposure:
        changes = found.performance.changes if found.performance else {}
        sectors = {name: each.name for each in exposure.sectors for name in each.values}
        for industry in exposure.industries:
            for name, value in industry.values.items():
                figures = round(value, 2), found.review.book.currency, float(value / industry.total), changes.get(name)
                yield name, sectors[name], industry.name, *figures


def _exposure(found: ReviewFindings) -> Rows:
    yield "by", "name", "weight", "long", "short"
    if exposure := found.review.exposure:
        for by, parts in (
            ("sector", exposure.sectors),
            ("industry", exposure.industries),
            ("currency", exposure.currencies),
        ):
            yield from ((by, each.name, each.weight, each.long, each.short) for each in parts)


def _risk(found: ReviewFindings) -> Rows:
    yield "symbol", "weight", "share", "beta", "volatility"
    for each in found.review.risk.shares if found.review.risk else []:
        yield each.symbol, each.weight, each.share, each.beta, each.volatility


def _shock(found: ReviewFindings) -> Rows:
    yield "symbol", "amount", "currency", "shocked", "move"
    if shock := found.shock:
        for symbol, amount in shock.amounts.items():
            yield symbol, amount, found.review.book.currency, shock.symbol, shock.move


TABLES: dict[str, Callable[[ReviewFindings], Rows]] = {
    "returns": _returns,
    "contributions": _contributions,
    "holdings": _holdings,
    "exposure": _exposure,
    "risk": _risk,
    "shock": _shock,
}


def as_csv(table: str, found: ReviewFindings) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in TABLES[table](found))
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6f}"
    return spreadsheet_text(value) if isinstance(value, str) else value
