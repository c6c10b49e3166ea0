"""Find briefs, and load one whole."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import QuerySet

from research.books.markets import home_calendar
from research.books.models import Book
from research.briefs.models import Brief, BriefKind, BriefPart, BriefSource, CheckedText, Idea, Point, WatchItem
from research.calls.models import Call
from research.core.clock import MORNING_BEFORE_OPEN
from research.reports.claims import Claim

LONGEST_WINDOW = 5
_SAME_DAY = timedelta(hours=22)


def briefs_of(book: Book, now: datetime) -> QuerySet[Brief]:
    """Newest first, and none from after `now`."""
    return book.briefs.filter(as_of__lte=now).order_by("-as_of", "-pk")


def window_start(book: Book, kind: str, now: datetime) -> datetime:
    calendar = home_calendar(book)
    last = calendar.last_completed(now)
    if kind == BriefKind.MIDDAY:
        if morning := briefs_of(book, now).filter(kind=BriefKind.MORNING, as_of__gt=now - _SAME_DAY).first():
            return morning.as_of
        usual = (calendar.open_at(session) - MORNING_BEFORE_OPEN for session in (last, calendar.first_after(last)))
        return max(at for at in usual if at <= now)
    start = calendar.open_at(last)
    if previous := briefs_of(book, now).first():
        start = min(start, previous.as_of)
    return max(start, calendar.open_at(calendar.shift(last, 1 - LONGEST_WINDOW)))


@dataclass(frozen=True)
class BriefContents:
    brief: Brief
    what_moved: list[Point]
    why_it_matters: list[Point]
    pin_answers: list[Point]
    watching: list[WatchItem]
    ideas: list[Idea]
    calls: list[Call]
    sources: dict[int, BriefSource]  # By their ids, in the order of their numbers.

    def claim(self, row: CheckedText) -> Claim:
        return row.as_claim(self.sources[each] for each in row.sources)


def contents_of(brief: Brief) -> BriefContents:
    points = list(brief.points.select_related("pin__item"))
    moved, matters, answers = ([point for point in points if point.section == section] for section in BriefPart)
    return BriefContents(
        brief=brief,
        what_moved=moved,
        why_it_matters=matters,
        pin_answers=answers,
        watching=list(brief.watching.select_related("instrument")),
        ideas=list(brief.ideas.select_related("instrument", "reverses")),
        calls=list(brief.calls.select_related("instrument").order_by("pk")),
        sources={source.source_id: source for source in brief.sources.all()},
    )
