"""Edit a book by hand: its details, accounts, positions, cash, watchlist and notes. Undo any of it."""

from datetime import date, datetime
from typing import Annotated

from django.db import transaction
from pydantic import Field

from desk.actions.book_shapes import ChangeOut, Currency, change_out
from desk.actions.books import fetch_prices
from research.books import by_hand, changes, edit
from research.books.accounts import account_for, find_account
from research.books.holdings import CURRENCY, Amount
from research.books.lookup import Lookup, stored
from research.books.models import Account, Book, Position
from research.core import words
from research.core.errors import InputError
from research.core.shapes import Shape
from research.core.text import in_lines
from research.market.clock import market_now
from research.market.instruments import instrument_for, stored_instrument
from research.market.models import Instrument
from research.sync import kinds
from research.sync.refresh import refresh

AccountName = Annotated[str, Field(max_length=80)]


class DetailsChange(Shape):
    """What is left out stays as it is."""

    book: str
    name: str | None = Field(None, max_length=80)
    currency: Currency | None = None
    benchmark: str | None = None


class PositionChange(Shape):
    book: str
    symbol: str
    quantity: Amount
    cost_per_share: Annotated[Amount, Field(ge=0)] | None = Field(None, description="Null: the cost stays.")
    currency: str | None = Field(None, pattern=CURRENCY, description="Of the cost. Null: as it was, or the listing's.")
    account: AccountName = ""
    as_of: date | None = None
    shown_at: datetime | None = Field(None, description="When the quantity was read, if it comes from a form.")
    was_symbol: str = Field("", description="With `was_account`, the position that this one replaces.")
    was_account: AccountName = ""


class CashChange(Shape):
    book: str
    amount: Amount
    currency: Currency
    account: AccountName = ""


class WatchChange(Shape):
    book: str
    symbols: list[str]


class NewNote(Shape):
    book: str
    text: str = Field(min_length=1, max_length=2000)


class Undo(Shape):
    book: str
    change: int | None = Field(None, ge=1, lt=2**63, description="Null: the latest that still stands.")


def change_book(change: DetailsChange) -> None:
    book = edit.find_book(change.book)
    by_hand.change_details(
        book,
        market_now(),
        name=book.name if change.name is None else change.name,
        currency=change.currency or book.currency,
        benchmark=book.benchmark if change.benchmark in (None, book.benchmark) else _symbol(change.benchmark),
    )
    fetch_prices(book, quick=True)


def delete_book(name: str) -> None:
    edit.find_book(name).delete()


def set_position(change: PositionChange) -> None:
    book, instrument, now = edit.find_book(change.book), instrument_for(change.symbol), market_now()
    refresh([instrument], now, [kinds.PRICES])
    position = Position(
        instrument=instrument,
        quantity=change.quantity,
        quantity_at=edit.quantity_instant(instrument, change.as_of, now) if change.as_of else change.shown_at or now,
        cost=edit.total_cost(change.quantity, change.cost_per_share),
        cost_currency=change.currency or "",
    )
    was = (find_account(book, change.was_account), stored_instrument(change.was_symbol)) if change.was_symbol else None
    with transaction.atomic():
        position.account = account_for(book, change.account) if change.account else _holder(book, instrument)
        by_hand.set_position(book, position, now, was)
    fetch_prices(book, quick=True)


def remove_position(name: str, symbol: str, account: str = "") -> None:
    book = edit.find_book(name)
    holder = find_account(book, account) if account else None
    by_hand.remove_position(book, stored_instrument(symbol), holder, market_now())
    fetch_prices(book, quick=True)


def set_cash(change: CashChange) -> None:
    book = edit.find_book(change.book)
    with transaction.atomic():
        by_hand.set_cash(book, account_for(book, change.account), change.currency, change.amount, market_now())
    fetch_prices(book, quick=True)


def remove_unpriced(name: str, asset: str, account: str) -> None:
    book = edit.find_book(name)
    by_hand.remove_unpriced(book, find_account(book, account), asset, market_now())


def remove_account(name: str, account: str) -> None:
    book = edit.find_book(name)
    by_hand.empty_account(book, find_account(book, account), market_now())
    fetch_prices(book, quick=True)


def rename_account(name: str, account: str, new_name: str) -> None:
    book = edit.find_book(name)
    by_hand.rename_account(book, find_account(book, account), new_name, market_now())


def undo(request: Undo) -> ChangeOut:
    book = edit.find_book(request.book)
    if not (change := request.change or book.changes.filter(undone_at=None).values_list("pk", flat=True).first()):
        raise InputError(f"“{book}” has no change to undo.")
    undone = changes.undo(book, change, market_now())
    fetch_prices(Book.objects.get(pk=book.pk), quick=True)
    return change_out(undone)


def redo(name: str, change: int) -> None:
    book = edit.find_book(name)
    changes.redo(book, change, market_now())
    fetch_prices(book, quick=True)


def watch(change: WatchChange) -> None:
    if not change.symbols:
        raise InputError("Give one or more symbols, separated by commas.")
    book = edit.find_book(change.book)
    by_hand.watch(book, list(stored(Lookup(quick=True).typed(change.symbols).values()).values()), market_now())
    fetch_prices(book, quick=True)


def unwatch(change: WatchChange) -> None:
    instruments = [stored_instrument(symbol) for symbol in change.symbols]
    by_hand.unwatch(edit.find_book(change.book), instruments, market_now())


def add_note(note: NewNote) -> None:
    edit.find_book(note.book).notes.create(text=in_lines(note.text, 2000), created_at=market_now())


def remove_note(book: str, note: int) -> None:
    edit.find_book(book).notes.filter(pk=note).delete()


def _symbol(text: str | None) -> str:
    return instrument_for(text or "").symbol


def _holder(book: Book, instrument: Instrument) -> Account:
    """The account meant when none is named."""
    holders = list(book.accounts.filter(positions__instrument=instrument))
    if len(holders) > 1:
        raise InputError(f"{instrument} is held in {words.listed(map(str, holders))}. Say which account you mean.")
    return holders[0] if holders else account_for(book)
