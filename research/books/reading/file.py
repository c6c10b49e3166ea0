"""Choose the tables of a file that hold positions, read them, and ask about what they leave open."""

from collections import defaultdict

from research.books.holdings import MAX_FILE_BYTES
from research.books.lots import merged
from research.books.reading import statements
from research.books.reading.arithmetic import take_trade_price_as_cost
from research.books.reading.choices import ALL_SHEETS, COSTS, NAMING, Choices, ColumnsError, Meaning
from research.books.reading.found import FoundHoldings
from research.books.reading.pasted import as_table, read_list
from research.books.reading.positions import read_positions
from research.books.reading.questions import ask_about_costs, ask_about_twins, settle_cost
from research.books.reading.rows import TableContext
from research.books.reading.table import HoldingsTable
from research.books.reading.trades import is_transactions, read_trades
from research.core import words
from research.core.cells import is_number
from research.core.errors import InputError, RefusedError
from research.core.tables import Sheet, read_sheets

MAX_ROWS = 20_000


def sheets_of(content: bytes | str, name: str = "") -> list[Sheet]:
    sheets = [as_table(sheet) for sheet in read_sheets(content, max_bytes=MAX_FILE_BYTES, max_rows=MAX_ROWS)]
    if chosen := [sheet for sheet in sheets if name.casefold() in ("", ALL_SHEETS, sheet.name.casefold())]:
        return chosen
    raise InputError(f"The file has no sheet called “{name[:40]}”.")


def tables_to_read(tables: list[HoldingsTable]) -> list[HoldingsTable]:
    """Positions if there are any; else transactions; else names to watch."""
    filled = [table for table in tables if table.rows]
    held = [each for each in filled if each.has(*NAMING) and each.has(Meaning.QUANTITY) and not is_transactions(each)]
    if any(table.section for table in tables):
        # Many sections of a statement have a symbol and a quantity. Only the positions also have a cost and a value.
        held = [table for table in held if table.has(*COSTS) and table.has(Meaning.VALUE)]
        return [table for table in held if table.section == held[0].section]
    return held or [table for table in filled if is_transactions(table)] or list(filter(_is_watchlist, filled))


def _is_watchlist(table: HoldingsTable) -> bool:
    """Only if no column could be a quantity under a heading that is not known."""
    could_be_held = table.has(Meaning.VALUE, Meaning.AMOUNT, *COSTS) or table.unnamed_figures()
    is_wider = any(is_number(cell) for row in table.rows[:50] for cell in row.cells[table.width :])
    is_scaled = any("000" in heading for heading in table.header.cells)
    return table.has(Meaning.SYMBOL) and not (could_be_held or is_wider or is_scaled)


def read_tables(tables: list[HoldingsTable], wanted: list[HoldingsTable], choices: Choices) -> FoundHoldings:
    if not wanted:
        return _without_table(max(tables, key=lambda each: len(each.rows)))
    if len(wanted) > 1 and is_transactions(wanted[0]):
        raise RefusedError("The file has several tables of transactions. Export your positions instead.")
    by_sheet: dict[str, FoundHoldings] = defaultdict(FoundHoldings)
    directory = statements.directory_of(tables)
    for table in wanted:
        by_sheet[table.sheet.name].add(_read_table(TableContext(table, directory)))
    found = _join_sheets(by_sheet, choices)
    for table in tables:
        if table not in wanted and not table.section and any(map(table.is_numeric, range(table.width))):
            what = "transaction table" if is_transactions(table) else "table with no symbols or quantities"
            found.skip(f"{what}: {words.count(len(table.rows), 'row')}", table.place(table.header))
    return found


def _read_table(context: TableContext) -> FoundHoldings:
    table, found = context.table, FoundHoldings()
    ask_about_twins(table)
    trades = is_transactions(table)
    if not trades:
        take_trade_price_as_cost(table)
    settle_cost(table)
    (read_trades if trades else read_positions)(context, found)
    if found.lots and not trades and not table.has(*COSTS):
        if any(lot.cost_per_share for lot in found.lots):
            table.notices.append(f"Costs are worked out as the value less “{table.heading(Meaning.GAIN)}”.")
        else:
            ask_about_costs(table)
    found.notices += table.notices
    return found


def _without_table(table: HoldingsTable) -> FoundHoldings:
    if table.section:
        raise RefusedError("The statement has no section of open positions. Export one that includes them.")
    if not table.header.cells and (listed := read_list(table.sheet.rows, table.choices)):
        return listed
    if not table.rows:
        raise InputError("The file has headings but no rows. Export it again with your positions in it.")
    missing = ["the symbol"] * (not table.has(*NAMING)) + ["the quantity"] * (not table.has(Meaning.QUANTITY))
    seen = [f"“{cell[:30]}”" for cell in table.header.cells if cell]
    headings = f" The headings are {words.listed(seen)}." if seen else ""
    raise ColumnsError(
        f"No column was found for {words.listed(missing)}.{headings} Say which it is. "
        "The simplest file has the headings symbol, quantity and cost."
    )


def _join_sheets(by_sheet: dict[str, FoundHoldings], choices: Choices) -> FoundHoldings:
    """Sheets with different names add up. One that only repeats another is dropped, and any other overlap is asked."""
    joined = FoundHoldings()
    held = {name: {each.key: each.quantity for each in merged(found.lots)} for name, found in by_sheet.items()}
    kept: list[str] = []
    for name in sorted(held, key=lambda name: -len(held[name])):
        others = [] if choices.sheet == ALL_SHEETS else [each for each in kept if held[name].keys() & held[each].keys()]
        if not others:
            kept.append(name)
            joined.add(by_sheet[name])
        elif held[name].items() <= held[others[0]].items():
            joined.skipped.append(f"sheet “{name}”: it repeats “{others[0]}”")
        else:
            raise ColumnsError(
                f"The sheets “{others[0]}” and “{name}” list some of the same names. "
                f"Choose one sheet, or all of them ({ALL_SHEETS}) if they are different accounts."
            )
    return joined
