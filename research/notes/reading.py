"""Notes as the Topics pages show them, as of an instant."""

from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Count, Max

from research.core.errors import NotFoundError
from research.notes.models import Note, NoteKind, NoteQuerySet
from research.notes.rendering import as_html
from research.notes.wording import WORDINGS


@dataclass(frozen=True)
class NotePage:
    note: Note
    html: str
    not_advice: str
    backlinks: list[Note]


@dataclass(frozen=True)
class TopicSummary:
    topic: str
    notes: int
    last_day: date | None


def find_note(pk: int, now: datetime) -> Note:
    if note := Note.objects.files().known(now).filter(pk=pk).first():
        return note
    raise NotFoundError("There is no such note, or it is from after the desk's market time.")


def digests(now: datetime) -> NoteQuerySet:
    return Note.objects.filter(kind=NoteKind.DIGEST).known(now)


def read(note: Note, now: datetime) -> NotePage:
    known = Note.objects.known(now).headings()
    addresses = {each.key: each.get_absolute_url() for each in known.filter(backlinks=note)}
    backlinks = list(known.filter(links=note)[:50])
    return NotePage(note, as_html(note.full_text, addresses), WORDINGS[note.language].not_advice, backlinks)


def topic_summaries(followed: list[str], now: datetime) -> list[TopicSummary]:
    """The followed topics, then any other that has notes, the most recent first."""
    notes = Note.objects.filter(kind=NoteKind.TOPIC, as_of__lte=now)
    rows = notes.values("topic").annotate(notes=Count("pk"), last_day=Max("day")).order_by("-last_day", "topic")
    return list(
        (
            {topic: TopicSummary(topic, 0, None) for topic in followed}
            | {row["topic"]: TopicSummary(row["topic"], row["notes"], row["last_day"]) for row in rows}
        ).values()
    )
