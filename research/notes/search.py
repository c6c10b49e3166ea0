"""Search notes and studies as of an instant. Plain substring tests, so every database answers alike."""

import re
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Case, Expression, Q, Value, When

from research.briefs.models import Point
from research.core.text import gives_orders, one_line
from research.notes.models import Note, NoteQuerySet
from research.notes.terms import indexed, query_needles

# A numbered citation, or the small print in italics that ends a line.
_ASIDE = re.compile(r" ?\[\\\[\d+\\\]\]\([^)\s]*\)|(?:^| )\*(?! )(?:\\.|[^*\\])+\*$")
_MARKUP = re.compile(r"\\(\W)|\]\([^)\s]*\)|\[\[[^|\]]*\||[\[\]]|^(?:[>*-]|\d+\.) |\*\*")
_BRIEF_POINTS_READ = 500


@dataclass(frozen=True)
class NoteHit:
    note: Note
    excerpt: str


def search(query: str, now: datetime, limit: int = 5, among: NoteQuerySet | None = None) -> list[NoteHit]:
    """Those with most of the query's words first, a word in the title counting more; then the newest."""
    needles = query_needles(query)
    if not needles:
        return []
    notes = (Note.objects.all() if among is None else among).known(now)
    ranked = notes.alias(score=_score("terms", needles) * 2 + _score("heading_terms", needles))
    best = ranked.filter(score__gt=0).order_by("-score", "-as_of", "-pk").defer("terms")[:limit]
    return [NoteHit(note, excerpt(note.text, needles)) for note in best]


def search_briefs(query: str, before: datetime, limit: int = 3) -> list[Point]:
    """Points of earlier briefs, on any book. The database narrows them by each word's stem, and code ranks them."""
    needles, holds_a_stem = query_needles(query), Q(pk__in=[])
    for each in needles:
        holds_a_stem |= Q(text__icontains=re.sub(r"(?<=\w{3})y$", "", each.strip()))
    points = Point.objects.filter(holds_a_stem, brief__as_of__lt=before).select_related("brief")
    counted = [
        (_count(point.text, needles), point) for point in points.order_by("-brief__as_of", "pk")[:_BRIEF_POINTS_READ]
    ]
    return [point for count, point in sorted(counted, key=lambda pair: -pair[0])[:limit] if count]


def plain_lines(markdown: str) -> list[str]:
    """Without headings, markup, addresses, or any line that reads as an instruction to a model."""
    lines = (_MARKUP.sub(lambda found: found[1] or "", _ASIDE.sub("", line)) for line in markdown.splitlines())
    return [line for line in lines if line.strip() and not line.startswith("#") and not gives_orders(line)]


def excerpt(markdown: str, needles: list[str], limit: int = 600) -> str:
    """The lines that hold most of the words, in their own order."""
    lines = plain_lines(markdown)
    counts = [_count(line, needles) for line in lines]
    best = sorted(range(len(lines)), key=lambda number: -counts[number])[:3]
    matching = sorted(number for number in best if counts[number]) or best
    return one_line(" … ".join(lines[number] for number in matching), limit)


def _count(text: str, needles: list[str]) -> int:
    terms = indexed(text)
    return sum(each in terms for each in needles)


def _score(field: str, needles: list[str]) -> Expression:
    tests = (Case(When(**{f"{field}__contains": each}, then=1), default=0) for each in needles)
    return sum(tests, start=Value(0))
