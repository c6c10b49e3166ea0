"""What a file says outside its table of positions: its date, its cash, and where its symbols are listed."""

import re
from contextlib import suppress
from datetime import date

from research.books.holdings import Balance
from research.books.reading.choices import Meaning
from research.books.reading.currencies import CODES, currency_of
from research.books.reading.listings import isin_in
from research.books.reading.positions import balance_of
from research.books.reading.table import HoldingsTable
from research.books.reading.vocabulary import CELLS
from research.core.cells import is_number, read_date, unit_of
from research.core.errors import InputError
from research.core.tables import Row

_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:[A-Za-z]{3,9}[- ]\d\d?,?|\d\d?[- ][A-Za-z.]{3,9})[- ]\d{4}")


def directory_of(tables: list[HoldingsTable]) -> dict[str, tuple[str, str | None]]:
    """The exchange and ISIN of each symbol, from a statement's section on its instruments."""
    return {
        symbol.strip().upper(): (table.cell(row, Meaning.EXCHANGE), isin_in(table.cell(row, Meaning.ISIN)))
        for table in tables
        if table.section and table.has(Meaning.EXCHANGE) and not table.has(Meaning.QUANTITY)
        for row in table.rows
        for symbol in table.cell(row, Meaning.SYMBOL).split(",")
    }


def statement_cash(tables: list[HoldingsTable]) -> tuple[list[Balance], Balance | None]:
    """Each currency's closing balance, and their sum in the base currency if the statement gives it."""
    rows = [(table, row) for table in tables for row in table.rows]
    base = next((currency_of(row[1]) for _, row in rows if row[0] in CELLS["base_currency"]), "")
    amounts = {
        row[1].upper() if row[1].upper() in CODES else "": amount
        for table, row in rows
        if row[0] in CELLS["ending_cash"] and (amount := table.figure(row, 2)) is not None
    }
    summed = balance_of(amounts.pop(""), base) if "" in amounts else None
    return [balance_of(amount, code) for code, amount in amounts.items()] or ([summed] if summed else []), summed


def cash_outside(table: HoldingsTable, outside: list[Row]) -> list[Balance]:
    """`Cash balance, 1200` in a summary, or `Cash` as a summary's heading with the amount below it."""
    found: dict[str, Balance] = {}
    for row, below in zip(outside, [*outside[1:], Row(0, [])], strict=False):
        for column, cell in enumerate(row.cells[:40]):
            label, _, amount = (part.strip() for part in cell.partition(":"))
            if not CELLS["cash"].make_up(label):
                continue
            beside = [each for each in row.cells[column + 1 : column + 4] if each]
            after = next((each for each in beside if not currency_of(each)), "")
            is_heading = below.line == row.line + 1 and not any(map(is_number, row.cells))
            text = amount or (below[column] if is_heading else after)
            if (number := table.figure(Row(row.line, [text]), 0)) is not None:
                written = (unit_of(text), *label.replace("(", " ").replace(")", " ").split(), *beside[:2])
                currency = max(map(currency_of, written), key=len)
                found.setdefault(currency, balance_of(number, currency))
    return list(found.values())


def date_of(table: HoldingsTable, outside: list[Row]) -> date | None:
    """The day that the file was made or valued, where it says so beyond doubt."""
    dated = (row for row in outside if len(row.cells) < 50 and CELLS["dated"].occur_in(*row.cells[:3]))
    texts = [" ".join(row.cells) for row in dated]
    if table.has(Meaning.PRICE, Meaning.VALUE) and len(days := set(table.sample(table.columns.get(Meaning.DATE)))) == 1:
        texts += days
    for text in texts:
        if len(text) < 150 and (written := _DATE.findall(text)):
            with suppress(InputError):
                return read_date(written[-1], table.date_order or ("mdy" if " ET" in text else None))
    return None
