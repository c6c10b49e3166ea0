"""Work out what an import would change in a book's accounts, then record it as one change."""

from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Model

from research.books import changes, edit
from research.books.accounts import Chooser, ImportTarget, Quantities, named
from research.books.contents import BookContents, contents_at
from research.books.difference import Difference
from research.books.entries import slot_of
from research.books.holdings import Balance, Holding, Unpriced
from research.books.lookup import stored
from research.books.models import Book, Position, WatchlistEntry
from research.books.replacing import AccountStatement, Replacement
from research.books.resolve import ResolvedHoldings
from research.books.valuation import ZERO, shares_now
from research.core import words
from research.core.text import one_line
from research.market.history import History, histories
from research.market.rates import Rates


@dataclass
class ImportPlan:
    resolved: ResolvedHoldings
    difference: Difference = field(default_factory=Difference)
    replacements: list[Replacement] = field(default_factory=list)

    @property
    def notices(self) -> list[str]:
        written = {each.symbol for each in self.difference.changes}
        doubts = [each for each in self.resolved.positions if each.needs and each.symbol in written]
        return [*self.resolved.notices, *(f"{each.symbol}: {each.needs}." for each in doubts)]


def plan_import(
    book: Book, resolved: ResolvedHoldings, now: datetime, *, account: str = "", keep_others: bool = False
) -> ImportPlan:
    """The file replaces its accounts and is never added to them. `book` need not be saved yet."""
    plan, contents = ImportPlan(resolved), contents_at(book, now)
    prices = histories([each.instrument for each in contents.positions], now, 1)
    held = _quantities(contents, prices)
    chooser = Chooser(book, list(book.accounts.all()) if book.pk else [], held, keep_others)
    destinations = _destinations(resolved, chooser, account)
    replaced = contents.in_accounts(*(each.pk for target, _ in destinations for each in target.accounts))
    for destination, statement in destinations:
        destination.replaces = destination.replaces and _shows_what_is_gone(resolved, bool(held))
        plan.difference.accounts += [each.name for each in destination.accounts]
        replacement = Replacement(destination, resolved, replaced, prices, plan.difference, now)
        replacement.plan(statement, book.currency)
        plan.replacements.append(replacement)
    _require_room(plan, contents)
    watching = set(book.watchlist.values_list("instrument__symbol", flat=True)) if book.pk else set()
    plan.difference.watched = [symbol for symbol in dict.fromkeys(resolved.watchlist) if symbol not in watching]
    _total_cash(plan, contents, book, now)
    return plan


def apply_import(book: Book, plan: ImportPlan, now: datetime, *, is_new: bool = False) -> None:
    """Call inside a transaction."""
    difference = plan.difference
    positions = [row for each in plan.replacements for row in each.put if isinstance(row, Position)]
    watched = [plan.resolved.instruments[symbol] for symbol in difference.watched]
    edit.require_room_to_watch(book, len(watched))
    instruments = stored([*(each.instrument for each in positions), *watched])
    for position in positions:
        position.instrument = instruments[position.instrument.symbol]
    put: list[Model] = [WatchlistEntry(instrument=instruments[each.symbol]) for each in watched]
    for replacement in plan.replacements:
        account = replacement.destination.account
        if account.pk is None:
            account.save()
        for row in replacement.put:
            row.account = account
        put += [account, *replacement.put]
    drop = [row for each in plan.replacements for row in each.drop]
    into = f" into {words.listed(difference.accounts)}" if difference.accounts else ""
    summary = "Created the book" if is_new else f"Imported a file{into}"
    changes.record(book, summary, now, put=put, drop=drop, details=difference.lines)


def _quantities(contents: BookContents, prices: dict[str, History]) -> dict[int, Quantities]:
    held: dict[int, Quantities] = {slot.account: {} for slot in contents.rows if slot.account}
    for position in contents.positions:
        symbol = position.instrument.symbol
        held[position.account_id][symbol] = round(shares_now(position, prices[symbol]), 8)
    return held


def _destinations(
    resolved: ResolvedHoldings, chooser: Chooser, account: str
) -> list[tuple[ImportTarget, AccountStatement]]:
    rows: list[Holding | Balance | Unpriced] = [*resolved.lots, *resolved.unpriced, *resolved.balances]
    labels = list({(label := one_line(row.account, 80)).casefold(): label for row in rows if row.account}.values())
    if not rows:
        return []
    if account or not labels:
        whole = AccountStatement(resolved.positions, resolved.balances, resolved.unpriced)
        if account:
            return [(chooser.chosen(account, labels), whole)]
        return [(chooser.unlabelled(whole.quantities, bool(whole.balances)), whole)]
    # Two labels may be the name and the number of one account. A row with none is the first account's.
    found: dict[str, tuple[ImportTarget, list[Holding | Balance | Unpriced]]] = {}
    for label in sorted(labels, key=lambda each: not named(chooser.accounts, each)):
        own = [row for row in rows if (one_line(row.account, 80) or labels[0]).casefold() == label.casefold()]
        destination = chooser.for_label(label, AccountStatement.of(own).quantities)
        found.setdefault(destination.account.name, (destination, []))[1].extend(own)
    return [(destination, AccountStatement.of(own)) for destination, own in found.values()]


def _shows_what_is_gone(resolved: ResolvedHoldings, holds_something: bool) -> bool:
    """A position is removed only if the file was understood well enough to show that it is gone."""
    if any(not each.symbol for each in resolved.unresolved):
        notice = "No position is removed while some rows have no symbol, as they may be the same ones."
        if holds_something and notice not in resolved.notices:
            resolved.notices.append(notice)
        return False
    return bool(resolved.holdings.positions or resolved.unpriced)


def _require_room(plan: ImportPlan, contents: BookContents) -> None:
    gone = {slot_of(row) for each in plan.replacements for row in each.drop}
    staying = {each.instrument.symbol for each in contents.positions if slot_of(each) not in gone}
    edit.require_room(staying | {each.key for each in plan.resolved.positions})


def _total_cash(plan: ImportPlan, contents: BookContents, book: Book, now: datetime) -> None:
    moved = [pair for each in plan.replacements for pair in each.cash_moved.items()]
    rates = Rates(
        {each.currency for each in contents.balances} | {currency for currency, _ in moved}, book.currency, now
    )
    change = sum((rates.convert(amount, currency) or ZERO for currency, amount in moved), ZERO)
    if change:
        before = sum((rates.convert(each.amount, each.currency) or ZERO for each in contents.balances), ZERO)
        plan.difference.cash_before, plan.difference.cash = round(before, 2), round(before + change, 2)
    if unknown := sorted({currency for currency, amount in moved if rates.convert(amount, currency) is None}):
        plan.resolved.notices.append(
            f"Cash in {words.listed(unknown)} is kept, but is not in the book's value "
            f"until a rate into {book.currency} is known."
        )
