"""The state card."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from desk.actions import handoff
from desk.actions.briefs import BriefRequest, request_brief
from desk.actions.settings import show_budget
from desk.web.frame import page_of
from research.books.models import Book
from research.briefs.reading import contents_of
from research.briefs.report import report_of
from research.calls.models import BUILTIN
from research.decisions.markdown import RAW_NEWS
from research.decisions.outcomes import outcomes_of


@require_safe
def state_card(request: HttpRequest, book_id: int) -> HttpResponse:
    book = get_object_or_404(Book, pk=book_id)
    card, run = handoff.card_of(book), handoff.unwritten_run(book)
    context = {
        "book": book,
        "card": card,
        "outcomes": outcomes_of(card.decisions, book, card.valuation.now),
        "valuation": card.valuation,
        "page": page_of(request, card.valuation.lines),
        "brief": card.brief,
        "report": report_of(contents_of(card.brief), card.valuation.now) if card.brief else None,
        "writing": book.runs.with_totals().get(pk=run.pk) if run and run.is_active else None,
        "offer_builtin": show_budget().is_spent or (run and not run.is_active and run.model != BUILTIN),
        "raw_news": RAW_NEWS,
    }
    return render(request, "handoff/state_card.html", context)


@require_safe
def state_card_markdown(request: HttpRequest, book_id: int) -> HttpResponse:
    text = handoff.state_card_markdown(get_object_or_404(Book, pk=book_id).name)
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


@require_safe
def state_card_json(request: HttpRequest, book_id: int) -> HttpResponse:
    card = handoff.show_state_card(get_object_or_404(Book, pk=book_id).name)
    return HttpResponse(card.model_dump_json(indent=2), content_type="application/json")


@require_POST
def plan(request: HttpRequest, book_id: int) -> HttpResponse:
    request_brief(BriefRequest(book=get_object_or_404(Book, pk=book_id).name, builtin="builtin" in request.POST))
    return redirect("state_card", book_id)


urlpatterns = [
    path("books/<int:book_id>/state-card/", state_card, name="state_card"),
    path("books/<int:book_id>/state-card/markdown/", state_card_markdown, name="state_card_markdown"),
    path("books/<int:book_id>/state-card/json/", state_card_json, name="state_card_json"),
    path("books/<int:book_id>/plan/", plan, name="plan_book"),
]
