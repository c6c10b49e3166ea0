"""Edit a book: accounts, positions, cash, watchlist and notes. List its changes, and undo them."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from desk.actions import book_edits
from desk.web import book_import
from desk.web.book_forms import AccountForm, BookForm, CashForm, DeleteForm, NoteForm, PositionForm, WatchForm
from desk.web.errors import errors_into
from desk.web.frame import back, frame_of, page_of
from research.books.kept import valued
from research.books.models import Account, Book
from research.books.valuation import ValuedPosition
from research.core.errors import InputError
from research.core.symbols import split_symbols

Given = dict[str, Any]


def _change(book: Book, given: Given) -> str:
    book_edits.change_book(
        book_edits.DetailsChange(book=book.name, **given | {"benchmark": given["benchmark"] or None})
    )
    return "Saved."


def _set_cash(book: Book, given: Given) -> str:
    book_edits.set_cash(book_edits.CashChange(book=book.name, **given))
    return "The cash is saved."


def _rename_account(book: Book, given: Given) -> str:
    book_edits.rename_account(book.name, given["account"], given["new_name"])
    return "The account is renamed."


def _set_position(book: Book, given: Given) -> str:
    book_edits.set_position(
        book_edits.PositionChange(book=book.name, **given | {"currency": given["currency"] or None})
    )
    return "The position is saved." if given["quantity"] else "The position is closed."


def _watch(book: Book, given: Given) -> str:
    book_edits.watch(book_edits.WatchChange(book=book.name, symbols=split_symbols(given["symbols"])))
    return "Added to the watchlist."


def _note(book: Book, given: Given) -> str:
    book_edits.add_note(book_edits.NewNote(book=book.name, text=given["text"]))
    return "The note is saved."


FORMS: dict[str, tuple[type[forms.Form], Callable[[Book, Given], str]]] = {
    "details": (BookForm, _change),
    "position": (PositionForm, _set_position),
    "cash": (CashForm, _set_cash),
    "account": (AccountForm, _rename_account),
    "watch": (WatchForm, _watch),
    "note": (NoteForm, _note),
}


@require_http_methods(["GET", "HEAD", "POST"])
def book_page(request: HttpRequest, pk: int) -> HttpResponse:
    book, sent = get_object_or_404(Book, pk=pk), request.POST.get("form")
    initial: dict[str, Given] = {
        "details": {"name": book.name, "currency": book.currency, "benchmark": book.benchmark},
        "cash": {"currency": book.currency},
    }
    shown = {
        name: kind(request.POST if name == sent else None, initial=initial.get(name), auto_id=f"{name}_%s")
        for name, (kind, _) in FORMS.items()
    }
    if sent in shown and shown[sent].is_valid():
        with errors_into(shown[sent]):
            messages.success(request, FORMS[sent][1](book, shown[sent].cleaned_data))
            return redirect("book", book.pk)
    now = frame_of(request).now
    valuation = valued(book, now)
    parts = [(each, part) for each in book.accounts.all() if (part := valuation.of_account(each.pk)).contents.rows]
    rows = [(account, line) for account, part in parts for line in part.lines]
    editing = _position_to_edit(request, rows)
    if editing:
        shown["position"].initial = editing | {"shown_at": now.isoformat()}
    just_made = book.changes.filter(undone_at=None, at__range=(now - timedelta(hours=1), now))
    context = {
        "book": book,
        "valuation": valuation,
        "parts": parts,
        "accounts": [account for account, _ in parts],
        "page": page_of(request, rows),
        "editing": editing or request.POST.get("was_symbol"),
        "forms": shown,
        "latest": just_made.defer("entries", "details").first(),
        "watchlist": book.watchlist.select_related("instrument").order_by("instrument__symbol"),
        "notes": book.notes.filter(created_at__lte=now).order_by("-created_at", "-pk"),
    }
    return render(request, "books/book.html", context)


def _position_to_edit(request: HttpRequest, rows: list[tuple[Account, ValuedPosition]]) -> Given | None:
    for account, line in rows:
        if line.symbol == request.GET.get("edit") and request.GET.get("account", account.name) == account.name:
            return {
                "symbol": line.symbol,
                "quantity": round(line.quantity, 8),
                "cost_per_share": line.cost_per_share,
                "currency": line.positions[0].cost_currency,
                "account": account.name,
                "was_symbol": line.symbol,
                "was_account": account.name,
            }
    return None


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    book, account = get_object_or_404(Book, pk=pk), request.GET.get("account", "")
    if symbol := request.POST.get("position"):
        book_edits.remove_position(book.name, symbol, account)
    elif asset := request.POST.get("unpriced"):
        book_edits.remove_unpriced(book.name, asset, account)
    elif emptied := request.POST.get("account"):
        book_edits.remove_account(book.name, emptied)
    elif symbol := request.POST.get("watched"):
        book_edits.unwatch(book_edits.WatchChange(book=book.name, symbols=[symbol]))
    elif (note := request.POST.get("note", "")).isdecimal():
        book_edits.remove_note(book.name, int(note[:18]))
    return redirect("book", book.pk)


@require_safe
def history(request: HttpRequest, pk: int) -> HttpResponse:
    book = get_object_or_404(Book, pk=pk)
    return render(
        request, "books/history.html", {"book": book, "page": page_of(request, book.changes.defer("entries"))}
    )


@require_POST
def undo(request: HttpRequest, pk: int, change: int) -> HttpResponse:
    undone = book_edits.undo(book_edits.Undo(book=get_object_or_404(Book, pk=pk).name, change=change))
    messages.success(request, f"Undone: {undone.summary}.")
    return back(request, reverse("book_history", args=[pk]))


@require_POST
def redo(request: HttpRequest, pk: int, change: int) -> HttpResponse:
    book_edits.redo(get_object_or_404(Book, pk=pk).name, change)
    return redirect("book_history", pk)


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    book, form = get_object_or_404(Book, pk=pk), DeleteForm(request.POST or None)
    if form.is_valid():
        with errors_into(form):
            if form.cleaned_data["confirm"].casefold() != book.name.casefold():
                raise InputError(f"Nothing was deleted. Type “{book.name}” to confirm.")
            book_edits.delete_book(book.name)
            messages.success(request, f"“{book.name}” is deleted.")
            return redirect("/")
    return render(request, "books/delete.html", {"book": book, "form": form})


def current_book(request: HttpRequest) -> HttpResponse:
    book = frame_of(request).book
    return redirect("book", book.pk) if book else redirect("new_book")


urlpatterns = [
    path("books/", current_book),
    path("books/new/", book_import.new_book, name="new_book"),
    path("books/<int:pk>/", book_page, name="book"),
    path("books/<int:pk>/import/", book_import.import_into, name="book_import"),
    path("books/<int:pk>/remove/", remove, name="book_remove"),
    path("books/<int:pk>/history/", history, name="book_history"),
    path("books/<int:pk>/history/<int:change>/undo/", undo, name="book_undo"),
    path("books/<int:pk>/history/<int:change>/redo/", redo, name="book_redo"),
    path("books/<int:pk>/delete/", delete, name="book_delete"),
]
