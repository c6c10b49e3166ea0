"""Recognise a table of transactions, and add it up only where every share in it is accounted for."""

from datetime import date
from decimal import Decimal

from research.books.holdings import Holding
from research.books.lots import by_key
from research.books.reading.choices import COSTS, NAMING, ColumnsError, Meaning
from research.books.reading.costs import Cost, cost_of, listed_in
from research.books.reading.found import FoundHoldings
from research.books.reading.grouping import entries_of
from research.books.reading.positions import KIND_NAMES, balance_of, each_row, lot_of, watch_or_refuse
from research.books.reading.rows import ReadRow, TableContext
from research.books.reading.table import HoldingsTable
from research.books.reading.vocabulary import CELLS, PARTS, TRADES, TradeKind, action_of, folded
from research.core.errors import InputError, RefusedError
from research.core.money import major_unit
from research.core.tables import heading_key


def _refusal(why: str) -> RefusedError:
    return RefusedError(
        f"This is a list of transactions, and it cannot be added up safely: {why}. "
        "Export your positions (or holdings) from the broker instead."
    )


def is_transactions(table: HoldingsTable) -> bool:
    """A gain that is proved against today's value shows positions, whatever other columns they come with."""
    dated, costed = table.has(Meaning.DATE, Meaning.TRADED), table.has(*COSTS)
    if table.has(Meaning.SOLD):
        return True
    if table.proved & {Meaning.GAIN, Meaning.GAIN_PERCENT}:
        return False
    if table.has(Meaning.ACTION):
        # Copied from a web page, a table of positions may have a column of buttons called Action.
        actions = map(action_of, table.sample(table.columns[Meaning.ACTION]))
        return dated or not table.has(Meaning.VALUE) or any(action in TRADES[1:] for action in actions)
    if table.is_chosen(*COSTS) or not table.has(Meaning.QUANTITY, Meaning.DEAL):
        return False
    if table.has(Meaning.DEAL):
        return dated or not costed
    if table.has(Meaning.TRADED) and not table.is_chosen(Meaning.AS_OF):
        has_sales = any("-" in each for each in table.sample(table.columns[Meaning.QUANTITY]))
        return has_sales or not costed or table.has(Meaning.AMOUNT)
    if costed or table.is_chosen(Meaning.PRICE):
        return False
    # Whatever the headings' language, a snapshot has one price for a name, and its prices are of one day.
    priced = {
        (tuple(table.cell(row, each) for each in (*NAMING, Meaning.EXCHANGE, Meaning.CURRENCY)), price)
        for row in table.rows
        if (price := table.cell(row, Meaning.PRICE)) and any(table.cell(row, each) for each in NAMING)
    }
    is_quoted = heading_key(table.heading(Meaning.PRICE)).startswith(("current", "last", "market", "clos", "akt"))
    is_valued = table.has(Meaning.VALUE) and len(set(table.sample(table.columns.get(Meaning.DATE)))) == 1
    is_dealt = table.has(Meaning.PRICE, Meaning.AMOUNT, Meaning.VALUE) and not (is_quoted or is_valued)
    return len(priced) > len(dict(priced)) or (dated and (is_dealt or table.has(Meaning.FEE)))


def read_trades(context: TableContext, found: FoundHoldings) -> None:
    table = context.table
    if table.has(Meaning.SOLD):
        raise _refusal(f"the column “{table.heading(Meaning.SOLD)}” shows past sales or payments, not what is held")
    if not table.has(Meaning.QUANTITY):
        raise _refusal("it has no column of quantities")
    # A portfolio tracker lists lots and sales beside today's prices, and keeps its quantities in today's shares.
    is_tracker = table.has(Meaning.UNIT_COST) and table.has(Meaning.PRICE)
    if not table.has(Meaning.ACTION) and not is_tracker:
        raise ColumnsError(
            "This looks like a list of transactions, but no column says which rows are purchases and which are sales. "
            "Export your positions instead. If every row is a lot that you still hold, say which column is its cost."
        )
    shorted: set[str] = set()
    each_row(entries_of(context), found, lambda entry, found: _read_trade(entry, found, shorted, is_tracker))
    days = [lot.as_of for lot in found.lots if lot.as_of]
    if days and days[0] > days[-1]:
        found.lots.reverse()
    _join_listings(found)
    found.lots = [lot for key, lots in by_key(found.lots).items() for lot in _in_order(lots, key in shorted, found)]
    if is_tracker:
        for lot in found.lots:
            lot.as_of = table.choices.as_of
    else:
        found.notices.append(
            "This is a list of transactions, added up at average cost, without fees or cash. The result is right only "
            "if the list goes back to the account's first trade."
        )


def _join_listings(found: FoundHoldings) -> None:
    """One ISIN in one currency is one holding, under its newest ticker, wherever it was bought or sold."""
    lots = sorted((lot for lot in found.lots if lot.isin and lot.symbol), key=_day)
    newest: dict[tuple[str | None, str | None], Holding] = {}
    for lot in lots:
        known = newest.setdefault((lot.isin, lot.currency), lot)
        if known.key.partition(".")[0] != lot.key.partition(".")[0]:
            found.notices.append(f"{known.symbol} has the ISIN of {lot.symbol}, and is counted under the newer ticker.")
            newest[lot.isin, lot.currency] = lot
    for lot in lots:
        known = newest[lot.isin, lot.currency]
        lot.symbol, lot.written, lot.name = known.symbol, known.written, known.name


def _day(lot: Holding) -> date:
    return lot.as_of or date.min


def _read_trade(entry: ReadRow, found: FoundHoldings, shorted: set[str], is_tracker: bool) -> None:
    table, place = entry.table, entry.place
    said, status = entry.cell(Meaning.ACTION), entry.cell(Meaning.STATUS)
    said = said or next((kind for kind in entry.kinds if action_of(kind) == TradeKind.INCOME and not is_tracker), "")
    action = action_of(said) if said else None
    if entry.is_total or (entry.is_words and not said):
        return
    # A column of filled shares says what was traded, even of an order whose rest was cancelled.
    counts_fills = PARTS["filled"].occur_in(table.heading(Meaning.QUANTITY))
    is_filled = counts_fills and bool(entry.quantity)
    if not is_filled and (status in CELLS["not_filled"] or (counts_fills and action in TRADES)):
        found.skip(f"order not filled: {entry.label}", place)
        return
    if (cash := entry.cash()) is not None or _moves_only_money(entry, said, action):
        if is_tracker and cash is not None:
            amount = -abs(cash) if action in (TradeKind.WITHDRAWAL, TradeKind.SELL) else cash
            found.balances.append(balance_of(amount, entry.cash_currency()))
        return
    if kind := entry.unpriced_kind:
        found.skip(f"{KIND_NAMES[kind]}: {entry.label}", place)
        return
    if not (quantity := entry.number(Meaning.QUANTITY)):
        if action in TRADES:
            raise InputError("a trade with no quantity")
        if is_tracker and not said:
            watch_or_refuse(entry, found)
        elif "split" in folded(said):
            raise _refusal(f"{place} is a split of {entry.label}")
        return
    if not entry.label:
        raise _refusal(f"{place} has a quantity of {entry.cell(Meaning.QUANTITY)} and no symbol")
    if is_tracker and not said:
        action = TradeKind.BUY if quantity > 0 else TradeKind.SELL
    elif not said:
        raise _refusal(f"{place} does not say whether {entry.label} was bought or sold")
    if action not in TRADES or (action == TradeKind.BUY and quantity < 0):
        raise _refusal(
            f"{place} changes the shares of {entry.label} by “{said[:40]}”, which is no plain purchase or sale"
        )
    if not is_filled and status and status not in CELLS["done"]:
        raise _refusal(f"the order on {place} is “{status[:40]}”")
    quantity = abs(quantity) if action == TradeKind.BUY else -abs(quantity)
    lot = lot_of(entry, quantity, _price_paid(entry, quantity))
    lot.as_of = table.day(entry.row, Meaning.TRADED if table.has(Meaning.TRADED) else Meaning.DATE)
    found.lots.append(lot)
    if action == TradeKind.SELL_SHORT:
        shorted.add(lot.key)


def _moves_only_money(entry: ReadRow, said: str, action: TradeKind | None) -> bool:
    """Such a row is passed over with no notice, so one that may move shares must not count as one."""
    quantity = entry.quantity
    if not entry.label:
        return not quantity or action in (TradeKind.DEPOSIT, TradeKind.WITHDRAWAL, TradeKind.INCOME)
    # Beside a cash dividend, the quantity is the shares that earned it.
    is_paid_in_shares = quantity and (quantity < 0 or CELLS["in_shares"].occur_in(said))
    return action == TradeKind.INCOME and not is_paid_in_shares


def _price_paid(entry: ReadRow, quantity: Decimal) -> Cost:
    if entry.table.has(Meaning.UNIT_COST) or (entry.table.has(Meaning.TOTAL_COST) and not entry.cell(Meaning.PRICE)):
        return cost_of(entry, quantity)
    if (price := entry.number(Meaning.PRICE)) is not None:
        return Cost(abs(price), entry.quoted_in)
    amount = entry.number(Meaning.AMOUNT)
    currency = entry.currency(Meaning.AMOUNT) or entry.quoted_in or major_unit(listed_in(entry))
    return Cost(abs(amount / quantity) if amount else None, currency)


def _in_order(lots: list[Holding], may_be_short: bool, found: FoundHoldings) -> list[Holding]:
    """By day. Within a day as the file has them, or purchases first if that order sells what is not there."""
    as_listed = sorted(lots, key=_day)
    purchases_first = sorted(lots, key=lambda lot: (_day(lot), lot.quantity < 0))
    for order in (as_listed, purchases_first):
        held = Decimal(0)
        if may_be_short or all((held := held + lot.quantity) >= 0 for lot in order):
            return order
    if lots[0].key in found.unread:
        return []
    raise _refusal(f"more {lots[0].key} is sold than was bought, so earlier trades or a split are missing")
