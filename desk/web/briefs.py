"""The Research hub's front page, and briefs."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from desk.actions import briefs
from desk.web.frame import attachment, back, frame_of, is_htmx, page_of
from desk.web.hub import hub_page
from research.books.kept import kept
from research.books.models import Book
from research.briefs.changes import changes_in
from research.briefs.models import Brief
from research.briefs.reading import briefs_of, contents_of
from research.briefs.report import report_of
from research.calls.record import calls_of, track_record, verdict
from research.core.scoring import TrackRecord
from researchers.engine.models import ACTIVE, Run, State


@kept
def _record_of(book: Book, now: datetime, author: str) -> TrackRecord:
    return track_record(calls_of(book, now).filter(author=author), now)


def _reading(request: HttpRequest, brief: Brief) -> dict[str, Any]:
    now, contents = frame_of(request).now, contents_of(brief)
    record = _record_of(brief.book, now, brief.model)
    return {
        "brief": brief,
        "report": report_of(contents, now),
        "changes": changes_in(contents),
        "record": record,
        "verdict": verdict(record),
        "run": Run.objects.with_totals().filter(brief=brief).first(),
        "decisions": brief.decisions.filter(made_at__lte=now),
    }


@hub_page("research/latest.html")
def latest(request: HttpRequest, book: Book) -> dict[str, Any]:
    recent = list(briefs_of(book, frame_of(request).now)[:7])
    writing = book.runs.with_totals().filter(kind="brief", status__in=ACTIVE).first()
    return {"writing": writing, "earlier": recent[1:]} | (_reading(request, recent[0]) if recent else {})


@hub_page("research/briefs.html")
def archive(request: HttpRequest, book: Book) -> dict[str, Any]:
    return {"page": page_of(request, briefs_of(book, frame_of(request).now).prefetch_related("points"), 20)}


@require_safe
def brief_page(request: HttpRequest, pk: int) -> HttpResponse:
    brief = briefs.find_brief(pk)
    frame_of(request).open(brief.book)
    return render(request, "research/brief.html", _reading(request, brief))


@require_safe
def markdown(request: HttpRequest, pk: int) -> HttpResponse:
    name = f"brief-{briefs.find_brief(pk).as_of:%Y-%m-%d}.md"
    return attachment(briefs.brief_markdown(pk), name, "text/markdown; charset=utf-8")


@require_POST
def rate(request: HttpRequest, pk: int) -> HttpResponse:
    briefs.rate_brief(
        briefs.BriefRating(brief=pk, useful={"yes": True, "no": False}.get(request.POST.get("useful", "")))
    )
    return (
        render(request, "research/rating.html", {"brief": briefs.find_brief(pk)}) if is_htmx(request) else back(request)
    )


@require_POST
def write(request: HttpRequest, book_id: int) -> HttpResponse:
    book = get_object_or_404(Book, pk=book_id)
    asked = briefs.BriefRequest(book=book.name, focus=request.POST.get("focus", ""), builtin="builtin" in request.POST)
    return redirect("writing", briefs.request_brief(asked).id)


@require_safe
def writing(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run.objects.with_totals().select_related("book"), pk=pk, kind="brief")
    if run.status == State.DONE and run.brief_id:
        return redirect("brief", run.brief_id)
    if run.book:
        frame_of(request).open(run.book)
    return render(request, "research/writing.html", {"work": run})


urlpatterns = [
    path("research/", latest, name="research"),
    path("research/briefs/", archive, name="briefs"),
    path("research/briefs/<int:pk>/", brief_page, name="brief"),
    path("research/briefs/<int:pk>/markdown/", markdown, name="brief_markdown"),
    path("research/briefs/<int:pk>/rate/", rate, name="rate_brief"),
    path("research/writing/<int:pk>/", writing, name="writing"),
    path("books/<int:book_id>/brief/", write, name="write_brief"),
]
