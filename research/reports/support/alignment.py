"""Line a sentence up with a source. A term is known by the company it keeps: the terms around it, nearest first.

Where the same neighbours surround another figure, the opposite word or another company, the source says otherwise.
"""

import math
from bisect import bisect, bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import islice
from operator import attrgetter

from research.language.figures import Figure, Measure
from research.language.tokens import stem
from research.reports.support.senses import FALL, RISE, Sense, without_negating_prefix
from research.reports.support.terms import AMOUNT, COMPANY, Term, TermSentence

Neighbours = dict[Sense, tuple[float, bool]]  # How near each is, and whether it comes before.
REACH = 14
FADE = 0.25
OTHER_SIDE = 0.75
ALIGNED = 0.8  # About one rare term right beside both.
FIRMLY_ALIGNED = 1.6
CLEARLY_BETTER = 1.4
MOST_CANDIDATES = 80
_PLACE = attrgetter("place")
_SCALES = {"thousands": 3, "millions": 6, "billions": 9}


@dataclass(frozen=True)
class TermMatch:
    """A term of the source, and how like the sentence's its surroundings are."""

    term: Term
    passage: TermSentence
    likeness: float


@dataclass(frozen=True)
class Conflict:
    term: Term
    rival: TermMatch
    is_firm: bool  # The source has nothing like the term, and speaks of the very same thing.


class SourceText:
    def __init__(self, passages: list[TermSentence]) -> None:
        self.passages = passages
        self.counts = Counter(sense for passage in passages for sense in passage.senses)
        self.by_family: dict[str, list[tuple[Term, TermSentence]]] = defaultdict(list)
        for passage in passages:
            for term in passage.terms:
                self.by_family[term.sense.family or term.sense.name].append((term, passage))

    def weight(self, sense: Sense) -> float:
        """A term that is all over the source says little about where in it one is."""
        return 1 / (1 + math.log(self.counts[sense] or 1) / 2)

    def amounts_between(self, low: Decimal, high: Decimal) -> list[tuple[Figure, Term, TermSentence]]:
        first, last = (
            find(self._amounts, end, key=lambda each: each[0].value)
            for find, end in ((bisect_left, low), (bisect, high))
        )
        return self._amounts[first:last]

    @cached_property
    def _amounts(self) -> list[tuple[Figure, Term, TermSentence]]:
        found = ((term.figure, term, passage) for term, passage in self.by_family.get(AMOUNT, []) if term.figure)
        return sorted(found, key=lambda each: each[0].value)

    @cached_property
    def initials(self) -> str:
        """Of its capitalised words, with a space wherever others come between: "UAE" is in it if the name is."""
        terms = (term for passage in self.passages for term in passage.terms)
        return "".join(term.word[0] if term.word[0].isupper() else " " for term in terms)

    @cached_property
    def has_a_table(self) -> bool:
        return any(passage.is_row for passage in self.passages)

    @property
    def is_an_excerpt(self) -> bool:
        """Part of a document, which leaves its author's name and much else to the pages around it."""
        return len(self.passages) > 3

    @cached_property
    def table_scales(self) -> list[int]:
        named = {power for name, power in _SCALES.items() if any(name in each.text.lower() for each in self.passages)}
        # The heading that gives the scale is often cut off from its table.
        return [0, *named] if named else [0, 3, 6]


def _beside(term: Term, within: TermSentence, step: int) -> Term | None:
    index = within.terms.index(term) + step
    return within.terms[index] if 0 <= index < len(within.terms) else None


class Alignment:
    def __init__(self, sentence: TermSentence, source: SourceText) -> None:
        self.sentence, self.source = sentence, source
        self._equals = {
            term: list(islice(self._equal_amounts(term.figure), MOST_CANDIDATES))
            for term in sentence.terms
            if term.figure
        }
        self._saying: dict[Sense, list[Term]] = defaultdict(list)
        for term in sentence.terms:
            for sense in self._senses(term):
                self._saying[sense].append(term)
        self._families: dict[str, list[tuple[Term, TermSentence]]] = {}
        self._neighbours: dict[Term, Neighbours] = {}

    def has(self, term: Term) -> bool:
        return any(sense in self.source.counts for sense in self._senses(term))

    def place_of(self, term: Term, *, denied_or_not: bool = False) -> TermMatch | None:
        """Where the source has this term in the likest surroundings."""
        found = (
            self._equals[term] if term.figure else [each for each in self._family(term) if each[0].sense == term.sense]
        )
        return self._best(term, (each for each in found if denied_or_not or not self._denies(term, *each)))

    def has_in_its_place(self, term: Term, sense: Sense) -> bool:
        """Whether the source has that other sense among the same neighbours."""
        found = (each for each in self.source.by_family.get(sense.family, []) if each[0].sense == sense)
        best = self._best(term, islice(found, MOST_CANDIDATES))
        return bool(best and best.likeness >= ALIGNED)

    def is_only_supposed(self, term: Term) -> bool:
        found = [other for other, _ in self._family(term) if other.sense == term.sense]
        return bool(found) and all(other.is_tentative for other in found)

    def conflict(self, term: Term) -> Conflict | None:
        own = self.place_of(term)
        rivals = (each for each in self._family(term) if self._is_rival(term, *each))
        rival = self._best(
            term, (each for each in [*rivals, *self._unprefixed(term)] if not self._is_taken(term, *each))
        )
        if (
            not rival
            or rival.likeness < ALIGNED
            or (own and rival.likeness < own.likeness * CLEARLY_BETTER + ALIGNED / 2)
        ):
            return None
        is_firm = own is None and rival.likeness >= FIRMLY_ALIGNED
        return Conflict(term, rival, is_firm and (term.sense not in (RISE, FALL) or self._moves_the_same(term, rival)))

    def _moves_the_same(self, term: Term, rival: TermMatch) -> bool:
        """Many things rise and fall in one sentence, so the term before or after must be the same."""
        for step in (-1, 1):
            ours, theirs = _beside(term, self.sentence, step), _beside(rival.term, rival.passage, step)
            if ours and theirs and theirs.sense in self._senses(ours):
                return True
        return False

    def passages_for(self, terms: list[Term]) -> list[TermSentence]:
        """The passages that hold most of these terms: the best, then the best for what that one lacks."""
        wanted, chosen = {sense for term in terms for sense in self._senses(term)}, list[TermSentence]()
        while len(chosen) < 3 and (wanted := wanted & self.source.counts.keys()):
            best = max(self.source.passages, key=lambda each: sum(map(self.source.weight, wanted & each.senses)))
            chosen.append(best)
            wanted -= best.senses
        return chosen

    def is_in(self, term: Term, passages: list[TermSentence]) -> bool:
        return any(sense in passage.senses for passage in passages for sense in self._senses(term))

    def _senses(self, term: Term) -> set[Sense]:
        """A figure goes by the source's figures that it could be a rounding of."""
        return {each.sense for each, _ in self._equals[term]} if term in self._equals else {term.sense}

    def _family(self, term: Term) -> list[tuple[Term, TermSentence]]:
        """Where a long source is full of them, those in the passages that are most like the sentence."""
        key = term.sense.family or term.sense.name
        if key not in self._families:
            found = self.source.by_family.get(key, [])
            if len(found) > MOST_CANDIDATES:
                shared = {each: len(each.senses & self.sentence.senses) for each in {passage for _, passage in found}}
                found = sorted(found, key=lambda each: -shared[each[1]])[:MOST_CANDIDATES]
            self._families[key] = found
        return self._families[key]

    def _equal_amounts(self, figure: Figure) -> Iterator[tuple[Term, TermSentence]]:
        for power in [0] if figure.percent else self.source.table_scales:
            for shown, term, passage in self.source.amounts_between(
                figure.low.scaleb(-power), figure.high.scaleb(-power)
            ):
                # A cell leaves its scale and its unit to the headings.
                is_a_cell = passage.is_row and shown.measure in (Measure.NUMBER, Measure.MONEY)
                if figure.is_in(shown.currency) if is_a_cell else not power and figure.matches(shown):
                    yield term, passage

    def _is_rival(self, term: Term, other: Term, passage: TermSentence) -> bool:
        if term.figure and other.figure:
            is_alike = term.figure.percent == other.figure.percent and term.figure.is_bare == other.figure.is_bare
            return is_alike and not passage.is_row and all(other is not each for each, _ in self._equals[term])
        if term.sense == other.sense:
            return self._denies(term, other, passage)
        if term.sense.family == COMPANY and other.word.startswith(f"{term.word} "):
            return False  # The name in short, which is also that of a sister company.
        return term.sense.opposes(other.sense) and not term.is_denied and not other.is_denied

    def _denies(self, term: Term, other: Term, passage: TermSentence) -> bool:
        if term.is_denied == other.is_denied:
            return False
        plain, within = (other, passage) if term.is_denied else (term, self.sentence)
        return not within.clauses[plain.clause].may_deny

    def _unprefixed(self, term: Term) -> list[tuple[Term, TermSentence]]:
        roots = [] if self.has(term) or term.is_denied else without_negating_prefix(term.word.lower())
        return [each for root in roots for each in self.source.by_family.get(stem(root), []) if not each[0].is_denied]

    def _is_taken(self, term: Term, rival: Term, passage: TermSentence) -> bool:
        """Another term of the sentence says what the rival says, and is about as like it."""
        same = [each for each in self._saying[rival.sense] if each is not term]
        if not same:
            return False
        least = self._likeness(term, rival, passage) / CLEARLY_BETTER
        return any(self._likeness(each, rival, passage) >= least for each in same)

    def _best(self, term: Term, candidates: Iterable[tuple[Term, TermSentence]]) -> TermMatch | None:
        places = (TermMatch(other, passage, self._likeness(term, other, passage)) for other, passage in candidates)
        return max(places, key=lambda place: place.likeness, default=None)

    def _likeness(self, term: Term, other: Term, passage: TermSentence) -> float:
        ours, theirs = self._around(term, self.sentence), self._around(other, passage)
        return sum(
            self.source.weight(sense) * min(near, theirs[sense][0]) * (1 if side == theirs[sense][1] else OTHER_SIDE)
            for sense, (near, side) in ours.items()
            if sense in theirs
        )

    def _around(self, term: Term, within: TermSentence) -> Neighbours:
        if term not in self._neighbours:
            first, last = (bisect(within.terms, term.place + side, key=_PLACE) for side in (-REACH - 1, REACH))
            near = (each for each in within.terms[first:last] if each is not term)
            self._neighbours[term] = {
                sense: (1 / (1 + FADE * (abs(each.place - term.place) - 1)), each.place < term.place)
                for each in sorted(near, key=lambda each: -abs(each.place - term.place))
                for sense in self._senses(each)
            }
        return self._neighbours[term]
