"""Read a user's ratings from CSV or xlsx."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, partial
from typing import Literal, NamedTuple

from research.analysts.exchanges import symbol_on, typed_symbol
from research.analysts.names import name_key, read_authors
from research.core import cells, clock, words
from research.core.cells import AmbiguousError
from research.core.errors import InputError
from research.core.symbols import is_us_security
from research.core.tables import MEGABYTE, Header, Row, find_header, read_sheets
from research.language.names import Names, aliases
from research.language.spellings import short_name
from research.sources.reports import ReportRecord

DateOrder = Literal["day-first", "month-first"]
MOST_BYTES, MOST_ROWS = 40 * MEGABYTE, 250_000
_MOST_REASONS = 20
_ORDERS: dict[DateOrder, cells.DateOrder] = {"day-first": "dmy", "month-first": "mdy"}
_HEADINGS = {
    "date": "date, report date, rating date, publish date, published, trading day, grade date, datetime, "
    "日期, 报告日期, 发布日期",
    "symbol": "symbol, ticker, ticker symbol, instrument id, stock code, code, stock, 股票代码, 证券代码, 代码",
    "exchange": "exchange id, exchange, market, 交易所, 市场",
    "rating": "rating, new rating, current rating, rating current, to grade, rating to, recommendation, grade, "
    "评级, 东财评级, 投资评级",
    "analyst": "analyst name, analyst, analysts, author, authors, researcher, 分析师, 研究员, 作者",
    "author_id": "author id, author ids, analyst id",
    "firm": "firm, broker, brokerage, org name, research firm, analyst firm, bank, institution, 机构, 机构名称, 券商",
    "prior_rating": "prior rating, rating prior, previous rating, old rating, from grade, rating from, "
    "上次评级, 前次评级",
    "action": "action, rating action, rating change, 评级变动",
    "target": "price target, target price, target, current price target, new price target, pt, pt current, 目标价",
    "prior_target": "prior price target, previous price target, prior target, previous target, old price target, "
    "pt prior",
    "eps_current": "eps current, eps this year",
    "eps_next": "eps next, eps next year",
    "eps_last": "actual eps, eps last year",
    "title": "title, report title, headline, 标题, 报告名称",
    "url": "url, link, 链接, 报告PDF链接",
    "code": "info code, report id",
    "stock_name": "stock name, company, company name, 股票简称, 股票名称",
    "industry": "industry, sector, 行业",
}
_AMOUNTS = ("target", "prior_target", "eps_last", "eps_current", "eps_next")
_CHANGE = re.compile(r"\s*(?:[»→⇒➔➜➝➞]|[-=]>| to )\s*")  # Old and new in one cell, as in `Hold → Buy`.


class RatingsFile(NamedTuple):
    reports: list[ReportRecord]
    skipped: list[str]


def read_ratings(content: bytes, dates: DateOrder | None = None, names: Names | None = None) -> RatingsFile:
    """A row that cannot be read is skipped, with the reason. A cell with two readings stops the whole file."""
    sheets = read_sheets(content, max_bytes=MOST_BYTES, max_rows=MOST_ROWS)
    headings = {field: spellings.split(", ") for field, spellings in _HEADINGS.items()}
    header = find_header(sheets, headings, required=("date", "symbol", "rating"))
    if not {"analyst", "firm"} & set(header.columns):
        raise InputError("No column was found for analyst or firm. Add one, so that each rating has an author.")
    reader, reports, skipped = _reader(header, dates, names or Names()), [], []
    for row in header.below:
        try:
            reports.append(reader.report(row))
        except AmbiguousError as error:
            raise InputError(f"Line {row.line}: {error}") from None
        except InputError as error:
            skipped.append(f"Line {row.line} was skipped: {error}")
    if not reports:
        raise InputError(" ".join(["No rating could be read from the file.", *skipped[:3]]))
    if (more := len(skipped) - _MOST_REASONS) > 0:
        skipped[_MOST_REASONS:] = [f"{words.count(more, 'more line')} could not be read."]
    return RatingsFile(reports, skipped)


@dataclass
class _RowReader:
    columns: dict[str, int]
    read_date: Callable[[str], date | None]
    mark: cells.Mark | None
    latest: date
    read_symbol: Callable[[str, str], str]

    def report(self, row: Row) -> ReportRecord:
        cell = dict.fromkeys(_HEADINGS, "") | {field: row[column] for field, column in self.columns.items()}
        for field in ("rating", "target"):
            if len(change := _CHANGE.split(cell[field])) == 2:
                cell[f"prior_{field}"], cell[field] = change
        day, symbol = self._day(cell["date"]), self.read_symbol(cell["symbol"], cell["exchange"])
        authors = read_authors(cell["analyst"], cell["author_id"])
        firm = "" if cells.is_absent(cell["firm"]) else cell["firm"]
        if not authors and not firm:
            raise InputError("it names neither an analyst nor a firm.")
        target, prior_target, eps_last, eps_current, eps_next = (self._amount(cell[field]) for field in _AMOUNTS)
        return ReportRecord(
            symbol=symbol,
            day=day,
            firm=firm,
            authors=authors,
            rating=cell["rating"],
            prior_rating=cell["prior_rating"],
            action=cell["action"],
            target=target,
            prior_target=prior_target,
            code=cell["code"],
            title=cell["title"],
            url=cell["url"],
            stock_name=cell["stock_name"],
            industry=cell["industry"],
            eps_last=eps_last,
            eps_current=eps_current,
            eps_next=eps_next,
        )

    def _day(self, text: str) -> date:
        try:
            day = self.read_date(text)
        except AmbiguousError as error:
            raise AmbiguousError(f"{error} Or say which comes first (--dates day-first or month-first).") from None
        if day is None:
            raise InputError("it has no date.")
        if day > self.latest:
            raise InputError(f"{words.day(day, year=True)} is in the future.")
        return day

    def _amount(self, text: str) -> Decimal | None:
        try:
            return cells.read_number(text, self.mark) if text else None
        except AmbiguousError as error:
            raise AmbiguousError(f"{error} Write it with two decimals and no thousands separator.") from None


def _reader(header: Header, dates: DateOrder | None, names: Names) -> _RowReader:
    def column(field: str) -> set[str]:
        return {row[header.columns.get(field)] for row in header.below}

    order = _ORDERS[dates] if dates else cells.date_order(column("date"))
    mark = cells.decimal_mark(text for field in _AMOUNTS if field in header.columns for text in column(field))
    tomorrow = clock.wall_now().date() + timedelta(days=1)
    read_date, read_symbol = cache(lambda text: cells.read_date(text, order)), cache(partial(_symbol, names))
    return _RowReader(header.columns, read_date, mark, tomorrow, read_symbol)


def _symbol(names: Names, text: str, exchange: str) -> str:
    if cells.is_absent(text):
        raise InputError("it has no symbol.")
    symbol = symbol_on(text, exchange) if exchange else typed_symbol(text)
    if symbol is None or is_us_security(symbol):
        symbol = _ticker_or_name(names, text, symbol)
    if symbol is None or symbol.isdigit():
        typed = f"{text[:40]} on {exchange[:20]}" if exchange else text[:40]
        raise InputError(f"“{typed}” is not a symbol. Write it like AAPL, VOD.L or 600519.SS.")
    return symbol


def _ticker_or_name(names: Names, text: str, symbol: str | None) -> str | None:
    """Ticker columns hold names too. `HP` and `FORD` are tickers, though of other companies than the names."""
    if symbol and len(symbol) <= 4 and not text.istitle():
        return symbol
    spelt = {name_key(text), name_key(short_name(text))}
    for listing in (each.listing for each in names.find(text, typed=True) if each.listing and not each.is_brand):
        if spelt & set(map(name_key, aliases(listing.symbol, listing.name))):
            return listing.symbol
    longest_ticker = 4 if text.istitle() else 5
    return symbol if symbol and len(symbol.partition("-")[0]) <= longest_ticker else None
