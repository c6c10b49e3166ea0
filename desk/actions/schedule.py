"""Read and change the schedule: its switch, the desk's time zone, and the hours of each book's briefs."""

from datetime import datetime, time
from typing import Annotated

from django.db import transaction
from pydantic import AfterValidator, Field

from desk.jobs import schedule
from desk.jobs.hours import desk_switch, own_hours, timetable, timetables
from desk.jobs.leases import workers_are_alive
from desk.jobs.models import BookHours, ScheduleSwitch
from desk.jobs.slots import AUTOMATIC, OFF, BriefSlot, Timetable
from research.books.edit import find_book
from research.books.markets import markets_of
from research.books.models import Book
from research.core import words, zones
from research.core.errors import InputError
from research.core.shapes import Shape
from research.market.clock import desk_state, market_now, set_zone


def _hour(text: str) -> str:
    if text.lower() in ("", AUTOMATIC, OFF):
        return text.lower()
    hours, _, minutes = text.partition(":")
    try:
        if len(minutes) == 2:
            return f"{time(int(hours), int(minutes)):%H:%M}"
    except (ValueError, OverflowError):
        pass
    raise InputError(f"“{text[:20]}” is not a time of day. Write it like 07:30 or 16:00, or “off”, or “auto”.")


Hour = Annotated[str, AfterValidator(_hour)]


class ScheduleChange(Shape):
    """What is None stays as it is. For a book, an empty value goes back to the desk's."""

    on: bool | None = None
    book: str | None = Field(None, description="Whose hours these are. None: the desk's.")
    morning: Hour | None = None
    midday: Hour | None = None
    zone: str | None = None
    market: str | None = Field(None, description="For a book: the exchange whose days it keeps, such as XLON.")
    by: str = Field("", max_length=150)


class BookSchedule(Shape):
    book: str
    market: str = Field(description="The code of the exchange whose trading days it keeps.")
    zone: str
    morning: str = Field(description="HH:MM in `zone`, auto or off.")
    midday: str
    next_run: datetime | None
    next_kind: str | None


class ScheduleState(Shape):
    on: bool
    next_run: datetime | None = Field(description="Market time. None while the schedule is off.")
    next_kind: str | None = Field(description="morning or midday.")
    summary: str = Field(description="“Schedule off”, or the next run in words.")
    on_tape: bool = Field(description="A tape's clock reaches a slot only when it is moved there.")
    workers_alive: bool
    zone: str = Field(description="Of every page and message.")
    morning: str = Field(description="HH:MM in `zone`, auto or off, for each book that has no hours of its own.")
    midday: str
    books: list[BookSchedule]


def schedule_state(book: Book | None = None) -> ScheduleState:
    """The next run is that book's, or with none the soonest of all."""
    state, switch = desk_state(), desk_switch()
    tables = timetables(switch)
    coming = schedule.next_slots(tables or _before_any_book(switch), market_now()) if switch.on else {}
    slots = [slot for owner, slot in coming.items() if book in (None, owner)]
    slot = min(slots, key=lambda each: each.at, default=None)
    nothing = "No brief is due" if switch.on else "Schedule off"
    return ScheduleState(
        on=switch.on,
        next_run=slot.at if slot else None,
        next_kind=slot.kind.value if slot else None,
        summary=f"Next: {slot.kind.label.lower()}, {words.moment(slot.at)}" if slot else nothing,
        on_tape=bool(state.tape_folder),
        workers_alive=workers_are_alive(),
        zone=state.zone,
        morning=switch.morning,
        midday=switch.midday,
        books=[_book_schedule(each, table, coming.get(each)) for each, table in tables.items()],
    )


def _before_any_book(switch: ScheduleSwitch) -> dict[Book, Timetable]:
    """So that a new desk can say when a first book would be briefed."""
    return {Book(pk=0): timetable(switch, BookHours())}


def _book_schedule(book: Book, table: Timetable, slot: BriefSlot | None) -> BookSchedule:
    return BookSchedule(
        book=book.name,
        market=table.calendar.code,
        zone=table.zone.key,
        morning=table.morning,
        midday=table.midday,
        next_run=slot.at if slot else None,
        next_kind=slot.kind.value if slot else None,
    )


def set_schedule(change: ScheduleChange) -> ScheduleState:
    book = find_book(change.book) if change.book is not None else None
    hours = change.model_dump(include={"morning", "midday", "zone", "market"}, exclude_none=True)
    if change.zone:
        hours["zone"] = zones.zone_named(change.zone).key
    if change.market:
        hours["market"] = _market_of(book, change.market.upper())
    with transaction.atomic():
        if hours:
            _set_hours(book, hours, change.by)
        if change.on is not None:
            schedule.set_switch(change.on, change.by)
    return schedule_state(book)


def _market_of(book: Book | None, code: str) -> str:
    if book is None:
        raise InputError("A market belongs to a book. Name the book too.")
    codes = markets_of([book]).get(book.pk, [])
    if code not in (*codes, own_hours(book).market):
        raise InputError(f"{book} has no name on “{code[:20]}”. Its markets: {words.listed(codes) or 'none yet'}.")
    return code


def _set_hours(book: Book | None, hours: dict[str, str], by: str) -> None:
    switch = schedule.start_afresh(by)
    if book:
        own = own_hours(book)
        for name, value in hours.items():
            setattr(own, name, value)
        own.save()
        return
    if "zone" in hours:
        set_zone(zones.zone_named(hours["zone"]))
    switch.morning = hours.get("morning", switch.morning) or AUTOMATIC
    switch.midday = hours.get("midday", switch.midday) or AUTOMATIC
    switch.save()
