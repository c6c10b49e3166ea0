"""Read a table of positions or lots."""

from collections import Counter, defaultdict
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from research.books.holdings import MAX_AMOUNT, MAX_POSITIONS, MAX_TOTAL, AssetKind, Balance, Holding, Unpriced
from research.books.lots import by_key
from research.books.reading.choices import Meaning
from research.books.reading.costs import Conversions, Cost, cost_of, listed_in, price_currency
from research.books.reading.currencies import currency_of, settled
from research.books.reading.found import FoundHoldings, SummedRow
from research.books.reading.grouping import entries_of, with_symbols_from_above, without_repeats
from research.books.reading.listings import is_ticker
from research.books.reading.rows import ReadRow, TableContext
from research.books.reading.vocabulary import CELLS, PARTS
from research.core import words
from research.core.cells import AmbiguousError, unit_of
from research.core.errors import InputError, RefusedError
from research.core.money import in_major_unit

KIND_NAMES = {"option": "option", "bond": "bond", "fund": "fund with no ticker", "other": "derivative"}


def read_positions(context: TableContext, found: FoundHoldings) -> None:
    table = context.table
    # Beside prices, a bare date is the day of the quote. In a plain file it dates the quantity.
    if table.has(Meaning.DATE) and not table.has(Meaning.AS_OF, Meaning.PRICE, Meaning.VALUE):
        table.assign(table.columns[Meaning.DATE], Meaning.AS_OF)
    # Far past the limit there is no need to read the rows. Near it, only those that turn out to be held count.
    if len({table.cell(row, Meaning.SYMBOL) for row in table.rows}) > 2 * MAX_POSITIONS:
        raise RefusedError(f"The file has too many names: a book holds at most {MAX_POSITIONS:,}. Split it.")
    listed = with_symbols_from_above(entries_of(context))
    entries = without_repeats(listed)
    if repeated := len(listed) - len(entries):
        found.notices.append(f"Not counted twice: {words.count(repeated, 'row')} of subtotals or their lots.")
    found.lines.append(SummedRow("heading", Decimal(0), table.title))
    if Meaning.VALUE in table.proved and any(entry.is_total for entry in entries):
        for entry in entries:  # Between subtotals, a word that stands alone names a section.
            entry.code = "" if len(entry.filled) == 1 else entry.code
    each_row(entries, found, partial(_read_row, Conversions(entries)))
    _refuse_history(found.lots)
    if several := [key for key, lots in by_key(found.lots).items() if len(lots) > 1]:
        found.notices.append(f"Lots or accounts are added up for {words.listed(several, 5)}.")
    repeats = Counter((entry.account, *entry.row.cells) for entry in entries if entry.quantity)
    if twice := next((entry for entry in entries if repeats[entry.account, *entry.row.cells] > 1), None):
        found.notices.append(f"The row on {twice.place} appears more than once. Each one is counted as a lot.")


def each_row(entries: list[ReadRow], found: FoundHoldings, read: Callable[[ReadRow, FoundHoldings], None]) -> None:
    """A row that cannot be read is named, and takes its symbol's other lots with it: half a position is a wrong one."""
    for entry in entries:
        if entry.holding is None:
            _leave_out(entry, found, f"left out as you asked: {entry.label}")
            continue
        try:
            if not entry.is_aligned and not entry.is_total:
                raise InputError("the row has more cells than there are headings; put quotes around numbers like 1,250")
            read(entry, found)
        except AmbiguousError:
            raise
        except InputError as error:
            _leave_out(entry, found, f"{entry.label or 'unreadable row'}: {error}")
            found.unread.append(entry.holding.key)


def _leave_out(entry: ReadRow, found: FoundHoldings, reason: str) -> None:
    found.skip(reason, entry.place)
    found.lines.append(
        SummedRow("left out", entry.value or Decimal(0), f"{entry.caption} ({entry.place})", "", entry.account)
    )


def _read_row(conversions: Conversions, entry: ReadRow, found: FoundHoldings) -> None:
    valued = conversions.value_currency(entry)
    line = SummedRow("held", entry.value or Decimal(0), entry.place, valued, entry.account)
    has_cash = found.lines[-1].role == "cash"
    if (cash := entry.cash()) is not None and not (entry.is_total and has_cash):
        found.balances.append(balance_of(cash, entry.cash_currency(), entry.account))
        found.lines.append(line._replace(role="cash", value=entry.value or cash))
    elif entry.is_total or (entry.value and not entry.quantity and CELLS["group"].begin(entry.caption)):
        if entry.value:
            found.lines.append(line._replace(role="total"))
    elif entry.is_words and not (entry.label and entry.cell(Meaning.QUANTITY) and entry.cell(Meaning.UNIT_COST)):
        found.lines.append(line._replace(role="heading"))
    elif entry.label in CELLS["pending"]:
        _leave_out(entry, found, f"pending activity: {entry.cell(Meaning.VALUE) or 'not settled yet'}")
    elif _is_aside(entry, found):
        _leave_out(entry, found, f"not a holding: {entry.caption or entry.filled[0]}")
    elif entry.quantity == 0 or _is_closed(entry):
        _leave_out(entry, found, f"closed position: {entry.label}")
    elif kind := entry.unpriced_kind:
        _keep_at_value(entry, kind, line, found)
    elif not entry.label:
        _leave_out(entry, found, f"no symbol for a quantity of {entry.cell(Meaning.QUANTITY)}")
    elif (quantity := _quantity(entry)) is None:
        watch_or_refuse(entry, found)
    else:
        cost = cost_of(entry, quantity, valued)
        found.lots.append(_dated(entry, lot_of(entry, quantity, cost)))
        found.lines.append(line._replace(value=abs(line.value).copy_sign(quantity)))
        if doubt := conversions.doubt(entry) or cost.doubt:
            found.doubts.append(f"{entry.label} on {entry.place}: {doubt}.")


def _is_aside(entry: ReadRow, found: FoundHoldings) -> bool:
    """Such as `Buying power, 5120.40`: one figure, in a table whose holdings have several."""
    if not entry.label:
        return not entry.quantity
    is_money = entry.table.has(Meaning.PRICE) and currency_of(unit_of(entry.cell(Meaning.QUANTITY)))
    is_valued = is_money or Meaning.PRICE in entry.table.proved or any(line.value for line in found.lines[-3:])
    is_below = found.lines[-1].role == "total" and not entry.value
    is_named = entry.isin or (is_ticker(entry.code.upper()) and not is_below)
    return bool(is_valued) and entry.only_figure is not None and not is_named


def _is_closed(entry: ReadRow) -> bool:
    said = (entry.cell(Meaning.STATUS), entry.group, entry.table.sheet.name)
    return any(CELLS["closed"].begin(each) and not CELLS["fund"].occur_in(each) for each in said)


def _keep_at_value(entry: ReadRow, kind: AssetKind, line: SummedRow, found: FoundHoldings) -> None:
    quantity, value = _quantity(entry), entry.value
    if not value or entry.code.startswith("/"):  # A future's value is that of what it is on, which is not owned.
        _leave_out(entry, found, f"{KIND_NAMES[kind]}: {entry.label}")
        return
    value, currency = in_major_unit(-abs(value) if (quantity or 0) < 0 else value, line.currency or entry.context.home)
    name = (entry.name if kind != "option" and entry.name else entry.label) or entry.caption or KIND_NAMES[kind]
    found.unpriced.append(
        Unpriced(
            name=name[:200], kind=kind, quantity=quantity, value=value, currency=currency or None, account=entry.account
        )
    )
    found.skip(f"{KIND_NAMES[kind]}: {entry.label}, which counts at the file's value", entry.place)
    found.lines.append(line._replace(value=value))


def _quantity(entry: ReadRow) -> Decimal | None:
    if (quantity := entry.number(Meaning.QUANTITY)) is None:
        return None
    if "%" in entry.cell(Meaning.QUANTITY) or not round(quantity, 8):
        raise InputError(f"“{entry.cell(Meaning.QUANTITY)}” is not a number of shares")
    if entry.context.pledged and PARTS["available"].occur_in(entry.table.heading(Meaning.QUANTITY)):
        quantity += sum(entry.table.number(entry.row, column) or 0 for column in entry.context.pledged)
        entry.quantity = quantity
    sides = (entry.cell(Meaning.SIDE), entry.cell(Meaning.ACTION), entry.group, *(k for k in entry.kinds if len(k) > 1))
    is_short = any(side in CELLS["short"] for side in sides) or (entry.value or 0) < 0
    return -abs(quantity) if is_short else quantity


def _dated(entry: ReadRow, lot: Holding) -> Holding:
    table = entry.table
    try:
        lot.as_of = table.day(entry.row, Meaning.AS_OF) or table.choices.as_of
    except AmbiguousError:
        # An export valued on one day. Most exports name no day at all, so this one is not worth a question.
        if not entry.value or len(set(table.sample(table.columns[Meaning.AS_OF]))) > 1:
            raise
        table.notices.append(f"“{entry.cell(Meaning.AS_OF)}” has two readings, and is not used as the file's date.")
    if entry.price and entry.price > 0:
        lot.price, lot.price_currency = entry.price, price_currency(entry) or None
    return lot


def balance_of(amount: Decimal, currency: str, account: str = "") -> Balance:
    """A bare `$` is left open, as the holdings say which dollar it is."""
    amount, currency = in_major_unit(amount, currency)
    return Balance(amount=amount, account=account).model_copy(update={"currency": currency or None})


def watch_or_refuse(entry: ReadRow, found: FoundHoldings) -> None:
    """A symbol with no quantity is one to watch, unless the row shows that something is held."""
    if any(entry.figure(each) for each in (Meaning.VALUE, Meaning.UNIT_COST, Meaning.TOTAL_COST)):
        raise InputError("no quantity")
    if not (entry.holding and entry.holding.symbol):
        raise InputError("no quantity, and no symbol to watch")
    found.watchlist.append(entry.holding.symbol)


def lot_of(entry: ReadRow, quantity: Decimal, cost: Cost) -> Holding:
    holding = entry.holding
    if not holding or not (
        holding.symbol or holding.isin or any(map(str.isalpha, entry.label)) or entry.code.isdigit()
    ):
        raise InputError("not a symbol")
    if not holding.symbol and entry.label.startswith(("=", "+", "@", "<", "#")):
        raise InputError("not a symbol")
    if cost.per_share and (cost.per_share >= MAX_AMOUNT or cost.per_share * abs(quantity) >= MAX_TOTAL):
        raise InputError("the cost is too large")
    return holding.model_copy(
        update={
            "quantity": quantity,
            "cost_per_share": cost.per_share,
            "currency": settled(cost.currency, listed_in(entry)) or listed_in(entry) or None,
            "currency_assumed": not cost.currency,
            "needs": "; ".join(filter(None, [holding.needs, cost.needs])) or None,
        }
    )


def _refuse_history(lots: list[Holding]) -> None:
    """Dated rows may be lots. They are not if they hold sales, or the same names day after day."""
    days = defaultdict(set)
    for key, group in by_key(lots).items():
        if len({lot.as_of for lot in group}) > 1 and len({lot.quantity > 0 for lot in group}) > 1:
            raise InputError(
                f"This looks like a list of transactions: {key} is both added and taken away. "
                "Add a column that says buy or sell, or export your positions instead."
            )
        for lot in group:
            days[lot.as_of].add(key)
    if len(days) > 1 and len(set.intersection(*days.values())) > 1:
        raise InputError("The file lists the same holdings on several dates. Keep the rows of the latest date only.")
