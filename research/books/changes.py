"""The one way to write to a book. Each change is dated and kept, and can be undone."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from django.db import IntegrityError, transaction
from django.db.models import Model, Q

from research.books.contents import changes_after, contents_at, opening_ends
from research.books.entries import (
    HOLDINGS,
    TABLES,
    RowEdit,
    RowKey,
    Values,
    as_json,
    entries_of,
    row_from,
    slot_of,
    values_of,
)
from research.books.models import Book, BookChange
from research.core import words
from research.core.errors import NotFoundError, RefusedError

Wanted = Mapping[RowKey, Values | None]


def record(
    book: Book,
    summary: str,
    now: datetime,
    *,
    put: Iterable[Model] = (),
    drop: Iterable[Model] = (),
    details: Sequence[str] = (),
) -> BookChange | None:
    """None if the book is already so."""
    wanted: dict[RowKey, Values | None] = dict.fromkeys(map(slot_of, drop))
    wanted |= {slot_of(row): values_of(row) for row in put}
    return _record(book, summary, "\n".join(details), wanted, now)


@transaction.atomic
def undo(book: Book, change_id: int, now: datetime) -> BookChange:
    """As if the change had never been made."""
    book = Book.objects.select_for_update().get(pk=book.pk)
    if not (change := book.changes.filter(pk=change_id).first()):
        raise NotFoundError(f"“{book}” has no change {change_id}.")
    if change.undone_at:
        raise RefusedError(f"“{change}” is already undone.")
    earlier = {entry.slot: entry.before for entry in entries_of(change)}
    for later in book.changes.filter(Q(at__gt=change.at) | Q(at=change.at, pk__gt=change.pk), undone_at=None):
        if any(entry.slot in earlier for entry in entries_of(later)):
            raise RefusedError(
                f"“{later}”, of {words.day(later.at, year=True)}, has changed the same things since. Undo that first."
            )
    _write(book, earlier)
    change.undone_at = now
    change.save(update_fields=["undone_at"])
    if not book.positions.exists() and not book.changes.filter(undone_at=None).exists():
        Book.objects.filter(pk=book.pk).update(opened_at=None)
    return change


def redo(book: Book, change_id: int, now: datetime) -> BookChange | None:
    """Make an undone change again, dated now."""
    if not (change := book.changes.exclude(undone_at=None).filter(pk=change_id).first()):
        raise NotFoundError(f"“{book}” has no undone change {change_id}.")
    return _record(book, change.summary, change.details, {each.slot: each.after for each in entries_of(change)}, now)


@transaction.atomic
def _record(book: Book, summary: str, details: str, wanted: Wanted, now: datetime) -> BookChange | None:
    stored = Book.objects.select_for_update().get(pk=book.pk)
    rows = [stored, *stored.accounts.all(), *stored.watchlist.all(), *contents_at(stored, now).rows.values()]
    current = {slot: values_of(row) for row in rows if (slot := slot_of(row)) in wanted}
    entries = [RowEdit(slot, current.get(slot), after) for slot, after in wanted.items() if after != current.get(slot)]
    if not entries:
        return None
    if stored.opened_at or any(each.slot.table in ("position", "unpriced") for each in entries):
        _open_by(stored, now)
    _write(stored, _slip_in_before(changes_after(stored, now), entries))
    book.refresh_from_db()
    return book.changes.create(at=now, summary=summary[:300], details=details, entries=as_json(entries))


def _open_by(book: Book, now: datetime) -> None:
    """On a tape set back before a book's first day, that day moves back too: its holdings were assumed anyway."""
    if book.opened_at and book.opened_at <= now:
        return
    if opened := opening_ends(book):
        book.changes.filter(at__gt=now, at__lte=opened).update(at=now)
    book.opened_at = now
    book.save(update_fields=["opened_at"])


def _slip_in_before(later_changes: Iterable[BookChange], entries: list[RowEdit]) -> Wanted:
    """On a tape set back, later changes still stand. Returns what none of them overwrites."""
    lasting = {entry.slot: entry.after for entry in entries}
    for change in reversed(list(later_changes)):
        change.entries = as_json(
            entry._replace(before=lasting.pop(entry.slot))
            if entry.slot in lasting and entry.slot.table in HOLDINGS
            else entry
            for entry in entries_of(change)
        )
        change.save(update_fields=["entries"])
    return lasting


def _write(book: Book, wanted: Wanted) -> None:
    for name, table in TABLES.items():
        slots = {slot: values for slot, values in wanted.items() if slot.table == name}
        if table.key == "id":
            for slot, values in slots.items():
                _update(table.model, slot, values or {})
        elif slots:
            _replace(book, name, slots)


def _update(model: type[Model], slot: RowKey, values: Values) -> None:
    try:
        with transaction.atomic():
            model._default_manager.filter(pk=slot.key).update(**values)
    except IntegrityError:
        raise RefusedError(f"There is already another {slot.table} called “{values['name']}”.") from None


def _replace(book: Book, name: str, wanted: Wanted) -> None:
    """A row that stays keeps its id."""
    rows = TABLES[name].model.objects
    ids = {slot_of(row): row.pk for row in rows.filter(book=book)}
    rows.filter(pk__in=[ids[slot] for slot in wanted if slot in ids]).delete()
    new = {slot: row_from(book, slot, values) for slot, values in wanted.items() if values is not None}
    for slot, row in new.items():
        row.pk = ids.get(slot)
    rows.bulk_create(new.values())
