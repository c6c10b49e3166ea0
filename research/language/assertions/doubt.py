"""A figure that no fact confirmed as it was first read, with what the rest of its sentence settled."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from research.language.assertions.assertion import Assertion
from research.language.assertions.clauses import has_cue
from research.language.assertions.comparison import Comparison
from research.language.assertions.own_words import OwnWords, own_words_at
from research.language.assertions.place import tagged
from research.language.cues import Cue
from research.language.reading import Part, Tag

Change = dict[str, Any]  # Fields of an Assertion.


@dataclass(frozen=True)
class Doubt:
    first: Assertion
    others: Sequence[Assertion]  # The sentence's other figures. What their own words name is theirs.
    settled: Sequence[Assertion]  # Those that a fact has confirmed, as they were then read.
    is_spent: bool  # Its fact has confirmed an earlier figure. Were a later one enough, a swapped pair would pass.
    is_overtaken: bool  # Its fact has confirmed a later figure, so it may tell of what came before.
    is_empty: bool  # The desk has no such fact.
    today: date

    @cached_property
    def own(self) -> OwnWords:
        return own_words_at(self.first.place)

    @property
    def is_astray(self) -> bool:
        return self.is_spent or self.is_empty

    def named(self, tag: Tag) -> list[Part]:
        """In the sentence, nearest first."""
        parts = [part for clause in self.first.place.sentence for part in clause.of(tag)]
        return sorted(parts, key=lambda part: abs(part.start - self.first.figure.start))

    @property
    def metrics_named(self) -> set[str]:
        return {key for part in self.named(Tag.METRIC) for key in part.value}

    @property
    def own_direction(self) -> int:
        place = self.first.place
        return self.first.direction or _direction_among([*place.lead_in[:3], *place.after[:4]])

    @property
    def direction(self) -> int:
        """Its own, or else the nearest before it. A word beside it that was not read may give another."""
        place = self.first.place
        if self.own_direction or tagged([*place.lead_in[:1], *place.after[:1]], Tag.UNREAD):
            return self.own_direction
        return _direction_among([*place.earlier, *place.before][::-1])


def _direction_among(parts: Sequence[Part]) -> int:
    said = (
        part.value if part.tag is Tag.DIRECTION else Comparison(link=part).direction - has_cue([part], Cue.COST_US)
        for part in parts
        if part.tag is Tag.DIRECTION or has_cue([part], Cue.ABOVE, Cue.BELOW, Cue.COST_US)
    )
    return next(said, 0)
