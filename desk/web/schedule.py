"""Settings › Schedule: the switch, the desk's time zone, and each book's hours."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from desk.actions.schedule import ScheduleChange, schedule_state, set_schedule
from desk.jobs.hours import desk_switch, own_hours, timetables
from desk.jobs.schedule import scheduled_runs
from desk.jobs.slots import AUTOMATIC, OFF, BriefSlot, Timetable
from desk.web.errors import errors_into
from desk.web.frame import back, frame_of, require_staff
from research.books.markets import markets_of
from research.books.models import Book
from research.core import zones
from research.core.calendar import calendar_for

_KINDS = ("morning", "midday")


def _time_field(label: str, automatic: str) -> forms.TimeField:
    widget = forms.TimeInput({"type": "time"})
    return forms.TimeField(label=label, required=False, widget=widget, help_text=f"If empty, {automatic}.")


class HoursForm(forms.Form):
    zone = forms.CharField(label="Time zone", max_length=64, widget=forms.TextInput({"list": "zones"}))
    morning_on = forms.BooleanField(label="Morning brief", required=False)
    morning = _time_field("Morning time", "45 minutes before the market opens")
    midday_on = forms.BooleanField(label="Midday brief", required=False)
    midday = _time_field("Midday time", "3½ hours after it opens")

    def hours(self) -> dict[str, str]:
        chosen: dict[str, str] = {name: self.cleaned_data[name] for name in ("zone", "market") if name in self.fields}
        for kind in _KINDS:
            at = self.cleaned_data[kind]
            chosen[kind] = OFF if not self.cleaned_data[f"{kind}_on"] else f"{at:%H:%M}" if at else AUTOMATIC
        return chosen


def _initial(zone: str, *hours: str) -> dict[str, Any]:
    initial: dict[str, Any] = {"zone": zone}
    for kind, hour in zip(_KINDS, hours, strict=True):
        initial |= {f"{kind}_on": hour != OFF, kind: "" if hour in (OFF, AUTOMATIC) else hour}
    return initial


def _market_name(code: str) -> str:
    return f"{calendar_for(code).zone.key.rpartition('/')[2].replace('_', ' ')} ({code})"


@dataclass
class BookRow:
    book: Book
    form: HoursForm
    market: str
    opens: datetime
    slots: list[BriefSlot]
    is_own: bool


def _book_row(request: HttpRequest, book: Book, table: Timetable, markets: list[str]) -> BookRow:
    own, prefix = own_hours(book), f"book-{book.pk}"
    initial = _initial(own.zone, table.morning, table.midday) | {"market": own.market}
    form = HoursForm(request.POST if request.POST.get("save") == prefix else None, prefix=prefix, initial=initial)
    form.fields["zone"].required = False
    form.fields["zone"].help_text = "Of these two times. If empty, the desk's."
    codes = dict.fromkeys([*markets, table.calendar.code])
    if len(codes) > 1:
        choices = [("", "Where most of its names trade"), *((code, _market_name(code)) for code in codes)]
        form.fields["market"] = forms.ChoiceField(label="Trading days of", choices=choices, required=False)
    now = frame_of(request).now
    session = table.calendar.shift(table.calendar.next_to_close(now), int(table.calendar.is_open(now)))
    return BookRow(
        book=book,
        form=form,
        market=_market_name(table.calendar.code),
        opens=table.calendar.open_at(session),
        slots=table.slots_on(session),
        is_own=any((own.morning, own.midday, own.zone, own.market)),
    )


def schedule_page(request: HttpRequest) -> HttpResponse:
    require_staff(request)
    state, tables = schedule_state(), timetables(desk_switch())
    markets = markets_of(tables)
    rows = [_book_row(request, book, table, markets[book.pk]) for book, table in tables.items()]
    posted = request.POST if request.POST.get("save") == "desk" else None
    desk_form = HoursForm(posted, initial=_initial(state.zone, state.morning, state.midday))
    desk_form.fields["zone"].help_text = "Of every page and message, and of the times below."
    for name, form in [(None, desk_form), *((row.book.name, row.form) for row in rows)]:
        if form.is_valid():
            with errors_into(form):
                set_schedule(ScheduleChange.model_validate(form.hours() | {"book": name, "by": str(request.user)}))
                messages.success(request, f"The hours of {name or 'the desk'} are saved.")
                return redirect("schedule")
    recent = scheduled_runs().select_related("book", "brief").order_by("-pk")[:6]
    context = {"schedule": state, "form": desk_form, "rows": rows, "zones": zones.zone_names(), "runs": list(recent)}
    return render(request, "schedule/page.html", context)


@require_POST
def follow_the_desk(request: HttpRequest) -> HttpResponse:
    require_staff(request)
    name = request.POST.get("name", "")
    set_schedule(ScheduleChange(book=name, morning="", midday="", zone="", market="", by=str(request.user)))
    messages.success(request, f"{name} follows the desk's hours.")
    return redirect("schedule")


@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    require_staff(request)
    state = set_schedule(ScheduleChange.model_validate({"on": request.POST.get("on", ""), "by": str(request.user)}))
    messages.success(request, f"The schedule is on. {state.summary}." if state.on else "The schedule is off.")
    return back(request, reverse("schedule"))


urlpatterns = [
    path("researcher/settings/hours/", schedule_page, name="schedule"),
    path("researcher/settings/hours/follow/", follow_the_desk, name="follow_desk_hours"),
    path("researcher/settings/schedule/", switch, name="schedule_switch"),
]
