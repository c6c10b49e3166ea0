"""Create a book, import holdings into it, and show it."""

from datetime import timedelta

from django.db import transaction
from pydantic import Field

from desk.actions.book_shapes import BookOut, Currency, ImportOut, book_out
from desk.jobs.queue import enqueue, open_job
from research.books import edit
from research.books.contents import sold_since
from research.books.holdings import Amount, Balance, Holdings
from research.books.importing import ImportPlan, apply_import, plan_import
from research.books.lookup import QUICK_REQUESTS, QUICK_SECONDS, Lookup
from research.books.models import Book
from research.books.resolve import ResolvedHoldings, resolve
from research.books.valuation import value_book
from research.core.shapes import Shape
from research.market.clock import market_now
from research.market.models import Instrument
from research.market.rates import rate_symbols
from research.sync import kinds
from research.sync.refresh import FOR_A_BRIEF, available, refresh, refresh_prices

_JUST_SOLD = timedelta(days=7)


class NewBook(Shape):
    name: str = Field(max_length=80)
    currency: Currency | None = Field(None, description="Null: the currency of the holdings, or else USD.")
    cash: Amount | None = None
    holdings: Holdings = Holdings()
    account: str = Field("", max_length=80, description="Empty: what the file calls it.")
    watch: list[str] = []


class Import(Shape):
    book: str
    holdings: Holdings
    account: str = Field("", max_length=80, description="The account to replace or add. Empty: told from the file.")
    keep_others: bool = Field(False, description="Keep the positions that the file does not list.")


def create_book(new: NewBook, *, quick: bool = False) -> BookOut:
    """A holding with an unknown symbol is skipped and named. Nothing is stored if no holding is left.

    `quick` is for a web request: it bounds the look-ups, and leaves a large book's prices to the queue.
    """
    now = market_now()
    book, plan = plan_new_book(new, quick=quick)
    plan.resolved.require_something()
    with transaction.atomic():
        apply_import(edit.save_new(book), plan, now, is_new=True)
    fetch_prices(book, quick=quick)
    return show_book(book.name).model_copy(update={"skipped": plan.resolved.skipped, "notices": plan.notices})


def import_holdings(request: Import, *, quick: bool = False) -> ImportOut:
    """Make an account's holdings those of the file. Importing the same file again changes nothing."""
    book, now = edit.find_book(request.book), market_now()
    resolved = _resolve(request.holdings, book, Lookup(quick))
    resolved.require_something()
    with transaction.atomic():
        book = Book.objects.select_for_update().get(pk=book.pk)
        plan = plan_import(book, resolved, now, account=request.account, keep_others=request.keep_others)
        apply_import(book, plan, now)
    fetch_prices(book, quick=quick)
    shown = dict(show_book(book.name)) | {"skipped": resolved.skipped, "notices": plan.notices}
    return ImportOut(**shown, difference=plan.difference)


def plan_new_book(new: NewBook, *, quick: bool = False) -> tuple[Book, ImportPlan]:
    """The book, unsaved, and what would go into it."""
    now, lookup = market_now(), Lookup(quick)
    book = Book(name=edit.free_name(new.name), created_at=now)
    book.currency = new.currency or new.holdings.usual_currency
    watched = list(lookup.typed(new.watch))
    holdings = new.holdings.model_copy(update={"watchlist": [*new.holdings.watchlist, *watched]})
    if new.cash is not None:
        holdings.balances = [Balance(amount=new.cash, currency=book.currency)]
    return book, plan_import(book, _resolve(holdings, book, lookup), now, account=new.account)


def plan_holdings(request: Import, *, quick: bool = False) -> ImportPlan:
    """What `import_holdings` would do."""
    book = edit.find_book(request.book)
    resolved = _resolve(request.holdings, book, Lookup(quick))
    return plan_import(book, resolved, market_now(), account=request.account, keep_others=request.keep_others)


def show_book(name: str, *, fetch: bool = False) -> BookOut:
    book, now = edit.find_book(name), market_now()
    if fetch:
        refresh_prices(book, now)
    return book_out(value_book(book, now))


def fetch_prices(book: Book, *, quick: bool) -> None:
    now = market_now()
    if sold := sold_since(book, now - _JUST_SOLD):
        refresh(sold, now, [kinds.PRICES], QUICK_SECONDS if quick else FOR_A_BRIEF)
    if quick and book.positions.count() + book.watchlist.count() > QUICK_REQUESTS:
        enqueue(open_job("refresh"))
    else:
        refresh_prices(book, now)


def _resolve(holdings: Holdings, book: Book, lookup: Lookup) -> ResolvedHoldings:
    now, seconds = market_now(), QUICK_SECONDS if lookup.quick else FOR_A_BRIEF

    def fetch(instruments: list[Instrument]) -> None:
        refresh(instruments, now, [kinds.PRICES], seconds)

    if book.pk:  # A split since the last refresh must be known before old and new quantities are compared.
        fetch(book.instruments())
    currencies = {holdings.cash_currency, *(each.currency for each in holdings.balances)}
    if rates := available(rate_symbols(filter(None, currencies), book.currency)):
        fetch(rates)
    return resolve(holdings, book if book.pk else None, now, lookup, fetch)
