"""One line's figure for each span of time, from all the filings that give it, and on what basis it stands."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from research.companies.line_items import BALANCE, LINES
from research.companies.revenue import total_revenue_tag

_CENT = Decimal("0.011")  # A per-share figure is rounded again when it is restated for a split.
_NOTICEABLE = Decimal("0.02")  # Of the quarter that is derived.
_SAME_RECAST = Decimal("0.25")  # A business that was sold is not the same share of every span.


class FiledRow(NamedTuple):
    """The columns of a `FiledFigure`."""

    tag: str
    unit: str
    start: date
    end: date
    value: Decimal
    fiscal_year: int | None
    fiscal_period: str
    form: str
    accession: str
    known_at: datetime


Dates = tuple[date, date]
# What each filing gave for each span, by tag. Oldest filing first.
Columns = dict[tuple[datetime, str, Dates], dict[str, FiledRow]]


@dataclass
class FiledSpan:
    row: FiledRow  # The filing that first gave the value that now stands.
    value: Decimal  # In the shares of now.
    first_value: Decimal
    # How much its first filing had already recast the same span of the year before: 1 if not at all.
    recast_when_filed: Decimal = Decimal(1)
    passed_over: set[str] = field(default_factory=set)  # Tags that a filing gave for it beside a better one.

    @property
    def basis(self) -> Decimal:
        return self.recast_when_filed * _ratio(self.value, self.first_value, self.row.unit)


def columns_of(rows: Iterable[FiledRow]) -> Columns:
    columns: Columns = defaultdict(dict)
    for row in rows:
        columns[row.known_at, f"{row.accession} {row.unit}", (row.start, row.end)][row.tag] = row
    return columns


def spans_of(
    line: str, columns: Columns, shares_factor: Callable[[datetime], Decimal]
) -> dict[Dates, FiledSpan | None]:
    """A restatement wins. None stands for a span whose filings tag only a part of the line."""
    tags = LINES[line].tags.split()
    offers = [(column, [column[tag] for tag in tags if tag in column]) for column in columns.values()]
    offers = [(column, rows) for column, rows in offers if rows]
    # A foreign filer may translate its newest year alone into dollars. Its own currency has more rows.
    units = [rows[0].unit for _, rows in offers if rows[0].known_at == offers[-1][1][0].known_at]
    unit = max(units, key=units.count, default="")
    spans: dict[Dates, FiledSpan | None] = {}
    for column, rows in (offer for offer in offers if offer[1][0].unit == unit):
        dates = (rows[0].start, rows[0].end)
        best = total_revenue_tag({tag: row.value for tag, row in column.items()}) if line == "revenue" else rows[0].tag
        span = spans.setdefault(dates, None)
        if best is None or (span and _has_another_scope(line, best, span, column)):
            continue
        row = column[best]
        value = row.value / shares_factor(row.known_at) if "/" in unit else row.value
        if span is None:
            span = spans[dates] = FiledSpan(row, value, value, _recast_of_year_before(row, spans))
        elif span.value != value:
            span.row, span.value = row, value
        span.passed_over |= {other.tag for other in rows if other.value != row.value}
    return spans


def share_a_basis(longer: FiledSpan, shorter: FiledSpan) -> bool:
    """Whether one may be taken from the other. After a sale or a new standard, a year is recast before its parts."""
    apart = abs(longer.basis - shorter.basis)
    is_slight = apart * abs(shorter.value) <= _NOTICEABLE * abs(longer.value - shorter.value)
    return is_slight or apart <= _SAME_RECAST * min(abs(longer.basis - 1), abs(shorter.basis - 1))


def _has_another_scope(line: str, tag: str, span: FiledSpan, column: dict[str, FiledRow]) -> bool:
    """A later filing may repeat a span under a tag of another scope alone, which restates nothing."""
    if span.row.tag in column:
        return False
    if line in BALANCE:
        tags = LINES[line].tags.split()
        return tags.index(tag) > tags.index(span.row.tag)
    return line in ("revenue", "net_income") and tag in span.passed_over


def _recast_of_year_before(row: FiledRow, spans: dict[Dates, FiledSpan | None]) -> Decimal:
    """A filing's rows are read oldest first, so its figure for the year before is already in."""
    for (start, end), span in spans.items():
        if span and abs((row.end - end).days - 365) < 10 and abs((row.start - start).days - 365) < 10:
            return _ratio(span.value, span.first_value, row.unit)
    return Decimal(1)


def _ratio(value: Decimal, first: Decimal, unit: str) -> Decimal:
    if not first or ("/" in unit and abs(value - first) <= _CENT):
        return Decimal(1)
    return value / first
