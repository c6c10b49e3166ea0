"""Decide which story a title belongs to, by the rare words that it shares with one about the same company."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import log, sqrt

from research.feed.models import Genre, StoryKind
from research.feed.titles import COMPANY, IDEA

OPEN_FOR = timedelta(days=4)  # After its last report. This spans a long weekend.
LONGEST = timedelta(days=14)
GOES_ON = timedelta(hours=36)
ALIKE, ALIKE_WITH_NO_COMPANY = 0.3, 0.42
_COMPANY_WEIGHT = 1.2
_STORIES_A_WORD = 12  # Only the newest stories with a word are compared, so that work grows with the titles alone.
# A company has one of each of these at a time, so titles that speak of one are one story however they word it.
_ONE_AT_A_TIME = {"+outage", "+breach", "+layoffs", "+buyback", "+split", "+upgrade", "+downgrade", "+insolvency"}


@dataclass(eq=False)
class _Group:
    id: int
    company: str  # The first in its first title.
    first_at: datetime
    last_at: datetime
    size: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)


class Grouping:
    """The open stories. Only news starts or shapes one; comment may join it."""

    def __init__(self) -> None:
        self._groups: dict[int, _Group] = {}
        self._having: dict[tuple[str, str], list[_Group]] = defaultdict(list)
        self._stories_with: Counter[str] = Counter()
        self._sole: dict[tuple[str, str], list[_Group]] = defaultdict(list)

    def add(self, story: int, at: datetime, genre: str, kind: str, terms: Sequence[str]) -> None:
        if genre != Genre.NEWS:
            return
        companies = _companies(terms)
        if not (group := self._groups.get(story)):
            group = self._groups[story] = _Group(story, companies[0], at, at)
        sole = _sole_event(kind, terms)
        if sole and _may_hold(group, sole) and group not in self._sole[sole][-_STORIES_A_WORD:]:
            self._sole[sole].append(group)
        group.first_at, group.last_at = min(at, group.first_at), max(at, group.last_at)
        group.size += 1
        group.kinds[kind] += 1
        new = [term for term in terms if term not in group.counts]
        self._stories_with.update(new)
        for company in companies:
            for term in terms if COMPANY + company in new else new:
                self._having[company, term].append(group)
        group.counts.update(terms)

    def story_of(self, at: datetime, genre: str, kind: str, terms: Sequence[str]) -> int | None:
        """None if it starts a story of its own."""
        if genre not in (Genre.NEWS, Genre.OPINION):
            return None
        companies = _companies(terms)
        if sole := _sole_event(kind, terms):
            for group in sorted(self._sole[sole][-_STORIES_A_WORD:], key=lambda group: -group.kinds[kind]):
                if group.first_at - GOES_ON <= at <= min(group.last_at + GOES_ON, group.first_at + LONGEST / 2):
                    return group.id
        near = {
            group.id: group
            for company in companies
            for term in terms
            if term[0] != COMPANY
            for group in self._having.get((company, term), [])[-_STORIES_A_WORD:]
            if group.first_at - OPEN_FOR <= at <= min(group.last_at + OPEN_FOR, group.first_at + LONGEST)
        }
        weights = {term: self._weight(term) for term in terms}
        scores = {
            group.id: self._likeness(weights, kind, at, group) for group in near.values() if _may_hold(group, sole)
        }
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] >= (ALIKE if companies[0] else ALIKE_WITH_NO_COMPANY) else None

    def _weight(self, term: str) -> float:
        """Rarity is counted in stories, so that a large story does not make its own words common."""
        if term[0] == COMPANY and self._stories_with[term] > 3:
            return _COMPANY_WEIGHT
        return log((len(self._groups) + 100) / (self._stories_with[term] + 2))

    def _likeness(self, weights: dict[str, float], kind: str, at: datetime, group: _Group) -> float:
        """The cosine to the story's average title, less for another kind of event and for each day of silence."""
        shared = [term for term in weights if term in group.counts]
        said = [term for term in shared if term[0] != COMPANY]
        if len(said) == 1 and len(shared) < 3:  # One word in common must be the story's own, or an idea of that day.
            is_days_idea = said[0][0] == IDEA and at - group.last_at < timedelta(days=1)
            if not is_days_idea and (group.counts[said[0]] < 2 or kind not in group.kinds):
                return 0.0
        product = sum(weights[term] ** 2 * group.counts[term] for term in shared)
        theirs = sum((self._weight(term) * count) ** 2 for term, count in group.counts.most_common(16))
        cosine = product / sqrt(theirs * sum(weight**2 for weight in weights.values()))
        main = group.kinds.most_common(1)[0][0]
        vague = (StoryKind.OTHER, StoryKind.PRICE, StoryKind.BUSINESS)
        agreement = 1.0 if kind in vague or main in vague else 1.3 if kind == main else 0.8
        return float(cosine * agreement * 0.88 ** max((at - group.last_at) / timedelta(days=1), 0))


def _sole_event(kind: str, terms: Sequence[str]) -> tuple[str, str] | None:
    company = _companies(terms)[0]
    is_results = kind in (StoryKind.RESULTS, StoryKind.GUIDANCE)
    event = "+results" if is_results else next((term for term in terms if term in _ONE_AT_A_TIME), "")
    return (company, event) if company and event and company[0] != "^" else None


def _may_hold(group: _Group, sole: tuple[str, str] | None) -> bool:
    """Two companies that report on one day share many titles' words, and are still two stories."""
    return not sole or sole[1] != "+results" or sole[0] == group.company or not group.kinds[StoryKind.RESULTS]


def _companies(terms: Sequence[str]) -> list[str]:
    """Titles that name no company are compared with each other."""
    return [term[1:] for term in terms if term[0] == COMPANY][:3] or [""]
