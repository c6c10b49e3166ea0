"""Let a table's own arithmetic say which columns are its quantity, price, value, cost and gain."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from math import prod

from research.books.reading.choices import COSTS, Meaning
from research.books.reading.headings import CHOSEN
from research.books.reading.table import HoldingsTable
from research.core.cells import unit_of
from research.core.tables import heading_key

QUANTITY, PRICE, VALUE = Meaning.QUANTITY, Meaning.PRICE, Meaning.VALUE
UNIT_COST, TOTAL_COST, GAIN, PERCENT = Meaning.UNIT_COST, Meaning.TOTAL_COST, Meaning.GAIN, Meaning.GAIN_PERCENT
Figures = dict[Meaning, float]
Term = tuple[Meaning, ...]  # One amount, or a quantity and an amount for each.

_ROWS, _MOST_COLUMNS = 40, 10
# What a column may be called and still be shown to play a part. None is a heading that is not known.
_MISNAMED: dict[Meaning, tuple[Meaning | None, ...]] = {
    QUANTITY: (Meaning.AMOUNT, Meaning.VOLUME, None),
    PRICE: (None,),
    VALUE: (Meaning.AMOUNT, None),
    UNIT_COST: (TOTAL_COST, PRICE, None),
    TOTAL_COST: (UNIT_COST, VALUE, Meaning.AMOUNT, None),
    GAIN: (None,),
    PERCENT: (GAIN,),
}


def _sizes(term: Term, row: Figures) -> tuple[float, ...]:
    """A price may be in pence where amounts are in pounds."""
    size = abs(prod(row[part] for part in term))
    return (size, size / 100) if len(term) > 1 else (size,)


def _is_product(term: Term, whole: Meaning, row: Figures) -> bool:
    sizes = _sizes(term, row) if whole == VALUE else _sizes(term, row)[:1]
    return any(abs(size - abs(row[whole])) <= 0.01 * size for size in sizes)


def _is_gain(worth: Term, paid: Term, gain: Meaning, row: Figures) -> bool:
    side = -1 if min(row.get(QUANTITY, 1), row.get(VALUE, 1)) < 0 else 1
    for now, then in product(_sizes(worth, row), _sizes(paid, row)):
        found, slack = (now - then, 0.005 * now) if gain == GAIN else (100 * (now / then - 1), 0.5)
        if abs(side * found - row[gain]) <= min(slack, 0.1 * abs(row[gain])) + 0.01:
            return True
    return False


def _is_return(paid: Term, row: Figures) -> bool:
    return abs(100 * row[GAIN] / _sizes(paid, row)[0] - row[PERCENT]) <= 0.01 * abs(row[PERCENT]) + 0.01


def _identities() -> Iterator[tuple[set[Meaning], Callable[[Figures], bool]]]:
    yield {QUANTITY, PRICE, VALUE}, partial(_is_product, (QUANTITY, PRICE), VALUE)
    worths: list[Term] = [(VALUE,), (QUANTITY, PRICE)]
    costs: list[Term] = [(TOTAL_COST,), (QUANTITY, UNIT_COST)]
    for gain, worth, paid in product((GAIN, PERCENT), worths, costs):
        yield {*worth, *paid, gain}, partial(_is_gain, worth, paid, gain)
    for paid in costs:
        yield {*paid, GAIN, PERCENT}, partial(_is_return, paid)
    yield {QUANTITY, UNIT_COST, TOTAL_COST}, partial(_is_product, (QUANTITY, UNIT_COST), TOTAL_COST)


def settle_figures(table: HoldingsTable) -> None:
    """Columns that make an identity hold on most rows are proved. Where none does, the headings stand."""
    rows = [row for row in table.rows if sum(map(bool, row.cells)) > 2]
    rows = rows[:: len(rows) // _ROWS + 1]
    parts = (*_MISNAMED, *_MISNAMED[QUANTITY], Meaning.COST)
    figures = {at: [float(table.figure(row, at) or 0) for row in rows] for at in table.every(*parts)}
    figures = {at: column for at, column in figures.items() if any(column)}
    # A proved column is a footing for the next identity, so the second round may prove more.
    for meanings, holds in [*_identities()] * 2:
        if not meanings <= table.proved:
            _prove(table, sorted(meanings), holds, figures)
    _settle_by_headings(table)


def _prove(
    table: HoldingsTable, meanings: list[Meaning], holds: Callable[[Figures], bool], figures: dict[int, list[float]]
) -> None:
    best, most = None, (0, 0)
    for choice in product(*(_candidates(table, meaning, figures) for meaning in meanings)):
        columns = [column for column, _ in choice]
        misnamed = {meaning for meaning, (_, is_named) in zip(meanings, choice, strict=True) if not is_named}
        if _may_prove(meanings, misnamed) and len(set(columns)) == len(columns):
            rows = [row for row in zip(*(figures[column] for column in columns), strict=True) if all(row)]
            agreeing = sum(holds(dict(zip(meanings, row, strict=True))) for row in rows)
            if agreeing * 2 > len(rows) and (agreeing, -len(misnamed)) > most:
                best, most = choice, (agreeing, -len(misnamed))
    for meaning, (column, is_named) in zip(meanings, best or (), strict=False):
        if not is_named and meaning in (QUANTITY, *COSTS) and table.header[column]:
            table.notices.append(f"The figures show that “{table.header[column]}” is the {meaning.replace('_', ' ')}.")
        for rival in table.every(meaning):
            table.assign(rival, meaning, table.headings[rival].rank + (rival != column))
        table.assign(column, meaning, min(table.headings[column].rank, 0))
        table.proved.add(meaning)


def _may_prove(meanings: list[Meaning], misnamed: set[Meaning]) -> bool:
    """A gain that is called one tells cost from value. Other identities are symmetrical, so need more names."""
    if PERCENT in meanings:  # A ratio is the same for one share as for all.
        return len(misnamed) <= 1 and not misnamed & {PRICE, VALUE, QUANTITY}
    return len(misnamed) <= (2 if GAIN in meanings and not misnamed & {GAIN, QUANTITY} else 1)


def _candidates(table: HoldingsTable, meaning: Meaning, figures: dict[int, list[float]]) -> list[tuple[int, bool]]:
    """Each column that could play the part, and whether its heading says so."""
    if meaning in table.proved or table.is_chosen(meaning):
        return [(column, True) for column in [table.columns[meaning]] if column in figures]
    named = table.every(meaning, Meaning.COST) if meaning in COSTS else table.every(meaning)
    # With no cost this may be a page of quotes, where volume times price is the turnover.
    misnamed = [each for each in _MISNAMED[meaning] if each != Meaning.VOLUME or table.has(*COSTS)]
    taken = {table.columns[each] for each in table.proved}
    free = [at for at in (*named, *table.every(*misnamed)) if at in figures and at not in taken]
    return [(at, at in named) for at in free if table.headings[at].rank != CHOSEN][:_MOST_COLUMNS]


def _settle_by_headings(table: HoldingsTable) -> None:
    if not table.has(QUANTITY) and heading_key(table.heading(Meaning.AMOUNT)) == "amount":
        column = table.columns[Meaning.AMOUNT]
        is_money = table.headings[column].currency or any(map(unit_of, table.sample(column)))
        if table.has(PRICE, *COSTS) and not is_money and not table.unnamed_figures():
            table.notices.append(f"“{table.header[column]}” is read as the number of shares.")
            table.assign(column, QUANTITY)
    if len(table.every(PRICE)) > 1 and not table.has(Meaning.ACTION, Meaning.TRADED, Meaning.DEAL):
        take_trade_price_as_cost(table)


def take_trade_price_as_cost(table: HoldingsTable) -> None:
    """In a list of positions, the price traded at is what was paid, unless it is what makes the value."""
    for column in table.every(PRICE):
        is_settled = column == table.columns[PRICE] and (PRICE in table.proved or table.is_chosen(PRICE))
        if heading_key(table.header[column]) == "tradeprice" and not is_settled and not table.has(*COSTS):
            table.assign(column, UNIT_COST)
