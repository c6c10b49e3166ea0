"""Where one figure stands in its sentence."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import TypeVar

from research.language.assertions.clauses import Clause, list_ending_at
from research.language.figures import Figure
from research.language.reading import Part, Tag
from research.language.tokens import STOP_WORDS

Item = TypeVar("Item")
LINKS = ("in", "of", "for", "on", "at", "from", "across")
AUXILIARIES = ("is", "are", "was", "were", "has", "have", "had")


def run_of(parts: Iterable[Part], keep: Callable[[Part], bool]) -> list[Part]:
    return list(takewhile(keep, parts))


def tagged(parts: Iterable[Part], *tags: Tag) -> list[Part]:
    return [part for part in parts if part.tag in tags]


def is_inflected(part: Part) -> bool:
    """Shaped like a verb or an adverb, and so no name of a thing."""
    return part.word.endswith(("ed", "ly", "ing"))


def is_an_adjective(part: Part) -> bool:
    """Or an article: a word that only dresses the next."""
    return part.tag is Tag.SMALL and (part.word in ("a", "an", "the") or part.word not in STOP_WORDS)


@dataclass(frozen=True)
class Place:
    sentence: list[Clause]
    number: int  # Of its clause.
    index: int  # Among the clause's parts.

    @property
    def clause(self) -> Clause:
        return self.sentence[self.number]

    @property
    def own(self) -> Part:
        """The figure, with any words that hedge it."""
        return self.clause.parts[self.index]

    @property
    def figure(self) -> Figure:
        figure: Figure = self.own.value
        return figure

    @cached_property
    def listed(self) -> list[Part]:
        """The list of figures that it is in: "2%, 3% and 4%". Mostly that is the figure alone."""
        parts = self.clause.parts
        return list_ending_at(parts, self.index + len(run_of(parts[self.index + 1 :], lambda p: p.tag is Tag.FIGURE)))

    @cached_property
    def before(self) -> list[Part]:
        return self.clause.parts[: self.clause.parts.index(self.listed[0])]

    @cached_property
    def after(self) -> list[Part]:
        return self.clause.parts[self.clause.parts.index(self.listed[-1]) + 1 :]

    @cached_property
    def lead_in(self) -> list[Part]:
        """Back to the figure before, nearest first."""
        return run_of(reversed(self.before), lambda part: part.tag is not Tag.FIGURE)

    @cached_property
    def earlier(self) -> list[Part]:
        """The clauses before its own."""
        return [part for clause in self.sentence[: self.number] for part in clause.parts]

    @cached_property
    def preposition(self) -> str:
        """The word that leads to the figure, past any article or adjective."""
        return next((part.word for part in self.lead_in if not is_an_adjective(part)), "")

    @property
    def has_a_verb(self) -> bool:
        moves = (part for part in tagged(self.before, Tag.DIRECTION) if part.word not in ("up", "down"))
        is_a_noun = any(part.word in ("a", "an") for part in self.before)
        return any(part.word in AUXILIARIES for part in self.before) or (any(moves) and not is_a_noun)

    def in_turn(self, items: Sequence[Item]) -> list[Item]:
        """The item of a list that answers to this figure, if there are as many figures as items."""
        place = self.listed.index(self.own)
        return [items[place]] if len(items) == len(self.listed) else list(items)
