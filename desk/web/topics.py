"""Topics: the day's digest, the notes behind it, and each topic's timeline."""

from datetime import datetime
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from desk.actions import digests
from desk.web.errors import errors_into
from desk.web.frame import frame_of, page_of
from research.core import words
from research.core.text import one_line
from research.notes import reading
from research.notes.folder import has_file, notes_folder
from research.notes.models import Note
from research.notes.search import search
from researchers.digest.models import Following, NewsSource
from researchers.digest.plan import DEFAULT_ZONES, MAX_WINDOW_HOURS
from researchers.engine.models import Run, State

_SEARCH_RESULTS = 30


class TopicsForm(forms.Form):
    topics = forms.CharField(
        required=False,
        max_length=12_000,
        widget=forms.Textarea({"rows": 2, "placeholder": "gold, robotics, semiconductors"}),
        help_text="Separate them with commas, or save it empty to follow none. A note is in its topic's language.",
    )
    source = forms.ChoiceField(label="News from", choices=NewsSource.choices)
    window_hours = forms.FloatField(label="Hours of news", initial=24, max_value=MAX_WINDOW_HOURS)
    timezone = forms.CharField(
        label="Time zone",
        required=False,
        max_length=64,
        help_text="If empty, America/Chicago, or Asia/Shanghai for CLS.",
    )
    daily = forms.BooleanField(label="Once saved, write a digest daily at 09:00", required=False, initial=True)

    def clean_window_hours(self) -> float:
        hours: float = self.cleaned_data["window_hours"]
        if hours <= 0:
            raise forms.ValidationError("This must be more than 0.")
        return hours


@require_http_methods(["GET", "HEAD", "POST"])
def topics(request: HttpRequest) -> HttpResponse:
    form = TopicsForm(request.POST) if request.method == "POST" else TopicsForm(initial=_last_chosen())
    if form.is_valid():
        with errors_into(form):
            if "save" in request.POST:
                saved = digests.follow_topics(digests.FollowRequest(**form.cleaned_data))
                messages.success(request, "Your topics are saved." if saved.topics else "You follow no topic now.")
            else:
                digests.request_digest(digests.DigestRequest(**form.cleaned_data))
            return redirect("topics")
    now, following = frame_of(request).now, digests.followed_topics()
    latest = reading.digests(now).first()
    context = {
        "form": form,
        "following": following,
        "run": _run_to_show(now),
        "reading": latest and reading.read(latest, now),
        "topics": reading.topic_summaries(following.topics if following else [], now),
        "earlier": reading.digests(now).headings()[1:8],
        "folder": notes_folder(),
    }
    return render(request, "topics/home.html", context)


def _last_chosen() -> dict[str, Any]:
    """The saved topics, or until there are any, those of the last run."""
    saved = Following.objects.values().first()
    chosen = saved or Run.objects.filter(kind="digest").order_by("pk").values_list("params", flat=True).last()
    if not chosen:
        return {}
    # A zone that only followed from the source is left empty, so that it follows a change of source too.
    zone = "" if not saved and chosen["timezone"] == DEFAULT_ZONES[chosen["source"]] else chosen["timezone"]
    shown = {"topics": ", ".join(chosen["topics"]), "window_hours": f"{chosen['window_hours']:g}", "timezone": zone}
    return {**chosen, **shown}


def _run_to_show(now: datetime) -> Run | None:
    """The last run, unless its digest speaks for it."""
    run = Run.objects.filter(kind="digest").with_totals().order_by("pk").last()
    if run is None or run.status != State.DONE:
        return run
    return run if run.result["status"] == "skipped" and datetime.fromisoformat(run.params["now"]) <= now else None


@require_safe
def note(request: HttpRequest, pk: int) -> HttpResponse:
    now = frame_of(request).now
    found = reading.find_note(pk, now)
    series = Note.objects.known(now).filter(kind=found.kind, topic=found.topic).headings()
    context = {
        "reading": reading.read(found, now),
        "previous": series.filter(as_of__lt=found.as_of).first(),
        "next": series.filter(as_of__gt=found.as_of).last(),
        "has_file": has_file(found),
    }
    return render(request, "topics/note.html", context)


@require_safe
def timeline(request: HttpRequest) -> HttpResponse:
    """One topic's notes, or with no topic the digests."""
    now, topic = frame_of(request).now, one_line(request.GET.get("topic", ""), 1000)
    notes = Note.objects.on(topic).known(now) if topic else reading.digests(now)
    return render(request, "topics/timeline.html", {"topic": topic, "page": page_of(request, notes.headings(), 30)})


@require_safe
def search_notes(request: HttpRequest) -> HttpResponse:
    query = one_line(request.GET.get("q", ""), 200)
    context = {"query": query, "hits": search(query, frame_of(request).now, _SEARCH_RESULTS), "most": _SEARCH_RESULTS}
    return render(request, "topics/search.html", context)


@require_POST
def delete_note(request: HttpRequest, pk: int) -> HttpResponse:
    return _deleted(request, "The note is deleted.", digests.delete_note(pk))


@require_POST
def delete_topic(request: HttpRequest) -> HttpResponse:
    edited = digests.delete_topic(request.POST.get("topic", ""))
    return _deleted(request, "The topic and its notes are deleted.", edited)


def _deleted(request: HttpRequest, said: str, edited: list[Path]) -> HttpResponse:
    names = words.listed(str(path.relative_to(notes_folder())) for path in edited)
    messages.success(request, f"{said} What you edited stays in the notes folder: {names}." if edited else said)
    return redirect("topics")


urlpatterns = [
    path("topics/delete/", delete_topic, name="delete_topic"),
    path("topics/notes/<int:pk>/delete/", delete_note, name="delete_topic_note"),
    path("topics/", topics, name="topics"),
    path("topics/notes/<int:pk>/", note, name="topic_note"),
    path("topics/timeline/", timeline, name="topic_timeline"),
    path("topics/search/", search_notes, name="topic_search"),
]
