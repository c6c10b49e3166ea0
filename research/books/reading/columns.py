"""Name a table's columns: by the user's word, then by heading and cells, and the figures by their arithmetic."""

from collections.abc import Callable

from research.books.reading.arithmetic import settle_figures
from research.books.reading.choices import NAMING, Meaning
from research.books.reading.currencies import currency_of
from research.books.reading.headings import CHOSEN, read_heading
from research.books.reading.listings import is_exchange, is_ticker, isin_in, ticker_in_name
from research.books.reading.table import HoldingsTable
from research.books.reading.vocabulary import CELLS, PARTS, TradeKind, action_of, folded
from research.core.cells import is_number, unit_of
from research.core.tables import heading_key

_CURRENCIES = (Meaning.CURRENCY, Meaning.COST_CURRENCY, Meaning.ACCOUNT_CURRENCY)
_FIGURES = (Meaning.QUANTITY, Meaning.PRICE, Meaning.VALUE, Meaning.GAIN, Meaning.COST, Meaning.TOTAL_COST)


def name_columns(table: HoldingsTable) -> None:
    chosen = {heading_key(heading): meaning for heading, meaning in table.choices.columns.items()}
    table.headings = {column: read_heading(table.header[column]) for column in range(table.width)}
    for column, said in list(table.headings.items()):
        if meaning := chosen.get(str(column + 1)) or chosen.get(heading_key(table.header[column]) or "?"):
            table.assign(column, meaning, CHOSEN)
        elif (meaning := _by_cells(table, column, said.meaning)) != said.meaning:
            table.assign(column, meaning)
        else:
            table.assign(column, meaning, said.rank)
    _pair_currencies(table)
    _assume_plain_order(table)
    settle_figures(table)
    _find_names(table)


def _by_cells(table: HoldingsTable, column: int, said: Meaning | None) -> Meaning | None:
    heading, cells = table.header[column], _names(table, column) or table.sample(column)

    def most(test: Callable[[str], object]) -> bool:
        return sum(bool(test(cell)) for cell in cells) * 2 > len(cells)

    if not cells:
        return Meaning.IGNORE if said in (Meaning.SYMBOL, Meaning.SECURITY, Meaning.SOLD, Meaning.ACTION) else said
    if table.is_numeric(column):
        is_percent = most(lambda cell: unit_of(cell) == "%") and said != Meaning.GAIN_PERCENT
        if is_percent and said != Meaning.PRICE:
            return Meaning.GAIN_PERCENT if said == Meaning.GAIN else Meaning.OTHER
        return Meaning.SYMBOL if said == Meaning.SECURITY and most(str.isdigit) else said
    if said == Meaning.GAIN_PERCENT and most(lambda cell: is_number(cell.rpartition(" ")[0])):
        return Meaning.GAIN
    if said != Meaning.SYMBOL and most(currency_of):
        return said if said in _CURRENCIES else Meaning.CURRENCY
    if said in (None, Meaning.SECURITY, Meaning.OTHER) and most(isin_in):
        return Meaning.ISIN
    if said is None and most(lambda cell: len(cell) > 2 and is_exchange(cell)):
        return None if PARTS["foreign"].occur_in(heading) else Meaning.EXCHANGE
    if said == Meaning.SECURITY or heading_key(heading) in ("holding", "holdings", "position", "valor", "valeur"):
        # Where it is the only column of names, it may list each symbol with its company and options below it.
        is_alone = not any(read_heading(other).meaning in NAMING for other in table.header.cells)
        is_mixed = is_alone and sum(is_ticker(cell) and len(cell) < 5 for cell in cells) * 6 >= len(cells)
        return Meaning.SYMBOL if most(is_ticker) or is_mixed else Meaning.NAME
    if said in (None, Meaning.KIND, Meaning.SIDE, Meaning.ACTION, Meaning.NAME):
        return _direction(said, heading, cells)
    return None if said in _FIGURES and not any(c.isdigit() for c in "".join(cells)) and len(cells) > 1 else said


def _names(table: HoldingsTable, column: int) -> list[str]:
    return [cell for cell in table.sample(column) if not (CELLS["total"].make_up(cell) or CELLS["cash"].make_up(cell))]


def _direction(said: Meaning | None, heading: str, cells: list[str]) -> Meaning | None:
    """A column of words may say long or short, or bought or sold. A rating, a plan or a tax term says neither."""
    own = set(map(folded, cells))
    if "hold" in own or PARTS["opinion"].occur_in(heading):
        return Meaning.COMMENT if said in (None, Meaning.ACTION) else said
    if own <= {"long", "short"} or (said == Meaning.SIDE and own <= {"long", "short", "l", "s"}):
        return Meaning.SIDE
    actions = [action_of(cell) for cell in cells if len(cell) > 1]
    is_mostly_actions = said == Meaning.KIND or sum(map(bool, actions)) * 2 > len(cells)
    has_trades = any(action in (TradeKind.BUY, TradeKind.SELL) for action in actions)
    is_foreign = said == Meaning.SIDE and "long" not in own
    return Meaning.ACTION if (has_trades and is_mostly_actions) or is_foreign else said


def _pair_currencies(table: HoldingsTable) -> None:
    """Where amounts have a currency column each, it follows its amount, or stands under the amount's heading."""
    columns = table.every(Meaning.CURRENCY)
    for column in columns:
        said = read_heading(table.header[column])
        if said.meaning in _FIGURES and not table.header[column + 1] and column + 1 < table.width:
            table.assign(column + 1, said.meaning, said.rank)
            table.units[column + 1] = column
        elif len(columns) > 1 or not table.header[column]:
            table.units[column - 1] = column


def _assume_plain_order(table: HoldingsTable) -> None:
    if table.header.cells or table.columns or table.width not in (2, 3):
        return
    if all(is_number(row[1]) and not unit_of(row[1]) and not is_number(row[0]) for row in table.rows[:5]):
        table.notices.append("The table has no headings, so it is read as symbol, quantity and cost per share.")
        for column, meaning in enumerate((Meaning.SYMBOL, Meaning.QUANTITY, Meaning.UNIT_COST)[: table.width]):
            table.assign(column, meaning)


def _find_names(table: HoldingsTable) -> None:
    """Under a heading that is not known, a column of different tickers is still the symbols, or of words the names."""
    if table.has(Meaning.SYMBOL) or not table.has(Meaning.QUANTITY):
        return
    worded = {column: _names(table, column) for column in table.every(None) if not table.is_numeric(column)}
    for column, cells in worded.items():
        tickers = [cell for cell in cells if (is_ticker(cell) and cell.isupper()) or ticker_in_name(cell)]
        if len(tickers) * 2 > len(cells) and (len(set(tickers)) > 2 or not table.has(*NAMING)):
            table.assign(column, Meaning.SYMBOL)
            return
    for column, cells in worded.items():
        if len({cell for cell in cells if cell[0].isalpha()}) * 2 > len(cells) and not table.has(*NAMING):
            table.assign(column, Meaning.NAME)
