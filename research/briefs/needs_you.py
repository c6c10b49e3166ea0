"""What the top of the Desk says, each thing once: a thesis that needs its owner is not told again below."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from research.books.models import Book
from research.briefs import triggers
from research.briefs.models import Brief, Point, WatchItem
from research.theses.standing import ConditionStanding, present_standings

RECENT = timedelta(days=4)
_MOST_FIRED = 4


@dataclass(frozen=True)
class NeedsYou:
    tests: list[ConditionStanding]  # The broken ones, then those with evidence for the owner to judge.
    lead: Point | None  # The brief's first point on anything else.
    fired: list[WatchItem]


def needs_you(book: Book, brief: Brief | None, now: datetime) -> NeedsYou:
    theses = present_standings(book, now)
    tests = [each for thesis in theses for each in thesis.tests if each.is_broken or each.found.evidence]
    tests.sort(key=lambda each: not each.is_broken)
    told = {each.symbol for each in tests}
    points = brief.points.all() if brief else ()
    lead = next((point for point in points if not (point.symbols and told.issuperset(point.symbols))), None)
    fired = [item for item in triggers.fired(book, now - RECENT, now) if not any(_breaks(item, each) for each in tests)]
    return NeedsYou(tests, lead, fired[:_MOST_FIRED])


def _breaks(item: WatchItem, standing: ConditionStanding) -> bool:
    return item.instrument.symbol == standing.symbol and standing.test.text.rstrip(".") in item.unlocks
