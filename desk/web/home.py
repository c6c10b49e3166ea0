"""The Desk: what needs me today?"""

from datetime import datetime

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from desk.actions import replay
from desk.actions.delivery import undelivered_count
from desk.actions.schedule import schedule_state
from desk.actions.settings import show_budget
from desk.jobs.models import Job
from desk.web import stories
from desk.web.frame import frame_of, page_of
from desk.web.review import against_benchmark
from research.books.kept import kept, valued
from research.books.models import Book
from research.briefs.needs_you import RECENT, needs_you
from research.briefs.reading import briefs_of
from research.calls.agenda import days_ahead
from research.calls.models import Call
from research.calls.record import running, settled_between
from research.market.history import History, histories
from research.market.models import Instrument
from researchers.engine.models import State

SPARKLINE = 30


@require_safe
def desk(request: HttpRequest) -> HttpResponse:
    book, now = frame_of(request).book, frame_of(request).now
    if book is None:
        return redirect("new_book")
    valuation, brief = valued(book, now), briefs_of(book, now).first()
    last_run = book.runs.filter(kind="brief").order_by("pk").last()
    needs_attention = last_run and last_run.status not in (State.DONE, State.CANCELLED)
    page, watched = page_of(request, valuation.lines), page_of(request, valuation.watched, 25, "watched")
    shown = [each.instrument.symbol for each in (*(line.history for line in page), *watched)]
    context = {
        "book": book,
        "recent": _recent_closes(book, now, *shown),
        "valuation": valuation,
        "page": page,
        "watched": watched,
        "stories": stories.for_the_desk(valuation),
        "brief": brief,
        "top": needs_you(book, brief, now),
        "run": book.runs.with_totals().get(pk=last_run.pk) if last_run and needs_attention else None,
        "calls": [*settled_between(book, now - RECENT, now)[:3], *_soonest_calls(book, now)],
        "coming": days_ahead(valuation, 5)[:6],
        "schedule": schedule_state(book),
        "undelivered": undelivered_count(),
        "budget": show_budget(),
    }
    return render(request, "desk.html", context | against_benchmark(book, now))


@kept
def _recent_closes(book: Book, now: datetime, *symbols: str) -> dict[str, History]:
    return histories(Instrument.objects.filter(symbol__in=symbols), now, SPARKLINE)


@kept
def _soonest_calls(book: Book, now: datetime) -> list[Call]:
    return list(running(book, now)[:6])


@require_POST
def switch_book(request: HttpRequest) -> HttpResponse:
    return redirect(reverse("desk") + frame_of(request).book_query)


@require_POST
def next_session(request: HttpRequest) -> HttpResponse:
    return redirect("next_session_progress", replay.next_session())


@require_safe
def next_session_progress(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, kind="next_session")
    if job.status == State.DONE:
        return redirect("desk")
    return render(request, "progress.html", {"work": job, "heading": "Moving to the next session"})


urlpatterns = [
    path("", desk, name="desk"),
    path("books/switch/", switch_book, name="switch_book"),
    path("next-session/", next_session, name="next_session"),
    path("next-session/<int:pk>/", next_session_progress, name="next_session_progress"),
]
