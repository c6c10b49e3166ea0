"""A book's calendar: earnings, macro releases, corporate actions, Call due dates and market holidays."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from hashlib import sha256

from research.books.models import Book
from research.books.valuation import Valuation
from research.calls.models import Exclusion, author_label
from research.calls.record import calls_of
from research.core import words
from research.core.calendar import US, calendar_for
from research.core.clock import end_of
from research.feed.models import Item
from research.feed.reading import coming, due_in_words, scheduled
from research.market.notices import actions_ahead, actions_between, consequence, title


@dataclass(frozen=True)
class Appointment:
    key: str
    day: date
    at: datetime | None  # None: no hour is known, or it lasts all day.
    kind: str
    title: str
    detail: str = ""
    item: Item | None = None


def agenda(book: Book, first: date, last: date, now: datetime) -> list[Appointment]:
    instruments = book.instruments()
    found = [
        Appointment(
            item.key,
            words.local_day(item.at),
            item.at if words.has_hour(item.at) else None,
            item.get_kind_display(),
            item.title,
            item.summary,
            item,
        )
        for item in scheduled(instruments, end_of(first - timedelta(days=2)), end_of(last + timedelta(days=1)))
        if first <= words.local_day(item.at) <= last
    ]
    found += [
        Appointment(f"action:{each.pk}", each.day, None, each.get_kind_display(), title(each), consequence(each))
        for each in actions_between(instruments, first, last, now)
    ]
    found += [
        Appointment(
            f"call:{call.pk}",
            words.today(call.due_at),
            call.due_at,
            "Call due",
            str(call),
            f"{author_label(call.author)}, {call.status_at(now)}",
        )
        for call in calls_of(book, now).filter(due__range=(first, last)).exclude(excluded=Exclusion.REPEAT)
    ]
    markets = {US: calendar_for()} | {each.calendar_code: each.calendar for each in instruments if each.is_company}
    for code, calendar in sorted(markets.items()):
        market = "US markets" if code == US else f"{calendar.zone.key.rpartition('/')[2].replace('_', ' ')} market"
        for day in (first + timedelta(days=offset) for offset in range((last - first).days + 1)):
            if day.weekday() < 5 and not calendar.is_session(day):
                found.append(Appointment(f"closed:{code}:{day}", day, None, "Holiday", f"{market} closed"))
            elif calendar.is_session(day) and calendar.is_half_day(day):
                at = calendar.close_at(day)
                found.append(
                    Appointment(f"half:{code}:{day}", words.today(at), at, "Holiday", f"{market}: early close")
                )
    return sorted(found, key=lambda each: (each.day, each.at is not None, each.at or now, each.title))


def days_ahead(valuation: Valuation, sessions: int) -> list[str]:
    """Earnings, macro releases and corporate actions of the book's next few sessions, a line each."""
    names, now = [each.instrument for each in valuation.histories.values()], valuation.now
    lines = [(item.at, due_in_words(item)) for item in coming(names, now, sessions, valuation.calendar)]
    return [line for _, line in sorted(lines + actions_ahead(names, now, sessions, valuation.calendar))]


def as_icalendar(name: str, appointments: list[Appointment], now: datetime) -> bytes:
    import icalendar

    calendar = icalendar.Calendar()
    for field, value in {"prodid": "-//Research Desk//EN", "version": "2.0", "x-wr-calname": name}.items():
        calendar.add(field, value)
    for each in appointments:
        event = icalendar.Event()
        event.add("uid", f"{sha256(each.key.encode()).hexdigest()[:32]}@research-desk")
        event.add("dtstamp", now)
        event.add("dtstart", each.at or each.day)
        event.add("summary", f"Call due: {each.title}" if each.key.startswith("call:") else each.title)
        if each.detail:
            event.add("description", each.detail)
        if each.item and each.item.url:
            event.add("url", each.item.url)
        calendar.add_component(event)
    written: bytes = calendar.to_ical()
    return written
