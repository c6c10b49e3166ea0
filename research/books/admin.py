from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from research.admin import Editable, ReadOnly
from research.books import by_hand, changes, edit
from research.books.entries import slot_of
from research.books.models import (
    Account,
    Book,
    BookChange,
    BookNote,
    CashBalance,
    Layout,
    Position,
    UnpricedAsset,
    WatchlistEntry,
)
from research.books.reading.currencies import CODES
from research.core.errors import DeskError
from research.core.symbols import normalise_or_none
from research.market.clock import market_now
from research.market.models import Instrument


class CheckedForm(forms.ModelForm):
    def clean_currency(self) -> str:
        code = str(self.cleaned_data["currency"]).upper()
        if code not in CODES and code != self.initial.get("currency"):
            raise forms.ValidationError("Write a currency as its code, such as USD.")
        return code

    def clean_quantity(self) -> Any:
        try:
            edit.total_cost(self.cleaned_data["quantity"], None)
        except DeskError as error:
            raise forms.ValidationError(str(error)) from None
        return self.cleaned_data["quantity"]

    def clean_account(self) -> Account:
        account: Account = self.cleaned_data["account"]
        if account.book != self.cleaned_data.get("book", self.instance.book_id and self.instance.book):
            raise forms.ValidationError("That account is another book's.")
        return account


class BookAdminForm(CheckedForm):
    def clean_name(self) -> str:
        try:
            return edit.free_name(self.cleaned_data["name"], self.instance)
        except DeskError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_benchmark(self) -> str:
        symbol = normalise_or_none(self.cleaned_data["benchmark"]) or ""
        if symbol != self.instance.benchmark and not Instrument.objects.filter(symbol=symbol).exists():
            raise forms.ValidationError("The desk has no data on that symbol. Choose it on the book's page.")
        return symbol


class Recorded(Editable):
    """Writes as the pages do, so that the change is listed and can be undone."""

    form = CheckedForm

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["book"] if obj else []

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        rows = self.model.objects.filter(book=obj.book)
        summary = f"{'Changed' if change else 'Added'} {obj} in the admin site"
        changes.record(obj.book, summary, market_now(), put=[obj], drop=rows.filter(pk=obj.pk))
        obj.pk = next((row.pk for row in rows if slot_of(row) == slot_of(obj)), obj.pk)

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        changes.record(obj.book, f"Removed {obj} in the admin site", market_now(), drop=[obj])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for row in queryset:
            self.delete_model(request, row)


@admin.register(Book)
class BookAdmin(Editable):
    form = BookAdminForm
    list_display = ["name", "currency", "benchmark", "created_at"]
    list_filter = ["currency"]
    search_fields = ["name"]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            stored = Book.objects.get(pk=obj.pk)
            by_hand.change_details(stored, market_now(), name=obj.name, currency=obj.currency, benchmark=obj.benchmark)
        obj.save()


@admin.register(Position)
class PositionAdmin(Recorded):
    list_display = ["instrument", "book", "account", "quantity", "quantity_at", "cost", "cost_currency"]
    list_filter = ["book", "cost_currency"]
    search_fields = ["instrument__symbol", "instrument__name", "imported_as"]


@admin.register(CashBalance)
class CashBalanceAdmin(Recorded):
    list_display = ["book", "account", "currency", "amount"]
    list_filter = ["book"]
    search_fields = ["account__name"]


@admin.register(WatchlistEntry)
class WatchlistEntryAdmin(Recorded):
    list_display = ["instrument", "book"]
    list_filter = ["book"]
    search_fields = ["instrument__symbol", "instrument__name"]


@admin.register(Account, UnpricedAsset)
class NamedAdmin(ReadOnly):
    list_display = ["name", "book"]
    list_filter = ["book"]
    search_fields = ["name"]


@admin.register(BookChange)
class BookChangeAdmin(ReadOnly):
    list_display = ["summary", "book", "at", "undone_at"]
    list_filter = ["book"]
    search_fields = ["summary", "details"]


@admin.register(Layout)
class LayoutAdmin(ReadOnly):
    search_fields = ["fingerprint"]


@admin.register(BookNote)
class BookNoteAdmin(Editable):
    list_display = ["__str__", "book", "created_at"]
    list_filter = ["book"]
    search_fields = ["text"]
