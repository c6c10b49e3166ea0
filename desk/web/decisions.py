"""Decisions: recording one, tracing it, and correcting it."""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.text import capfirst
from django.views.decorators.http import require_http_methods, require_POST

from desk.actions import decisions
from desk.actions.consult import report_of
from desk.actions.deep import finished_studies
from desk.web.errors import errors_into
from desk.web.frame import frame_of, page_of, user_of
from research.books.models import Book
from research.briefs.models import Brief, Idea
from research.briefs.reading import briefs_of
from research.core import words
from research.core.errors import InputError
from research.core.text import one_line
from research.decisions.models import Decision
from research.decisions.outcomes import outcomes_of
from research.decisions.reading import decisions_of
from research.decisions.trace import trace

BRIEFS_OFFERED = 8


class DecisionForm(forms.Form):
    what = forms.CharField(label="What you decided", max_length=decisions.MAX_WHAT)
    why = forms.CharField(required=False, max_length=decisions.MAX_WHY, widget=forms.Textarea({"rows": 3}))
    symbol = forms.CharField(required=False, max_length=24, help_text="Optional. An Idea brings its own.")
    basis = forms.RegexField(
        r"^(\d{1,18}(:\d{1,18})?|(study|answer):\d{1,18})$", label="It rested on", required=False, widget=forms.Select
    )

    def decision_in(self, book: Book) -> decisions.NewDecision:
        typed = dict(self.cleaned_data)
        brief, _, idea = typed.pop("basis").partition(":")
        if brief in ("study", "answer"):
            return decisions.NewDecision(book=book.name, **typed | {brief: _id(idea)})
        return decisions.NewDecision(book=book.name, brief=_id(brief), idea=_id(idea), **typed)


def _basis_choices(book: Book, now: datetime, asked_for: Brief | None) -> list[Any]:
    """Each value is BRIEF or BRIEF:IDEA."""
    briefs = list(dict.fromkeys([*briefs_of(book, now)[:BRIEFS_OFFERED], *filter(None, [asked_for])]))
    ideas = list(Idea.objects.filter(brief__in=briefs).select_related("instrument"))
    choices: list[Any] = [("", "No brief")]
    for brief in briefs:
        choices.append((str(brief.pk), str(brief)))
        choices += [
            (f"{brief.pk}:{idea.pk}", f"Idea: {idea}, {words.moment(brief.as_of)}")
            for idea in ideas
            if idea.brief_id == brief.pk
        ]
    return choices


def _study_choices(now: datetime, chosen: int | None = None) -> list[tuple[str, str]]:
    studies = finished_studies(now).only("query")
    offered = dict.fromkeys([*studies[:BRIEFS_OFFERED], *studies.filter(pk=chosen or 0)])
    return [(study.key, f"Study: {one_line(study.query, 80)}") for study in offered]


def _answer_choices(request: HttpRequest, now: datetime) -> list[tuple[str, str]]:
    """Conversations are private, so only the answer that led here is offered."""
    if not (pk := _id(request.GET.get("answer", ""))):
        return []
    return [(f"answer:{pk}", f"Answer: {one_line(report_of(pk, user_of(request), now)[0], 80)}")]


def _id(text: str) -> int | None:
    if text and not (text.isdecimal() and len(text) < 19):
        raise InputError("That address names no brief or Idea.")
    return int(text) if text else None


@require_http_methods(["GET", "HEAD", "POST"])
def decision_list(request: HttpRequest, book_id: int) -> HttpResponse:
    book, now = get_object_or_404(Book, pk=book_id), frame_of(request).now
    brief, idea = decisions.basis_of(book, _id(request.GET.get("brief", "")), _id(request.GET.get("idea", "")), now)
    basis = ":".join(str(each.pk) for each in (brief, idea) if each)
    study = _id(request.GET.get("study", ""))
    answers = _answer_choices(request, now)
    basis = f"study:{study}" if study else answers[0][0] if answers else basis
    initial = {"basis": basis, "symbol": request.GET.get("symbol", "")}
    form = DecisionForm(request.POST if request.method == "POST" else None, initial=initial)
    form.fields["basis"].widget.choices = [*_basis_choices(book, now, brief), *_study_choices(now, study), *answers]
    if form.is_valid():
        with errors_into(form):
            made = decisions.record_decision(form.decision_in(book), user_of(request))
            messages.success(request, "The decision is recorded. The book's positions are as they were.")
            return redirect("decision", made.id)
    page = page_of(request, decisions_of(book, now))
    context = {"book": book, "form": form, "idea": idea, "page": page, "outcomes": outcomes_of(page, book, now)}
    return render(request, "handoff/decisions.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def decision(request: HttpRequest, pk: int) -> HttpResponse:
    now = frame_of(request).now
    found = get_object_or_404(Decision, pk=pk, made_at__lte=now)
    basis = ":".join(str(each) for each in (found.brief_id, found.idea_id) if each) or found.report_key
    initial = {"what": found.what, "why": found.why, "symbol": found.instrument, "basis": basis}
    form = DecisionForm(request.POST if request.method == "POST" else None, initial=initial)
    own = {found.report_key: capfirst(found.report_name)} if found.report_key else {}
    reports = dict(_study_choices(found.made_at)) | own
    form.fields["basis"].widget.choices = [*_basis_choices(found.book, found.made_at, found.brief), *reports.items()]
    if form.is_valid():
        with errors_into(form):
            decisions.correct_decision(pk, form.decision_in(found.book), user_of(request))
            messages.success(request, "The decision is corrected. It keeps its date.")
            return redirect("decision", pk)
    traced = trace(found, now)
    context = {"book": frame_of(request).open(found.book), "decision": found, "trace": traced, "form": form}
    return render(request, "handoff/decision.html", context | {"contents": traced.contents})


@require_POST
def remove_decision(request: HttpRequest, pk: int) -> HttpResponse:
    book = get_object_or_404(Decision, pk=pk).book
    decisions.remove_decision(book.name, pk)
    messages.success(request, "The decision is removed.")
    return redirect("decisions", book.pk)


urlpatterns = [
    path("books/<int:book_id>/decisions/", decision_list, name="decisions"),
    path("decisions/<int:pk>/", decision, name="decision"),
    path("decisions/<int:pk>/remove/", remove_decision, name="remove_decision"),
]
