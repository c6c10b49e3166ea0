"""Read a holdings file, whichever broker wrote it, with its own arithmetic as the judge. Needs no database."""

from collections import Counter, defaultdict
from decimal import Decimal

from research.books.holdings import MAX_AMOUNT, MAX_POSITIONS, Balance, Holdings
from research.books.lots import merged
from research.books.reading import statements
from research.books.reading.choices import Choices, Meaning, UnreconciledError
from research.books.reading.currencies import DOLLAR, settled
from research.books.reading.file import read_tables, sheets_of, tables_to_read
from research.books.reading.found import FoundHoldings
from research.books.reading.layout import find_tables
from research.books.reading.table import HoldingsTable
from research.books.reading.totals import reconcile
from research.core import words
from research.core.errors import InputError, RefusedError
from research.core.money import major_unit
from research.core.tables import Row


def read_holdings(content: bytes | str, choices: Choices | None = None) -> Holdings:
    choices = choices or Choices()
    tables = find_tables(sheets_of(content, choices.sheet), choices)
    wanted = tables_to_read(tables)
    found = read_tables(tables, wanted, choices)
    holdings = _holdings(found)
    above: list[Balance] = []
    summed = None
    if wanted:
        outside = _outside(tables, wanted)
        holdings.as_of = choices.as_of or statements.date_of(wanted[0], outside)
        if wanted[0].section:
            found.balances, summed = statements.statement_cash(tables)
        elif not found.balances and not any(lot.quantity and lot.as_of and not lot.price for lot in found.lots):
            found.balances = above = statements.cash_outside(wanted[0], outside)
    _add_cash(holdings, found, summed, is_export=bool(wanted) and wanted[0].has(Meaning.PRICE, Meaning.VALUE))
    if not (holdings.positions or holdings.watchlist or holdings.balances or holdings.unpriced):
        why = f" Skipped: {words.listed(found.skipped, 5)}." if found.skipped else ""
        raise InputError(f"The file has no open position that can be read.{why} Correct it, or export it again.")
    _judge(holdings, found, sum((each.amount for each in above), Decimal(0)), choices)
    return holdings


def _holdings(found: FoundHoldings) -> Holdings:
    unread = set(found.unread)
    lots = [lot for lot in found.lots if lot.key not in unread]
    for key in sorted({lot.key for lot in found.lots} & unread):
        found.skipped.append(f"{key}: its other rows are left out too, as they are only part of the position")
    positions = merged(lots)
    held = {position.symbol for position in positions}
    watchlist = [symbol for symbol in dict.fromkeys(found.watchlist) if symbol not in held]
    if (count := max(len(positions), len(watchlist), len(found.unpriced))) > MAX_POSITIONS:
        raise RefusedError(f"The file has {count:,} names, and a book holds at most {MAX_POSITIONS:,}. Split it.")
    is_split = len({(lot.key, lot.as_of, lot.account) for lot in lots}) > len({lot.key for lot in lots})
    return Holdings(
        positions=positions,
        watchlist=watchlist,
        unpriced=found.unpriced,
        skipped=found.skipped,
        notices=list(dict.fromkeys(found.notices)),
        dated_lots=lots if is_split else [],
        unread=sorted(unread),
    )


def _outside(tables: list[HoldingsTable], wanted: list[HoldingsTable]) -> list[Row]:
    """Titles, summaries and footnotes: the rows above the first table, in other tables, and the last lines of words."""
    sheet, inside = wanted[0].sheet, {row.line for table in wanted for row in (table.header, *table.rows)}
    inside |= {row.line for table in tables if table.has(Meaning.QUANTITY) for row in (table.header, *table.rows)}
    notes = [row for row in wanted[-1].rows[-10:] if sum(map(bool, row.cells)) == 1]
    return [*[row for row in sheet.rows if row.line not in inside][:200], *notes]


def _add_cash(holdings: Holdings, found: FoundHoldings, summed: Balance | None, *, is_export: bool) -> None:
    """An export's unnamed currency is its usual one. A plain file's is left to be the book's."""
    named = [each.currency for each in found.balances if each.currency not in (None, DOLLAR)]
    valued = [line.currency for line in found.lines if line.role == "held" and line.currency]
    usual = Counter(named or valued or [major_unit(lot.currency or "") for lot in found.lots]).most_common(1)
    likeliest = usual[0][0] or "" if usual else ""
    accounts = {lot.account for lot in found.lots} | {each.account for each in found.unpriced}
    only_account = accounts.pop() if len(accounts) == 1 else ""
    amounts: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    by_currency: dict[str, Decimal] = defaultdict(Decimal)
    for each in found.balances:
        currency = settled(each.currency, likeliest) if each.currency else likeliest if is_export or named else ""
        amounts[each.account or only_account, currency] += each.amount
        by_currency[currency] += each.amount
    if any(abs(amount) >= MAX_AMOUNT for amount in amounts.values()):
        raise InputError("The file's cash is too large. Correct it, or export it again.")
    for (account, currency), amount in amounts.items():
        holdings.balances.append(Balance(amount=amount, currency=currency or None, account=account))
    for unpriced in holdings.unpriced:
        unpriced.currency = unpriced.currency or likeliest or None
    if summed:
        holdings.cash, holdings.cash_currency = summed.amount, summed.currency
    elif by_currency:
        main = max(by_currency, key=lambda currency: abs(by_currency[currency]))
        holdings.cash, holdings.cash_currency = by_currency[main], main or None


def _judge(holdings: Holdings, found: FoundHoldings, cash_above: Decimal, choices: Choices) -> None:
    totals = reconcile(found.lines, cash_above)
    holdings.reconciliation, holdings.is_accepted = totals.text, choices.accept
    doubts = found.doubts[:5]
    if more := len(found.doubts) - len(doubts):
        doubts.append(f"So it is on {words.count(more, 'more row')}.")
    if (doubts or totals.is_doubtful) and not choices.accept:
        said = " ".join([*doubts, totals.text] if totals.is_doubtful else doubts)
        raise UnreconciledError(f"The reading does not fit the file's own figures. {said}")
    holdings.notices += doubts
