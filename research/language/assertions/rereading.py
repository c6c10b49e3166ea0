"""Other ways to read a figure whose first reading fits no fact, made only of what its own sentence names.

What a clause says outright stands. Only what it left out is tried afresh, unless the reading cannot be what was meant:
it names no fact at all, or one to which the sentence has already given its value.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from research.language.assertions.assertion import Assertion
from research.language.assertions.doubt import Change, Doubt
from research.language.assertions.marks import as_a_price_nearby
from research.language.assertions.other_measures import other_measures
from research.language.assertions.other_periods import other_periods
from research.language.cues import Cue
from research.language.reading import Tag
from research.language.subjects import BOOK


def rereadings(doubt: Doubt) -> Iterator[Assertion]:
    """Those that change least come first. A figure of few digits would fit by chance, so it is allowed one change."""
    first = doubt.first
    yield from as_a_price_nearby(first)
    ways = product([{}, *_other_subjects(doubt)], [{}, *other_periods(doubt)], [{}, *other_measures(doubt)])
    for who, when, what in sorted(ways, key=_count):
        if 0 < _count((who, when, what)) <= 1 + first.figure.is_telling:
            yield replace(first, **who | when | what)


def _count(changes: tuple[Change, ...]) -> int:
    return sum(map(bool, changes))


def _other_subjects(doubt: Doubt) -> Iterator[Change]:
    first, owner, named = doubt.first, doubt.own.owner, doubt.named(Tag.SUBJECT)
    if owner.is_a_stranger:
        return
    if doubt.is_spent and not owner.is_possessive:  # "Alphabet out-earned Apple, $9bn to $8bn"
        taken = {each.subjects[0] for each in doubt.settled if each.figure.measure is first.figure.measure}
        yield from ({"subjects": (part.value,)} for part in named if part.value not in taken)

    earlier = sorted((part for part in named if part.start < first.figure.start), key=lambda part: part.start)
    # The book and its groups often only describe a company: "chip maker Intel", "the book's Apple shares".
    leading = [
        part.value for part in earlier if not (part.value.is_group or (part.value.is_book and part.is_possessive))
    ]
    is_anothers = owner.parts and not owner.is_possessive and not doubt.is_empty
    if (
        leading
        and leading[0].symbol
        and not is_anothers
        and all(not each.symbol or each.stands_in for each in first.subjects)
    ):
        yield {"subjects": (leading[0],), "needs_a_metric": False}

    if named and not earlier and not owner.parts and not first.place.clause.has(Cue.WE):
        yield {"subjects": (named[0].value,)}  # "Since rallying 9% in July, Apple has stalled"

    is_named_later = named and not earlier  # "Of Monday's $9,000 loss, Apple made up half"
    if first.subjects and not owner.parts and (is_named_later or (doubt.is_empty and first.subjects[0].is_group)):
        yield {"subjects": (BOOK,)}
