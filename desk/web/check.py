"""Check: paste prose, and see each sentence's verdict."""

from collections import Counter
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_http_methods

from desk.actions import check
from desk.web.errors import errors_into
from desk.web.frame import frame_of
from research.reports.as_html import HtmlWriter
from research.reports.assembly import as_written
from research.reports.claims import Verdict
from research.reports.judge import Judged


class CheckForm(forms.Form):
    text = forms.CharField(label="Text to check", max_length=check.MAX_TEXT, widget=forms.Textarea({"rows": 8}))
    source = forms.CharField(
        label="The text that it cites",
        required=False,
        max_length=check.MAX_SOURCE,
        widget=forms.Textarea({"rows": 6}),
        help_text="Without it, events are looked for in the desk's own news.",
    )


def _results(sentences: list[Judged]) -> dict[str, Any]:
    counts = Counter(each.verdict for each in sentences)
    return {
        "sentences": [(as_written(each), check.verdict_on(each.text, [each])) for each in sentences],
        "counts": [(verdict, counts[verdict]) for verdict in reversed(Verdict) if counts[verdict]],
        "writer": HtmlWriter(),
    }


@require_http_methods(["GET", "HEAD", "POST"])
def check_page(request: HttpRequest) -> HttpResponse:
    book = frame_of(request).book
    form = CheckForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        with errors_into(form):
            context |= _results(
                check.judged_sentences(check.CheckRequest(**form.cleaned_data, book=book.name if book else None))
            )
    return render(request, "check/page.html", context)


urlpatterns = [path("check/", check_page, name="check")]
