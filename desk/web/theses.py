"""Theses: a book's at a glance, and writing one."""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from desk.actions import theses
from desk.web import weekly
from desk.web.errors import errors_into
from desk.web.frame import back, frame_of, page_of
from research.books.kept import names_of, valued
from research.books.models import Book
from research.facts import Facts
from research.market.instruments import stored_instrument
from research.market.models import Instrument
from research.theses.editing import LONGEST_WHY
from research.theses.standing import present_standings, standings, versions_of
from research.theses.suggestions import suggestions_for

THESES_SHOWN, VERSIONS_SHOWN = 20, 50


class ThesisForm(forms.Form):
    why = forms.CharField(label="Why you hold or watch it", max_length=LONGEST_WHY, widget=forms.Textarea({"rows": 3}))
    breaks_if = forms.CharField(
        label="It breaks if",
        required=False,
        widget=forms.Textarea({"rows": 8}),
        help_text="One test a line, in plain English: “revenue growth under 20%”, “close under 90”, "
        "“more than 25% of the book”, “news: export ban to China”.",
    )


def symbol_context(book: Book | None, instrument: Instrument, now: datetime) -> dict[str, Any]:
    if not book or instrument not in names_of(book, now):
        return {}
    return {"is_followed": True, "standing": next(iter(standings(book, now, instrument)), None)}


@require_safe
def thesis_list(request: HttpRequest, book_id: int) -> HttpResponse:
    book = frame_of(request).open(get_object_or_404(Book, pk=book_id))
    now = frame_of(request).now
    found = present_standings(book, now)
    without = sorted({each.symbol for each in names_of(book, now)} - {each.symbol for each in found})
    pages = {"page": page_of(request, found, THESES_SHOWN), "without": page_of(request, without, 60, "without")}
    return render(request, "theses/list.html", {"book": book} | pages)


@require_http_methods(["GET", "HEAD", "POST"])
def thesis_page(request: HttpRequest, book_id: int, symbol: str) -> HttpResponse:
    book, instrument = frame_of(request).open(get_object_or_404(Book, pk=book_id)), stored_instrument(symbol)
    now = frame_of(request).now
    standing = next(iter(standings(book, now, instrument)), None)
    typed = [each.test.text for each in standing.tests] if standing else []
    initial = {"why": standing.thesis.why if standing else "", "breaks_if": "\n".join(typed)}
    form = ThesisForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with errors_into(form):
            lines = [*form.cleaned_data["breaks_if"].splitlines(), *request.POST.getlist("offered")]
            tests, why = list(filter(str.strip, lines)), form.cleaned_data["why"]
            theses.set_thesis(theses.NewThesis(book=book.name, symbol=symbol, why=why, breaks_if=tests))
            messages.success(request, "Saved. Check that each test was understood as you meant it.")
            return redirect("thesis", book.pk, instrument.symbol)
    facts = Facts(now, book)
    facts.kept("valuation", lambda: valued(book, now))
    context = {
        "book": book,
        "instrument": instrument,
        "standing": standing,
        "form": form,
        "offered": [each for each in suggestions_for(instrument.symbol, facts) if each.text not in typed],
        "ticked": request.POST.getlist("offered"),
        "versions": versions_of(book, now)
        .filter(instrument=instrument)
        .prefetch_related("listed__test")[:VERSIONS_SHOWN],
    }
    return render(request, "theses/thesis.html", context)


@require_POST
def clear_thesis(request: HttpRequest, book_id: int, symbol: str) -> HttpResponse:
    theses.clear_thesis(theses.WhichThesis(book=get_object_or_404(Book, pk=book_id).name, symbol=symbol))
    messages.success(request, "Cleared. Its versions are kept.")
    return redirect("thesis", book_id, symbol)


@require_POST
def judge_test(request: HttpRequest, book_id: int, symbol: str) -> HttpResponse:
    named = {"book": get_object_or_404(Book, pk=book_id).name, "symbol": symbol}
    theses.rule_on(theses.NewRuling.model_validate(request.POST.dict() | named))
    return back(request)


urlpatterns = [
    path("books/<int:book_id>/theses/", thesis_list, name="theses"),
    path("books/<int:book_id>/theses/<symbol>/", thesis_page, name="thesis"),
    path("books/<int:book_id>/theses/<symbol>/clear/", clear_thesis, name="clear_thesis"),
    path("books/<int:book_id>/theses/<symbol>/judge/", judge_test, name="judge_test"),
    *weekly.urlpatterns,
]
