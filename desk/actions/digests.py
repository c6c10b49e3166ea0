"""Write and read topic digests, and choose the topics to follow."""

import datetime as dt
from pathlib import Path

from django.db import transaction
from pydantic import Field

from desk.actions.runs import RunOut, run_out
from desk.jobs.queue import enqueue
from research.core.errors import NotFoundError
from research.core.shapes import Shape
from research.market.clock import market_now
from research.notes import folder
from research.notes.models import Note, NoteKind
from research.notes.reading import find_note
from research.notes.search import search
from research.reports.as_json import WarningOut
from researchers.digest.daily import next_slot, zone_of
from researchers.digest.models import Following
from researchers.digest.pipeline import DigestOutcome, run_digest
from researchers.digest.plan import (
    DigestPlan,
    SourceName,
    Topics,
    WindowHours,
    plan_for,
    require_source,
    zone_name,
)
from researchers.digest.plan import DigestRequest as DigestRequest
from researchers.digest.topics import parse_topics
from researchers.engine.models import ACTIVE, Run
from researchers.engine.runs import open_run
from researchers.engine.work import mark_interrupted, perform, raise_unless_done


class DigestOut(DigestOutcome):
    warnings: list[WarningOut] = []  # type: ignore[assignment]
    date: dt.date
    as_of: dt.datetime
    topics: list[str]
    run: int


class FollowRequest(Shape):
    topics: Topics = Field("", description="Comma-separated. Empty follows nothing.")
    source: SourceName = "feed"
    window_hours: WindowHours = 24
    timezone: str = Field("", description="Empty: America/Chicago for the feed, Asia/Shanghai for CLS.")
    daily: bool = Field(True, description="Write a digest each day at 09:00.")


class FollowingOut(Shape):
    topics: list[str]
    source: SourceName
    window_hours: float
    timezone: str
    daily: bool
    next_at: dt.datetime | None


class NoteQuery(Shape):
    query: str = Field(min_length=1, max_length=200)
    limit: int = Field(10, ge=1, le=50)


class NoteOut(Shape):
    id: int
    kind: str
    title: str
    topic: str
    as_of: dt.datetime
    path: str | None = Field(description="None for a study.")
    url: str = Field(description="Its page on this desk.")
    text: str = Field(description="Markdown, or in a search the lines that match.")


@transaction.atomic
def request_digest(request: DigestRequest) -> RunOut:
    """Queue a digest; `show_digest` reads its result. While the same one is waiting or running, that is returned."""
    params = plan_for(request).model_dump(mode="json")
    runs = Run.objects.filter(kind="digest")
    mark_interrupted(runs)
    for run in runs.filter(status__in=ACTIVE):
        same = run.params == params | ({} if request.now else {"now": run.params["now"]})
        if same and (run.model == "builtin" or not request.builtin):
            return run_out(run.pk)
    return run_out(enqueue(open_run("digest", params, builtin=request.builtin)).pk)


def write_digest(request: DigestRequest) -> DigestOut:
    """Write one now, in this process."""
    run = perform(open_run("digest", plan_for(request).model_dump(mode="json"), builtin=request.builtin), run_digest)
    return show_digest(run.pk)


def show_digest(run_id: int) -> DigestOut:
    """The result of a run. One that failed, or is not over yet, is raised with its cause."""
    if not (run := Run.objects.filter(kind="digest", pk=run_id).first()):
        raise NotFoundError("There is no such digest run.")
    raise_unless_done(run)
    plan = DigestPlan.model_validate(run.params)
    return DigestOut(**run.result, date=plan.day, as_of=plan.now.astimezone(plan.zone), topics=plan.topics, run=run.pk)


def follow_topics(request: FollowRequest) -> FollowingOut:
    """Save the topics. They are a digest's default from then on."""
    require_source(request.source)
    now, before = market_now(), Following.objects.first()
    fields = request.model_dump() | {
        "topics": parse_topics(request.topics),
        "timezone": request.timezone and zone_name(request.timezone),
    }
    # In another zone 09:00 may be past already, and saving must not set off a paid run.
    same_hour = before and before.is_due_daily and zone_of(before) == zone_of(Following(**fields))
    fields["daily_since"] = min(before.daily_since, now) if before and same_hour else now
    return _following_out(Following.objects.update_or_create(pk=1, defaults=fields)[0])


def followed_topics() -> FollowingOut | None:
    following = Following.objects.first()
    return _following_out(following) if following else None


def _following_out(following: Following) -> FollowingOut:
    zone = zone_of(following)
    same = {name: getattr(following, name) for name in ("topics", "source", "window_hours", "daily")}
    next_at = next_slot(following, market_now()).astimezone(zone) if following.is_due_daily else None
    return FollowingOut(**same, timezone=zone.key, next_at=next_at)


def show_note(pk: int) -> NoteOut:
    """A topic note or a digest."""
    note = find_note(pk, market_now())
    return _note_out(note, folder.as_markdown(note))


def delete_note(pk: int) -> list[Path]:
    """A topic note or a digest, with its file. Returns the file if the user has edited it, since it then stays."""
    return folder.delete([find_note(pk, market_now())])


def delete_topic(topic: str) -> list[Path]:
    """Stop following it, and delete its notes. Returns the files that the user has edited, which stay."""
    for following in Following.objects.all():
        following.topics = [each for each in following.topics if each != topic]
        following.save(update_fields=["topics"])
    return folder.delete(list(Note.objects.on(topic)))


def search_notes(request: NoteQuery) -> list[NoteOut]:
    """Topic notes, digests and studies, best first."""
    return [_note_out(hit.note, hit.excerpt) for hit in search(request.query, market_now(), request.limit)]


def _note_out(note: Note, text: str) -> NoteOut:
    same = {name: getattr(note, name) for name in ("id", "kind", "title", "topic", "as_of")}
    path = None if note.kind == NoteKind.STUDY else str(folder.notes_folder() / note.key)
    return NoteOut(**same, path=path, url=note.get_absolute_url(), text=text)
