"""What was written before: a tool for a topic's writer, and the notes that code looks up itself."""

from dataclasses import dataclass

from research.core import words
from research.core.text import fenced, one_line
from research.notes.folder import has_file
from research.notes.links import Link
from research.notes.models import Note, NoteKind
from research.notes.search import plain_lines, search, search_briefs
from research.notes.wording import WORDINGS, label_of
from research.reports.evidence import Evidence
from researchers.digest.plan import DigestPlan
from researchers.engine.tools.memory import hit_line, recalled


@dataclass(frozen=True)
class Recall:
    plan: DigestPlan
    evidence: Evidence


def search_notes(recall: Recall, query: str) -> str:
    """Search earlier topic notes, studies and briefs by a few keywords, in English or Chinese."""
    now, evidence = recall.plan.now, recall.evidence
    # A digest only repeats its notes.
    among = Note.objects.before(now).exclude(kind=NoteKind.DIGEST)
    lines = [
        f"{link_to(hit.note) if has_file(hit.note) else '(no link)'} {hit_line(hit, evidence)}"
        for hit in search(query, now, among=among)
    ]
    for point in search_briefs(query, now):
        label = f"Brief of {words.day(point.brief.as_of, year=True)}"
        lines.append(f"(no link) {label}: {recalled(evidence, label, one_line(point.marked(), 500))}")
    return fenced("\n".join(lines)) if lines else "Nothing earlier has those words."


def earlier_notes(topic: str, plan: DigestPlan, most: int) -> list[Note]:
    """The topic's notes of earlier days that can be linked to, newest first."""
    notes = Note.objects.on(topic).before(plan.now).filter(day__lt=plan.day).defer("terms")
    return list(filter(has_file, notes[: most + 5]))[:most]


def same_day(path: str, plan: DigestPlan) -> Note | None:
    """What a rerun replaces, unless it was written with news from after this decision time."""
    return Note.objects.files().known(plan.now).filter(key=path).first()


def link_to(note: Note) -> Link:
    label = label_of(note.topic, note.day, WORDINGS[note.language]) if note.topic and note.day else note.title
    return Link(note.key, label)


def retold(note: Note, evidence: Evidence, limit: int = 2500) -> str:
    """A note's opening, for a prompt. The caller puts it inside `fenced`."""
    text = one_line(" / ".join([note.description, *plain_lines(note.text)]), limit)
    return recalled(evidence, link_to(note).label, text)
