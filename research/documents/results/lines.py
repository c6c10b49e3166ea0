"""The quarter's lines, from the income and cash flow statements. One that nothing bears out is left out."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from research.documents.reading.statements import CASH_FLOW, INCOME
from research.documents.results.amounts import amounts
from research.documents.results.card import CardFigure
from research.documents.results.release import PROSE, SUMS, Release, adds_up
from research.documents.results.tables import ADJUSTED, Columns, ReleaseRow, ReleaseTable, columns_of, vocabulary

REVENUE_WORDS = frozenset(("revenue", "revenues", "sales"))
_PLAIN = "total net gaap consolidated of and from the by in for to loss losses"
# For each line: groups of words of which its label has one each, and the other words that the label may have.
_LABELS = {
    "revenue": (["revenue revenues sales"], "operating other income interest expense customers reported"),
    "gross_profit": (["gross", "profit margin"], ""),
    "operating_income": (["operating operations", "income profit earnings loss"], ""),
    "net_income": (["net", "income earnings loss"], ""),
    "operating_cash_flow": (["cash", "operating operations"], "provided used generated flow flows activities"),
    "capex": (
        ["purchases purchase additions payments expenditures spending acquisition", "property capital"],
        "plant equipment related intangible assets",
    ),
}
_SAID_AS = {"revenue": REVENUE_WORDS, "operating_cash_flow": {"cash"}, "capex": {"capital", "capex"}}
_PARTLY = frozenset(("continuing", "discontinued", "before", "impact", "effect"))
_SHARE_WORDS = frozenset(("share", "eps"))


@dataclass(frozen=True)
class QuarterTable:
    """The table that reports the quarter."""

    table: ReleaseTable
    columns: Columns
    scale: int
    revenue: CardFigure

    @property
    def currency(self) -> str:
        cells = (cell for row in self.table.rows for cell in row.cells[1:])
        return next((each.currency for cell in cells for each in amounts(cell) if each.currency), "USD")


def is_labelled(label: str, metric: str) -> bool:
    needed, allowed = _LABELS[metric]
    typed = {word for word in vocabulary(label) if len(word) > 1 and not word.isdigit()}
    is_whole = typed <= set(" ".join([*needed, allowed, _PLAIN]).split())
    return is_whole and all(typed & set(group.split()) for group in needed)


def income_statement(release: Release) -> QuarterTable | None:
    """Failing a titled one, a table that runs from revenue to earnings a share."""
    for table in sorted(release.tables, key=lambda each: each.statement != INCOME):
        columns = columns_of(table, release.filed_on)
        if not columns or (table.statement != INCOME and (_is_adjusted(table) or not _eps_rows(table, columns))):
            continue
        if (row := _revenue_row(table, columns)) is None:
            continue
        number = table.rows[row].number(columns.now) or Decimal(0)
        said = [each for each in (10**6, 10**3, 10**9, 1) if release.says(number * each, REVENUE_WORDS)]
        is_as_noted = table.scale and (table.scale in said or adds_up(table, row, columns.now))
        if scale := table.scale if is_as_noted else next(iter(said), None):
            revenue = figure_of("revenue", table, row, columns, scale, PROSE if scale in said else SUMS)
            return QuarterTable(table, columns, scale, revenue)
    return None


def lines_of(release: Release, statement: QuarterTable) -> Iterator[CardFigure]:
    yield statement.revenue
    for metric in ("gross_profit", "operating_income", "net_income"):
        yield from _line(release, metric, statement.table, statement.columns, statement.scale)
    yield from _eps(release, statement, adjusted=False)
    yield from _eps(release, statement, adjusted=True)
    for table in (each for each in release.tables if each.statement == CASH_FLOW):
        if columns := columns_of(table, release.filed_on, to_date=True):
            scale = table.scale or statement.scale
            if cash := list(_line(release, "operating_cash_flow", table, columns, scale)):
                yield from (*cash, *_line(release, "capex", table, columns, scale))
                return


def figure_of(metric: str, table: ReleaseTable, row: int, columns: Columns, scale: int, check: str) -> CardFigure:
    now, before = (table.rows[row].number(column) for column in (columns.now, columns.year_ago))
    named = set(vocabulary(f"{table.rows[row].label} {table.rows[row].caption if metric == 'eps' else ''}"))
    # A company that has only ever lost money may print "Net loss" with no brackets.
    is_bare_loss = "loss" in named and not named & {"income", "earnings", "profit"} and (now or 0) > 0
    sign = -1 if is_bare_loss or (metric == "capex" and (now or 0) < 0) else 1
    return CardFigure(
        metric=metric,
        value=(now or Decimal(0)) * scale * sign,
        year_ago=None if before is None else before * scale * sign,
        months=columns.period.months or 3,
        check=check,
        place=table.place,
    )


def _revenue_row(table: ReleaseTable, columns: Columns) -> int | None:
    """The largest is the total of the others, unless a net figure follows it, as a bank's does."""
    found = {
        place: number
        for place, row in enumerate(table.rows)
        if is_labelled(row.label or row.caption, "revenue") and (number := row.number(columns.now)) and number > 0
    }
    if not found:
        return None
    largest = max(found, key=lambda place: found[place])
    later = {n: table.rows[n].label.lower() for n in found if n > largest and found[n] > found[largest] / 3}
    row = next((n for n, label in later.items() if "net of" in label or ("net" in label and n < largest + 4)), largest)
    # A total with no label of ours may follow, and then this row is only a part.
    numbers = [each.number(columns.now) or Decimal(0) for each in table.rows[: row + 6]]
    is_part = any(
        numbers[row] < numbers[end] == sum(numbers[start:end])
        for start in range(row + 1)
        for end in range(row + 2, len(numbers))
    )
    return None if is_part and "total" not in table.rows[row].label.lower() else row


def _line(release: Release, metric: str, table: ReleaseTable, columns: Columns, scale: int) -> Iterator[CardFigure]:
    rows = [n for n, row in enumerate(table.rows) if row.number(columns.now) is not None]
    found = [n for n in rows if is_labelled(table.rows[n].label, metric) and not _is_per_share(table.rows[n])]
    if metric == "net_income":
        found = [n for n in rows if _is_owners_income(table.rows[n])] or found
    for row in found[:1]:
        value = (table.rows[row].number(columns.now) or Decimal(0)) * scale
        if release.says(value, _SAID_AS.get(metric, {"income", "profit", "earnings", "loss"})):
            yield figure_of(metric, table, row, columns, scale, PROSE)
        elif adds_up(table, row, columns.now) or (metric == "capex" and _is_in_a_total(table, row, columns.now)):
            yield figure_of(metric, table, row, columns, scale, SUMS)


def _is_in_a_total(table: ReleaseTable, row: int, column: int) -> bool:
    totals = (n for n in range(row + 1, len(table.rows)) if "investing" in table.rows[n].label.lower())
    return any(adds_up(table, total, column) for total in totals)


def _is_owners_income(row: ReleaseRow) -> bool:
    income, attributable, owner = row.label.lower().partition("attributable to")
    is_minority = "controlling" in owner or "minority" in owner or "participating" in owner
    return bool(attributable) and is_labelled(income, "net_income") and not is_minority and not _is_per_share(row)


def _is_per_share(row: ReleaseRow) -> bool:
    return bool(_SHARE_WORDS & set(vocabulary(f"{row.label} {row.caption}")))


def _is_adjusted(table: ReleaseTable) -> bool:
    titles = [table.headings[0], *(text for text in table.above[-2:] if len(text) < 120)]
    return bool(ADJUSTED & set(vocabulary(" ".join(titles))))


def _eps_rows(table: ReleaseTable, columns: Columns, *, adjusted: bool = False) -> list[int]:
    found = []
    for place, row in enumerate(table.rows):
        own, number = set(vocabulary(row.label)), row.number(columns.now)
        # "Diluted" may be the row's label, its caption, or a caption under "Earnings per share".
        depth = 3 if len(vocabulary(row.caption)) < 3 else 1
        before = (
            table.rows[place - 1].label
            if place and len(own) < 3 and "basic" in table.rows[place - 1].label.lower()
            else ""
        )
        typed = (
            own
            if own & _SHARE_WORDS and own & {"diluted", "dilution"}
            else own | set(vocabulary(" ".join([*row.captions[-depth:], before])))
        )
        is_diluted = bool(typed & {"diluted", "dilution"}) and ("basic" not in own or "diluted" in own)
        is_count = bool(typed & {"shares", "weighted", "dividends", "dividend"})
        is_cents = number is not None and abs(number) < 10_000 and int(number.as_tuple().exponent) <= -2
        is_adjusted = bool(own & ADJUSTED if own & {"gaap"} or adjusted else typed & ADJUSTED)
        is_total = not own & _PARTLY and not set(vocabulary(row.caption)) & _PARTLY
        if typed & _SHARE_WORDS and is_diluted and is_cents and is_total and not is_count and is_adjusted == adjusted:
            found.append(place)
    return found


def _eps(release: Release, statement: QuarterTable, *, adjusted: bool) -> Iterator[CardFigure]:
    """The statement's own row first. Elsewhere, only what the prose repeats."""
    metric, end = "adjusted_eps" if adjusted else "eps", statement.columns.period.end
    for table in sorted(release.tables, key=lambda each: each is not statement.table):
        columns = columns_of(table, release.filed_on)
        if not columns or (end and columns.period.end not in (None, end)):
            continue
        for row in _eps_rows(table, columns, adjusted=adjusted):
            value, is_own = table.rows[row].number(columns.now) or Decimal(0), table is statement.table
            is_plain = is_own or adjusted or not _is_adjusted(table) or "gaap" in vocabulary(table.rows[row].label)
            if is_own and _divides(statement, value):
                yield figure_of(metric, table, row, columns, 1, "net income over the diluted shares")
                return
            if is_plain and release.says(value, _SHARE_WORDS):
                yield figure_of(metric, table, row, columns, 1, PROSE)
                return
            if is_own and not adjusted and _keeps_pace(statement, table.rows[row]):
                yield figure_of(metric, table, row, columns, 1, "net income in both years")
                return


def _divides(statement: QuarterTable, eps: Decimal) -> bool:
    """Shares may be in other units than money."""
    rows, column = statement.table.rows, statement.columns.now
    incomes = [row.number(column) for row in rows if is_labelled(row.label, "net_income") or _is_owners_income(row)]
    counts = [row.number(column) for row in rows if "shares" in vocabulary(f"{row.label} {row.caption}")]
    quotients = (
        income / count * unit
        for income in incomes
        if income
        for count in counts
        if count
        for unit in (Decimal("0.001"), 1, 1000)
    )
    return any(abs(each - eps) <= Decimal("0.006") + abs(eps) / 200 for each in quotients)


def _keeps_pace(statement: QuarterTable, eps: ReleaseRow) -> bool:
    """Where no count of shares is printed: net income over it must give much the same count in both years."""
    columns = (statement.columns.now, statement.columns.year_ago)
    for row in (
        each for each in statement.table.rows if is_labelled(each.label, "net_income") or _is_owners_income(each)
    ):
        income, income_before, now, before = (each.number(column) for each in (row, eps) for column in columns)
        if (
            income
            and income_before
            and now
            and before
            and abs(income / now * before / income_before - 1) < Decimal("0.06")
        ):
            return True
    return False
