"""How rows belong together: under a heading, under their symbol, or as the lots of a position that is listed too."""

from collections import defaultdict
from decimal import Decimal
from itertools import pairwise, takewhile

from research.books.reading.choices import Meaning
from research.books.reading.layout import realigned
from research.books.reading.listings import is_ticker
from research.books.reading.rows import ReadRow, TableContext
from research.books.reading.vocabulary import CELLS, PARTS
from research.core.cells import close_to


def entries_of(context: TableContext) -> list[ReadRow]:
    table = context.table
    aligned = ((row, realigned(table, row)) for row in table.rows)
    entries = [ReadRow(context, mended or row, is_aligned=mended is not None) for row, mended in aligned]
    group, account = table.title, account_in(table.title)
    for entry in entries:
        if entry.is_words and len(entry.filled) == 1 and not entry.is_total:
            group, account = entry.filled[0], account_in(entry.filled[0]) or account
        entry.group, entry.account = group, entry.cell(Meaning.ACCOUNT)[:80] or account or context.account
    return entries


def account_in(title: str) -> str:
    """`Roth IRA ...222`, or the same out of `Positions for account Roth IRA ...222 as of 05:12 PM`."""
    name = title.partition(" as of ")[0].partition(" on ")[0].rpartition(" for ")[2].removeprefix("account ")
    is_numbered = name[-3:].isdigit() and name[:-3].rstrip("0123456789").endswith(("...", "XX", "*", " -"))
    return name if len(name) <= 60 and (is_numbered or PARTS["account"].occur_in(name)) else ""


def with_symbols_from_above(entries: list[ReadRow]) -> list[ReadRow]:
    """A symbol may stand once, above the rows that hold its shares. They are its own if they have one price."""
    owner, price, mere_labels = None, None, set()
    for above, entry in pairwise(entries):
        if entry.isin and above.quantity and not (above.isin or entry.quantity or entry.value):
            above.isin = entry.isin  # On a second line, below the name.
            mere_labels.add(entry)
    for entry in entries:
        is_symbol = is_ticker(entry.code.removeprefix("/"))
        if owner and entry.quantity == 0 and not is_symbol:
            continue
        if is_symbol or entry.isin or entry.is_total or not entry.quantity:
            is_label = entry.is_total or entry.code in CELLS["group"] or not is_symbol
            owner, price = None if is_label or entry.cash() is not None else entry, entry.price
        elif owner and (entry.unpriced_kind or owner.unpriced_kind) and entry.price != owner.price:
            mere_labels |= set() if owner.quantity or owner.price else {owner}
        elif owner and entry.price and price in (None, entry.price) and entry.cash() is None:
            entry.name, entry.code, entry.isin = entry.name or entry.code or owner.name, owner.code, owner.isin
            entry.is_lot, price = True, entry.price
            mere_labels |= set() if owner.quantity else {owner}
    return [entry for entry in entries if entry not in mere_labels]


def without_repeats(entries: list[ReadRow]) -> list[ReadRow]:
    """Of a position and the lots or accounts that make it up, only one may count."""
    if any(entry.cell(Meaning.DETAIL).casefold() == "summary" for entry in entries):
        return [entry for entry in entries if entry.cell(Meaning.DETAIL).casefold() != "lot"]
    by_name, by_account = defaultdict(list), defaultdict(list)
    for entry in entries:
        if entry.label and entry.quantity:
            by_name[entry.label].append(entry)
            by_account[entry.label, entry.account].append(entry)
    sums = {_sum_among(rows) for rows in (*by_name.values(), *by_account.values()) if len(rows) > 1}
    for at, entry in enumerate(entries):
        if not entry.quantity and (cash := entry.cash()):  # It may head the money funds that make it up.
            funds = takewhile(bool, (each.quantity and each.cash() for each in entries[at + 1 : at + 20]))
            sums |= {entry} if cash == sum(each or 0 for each in funds) else set()
    return [entry for entry in entries if entry not in sums]


def _sum_among(rows: list[ReadRow]) -> ReadRow | None:
    """The first or last row, if it is the sum of the rest and says so, or lacks the date or account that they have."""
    for whole, parts in ((rows[0], rows[1:]), (rows[-1], rows[:-1])):
        is_marked = any(cell in CELLS["whole"] for cell in whole.row.cells) or all(part.is_lot for part in parts)
        lacks_detail = any(not whole.row[at] and all(part.row[at] for part in parts) for at in range(whole.table.width))
        if (is_marked or (lacks_detail and len(parts) > 1)) and whole.quantity == sum(p.quantity or 0 for p in parts):
            paid = _paid(whole)
            if not paid or close_to(sum(map(_paid, parts), Decimal(0)), paid, "0.001"):
                return whole
    return None


def _paid(entry: ReadRow) -> Decimal:
    return entry.figure(Meaning.TOTAL_COST) or (entry.figure(Meaning.UNIT_COST) or Decimal(0)) * (entry.quantity or 0)
