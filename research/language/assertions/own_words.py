"""All that a figure's own clause says about it, before anything is carried over."""

from dataclasses import dataclass, replace
from itertools import pairwise

from research.language.assertions.assertion import Assertion, Role
from research.language.assertions.clauses import has_cue
from research.language.assertions.comparison import Comparison, comparison_at
from research.language.assertions.marks import as_a_mark, is_a_mark
from research.language.assertions.measured import measured_at
from research.language.assertions.movement import movement_at
from research.language.assertions.owner import Owner, owner_at
from research.language.assertions.place import AUXILIARIES, Place, tagged
from research.language.assertions.timing import when_at
from research.language.cues import Cue
from research.language.periods import LATEST, Frame
from research.language.reading import Tag

_NO_DENIAL = ("far", "much", "only", "just")
_CLOSING_OUT = ("covering", "selling", "closing", "liquidating", "exiting")
_NOT_READ = (Tag.UNREAD, Tag.NAME, Tag.BAD_DATE)


@dataclass(frozen=True)
class OwnWords:
    place: Place
    owner: Owner
    assertion: Assertion
    says_nothing: bool  # They give it no metric, direction or comparison.

    @property
    def is_elliptical(self) -> bool:
        """They have a name or a period at most, and leave the rest to be understood: "and Intel 3%"."""
        place = self.place
        said = [part for part in place.before if part.tag not in (Tag.SUBJECT, Tag.PERIOD, Tag.SMALL, Tag.CUE)]
        has_a_verb = any(part.word in AUXILIARIES for part in place.before)
        is_placed = (place.preposition in ("to", "from") and not self.owner.is_possessive) or (
            place.preposition == "at" and not self.owner.parts
        )
        is_placed = is_placed or any(word in place.own.word for word in ("above", "below"))
        # In "its 50-day ($9) and its 200-day ($8)" each bracket has its own metric before it.
        last = place.sentence[place.number - 1]
        is_placed = is_placed or (
            Cue.OPEN in place.clause.joins and last.parts[-1].tag is Tag.METRIC and not last.of(Tag.FIGURE)
        )
        return self.says_nothing and bool(place.clause.joins) and not (said or has_a_verb or is_placed)

    @property
    def stands_alone(self) -> bool:
        """They need no other clause to be understood. Only then is a figure sure enough to be called wrong."""
        place, clause = self.place, self.place.clause
        has_a_subject = bool(self.owner.parts) or has_cue(place.before, Cue.WE, Cue.COST_US) or not place.number
        levels = [part for part in clause.of(Tag.FIGURE) if not part.value.sign and not part.value.percent]
        is_one_of_a_pair = len(levels) > len(place.listed) and any(part.word in ("from", "to") for part in clause.parts)
        is_a_cost = clause.has(Cue.COST_US) and not self.assertion.is_dated
        return has_a_subject and not (
            self.is_elliptical or is_one_of_a_pair or is_a_cost or place.preposition == "from"
        )


def own_words_at(place: Place) -> OwnWords:
    comparison = comparison_at(place)
    owner = owner_at(place, comparison)
    measured = measured_at(place, comparison, owner)
    movement = movement_at(place, comparison, next(iter(measured.parts), None))
    when, clause = when_at(place, comparison, movement.roles), place.clause
    # In "up on the year to $9", the year tells how it came to the level, and does not date it.
    has_moved = bool(tagged(place.before, Tag.DIRECTION, Tag.FIGURE))
    has_moved = has_moved or any(part.word == "from" for part in place.after[:3])
    is_arrived_at = place.preposition in ("to", "at") and has_moved and Role.CHANGE not in movement.roles
    is_a_line = is_a_mark(place)
    says_nothing = not (comparison.role or measured.parts or movement.is_said)
    assertion = Assertion(
        as_a_mark(place, movement.direction) if is_a_line else place.figure,
        place,
        subjects=(owner.subject,) if owner.subject and not owner.is_a_stranger else (),
        is_ours=clause.has(Cue.HOLDING) or any(part.value.is_book for part in clause.of(Tag.SUBJECT)),
        side=owner.side,
        metrics=measured.metrics,
        or_unnamed=not measured.parts or comparison.role is Role.DISTANCE,
        needs_a_metric=measured.is_something_else,
        qualifier=measured.qualifier,
        roles=(Role.LEVEL,) if is_a_line else movement.roles,
        reference=comparison.reference,
        reference_period=comparison.period,
        rival=comparison.rival,
        periods=when.periods or (LATEST,),
        is_dated=bool(when.periods),
        basis=None if is_arrived_at else when.basis,
        went_since=when.basis if is_arrived_at else None,
        direction=movement.direction,
        went=movement.went,
        is_open=says_nothing and _is_open(place),
        is_negative=movement.is_negative,
        is_per_share=has_cue(place.after[:1], Cue.PER_SHARE),
        is_for_each=clause.has(Cue.EACH),
        is_forecast=clause.has(Cue.FORECAST) or any(part.word in ("outlook", "guidance") for part in place.before),
        is_supposed=_is_supposed(place),
        is_denied=any(
            has_cue([part], Cue.NOT) and after.word not in _NO_DENIAL
            for part, after in pairwise([*place.before, place.own])
        ),
        is_plain=_is_plain(place, owner, comparison, bool(when.periods))
        and _is_simple(place, comparison)
        and not is_a_line,
    )
    if clause.has(Cue.COST_US) and not when.periods:  # What a stake cost us may be what we paid for it.
        as_its_cost = replace(assertion, metrics=(("cost",),), or_unnamed=False, roles=(Role.LEVEL,), direction=0)
        assertion = replace(assertion, others=(as_its_cost,))
    return OwnWords(place, owner, assertion, says_nothing)


def _is_supposed(place: Place) -> bool:
    """ "Covering the short would take $9" says how things stand. "A 9% fall would hurt" does not."""
    opening = place.sentence[0].parts[0]
    if opening.word in _CLOSING_OUT and not any(part.word == "if" for part in [*place.earlier, *place.clause.parts]):
        return False
    is_an_instance = any(part.word in ("a", "an", "another", "every", "each") for part in place.lead_in[:2])
    is_a_premise = is_an_instance and place.figure.percent and has_cue(place.after, Cue.IF)
    return is_a_premise or has_cue([*place.earlier, *place.before], Cue.IF)


def _is_simple(place: Place, comparison: Comparison) -> bool:
    """A clause with several figures, periods or metrics can pair them in too many ways to be sure of one."""
    clause = place.clause
    figures = [index for index, part in enumerate(clause.parts) if part.tag is Tag.FIGURE]
    if (
        clause.of(Tag.PERIOD)
        and Cue.AND in clause.joins
        and place.earlier[-1].tag is Tag.PERIOD
        and not tagged(place.earlier, Tag.FIGURE)
    ):
        return False  # "Friday and Monday took 5% off it"
    if len(figures) == len(place.listed):
        return len({part.value for part in clause.of(Tag.METRIC)}) <= len(figures) + bool(comparison.role)
    periods = [part for part in clause.of(Tag.PERIOD) if part.value.frame is not Frame.EARLIER]
    is_a_move_to_a_level = len(figures) == 2 and replace(place, index=figures[1]).preposition in ("to", "at")
    return is_a_move_to_a_level and len(periods) <= 1


def _is_open(place: Place) -> bool:
    """A word beside it that was not read may give a direction, which could then be the wrong one."""
    beside = [*place.lead_in[:1], *[part for part in place.after[:3] if part.tag is not Tag.SMALL][:1]]
    is_a_size = place.preposition in ("to", "from") or has_cue(place.after[:2], Cue.HOLDING)
    is_opposed = any(Cue.VERSUS in clause.joins for clause in place.sentence[: place.number])  # "Went against us"
    return not (is_a_size or is_opposed or tagged(beside, Tag.UNREAD))


def _is_plain(place: Place, owner: Owner, comparison: Comparison, is_dated: bool) -> bool:
    """With no period of its own, any word that was not read may be giving it one."""
    if any(not part.word.endswith("ly") for part in tagged(owner.between, *_NOT_READ)):
        return False
    # A comparison that was not followed to its end: "9% from where we bought".
    rest = [part for part in place.after if part.tag is not Tag.DIRECTION]
    compares = rest and (rest[0].word in ("from", "since", "than", "on") or has_cue(rest[:1], Cue.ABOVE, Cue.BELOW))
    if compares and not (comparison.role or tagged(rest[1:3], Tag.FIGURE, Tag.PERIOD, Tag.SUBJECT)):
        return False
    if [part.word for part in place.after[:2]] in (["of", "it"], ["of", "that"]):
        return False
    if is_dated or comparison.role:
        return not tagged([*place.after[:2], *comparison.parts], *_NOT_READ)
    fronted = [part for each in place.sentence[: place.number] if not each.of(Tag.SUBJECT) for part in each.parts]
    parts = [*fronted, *place.clause.parts]
    is_timed = any(Cue.WHEN in each.joins for each in place.sentence)
    is_timed = is_timed or any(part.word in ("since", "far", "session", "sessions", "days") for part in parts)
    return not is_timed and not tagged(parts, *_NOT_READ)
