"""Text that does not look like a table: short phrases, a web page copied one cell to a line, or bare symbols."""

import re

from research.books.reading.choices import Choices, Meaning
from research.books.reading.found import FoundHoldings
from research.books.reading.headings import read_heading
from research.books.reading.listings import spell
from research.core.cells import is_number
from research.core.symbols import split_symbols
from research.core.tables import Row, Sheet

_SYMBOL = r"(?P<symbol>\$?[A-Za-z][A-Za-z.:/-]{0,11})"
_QUANTITY = r"(?P<quantity>-?\d[\d.]*)(?: shares?)?"
_COST = r"(?: ?(?:@|at) ?(?P<cost>\S+)(?: each)?)?"
_PHRASES = (
    re.compile(rf"{_SYMBOL}(?::| -| x)? {_QUANTITY}{_COST}"),
    re.compile(rf"{_QUANTITY}(?: of| x)? {_SYMBOL}{_COST}"),
)
_MOST_HEADINGS = 30


def as_table(sheet: Sheet) -> Sheet:
    """The sheet as it is, unless all of it is in one of these forms."""
    rows = _from_phrases(sheet) or _from_one_column(sheet)
    return Sheet(sheet.name, rows, sheet.separator) if rows else sheet


def _from_phrases(sheet: Sheet) -> list[Row]:
    """`AAPL 10 @ 150.25`, or `10 shares of AAPL at $150`."""
    rows = [Row(0, ["symbol", "quantity", "cost per share"])]
    for row in sheet.rows:
        is_phrase = sheet.separator == " " or len(row.cells) == 1
        matches = (phrase.fullmatch(" ".join(row.cells)) for phrase in _PHRASES if is_phrase)
        if not (found := next(filter(None, matches), None)):
            return []
        rows.append(Row(row.line, [found["symbol"], found["quantity"], found["cost"] or ""]))
    return rows


def _from_one_column(sheet: Sheet) -> list[Row]:
    """The headings, then each row's cells. The right width puts a number under the quantity in every row."""
    cells = [sheet.separator.join(row.cells) for row in sheet.rows]
    meanings = [read_heading(cell).meaning for cell in cells[:_MOST_HEADINGS]]
    if Meaning.QUANTITY not in meanings:
        return []
    quantity = meanings.index(Meaning.QUANTITY)
    for width in range(max(quantity + 1, 2), min(len(cells) // 2, _MOST_HEADINGS) + 1):
        if is_number(cells[width - 1]):
            break
        if len(cells) % width == 0 and all(map(is_number, cells[width + quantity :: width])):
            return [Row(sheet.rows[at].line, cells[at : at + width]) for at in range(0, len(cells), width)]
    return []


def read_list(rows: list[Row], choices: Choices) -> FoundHoldings | None:
    """None if the rows are something else, such as prose or a table with figures."""
    lines = [[cell for cell in row.cells if cell and not cell.startswith("#")] for row in rows]
    items = [(row.line, item) for row, cells in zip(rows, lines, strict=True) for item in cells]
    if any(":" in item and " " not in item for _, item in items):
        items = [(line, item) for line, item in items if " " not in item]  # Anything else is a title.
    elif sum(len(cells) > 1 for cells in lines) > 1 and not all(item.isupper() for _, item in items):
        return None
    elif len(items) == 1 and items[0][1].isupper():
        items = [(items[0][0], item) for item in split_symbols(items[0][1])]
    found, fixes = FoundHoldings(), {written.casefold(): symbol for written, symbol in choices.symbols.items()}
    for line, item in items:
        if is_number(item) and not any(map(str.isalpha, item)) and not (item.isdigit() and len(item) == 6):
            return None
        symbol, needs = spell(item)
        if (fix := fixes.get(item.casefold(), fixes.get((symbol or item).casefold()))) is not None:
            if not fix:
                continue
            item, (symbol, needs) = fix, spell(fix)
        if item.count(":") > 1:
            found.skip(f"ratio, not one instrument: {item[:60]}", f"line {line}")
        elif symbol and not (item.isalpha() and len(item) > 6):
            found.watchlist.append(symbol)
        else:
            found.skip(f"{needs or 'not a symbol'}: {item[:60]}", f"line {line}")
    return found if len(found.watchlist) > len(found.skipped) else None
