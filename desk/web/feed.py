"""The hub's Feed, Calendar and Pins tabs."""

from datetime import timedelta
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from desk.actions import pins
from desk.web.errors import errors_into
from desk.web.frame import attachment, back, frame_of, is_htmx, page_of
from desk.web.hub import hub_page
from research.books.kept import names_of, valued
from research.books.models import Book
from research.briefs.pins import MAX_QUESTION, open_pins
from research.calls.agenda import agenda, as_icalendar
from research.core import words, zones
from research.core.clock import end_of
from research.core.symbols import BROAD_MARKET, normalise_or_none
from research.feed.browse import browse, entries_of, without_comment
from research.feed.models import Item, ItemQuerySet, Kind
from research.market.models import Instrument
from research.sync.gaps import gaps_of

PAGE = 50
CALENDAR_SPAN, FILE_SPAN = timedelta(days=27), timedelta(days=180)


def _day_field(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class FeedFilters(forms.Form):
    q = forms.CharField(label="Words", required=False, max_length=200, widget=forms.SearchInput())
    symbol = forms.CharField(required=False, max_length=24)
    about = forms.ChoiceField(required=False, choices=[("", "The book"), ("all", "Everything")])
    kind = forms.ChoiceField(required=False, choices=[("", "Every kind"), *Kind.choices])
    until = _day_field("Up to")
    comment = forms.BooleanField(label="With opinion and lists", required=False)


class CalendarStart(forms.Form):
    start = _day_field("From")


class PinForm(forms.Form):
    question = forms.CharField(label="A question for the next brief", max_length=MAX_QUESTION)


def feed_rows(request: HttpRequest, wanted: ItemQuerySet, page: list[Item]) -> dict[str, Any]:
    """The context that `research/items.html` needs, for a page of the wanted items."""
    book, now = frame_of(request).book, frame_of(request).now
    pinned = dict(open_pins(book, now).values_list("item_id", "pk")) if book else {}
    return {"entries": entries_of(page, wanted, now), "pinned": pinned}


@hub_page("research/feed.html")
def feed(request: HttpRequest, book: Book) -> dict[str, Any]:
    now, form = frame_of(request).now, FeedFilters(request.GET)
    form.is_valid()
    symbol, about, kind, query = (form.cleaned_data.get(name, "") for name in ("symbol", "about", "kind", "q"))
    until, scope = form.cleaned_data.get("until"), None
    if symbol:
        scope = list(Instrument.objects.filter(symbol=normalise_or_none(symbol)))
    elif not about:
        scope = [*names_of(book, now), *Instrument.objects.filter(symbol=BROAD_MARKET)]
    cutoff = min(now, end_of(until, zones.owners)) if until and until < words.today(now) else now
    wanted, comment = browse(cutoff, scope, kind, query, macro=not symbol), form.cleaned_data.get("comment")
    items = wanted = wanted if comment or query else without_comment(wanted)
    after = request.GET.get("after", "")
    if last := after.isdecimal() and Item.objects.filter(pk=after).first():
        items = items.filter(at__lte=last.at).exclude(at=last.at, pk__gte=last.pk)
    found, filtered = list(items[: PAGE + 1]), any((symbol, about, kind, query, until, comment))
    gaps = [] if found or filtered else gaps_of(valued(book, now), now - timedelta(days=1))
    older = found[PAGE - 1].pk if len(found) > PAGE else None
    return {"form": form, "older": older, "filtered": filtered, "gaps": gaps} | feed_rows(request, wanted, found[:PAGE])


@hub_page("research/calendar.html")
def calendar(request: HttpRequest, book: Book) -> dict[str, Any]:
    now, form = frame_of(request).now, CalendarStart(request.GET)
    today = words.today(now)
    first = (form.cleaned_data["start"] if form.is_valid() else None) or today
    first = min(max(first, today - timedelta(days=3650)), today + timedelta(days=1460))
    last = first + CALENDAR_SPAN
    return {
        "appointments": agenda(book, first, last, now),
        "macro_is_published": Item.objects.filter(kind=Kind.MACRO, at__date__gte=last).exists(),
        "pinned": dict(open_pins(book, now).values_list("item_id", "pk")),
        "days": {"today": today, "first": first, "last": last},
        "earlier": first - CALENDAR_SPAN - timedelta(days=1),
        "later": last + timedelta(days=1),
    }


@hub_page("")
def calendar_file(request: HttpRequest, book: Book) -> HttpResponse:
    now = frame_of(request).now
    appointments = agenda(book, now.date() - timedelta(days=7), now.date() + FILE_SPAN, now)
    return attachment(as_icalendar(book.name, appointments, now), "research-desk.ics", "text/calendar; charset=utf-8")


@hub_page("research/pins.html")
def pins_tab(request: HttpRequest, book: Book) -> dict[str, Any] | HttpResponse:
    now, form = frame_of(request).now, PinForm(request.POST or None)
    if form.is_valid():
        with errors_into(form):
            pins.pin(pins.NewPin(book=book.name, question=form.cleaned_data["question"]))
            return redirect(f"{reverse('pins')}?book={book.pk}")
    waiting = open_pins(book, now)
    closed = book.pins.filter(created_at__lte=now).exclude(pk__in=waiting.values("pk")).order_by("-pk")
    page = page_of(request, closed.select_related("item").prefetch_related("answers"), 20)
    return {"form": form, "waiting": waiting, "page": page}


@require_POST
def toggle_pin(request: HttpRequest, book_id: int) -> HttpResponse:
    """Takes `item` to pin, or `pin` to remove."""
    book = get_object_or_404(Book, pk=book_id)
    item, pin = (int(text) if (text := request.POST.get(name, "")).isdecimal() else None for name in ("item", "pin"))
    if pin:
        pins.unpin(book.name, pin)
    made = None if pin else pins.pin(pins.NewPin(book=book.name, item=item)).id
    return (
        render(request, "research/pin_button.html", {"book": book, "item_id": item, "pin": made})
        if is_htmx(request)
        else back(request)
    )


urlpatterns = [
    path("research/feed/", feed, name="feed"),
    path("research/calendar/", calendar, name="calendar"),
    path("research/calendar.ics", calendar_file, name="calendar_file"),
    path("research/pins/", pins_tab, name="pins"),
    path("books/<int:book_id>/pin/", toggle_pin, name="toggle_pin"),
]
