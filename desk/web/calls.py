"""The hub's Calls tab: is it any good?"""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse

from desk.actions.calls import NewCall, add_call
from desk.web.errors import errors_into
from desk.web.frame import attachment, frame_of, page_of
from desk.web.hub import hub_page
from research.books.kept import kept
from research.books.models import Book
from research.briefs.idea_returns import idea_returns
from research.briefs.models import Idea
from research.calls import charts
from research.calls.doubts import QuestionError
from research.calls.export import calls_csv
from research.calls.models import MAX_DAYS, Call, Status
from research.calls.record import calls_of, records_by, still_open, verdict
from research.core import words
from research.core.scoring import record_of

SHARES = [("new", "the new shares"), ("old", "the old shares")]


class CallForm(forms.Form):
    text = forms.CharField(
        label="Your Call", max_length=200, help_text="Such as “SPY above 600 within 5 days”, or “at 5 days”."
    )
    likely = forms.FloatField(
        label="How likely, in per cent", required=False, min_value=0, max_value=100, help_text="Optional."
    )
    shares = forms.ChoiceField(
        label="The level is in",
        required=False,
        choices=SHARES,
        widget=forms.HiddenInput,
    )
    # It holds the words that were questioned, so that a tick does not carry over to a Call typed afterwards.
    confirm = forms.CharField(label="I mean it", required=False, widget=forms.HiddenInput)

    @property
    def typed(self) -> str:
        return f"{self.data.get('text')}|{self.data.get('likely', '')}"

    def new_call(self, book: Book) -> NewCall:
        likely, confirmed = self.cleaned_data["likely"], self.cleaned_data["confirm"] == self.typed
        if likely and likely < 1 and not confirmed:
            raise QuestionError(f"That says {likely:g}% likely. For {likely:.0%}, write {100 * likely:g}.", "confirm")
        return NewCall(
            book=book.name,
            text=self.cleaned_data["text"],
            probability=likely and likely / 100,
            shares=self.cleaned_data["shares"] or None,
            confirm=confirmed,
        )

    def ask(self, question: QuestionError) -> None:
        field = self.fields[question.field]
        if question.field == "shares":
            field.widget = forms.RadioSelect(choices=SHARES)
        else:
            field.widget = forms.CheckboxInput({"value": self.typed}, check_test=lambda value: False)
        self.add_error(None, question.question)


class CallFilters(forms.Form):
    author = forms.CharField(required=False)
    symbol = forms.CharField(required=False)
    days = forms.IntegerField(required=False, min_value=1, max_value=MAX_DAYS)
    status = forms.ChoiceField(required=False, choices=Status.choices)


def _chosen(request: HttpRequest) -> dict[str, Any]:
    form = CallFilters(request.GET)
    form.is_valid()
    return {name: value for name, value in form.cleaned_data.items() if value}


def _filtered(book: Book, now: datetime, chosen: dict[str, Any]) -> QuerySet[Call]:
    """The status narrows the list only: a record of hits alone would flatter."""
    columns = {"author": "author", "symbol": "instrument__symbol", "days": "days"}
    return calls_of(book, now).filter(**{columns[name]: chosen[name] for name in chosen if name in columns})


@kept
def _totals(book: Book, now: datetime, /, **chosen: Any) -> dict[str, Any]:
    calls = _filtered(book, now, chosen)
    whole, by_author, by_symbol, by_horizon = records_by(calls, now, "book", "author", "instrument__symbol", "days")
    record = whole.get(book.pk) or record_of([])
    return {
        "record": record,
        "verdict": verdict(record),
        "calibration": charts.calibration_chart(calls, now),
        "hits": charts.hits_chart(calls, now),
        "by_author": by_author.items(),
        "by_symbol": sorted(by_symbol.items(), key=lambda pair: -pair[1].count)[:20],
        "by_horizon": by_horizon.items(),
    }


@hub_page("research/calls.html")
def calls_tab(request: HttpRequest, book: Book) -> dict[str, Any] | HttpResponse:
    now, form = frame_of(request).now, CallForm(request.POST or None)
    if form.is_valid():
        with errors_into(form):
            try:
                made = add_call(form.new_call(book))
            except QuestionError as question:
                form.ask(question)
            else:
                chance = words.percent(made.chance, places=0)
                messages.success(request, f"{made.text} is due {words.day(made.due)}. Its chance is {chance}.")
                return redirect(f"{reverse('calls')}?book={book.pk}&author=user")
    chosen = _chosen(request)
    listed = calls = _filtered(book, now, chosen)
    if status := chosen.get("status"):
        listed = (
            calls.filter(still_open(now)) if status == Status.OPEN else calls.filter(status=status, settled_at__lte=now)
        )
    page = page_of(request, listed, 8)
    ideas = (
        Idea.objects.filter(brief__book=book, brief__as_of__lte=now)
        .select_related("instrument", "brief")
        .order_by("-brief__as_of", "pk")
    )
    idea_page = page_of(request, ideas, 20, "ideas")
    return _totals(book, now, **chosen) | {
        "form": form,
        "chosen": chosen,
        "statuses": Status.choices,
        "page": page,
        "cards": charts.call_cards(list(page), now),
        "idea_page": idea_page,
        "ideas": idea_returns(list(idea_page), now),
    }


@hub_page("")
def calls_file(request: HttpRequest, book: Book) -> HttpResponse:
    calls = _filtered(book, frame_of(request).now, _chosen(request)).select_related("source")
    return attachment(calls_csv(calls.iterator(), frame_of(request).now), "calls.csv", "text/csv; charset=utf-8")


urlpatterns = [
    path("research/calls/", calls_tab, name="calls"),
    path("research/calls.csv", calls_file, name="calls_file"),
]
