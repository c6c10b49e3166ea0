"""The rules that every change to a book must meet."""

from datetime import date, datetime
from decimal import Decimal

from django.db import IntegrityError, transaction

from research.books.holdings import MAX_AMOUNT, MAX_POSITIONS, MAX_TOTAL
from research.books.models import Book, Position
from research.books.valuation import shares_now
from research.core import words
from research.core.clock import end_of
from research.core.errors import InputError, NotFoundError, RefusedError
from research.core.text import one_line
from research.market.history import History
from research.market.models import Instrument


def find_book(name: str) -> Book:
    books = list(Book.objects.all())
    if found := [book for book in books if book.name.casefold() == one_line(name, 200).casefold()]:
        return found[0]
    if not books:
        raise NotFoundError("There is no book yet. Create one with: desk book create NAME --from FILE")
    raise NotFoundError(
        f"There is no book called “{one_line(name, 80)}”. The books are {words.listed(map(str, books))}."
    )


def free_name(name: str, book: Book | None = None) -> str:
    """The name as it will be stored, if no other book has it."""
    if not (name := one_line(name, 80)):
        raise InputError("Give the book a name.")
    if any(other.name.casefold() == name.casefold() and other != book for other in Book.objects.all()):
        raise _taken(name)
    return name


def save_new(book: Book) -> Book:
    book.name = free_name(book.name)
    try:
        with transaction.atomic():
            book.save()
    except IntegrityError:
        raise _taken(book.name) from None
    return book


def _taken(name: str) -> RefusedError:
    return RefusedError(f"There is already a book called “{name}”. Choose another name, or import into it.")


def quantity_instant(instrument: Instrument, day: date | None, now: datetime) -> datetime:
    """The instant whose shares a quantity is in: the end of the day given, or else now."""
    if day is None:
        return now
    if day > now.date():
        raise InputError(f"The quantity of {instrument} is dated {words.day(day, year=True)}, which is in the future.")
    return min(now, end_of(day, instrument.calendar.zone))


def total_cost(quantity: Decimal, cost_per_share: Decimal | None) -> Decimal | None:
    if max(abs(quantity), cost_per_share or 0) >= MAX_AMOUNT or abs(quantity) * (cost_per_share or 0) >= MAX_TOTAL:
        raise InputError("That quantity or cost is too large to be right. Check for a misplaced decimal mark.")
    if cost_per_share is not None and cost_per_share < 0:
        raise InputError("A cost cannot be negative. For a short, make the quantity negative.")
    return None if cost_per_share is None else round(abs(quantity) * cost_per_share, 8)


def keep_cost(new: Position, old: Position, history: History) -> None:
    """A blank cost never erases one: the old cost for each share stands, unless a long has become a short."""
    if new.cost is None and old.cost is not None and new.quantity * old.quantity > 0:
        new.cost = round(old.cost * shares_now(new, history) / shares_now(old, history), 8)
        new.cost_currency = old.cost_currency


def require_room(symbols: set[str]) -> None:
    if len(symbols) > MAX_POSITIONS:
        raise RefusedError(f"A book holds at most {MAX_POSITIONS:,} positions.")


def require_room_to_watch(book: Book, more: int) -> None:
    if book.watchlist.count() + more > MAX_POSITIONS:
        raise RefusedError(f"A watchlist holds at most {MAX_POSITIONS:,} names.")
