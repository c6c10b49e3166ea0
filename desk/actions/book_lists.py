"""List the books and their changes. Apart from importing, so that a command that only lists starts quickly."""

from desk.actions.book_shapes import BookOut, ChangeOut, book_out, change_out
from research.books.edit import find_book
from research.books.models import Book
from research.books.valuation import value_book
from research.market.clock import market_now


def list_books() -> list[BookOut]:
    now = market_now()
    return [book_out(value_book(book, now)) for book in Book.objects.all()]


def list_changes(name: str) -> list[ChangeOut]:
    """Newest first."""
    return [change_out(each) for each in find_book(name).changes.defer("entries")]
