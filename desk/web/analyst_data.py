"""Where the ratings come from: syncing, and the user's own files."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST

from desk.actions import analysts as actions
from desk.jobs.analysts import KIND
from desk.jobs.models import Job
from desk.web.errors import errors_into
from desk.web.frame import back, frame_of
from research.analysts import reading, standings, sync
from research.analysts.files import MOST_BYTES
from research.analysts.models import FILE, Report
from research.core import words
from research.core.symbols import split_symbols
from research.core.text import storable
from researchers.engine.models import State

_STALE_AFTER = timedelta(hours=20)
_ORIGINS = {"tape": "The tape", "yahoo": "Yahoo Finance", "eastmoney": "Eastmoney"}


class RatingsImportForm(forms.Form):
    file = forms.FileField(
        label="Ratings, as CSV or xlsx",
        help_text="It needs columns for the date, the symbol, the rating, and the analyst or the firm.",
    )
    dates = forms.ChoiceField(
        label="A date like 01/02/2024 is",
        required=False,
        choices=[("", "As the other dates show"), ("day-first", "1 February"), ("month-first", "January 2")],
    )


class SyncForm(forms.Form):
    symbols = forms.CharField(label="Also follow", required=False, max_length=2000, help_text="Such as MSFT, 600519.")
    a_shares_since = forms.DateField(
        label="Every A-share report since",
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text="From Eastmoney. A year covers thousands of stocks, and their prices can take hours.",
    )


def freshness(now: datetime) -> dict[str, Any]:
    """For `analysts/freshness.html`."""
    job, synced_at = Job.objects.filter(kind=KIND).order_by("pk").last(), standings.board().synced_at
    return {
        "work": job if job and job.status not in (State.DONE, State.CANCELLED) else None,
        "synced_at": synced_at,
        "behind": now - synced_at > _STALE_AFTER if synced_at else Report.objects.exists(),
        "failures": sync.failures(),
    }


@require_http_methods(["GET", "HEAD", "POST"])
def data(request: HttpRequest) -> HttpResponse:
    posted = request.POST.get("form")
    upload = RatingsImportForm(request.POST, request.FILES) if posted == "import" else RatingsImportForm()
    follow = SyncForm(request.POST) if posted == "sync" else SyncForm()
    if upload.is_valid():
        with errors_into(upload):
            file, dates = upload.cleaned_data["file"], upload.cleaned_data["dates"] or None
            _tell(request, actions.import_ratings(file.read(MOST_BYTES + 1), file.name, dates, queue=True))
            return redirect("analysts_data")
    if follow.is_valid():
        with errors_into(follow):
            symbols, since = split_symbols(follow.cleaned_data["symbols"]), follow.cleaned_data["a_shares_since"]
            actions.queue_sync(actions.SyncRequest(symbols=symbols, a_shares_since=since))
            return back(request, "analysts_data")
    now = frame_of(request).now
    origins = [
        row | {"label": row["file_name"] if row["source"] == FILE else _ORIGINS.get(row["source"], row["source"])}
        for row in reading.origins(now)
    ]
    context = {
        "upload": upload,
        "follow": follow,
        "origins": origins,
        "unknown": list(reading.unknown_ratings(now).items())[:50],
        "unpriced": standings.board().unpriced,
    }
    return render(request, "analysts/data.html", context | freshness(now))


def _tell(request: HttpRequest, result: actions.SyncOut) -> None:
    counts = f"{words.count(result.added, 'report')} added, {result.updated:,} updated, {result.unchanged:,} unchanged."
    messages.success(request, counts)
    if result.skipped:
        messages.warning(request, " ".join(result.skipped))


@require_POST
def remove(request: HttpRequest) -> HttpResponse:
    removed = actions.remove_import(storable(request.POST.get("file_name", "")))
    messages.success(request, f"Removed {words.count(removed, 'report')}. Any that another file also holds are kept.")
    return redirect("analysts_data")


urlpatterns = [
    path("analysts/data/", data, name="analysts_data"),
    path("analysts/data/remove/", remove, name="analysts_remove"),
]
