"""What is different since the brief before."""

from dataclasses import dataclass

from django.db.models import Q

from research.briefs import triggers
from research.briefs.models import Brief, Idea, WatchItem
from research.briefs.reading import BriefContents
from research.calls.models import Call
from research.calls.record import settled_between


@dataclass(frozen=True)
class Changes:
    previous: Brief
    new_names: list[str]
    new_sources: int
    settled: list[Call]
    fired: list[WatchItem]
    new_ideas: list[Idea]
    dropped_ideas: list[Idea]
    closed_gaps: list[str]


def brief_before(brief: Brief) -> Brief | None:
    earlier = Q(as_of__lt=brief.as_of) | Q(as_of=brief.as_of, pk__lt=brief.pk)
    return Brief.objects.filter(earlier, book=brief.book_id).order_by("-as_of", "-pk").first()


def changes_in(contents: BriefContents) -> Changes | None:
    brief = contents.brief
    if (previous := brief_before(brief)) is None:
        return None
    covered = {symbol for point in previous.points.filter(section="what_moved") for symbol in point.symbols}
    names = dict.fromkeys(symbol for point in contents.what_moved for symbol in point.symbols)
    before = {str(idea): idea for idea in previous.ideas.select_related("instrument")}
    now = {str(idea): idea for idea in contents.ideas}
    return Changes(
        previous=previous,
        new_names=[symbol for symbol in names if symbol not in covered],
        new_sources=len(contents.sources.keys() - {each.source_id for each in previous.sources.all()}),
        settled=list(settled_between(brief.book, previous.as_of, brief.as_of)),
        fired=triggers.fired(brief.book, previous.as_of, brief.as_of),
        new_ideas=[idea for label, idea in now.items() if label not in before],
        dropped_ideas=[idea for label, idea in before.items() if label not in now],
        closed_gaps=[gap for gap in previous.gaps if gap not in brief.gaps],
    )
