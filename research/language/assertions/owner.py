"""Whose a figure is, as far as its own clause says."""

from dataclasses import dataclass
from itertools import zip_longest

from research.language.assertions.assertion import Role
from research.language.assertions.clauses import has_cue, list_ending_at, together
from research.language.assertions.comparison import Comparison
from research.language.assertions.place import AUXILIARIES, LINKS, Place, is_inflected, run_of, tagged
from research.language.cues import Cue
from research.language.reading import Part, Tag
from research.language.subjects import Subject

_SIDES = {"long": 1, "short": -1}


@dataclass(frozen=True)
class Owner:
    parts: list[Part]  # The name, or several that make a group.
    between: list[Part]  # From the name, or else from the clause's start, to the figure.
    is_a_stranger: bool  # No listing of the desk's, or another company's stake in one.
    side: int

    @property
    def subject(self) -> Subject | None:
        return together(self.parts) if self.parts else None

    @property
    def is_possessive(self) -> bool:
        return bool(self.parts) and self.parts[-1].is_possessive


def owner_at(place: Place, comparison: Comparison) -> Owner:
    parts = _named(place, comparison)
    is_before = bool(parts) and parts[-1] in place.before
    between = place.before[place.before.index(parts[-1]) + 1 :] if is_before else place.before
    sides = {_SIDES[part.word] for part in place.clause.parts if has_cue([part], Cue.HOLDING) and part.word in _SIDES}
    is_one_sided = len(sides) == 1 and sum(not part.value.is_book for part in place.clause.of(Tag.SUBJECT)) <= 1
    is_a_stranger = _follows_a_stranger(between, bool(parts)) or _is_anothers_stake(place, parts)
    return Owner(parts, between, is_a_stranger, sides.pop() if is_one_sided else 0)


def _named(place: Place, comparison: Comparison) -> list[Part]:
    """In "$9 on Apple" and "3% for Intel" the name follows. Otherwise it is the nearest before."""
    before = place.before
    if before and before[-1].tag is Tag.SUBJECT and before[-1].is_possessive:
        return before[-1:]
    places = [n for n, part in enumerate(before) if part.tag is Tag.SUBJECT and part not in comparison.parts]
    # Beside the book, a name is the subject: "Apple cost the book $9".
    places = [n for n in places if not before[n].value.is_book] or places
    leading = place.in_turn(list_ending_at(before, places[-1])) if places else []
    has_had_its_figure = not places or bool(tagged(before[places[-1] :], Tag.FIGURE))

    after = [part for part in place.after if part not in comparison.parts]
    gap = run_of(after, lambda part: part.tag not in (Tag.SUBJECT, Tag.FIGURE, Tag.UNREAD, Tag.NAME))
    trailing = run_of(after[len(gap) :], lambda part: part.tag is Tag.SUBJECT)
    if comparison.role is Role.SHARE and not leading:  # "A fifth of the book rides on Apple"
        return [part for part in tagged(after, Tag.SUBJECT) if not part.value.is_book][:1]
    is_taken_off = [part.word for part in gap] == ["off"] and not comparison.role
    if not trailing or (has_cue(gap, Cue.BEAT, Cue.LAGGED, Cue.ABOVE, Cue.BELOW) and not is_taken_off):
        return leading
    if tagged(after[len(gap) + len(trailing) :][:1], Tag.DIRECTION) and leading + place.earlier:
        return leading  # It is the subject of its own verb: "rose to $9 on a day SPY fell".
    is_attached = not gap or is_taken_off or any(part.word in LINKS for part in gap)
    if is_attached and not trailing[0].value.is_book and (has_had_its_figure or leading[0].value.is_book):
        return place.in_turn(trailing)
    # "A 3% fall left Apple…", "cash of $9 is 3% of the book"
    is_unclaimed = not has_cue(before, Cue.IT, Cue.STOCK) and (is_attached or not place.number)
    return leading or (trailing if is_unclaimed else [])


def _follows_a_stranger(between: list[Part], has_a_name: bool) -> bool:
    for part, following in zip_longest(between, between[1:]):
        is_a_name = part.tag is Tag.UNREAD and part.text[0].isupper() and not has_a_name and not is_inflected(part)
        acts = not following or following.tag is Tag.DIRECTION or following.word in (*AUXILIARIES, "closed")
        if is_a_name and (acts or part.is_possessive or has_cue([following], Cue.STOCK)):
            return True
        if part.tag is Tag.NAME and not part.value.is_brand:
            return True
    return False


def _is_anothers_stake(place: Place, own: list[Part]) -> bool:
    """As in "Berkshire's Apple stake"."""
    others = [part for part in tagged(place.before, Tag.SUBJECT, Tag.NAME) if part not in own[-1:]]
    is_owned = any(part.is_possessive and (part.tag is Tag.NAME or not part.value.is_book) for part in others)
    is_its = bool(others) and any(part.word == "its" for part in place.before)
    return (is_owned or is_its) and place.clause.has(Cue.HOLDING) and not place.clause.has(Cue.WE)
