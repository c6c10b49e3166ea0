"""The forms of the book pages."""

import base64
import binascii
from decimal import Decimal
from typing import Any

from django import forms

from research.books.holdings import MAX_FILE_BYTES
from research.books.reading.currencies import CODES
from research.core import cells
from research.core.errors import InputError
from research.core.money import MINOR_UNITS

_FIRST = ["USD", "EUR", "GBP"]
CURRENCIES = [(code, code) for code in _FIRST + sorted(CODES - set(_FIRST))]


class AmountField(forms.CharField):
    """Takes `1,250.50` and `$1250.5` alike. The pages write numbers with a decimal point, and so read them."""

    widget = forms.TextInput(attrs={"autocomplete": "off"})

    def to_python(self, value: Any) -> Any:
        try:
            return cells.read_number(str(value or ""), ".")
        except InputError as error:
            raise forms.ValidationError(str(error)) from None

    def prepare_value(self, value: Any) -> Any:
        return f"{value.normalize():f}" if isinstance(value, Decimal) else value


def date_field(label: str, **options: Any) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **options)


def account_field(help_text: str = "") -> forms.CharField:
    widget = forms.TextInput({"list": "accounts", "autocomplete": "off"})
    return forms.CharField(max_length=80, required=False, help_text=help_text, widget=widget)


class SourceForm(forms.Form):
    """A file or a pasted table. It then travels with the form, so that nothing is stored before it is confirmed."""

    file = forms.FileField(
        label="Your broker's export",
        required=False,
        allow_empty_file=True,
        help_text="Drop it here: CSV or xlsx, from any broker, up to 5 MB. It stays on this desk.",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls,.ods"}),
    )
    pasted = forms.CharField(
        label="Or paste a table",
        required=False,
        strip=False,
        help_text="From a spreadsheet or your broker's page. Cost is per share.",
        widget=forms.Textarea(
            {"rows": 5, "spellcheck": "false", "placeholder": "symbol,quantity,cost\nAAPL,10,150.25"}
        ),
    )

    def content(self) -> bytes | None:
        upload, pasted = self.cleaned_data.get("file"), self.cleaned_data.get("pasted", "")
        if upload is not None and pasted.strip():
            raise InputError("Give a file or a pasted table, not both.")
        if upload is not None:
            return bytes(upload.read(MAX_FILE_BYTES + 1))
        if pasted.strip():
            return str(pasted).encode("utf-8-sig")
        try:
            return base64.b64decode(self.data.get("carried", ""), validate=True) or None
        except (binascii.Error, ValueError):
            raise InputError("The file did not arrive whole. Choose it again.") from None


class ImportForm(SourceForm):
    account = account_field("The one to replace, or a new name. Leave it empty to go by the file.")
    keep_others = forms.BooleanField(
        label="Keep what the file does not list",
        required=False,
        help_text="For a file that is only part of the book, such as a second account's.",
    )


class NewBookForm(SourceForm):
    name = forms.CharField(max_length=80)
    currency = forms.ChoiceField(
        label="Base currency", required=False, choices=[("", "As in the file, or USD"), *CURRENCIES]
    )
    watch = forms.CharField(
        label="Symbols to watch",
        required=False,
        max_length=40_000,
        help_text="Enough on their own to start with. A listing outside the US needs its suffix.",
        widget=forms.TextInput({"placeholder": "MSFT, BRK.B, VOD.L"}),
    )
    field_order = ["name", "currency", "file", "pasted", "watch"]


class ReadingForm(forms.Form):
    decimal_mark = forms.ChoiceField(
        label="Numbers", required=False, choices=[("", "As the file shows"), (".", "1,234.56"), (",", "1.234,56")]
    )
    date_order = forms.ChoiceField(
        label="Dates", required=False, choices=[("", "As the file shows"), ("dmy", "Day first"), ("mdy", "Month first")]
    )
    as_of = date_field("Quantities are as of", help_text="Only for an old export: later splits are then applied.")


class BookForm(forms.Form):
    name = forms.CharField(max_length=80)
    currency = forms.ChoiceField(label="Base currency", choices=CURRENCIES)
    benchmark = forms.CharField(max_length=40, required=False, help_text="What Review measures the book against.")

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        own = self.initial.get("currency")
        if own and own not in CODES:
            self.fields["currency"].choices = [(own, own), *CURRENCIES]  # type: ignore[attr-defined]


class PositionForm(forms.Form):
    symbol = forms.CharField(max_length=40)
    quantity = AmountField()
    cost_per_share = AmountField(required=False)
    currency = forms.ChoiceField(
        label="Cost in", required=False, choices=[("", "The listing's"), *CURRENCIES, *((c, c) for c in MINOR_UNITS)]
    )
    account = account_field()
    as_of = date_field("Quantity as of")
    # An edit names the position that it replaces, and the instant whose shares it shows: a split may come meanwhile.
    was_symbol = forms.CharField(required=False, widget=forms.HiddenInput)
    was_account = forms.CharField(required=False, widget=forms.HiddenInput)
    shown_at = forms.DateTimeField(required=False, widget=forms.HiddenInput)


class CashForm(forms.Form):
    amount = AmountField()
    currency = forms.ChoiceField(choices=CURRENCIES)
    account = account_field()


class AccountForm(forms.Form):
    account = forms.CharField(max_length=80, widget=forms.TextInput({"list": "accounts", "autocomplete": "off"}))
    new_name = forms.CharField(max_length=80)


class WatchForm(forms.Form):
    symbols = forms.CharField(label="Symbols to watch", max_length=40_000)


class NoteForm(forms.Form):
    text = forms.CharField(label="A new note", max_length=2000, widget=forms.Textarea({"rows": 3}))


class DeleteForm(forms.Form):
    confirm = forms.CharField(label="Type the book's name to delete it", max_length=200)
