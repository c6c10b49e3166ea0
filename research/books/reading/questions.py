"""What a table's arithmetic leaves open about its columns is asked, not guessed."""

from collections import Counter
from decimal import Decimal

from research.books.reading.choices import COSTS, ColumnsError, Meaning
from research.books.reading.table import SAMPLE, HoldingsTable
from research.core.ratios import apart
from research.core.tables import heading_key


def ask_about_twins(table: HoldingsTable) -> None:
    for meaning in {Meaning.SYMBOL, Meaning.QUANTITY, *COSTS} & table.columns.keys() - table.proved:
        best, *others = table.every(meaning)
        for column in others:
            if table.headings[column] == table.headings[best] and table.sample(column) not in ([], table.sample(best)):
                raise ColumnsError(
                    f"Columns {best + 1} and {column + 1} (“{table.header[column]}”) could both be the "
                    f"{meaning.replace('_', ' ')}. Say which one to ignore."
                )


def settle_cost(table: HoldingsTable) -> None:
    """`Cost` and `Cost basis` mean either. With no gain to prove which, one reading must be much nearer the value."""
    if not table.has(Meaning.COST) or table.has(Meaning.UNIT_COST, Meaning.TOTAL_COST):
        return
    heading, votes = table.heading(Meaning.COST), Counter[Meaning]()
    for as_unit, as_total in _distances(table, table.columns[Meaning.COST]):
        votes.update({Meaning.TOTAL_COST: as_unit > 3 * as_total, Meaning.UNIT_COST: as_total > 3 * as_unit})
    is_total = any(word in heading_key(heading) for word in ("basis", "base", "acb", "book", "invest"))
    is_alone = not (_may_be_money(table, *table.unnamed_figures()) or table.has(Meaning.GAIN, Meaning.GAIN_PERCENT))
    if max(votes.values(), default=0) > 2 * min(votes.values(), default=0):
        meaning = votes.most_common()[0][0]
    elif votes.total() or (is_total and not is_alone):
        raise ColumnsError(f"The column “{heading}” could be the total cost or the cost per share. Say which it is.")
    else:
        meaning = Meaning.TOTAL_COST if is_total else Meaning.UNIT_COST
        if heading_key(heading) != "cost" or votes:
            table.notices.append(f"“{heading}” is read as the {meaning.replace('_', ' ')}.")
    table.assign(table.columns[Meaning.COST], meaning)


def ask_about_costs(table: HoldingsTable) -> None:
    """A column under an unknown heading, with figures of the size of the prices or the values, may be the cost."""
    for column in table.unnamed_figures():
        near = [min(distances) < 5 for distances in _distances(table, column)]
        if sum(near) * 2 > len(near) or (not near and _may_be_money(table, column)):
            heading = table.header[column] or f"Column {column + 1}"
            raise ColumnsError(f"Is “{heading}” the cost per share, the total cost, or a column to ignore? Say which.")
    price = f" “{table.heading(Meaning.PRICE)}” is taken as the market price." if table.has(Meaning.PRICE) else ""
    table.notices.append(f"No column of costs was found, so gains will not be shown.{price}")


def _distances(table: HoldingsTable, column: int) -> list[tuple[Decimal, Decimal]]:
    """How many times each of the column's figures is from what one share is worth, and from what all of them are."""
    columns = (column, *map(table.columns.get, (Meaning.QUANTITY, Meaning.PRICE, Meaning.VALUE)))
    rows = ([abs(table.figure(row, at) or Decimal(0)) for at in columns] for row in table.rows[:SAMPLE])
    return [
        (apart(own * quantity, worth), apart(own, worth))
        for own, quantity, price, value in rows
        if own and quantity and (worth := value or price * quantity)
    ]


def _may_be_money(table: HoldingsTable, *columns: int) -> bool:
    return not all(cell.isdigit() for column in columns for cell in table.sample(column))
