"""A release's tables as rows of numbers, with the column of the quarter and that of a year before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from research.documents.models import Passage
from research.documents.reading.blocks import TABLE, is_amount, table_rows
from research.documents.results.amounts import SCALES, amounts
from research.documents.results.card import DocumentPlace
from research.documents.results.periods import NamedPeriod, named_in
from research.language.tokens import words

AHEAD = frozenset("guidance outlook forecast target targets estimate estimates expected guide".split())
ADJUSTED = frozenset("nongaap adjusted adj core comparable organic underlying excluding constant forma".split())
_NO_PERIOD = AHEAD | ADJUSTED | {"change", "growth", "vs", "increase", "decrease", "adjustments", "percent", "variance"}
_CAPTIONS = 5
_LATEST_DAYS = 125  # From a quarter's end to its release.


def vocabulary(text: str) -> list[str]:
    return words(
        text.lower().replace("non-gaap", "nongaap").replace("non gaap", "nongaap").replace("non‑gaap", "nongaap")
    )


@dataclass(frozen=True)
class ReleaseRow:
    label: str
    captions: tuple[str, ...]  # The rows with no figures that it stands under, nearest last.
    cells: list[str]

    def number(self, column: int | None) -> Decimal | None:
        cell = self.cells[column] if column is not None and column < len(self.cells) else ""
        if not is_amount(cell) or "%" in cell:
            return None
        size = next((abs(each.number) for each in amounts(cell)), Decimal(0))
        return -size if any(mark in cell for mark in "(-−") and size else size

    @property
    def caption(self) -> str:
        return self.captions[-1] if self.captions else ""


@dataclass(frozen=True)
class ReleaseTable:
    place: DocumentPlace
    statement: str
    above: tuple[str, ...]  # Titles and notes before it, nearest last.
    headings: list[str]  # Of each column.
    rows: list[ReleaseRow]

    @property
    def scale(self) -> int | None:
        """The first that a note gives, since exceptions follow: "in millions, except shares in thousands"."""
        notes = [*(row.caption for row in self.rows[:1]), *self.headings, *reversed(self.above)]
        for typed in map(words, notes):
            for place, word in enumerate(typed):
                is_of_shares = typed[max(0, place - 2) : place] == ["shares", "in"] and "and" not in typed[:place]
                if word in ("thousands", "millions", "billions") and not is_of_shares:
                    return SCALES[word[:-1]]
        return None


@dataclass(frozen=True)
class Columns:
    now: int
    year_ago: int | None
    period: NamedPeriod
    year_ago_end: date | None


def tables_in(passages: Sequence[Passage], exhibit: str) -> Iterator[ReleaseTable]:
    for position, passage in enumerate(passages):
        if passage.kind == TABLE:
            above: list[str] = []
            for each in reversed(passages[max(0, position - _CAPTIONS) : position]):
                if each.kind == TABLE and any(map(_has_figures, table_rows(each.text))):
                    break
                above.insert(0, each.quotation[-400:])
            place = DocumentPlace(exhibit=exhibit, number=passage.number)
            yield from _parts(ReleaseTable(place, passage.statement, tuple(above), [], []), table_rows(passage.text))


def _has_figures(cells: list[str]) -> bool:
    return any(is_amount(cell) or any(each.currency or each.is_percent for each in amounts(cell)) for cell in cells[1:])


def _parts(blank: ReleaseTable, lines: list[list[str]]) -> Iterator[ReleaseTable]:
    """A table starts anew wherever its columns get new headings."""
    width = max(map(len, lines))
    headings, rows = [""] * width, list[ReleaseRow]()
    captions: tuple[str, ...] = ()
    for cells in (each for each in lines if len(each) in (1, width)):
        if _has_figures(cells):
            rows.append(ReleaseRow(cells[0], captions, cells))
        elif any(cells[1:]) and (not rows or any(named_in(cell) != named_in("") for cell in cells[1:])):
            if rows:
                yield replace(blank, headings=headings, rows=rows)
                headings, rows, captions = [headings[0], *[""] * (width - 1)], [], ()
            headings = [f"{old} {new}".strip() for old, new in zip(headings, cells, strict=True)]
        elif cells[0]:
            captions = (*captions[-2:], cells[0])
            headings[0] += "" if rows else f" {cells[0]}"
    if rows:
        yield replace(blank, headings=headings, rows=rows)


def columns_of(table: ReleaseTable, filed_on: date, *, to_date: bool = False) -> Columns | None:
    """The latest quarter's. With `to_date`, those of a longer span serve where there is no quarter."""
    periods = _periods(table)
    shortest = min((each.months for each in periods.values() if each.months), default=0) if to_date else 3
    periods = {column: each for column, each in periods.items() if each.months == shortest}
    if not periods:
        return None
    by_date = all(each.end for each in periods.values())
    order = {
        n: (each.end.toordinal(), 0) if by_date and each.end else (each.year or 0, each.quarter or 0)
        for n, each in periods.items()
    }
    latest = [column for column in periods if order[column] == max(order.values())]
    if len({tuple(row.number(column) for row in table.rows[:3]) for column in latest}) > 1:
        # The columns are segments or bases, unless one says that it is the whole as reported.
        latest = [n for n in latest if {"gaap", "reported", "consolidated", "total"} & set(words(table.headings[n]))]
        if len(latest) != 1:
            return None
    now = periods[latest[0]]
    if now.end and not 0 <= (filed_on - now.end).days <= _LATEST_DAYS:
        return None
    before = [column for column, each in periods.items() if _is_year_before(each, now, by_date)]
    if len(before) != 1:
        return Columns(latest[0], None, now, None)
    return Columns(latest[0], before[0], now, periods[before[0]].end)


def _is_year_before(period: NamedPeriod, now: NamedPeriod, by_date: bool) -> bool:
    if by_date and period.end and now.end:
        return 355 <= (now.end - period.end).days <= 375
    return (period.year, period.quarter) == ((now.year or 0) - 1, now.quarter)


def _periods(table: ReleaseTable) -> dict[int, NamedPeriod]:
    """By column. A heading may not reach across all of its columns, or may be a line above the table."""
    found: dict[int, NamedPeriod] = {}
    notes = (named_in(text).months for text in (table.headings[0], *reversed(table.above)) if len(text) < 120)
    named = {column: named_in(heading) for column, heading in enumerate(table.headings) if column}
    months = None if any(each.months for each in named.values()) else next(filter(None, notes), None)
    for column, period in named.items():
        heading = table.headings[column]
        is_bare_year = period.year and not period.end and ("fy" in heading.lower() or "fiscal" in heading.lower())
        months = period.months or (12 if is_bare_year and any(each.quarter for each in named.values()) else months)
        # A column of shares of revenue may have its sign in the first row alone.
        is_figures = next(("%" not in row.cells[column] for row in table.rows if is_amount(row.cells[column])), False)
        if period.year and is_figures and "%" not in heading and not _NO_PERIOD & set(vocabulary(heading)):
            found[column] = replace(period, months=months)
    # Without a date over each, a quarter's columns may be followed by the year's under a heading that fell short.
    seen: set[NamedPeriod] = set()
    for column, period in list(found.items()):
        if period in seen and not named[column].months:
            del found[column]
        seen.add(period)
    return found
