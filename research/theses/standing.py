"""Theses as they stood at one instant, from what was last found. The query count does not grow with them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import OuterRef, Q, QuerySet, Subquery

from research.books.kept import kept
from research.books.models import Book
from research.market.models import Instrument
from research.theses.models import Finding, ListedTest, Thesis, ThesisStatus, ThesisTest
from research.theses.rules import Observation

_UNTESTED = "It has not been tested yet."


@dataclass(frozen=True)
class ConditionStanding:
    test: ThesisTest
    finding: Finding | None

    @property
    def status(self) -> ThesisStatus:
        return ThesisStatus(self.finding.status) if self.finding else ThesisStatus.UNKNOWN

    @property
    def found(self) -> Observation:
        return self.finding.found if self.finding else Observation(meaning=self.test.text, sentence=_UNTESTED)

    @property
    def since(self) -> datetime | None:
        return self.finding.since if self.finding else None

    @property
    def symbol(self) -> str:
        return self.test.instrument.symbol

    @property
    def is_broken(self) -> bool:
        return self.status == ThesisStatus.BROKEN


@dataclass(frozen=True)
class ThesisStanding:
    thesis: Thesis
    tests: list[ConditionStanding]

    @property
    def symbol(self) -> str:
        return self.thesis.instrument.symbol

    @property
    def broken(self) -> list[ConditionStanding]:
        return [each for each in self.tests if each.is_broken]

    @property
    def status(self) -> ThesisStatus:
        """The worst of its tests'."""
        return min((each.status for each in self.tests), key=list(ThesisStatus).index, default=ThesisStatus.UNKNOWN)


def versions_of(book: Book, now: datetime) -> QuerySet[Thesis]:
    """Newest first."""
    return Thesis.objects.filter(book=book, set_at__lte=now)


def in_force(book: Book, now: datetime) -> QuerySet[Thesis]:
    """The thesis of a name that was sold rests, untested, until the name is held or watched again."""
    latest = versions_of(book, now).filter(instrument=OuterRef("instrument")).values("pk")[:1]
    held, watched = book.positions.values("instrument"), book.watchlist.values("instrument")
    followed = Q(instrument__in=held) | Q(instrument__in=watched)
    return versions_of(book, now).filter(followed, pk=Subquery(latest)).exclude(why="")


def standings(book: Book, now: datetime, instrument: Instrument | None = None) -> list[ThesisStanding]:
    """Broken ones first, the latest to break leading; then by symbol."""
    if not versions_of(book, now).exists():  # Most books have none, and the next query is slow to build.
        return []
    chosen = in_force(book, now).filter(**{"instrument": instrument} if instrument else {})
    if not (theses := list(chosen.select_related("instrument"))):
        return []
    last = Finding.objects.filter(test=OuterRef("test"), at__lte=now).order_by("-at").values("pk")[:1]
    listed = list(
        ListedTest.objects.filter(thesis__in=theses).select_related("test__instrument").annotate(last=Subquery(last))
    )
    findings = Finding.objects.in_bulk([each.last for each in listed if each.last])
    tests = defaultdict(list)
    for each in listed:
        each.test.rule.follow(each.test.instrument.symbol)
        tests[each.thesis_id].append(ConditionStanding(each.test, findings.get(each.last)))

    def urgency(each: ThesisStanding) -> tuple[float, str]:
        return -max((test.since.timestamp() for test in each.tests if test.since), default=0), each.symbol

    return sorted((ThesisStanding(thesis, tests[thesis.pk]) for thesis in theses), key=urgency)


present_standings = kept(standings)
