"""Each book's timetable: its own hours where it has them, and otherwise the desk's."""

from zoneinfo import ZoneInfo

from desk.jobs.models import BookHours, ScheduleSwitch
from desk.jobs.slots import Timetable
from research.books.markets import markets_of
from research.books.models import Book
from research.core import zones
from research.core.calendar import US, calendar_for


def desk_switch() -> ScheduleSwitch:
    return ScheduleSwitch.objects.first() or ScheduleSwitch()


def timetable(switch: ScheduleSwitch, own: BookHours, market: str = US) -> Timetable:
    return Timetable(
        calendar=calendar_for(own.market or market),
        zone=ZoneInfo(own.zone) if own.zone else zones.owners,
        morning=own.morning or switch.morning,
        midday=own.midday or switch.midday,
    )


def own_hours(book: Book) -> BookHours:
    return getattr(book, "hours", None) or BookHours(book=book)


def timetables(switch: ScheduleSwitch) -> dict[Book, Timetable]:
    """Of the books that hold or watch a name."""
    books = list(Book.objects.select_related("hours"))
    markets = markets_of(books)
    return {book: timetable(switch, own_hours(book), markets[book.pk][0]) for book in books if book.pk in markets}
