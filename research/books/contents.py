"""What a book held at an instant: its tables, with every later change taken back."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from research.books.entries import HOLDINGS, RowKey, entries_of, row_from, slot_of
from research.books.models import Book, BookChange, CashBalance, Position, UnpricedAsset
from research.core.clock import NEW_YORK, end_of
from research.market.models import Instrument


@dataclass
class BookContents:
    rows: dict[RowKey, Any]

    @cached_property
    def positions(self) -> list[Position]:
        return self._of("position")

    @cached_property
    def balances(self) -> list[CashBalance]:
        return self._of("cash")

    @cached_property
    def unpriced(self) -> list[UnpricedAsset]:
        return self._of("unpriced")

    @property
    def currencies(self) -> set[str]:
        listed = {each for position in self.positions for each in (position.instrument.currency, position.paid_in)}
        return listed | {each.currency for each in self.balances} | {each.currency for each in self.unpriced}

    def in_accounts(self, *accounts: int) -> "BookContents":
        return BookContents({slot: row for slot, row in self.rows.items() if slot.account in accounts})

    def _of(self, table: str) -> list[Any]:
        return [row for slot, row in self.rows.items() if slot.table == table]


def opening_ends(book: Book) -> datetime | None:
    """A book takes several edits to set up, so its first holdings are those at the end of its first day."""
    return book.opened_at and end_of(book.opened_at.astimezone(NEW_YORK).date())


def changes_after(book: Book, when: datetime) -> QuerySet[BookChange]:
    """Those that the book of `when` had yet to see, newest first."""
    if not (opened := opening_ends(book)):
        return BookChange.objects.none()
    return book.changes.filter(at__gt=max(when, opened), undone_at=None)


def sold_since(book: Book, when: datetime) -> list[Instrument]:
    """Their closes up to the day that they left are part of the book's return."""
    entries = (entry for change in changes_after(book, when) for entry in entries_of(change))
    gone = {each.slot.key for each in entries if each.slot.table == "position" and each.after is None}
    return list(Instrument.objects.filter(pk__in=gone))


def contents_at(book: Book, when: datetime, only: Instrument | None = None) -> BookContents:
    """With `only`, one name's positions and nothing else."""
    if book.pk is None:
        return BookContents({})
    positions = book.positions.select_related("instrument")
    stored = [*positions.filter(instrument=only)] if only else [*positions, *book.balances.all(), *book.unpriced.all()]
    rows: dict[RowKey, Any] = {slot_of(row): row for row in stored}
    earlier = {
        entry.slot: entry.before
        for change in changes_after(book, when)
        for entry in entries_of(change)
        if entry.slot.table in HOLDINGS and (not only or (entry.slot.table, entry.slot.key) == ("position", only.pk))
    }
    instruments = Instrument.objects.in_bulk([slot.key for slot in earlier if slot.table == "position"])
    for slot, values in earlier.items():
        rows.pop(slot, None)
        if values is not None and slot.table != "position":
            rows[slot] = row_from(book, slot, values)
        elif values is not None and slot.key in instruments:
            rows[slot] = row_from(book, slot, values)
            rows[slot].instrument = instruments[slot.key]
    return BookContents(rows)
