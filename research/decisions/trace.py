"""Follow a decision back through its Idea and its brief to the headlines, and forward to the price since."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from research.briefs.models import BriefSource, Point
from research.briefs.reading import BriefContents, contents_of
from research.calls.models import Call
from research.decisions.models import Decision
from research.decisions.outcomes import DecisionOutcome, outcomes_of
from research.reports.footnotes import Footnotes


@dataclass(frozen=True)
class Trace:
    contents: BriefContents | None
    points: list[Point]
    calls: list[Call]
    sources: list[BriefSource]  # Those that the Idea cites come first.
    since_then: DecisionOutcome | None

    @cached_property
    def footnotes(self) -> Footnotes:
        return Footnotes(source.citation for source in self.sources)


def trace(decision: Decision, now: datetime) -> Trace:
    """A decision on one name is traced through what the brief said on that name; any other, through all of it."""
    since_then = outcomes_of([decision], decision.book, now).get(decision.pk)
    if decision.brief is None:
        return Trace(None, [], [], [], since_then)
    contents, name = contents_of(decision.brief), decision.instrument
    said = [*contents.what_moved, *contents.why_it_matters, *contents.pin_answers]
    points = [point for point in said if name is None or name.symbol in point.symbols]
    calls = [call for call in contents.calls if name is None or call.instrument == name]
    cited = [
        *(decision.idea.sources if decision.idea else []),
        *(item for point in points for item in point.sources),
        *(call.source_id for call in calls if call.source_id),
    ]
    sources = [contents.sources[item] for item in dict.fromkeys(cited)]
    return Trace(contents, points, calls, sources, since_then)
