"""Edits that the owner types. Each is one recorded change."""

from datetime import datetime
from decimal import Decimal

from research.books import changes, edit
from research.books.contents import contents_at
from research.books.difference import amount_or_none, shares_at
from research.books.holdings import per_share
from research.books.models import Account, Book, CashBalance, Position, WatchlistEntry
from research.books.valuation import shares_now
from research.core import words
from research.core.errors import InputError, NotFoundError, RefusedError
from research.core.text import one_line
from research.market.history import History, history_of
from research.market.models import Instrument


def set_position(book: Book, new: Position, now: datetime, replaces: tuple[Account, Instrument] | None = None) -> None:
    """`replaces` is the position that was being edited, where its symbol or account may have been changed."""
    held = {(each.account_id, each.instrument_id): each for each in contents_at(book, now).positions}
    there = held.get((new.account_id, new.instrument_id))
    old = held.get((replaces[0].pk, replaces[1].pk)) if replaces else there
    if replaces and there and there is not old:
        raise RefusedError(f"{new.account} already holds {new.instrument}. Edit that position, and remove this one.")
    if not round(new.quantity, 8):
        if old:
            remove_position(book, old.instrument, old.account, now)
        return
    edit.require_room({each.instrument.symbol for each in held.values() if each is not old} | {new.instrument.symbol})
    if old is None:
        changes.record(book, f"Added {new.instrument}{_in(new.account)}", now, put=[new], details=[_shown(new, now)])
        return
    history = history_of(old.instrument, now, 1)
    if new.cost is None:
        edit.keep_cost(new, old, history)
    elif not new.cost_currency:
        new.cost_currency = old.cost_currency if old.instrument_id == new.instrument_id else ""
    new.imported_as = old.imported_as
    before, after = _shown(old, now, history), _shown(new, now)
    if old.instrument_id != new.instrument_id:
        summary = f"Renamed {old.instrument} to {new.instrument}{_in(new.account)}"
    elif old.account_id != new.account_id:
        summary = f"Moved {new.instrument} from {old.account} to {new.account}"
    else:
        summary = f"Changed {new.instrument}{_in(new.account)}"
    changes.record(book, summary, now, put=[new], drop=[old], details=[f"{before} → {after}"])


def remove_position(book: Book, instrument: Instrument, account: Account | None, now: datetime) -> None:
    """With no account, from all of them."""
    held = [each for each in contents_at(book, now).positions if each.instrument_id == instrument.pk]
    held = [each for each in held if account is None or each.account_id == account.pk]
    summary = f"Removed {instrument}{_in(account, 'from')}"
    changes.record(book, summary, now, drop=held, details=[f"{_shown(each, now)} → none" for each in held])


def set_cash(book: Book, account: Account, currency: str, amount: Decimal, now: datetime) -> None:
    balances = contents_at(book, now).in_accounts(account.pk).balances
    before = next((each.amount for each in balances if each.currency == currency), None)
    row = CashBalance(account=account, currency=currency, amount=amount)
    details = [f"{amount_or_none(before, currency)} → {amount_or_none(amount, currency)}"]
    changes.record(book, f"Set cash{_in(account)}", now, put=[row] if amount else [], drop=[row], details=details)


def remove_unpriced(book: Book, account: Account, name: str, now: datetime) -> None:
    if not (assets := [each for each in contents_at(book, now).in_accounts(account.pk).unpriced if each.name == name]):
        raise NotFoundError(f"{account} does not hold “{one_line(name, 80)}”.")
    changes.record(book, f"Removed {name}{_in(account, 'from')}", now, drop=assets)


def empty_account(book: Book, account: Account, now: datetime) -> None:
    rows = contents_at(book, now).in_accounts(account.pk).rows.values()
    changes.record(book, f"Removed the account {account}", now, drop=rows)


def rename_account(book: Book, account: Account, name: str, now: datetime) -> None:
    if not (name := one_line(name, 80)):
        raise InputError("Give the account a name.")
    summary, account.name = f"Renamed the account {account} to {name}", name
    changes.record(book, summary, now, put=[account])


def change_details(book: Book, now: datetime, *, name: str, currency: str, benchmark: str) -> None:
    """Every amount keeps its own currency, so a new base currency converts the book and relabels nothing."""
    changed = Book(pk=book.pk, name=edit.free_name(name, book), currency=currency, benchmark=benchmark)
    said = [
        f"{label} from {getattr(book, field)} to {getattr(changed, field)}"
        for field, label in {"name": "the name", "currency": "the base currency", "benchmark": "the benchmark"}.items()
        if getattr(book, field) != getattr(changed, field)
    ]
    if said:
        changes.record(book, f"Changed {words.listed(said)}", now, put=[changed])


def watch(book: Book, instruments: list[Instrument], now: datetime) -> None:
    watched = set(book.watchlist.values_list("instrument", flat=True))
    if new := [each for each in instruments if each.pk not in watched]:
        edit.require_room_to_watch(book, len(new))
        entries = [WatchlistEntry(instrument=each) for each in new]
        changes.record(book, f"Began watching {words.listed(map(str, new))}", now, put=entries)


def unwatch(book: Book, instruments: list[Instrument], now: datetime) -> None:
    entries = book.watchlist.filter(instrument__in=instruments)
    changes.record(book, f"Stopped watching {words.listed(map(str, instruments))}", now, drop=entries)


def _in(account: Account | None, word: str = "in") -> str:
    return f" {word} {account}" if account and account.book.accounts.count() > 1 else ""


def _shown(position: Position, now: datetime, history: History | None = None) -> str:
    shares = shares_now(position, history or history_of(position.instrument, now, 1))
    return shares_at(shares, None if position.cost is None else per_share(position.cost, shares), position.paid_in)
