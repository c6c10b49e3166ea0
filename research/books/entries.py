"""How a change is stored: for each row that it touched, the row's values before and after."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Model

from research.books.models import Account, Book, BookChange, CashBalance, Position, UnpricedAsset, WatchlistEntry
from research.core.money import trimmed

VERSION = 1
Values = dict[str, str | None]


@dataclass(frozen=True)
class KeptTable:
    model: Any
    key: str
    fields: tuple[str, ...]


HOLDINGS = {
    "position": KeptTable(
        Position, "instrument_id", ("quantity", "quantity_at", "cost", "cost_currency", "imported_as")
    ),
    "cash": KeptTable(CashBalance, "currency", ("amount",)),
    "unpriced": KeptTable(UnpricedAsset, "name", ("kind", "quantity", "value", "currency", "valued_on")),
}
# These can be undone too, but are read as they now stand whatever the market time.
SETTINGS = {
    "watch": KeptTable(WatchlistEntry, "instrument_id", ()),
    "account": KeptTable(Account, "id", ("name", "imported_as")),
    "book": KeptTable(Book, "id", ("name", "currency", "benchmark")),
}
TABLES = HOLDINGS | SETTINGS
_NAMES = {table.model: name for name, table in TABLES.items()}


class RowKey(NamedTuple):
    """Names one row for as long as the book lasts, whether or not it exists now."""

    table: str
    account: int | None
    key: int | str


class RowEdit(NamedTuple):
    slot: RowKey
    before: Values | None  # None: there was no such row.
    after: Values | None


def slot_of(row: Model) -> RowKey:
    name = _NAMES[type(row)]
    return RowKey(name, getattr(row, "account_id", None), getattr(row, TABLES[name].key))


def values_of(row: Model) -> Values:
    return {field: _as_text(getattr(row, field)) for field in TABLES[_NAMES[type(row)]].fields}


def row_from(book: Book, slot: RowKey, values: Values) -> Any:
    table = TABLES[slot.table]
    given = {field: table.model._meta.get_field(field).to_python(text) for field, text in values.items()}
    if slot.account:
        given["account_id"] = slot.account
    return table.model(book_id=book.pk, **{table.key: slot.key}, **given)


def entries_of(change: BookChange) -> list[RowEdit]:
    return [RowEdit(RowKey(*slot), before, after) for slot, before, after in change.entries["rows"]]


def as_json(entries: Iterable[RowEdit]) -> dict[str, object]:
    return {"version": VERSION, "rows": [[list(each.slot), each.before, each.after] for each in entries]}


def _as_text(value: object) -> str | None:
    if isinstance(value, Decimal | int):
        return f"{trimmed(round(Decimal(value), 8)):f}"
    if isinstance(value, date):
        return value.isoformat()
    return None if value is None else str(value)
