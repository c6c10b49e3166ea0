"""When a figure is for, and what it is measured from, as far as its own clause says."""

from dataclasses import dataclass
from itertools import pairwise

from research.language.assertions.assertion import Role
from research.language.assertions.clauses import has_cue
from research.language.assertions.comparison import Comparison
from research.language.assertions.place import AUXILIARIES, Place, run_of, tagged
from research.language.cues import Cue
from research.language.periods import Frame, Period
from research.language.reading import Part, Tag

# After one of these a period belongs to what follows: "a 3% fall took its 20-day loss to 9%".
_VERBS = (*AUXILIARIES, "took", "takes", "left", "leaves", "brought", "brings", "extended", "extends")


@dataclass(frozen=True)
class When:
    periods: tuple[Period, ...]
    basis: Period | None


def when_at(place: Place, comparison: Comparison, roles: tuple[Role, ...]) -> When:
    def periods_in(parts: list[Part]) -> list[Part]:
        return [part for part in tagged(parts, Tag.PERIOD) if part not in comparison.parts]

    is_last = not tagged(place.after, Tag.FIGURE)
    is_alone = is_last and not tagged(place.before, Tag.PERIOD)
    near = run_of(place.after, lambda part: part.tag is not Tag.FIGURE and (is_alone or part.word not in _VERBS))
    # In "Apple's 3% rise took it into profit for the year", the year comes after the verb.
    is_the_subject = bool(tagged(place.lead_in[:1], Tag.SUBJECT)) and place.lead_in[0].is_possessive
    is_the_subject = is_the_subject and bool(tagged(place.after[:1], Tag.DIRECTION))
    if is_the_subject:
        near = run_of(near[1:], lambda part: part.tag not in (Tag.UNREAD, Tag.DIRECTION) and part.word not in _VERBS)
    # "Tuesday's 9% fall" is dated by its possessive, which can then date no other figure.
    claimed = [part for part, next_part in pairwise(place.after) if part.is_possessive and next_part.tag is Tag.FIGURE]
    possessive = [part for part in place.lead_in[:1] if part.is_possessive]
    trailing = [part for part in periods_in(near) if part not in claimed]
    bases = [part for part in trailing if Role.EARLIER in roles or _is_a_basis(place, part)]
    # "A year-ago $5", and for a change "up, year on year, by 3%" or "up 3% to $5 on the year".
    is_moved = roles[0] is Role.CHANGE or (Role.CHANGE in roles and is_last) or place.preposition == "to"
    others = periods_in([*place.lead_in, *place.after] if is_moved else place.lead_in[:1] + place.before[:1])
    bases += [part for part in others if part.value.frame is Frame.EARLIER]
    bases += [*_compared_with(place), *_fronted_basis(place)] if Role.CHANGE in roles else []

    def own(parts: list[Part]) -> list[Period]:
        return [part.value for part in periods_in(parts) if part not in bases and not _is_a_basis(place, part)]

    stops = ("from", *(() if is_last else _VERBS))
    later = run_of(place.after, lambda part: part.word not in stops and not has_cue([part], Cue.ABOVE, Cue.BELOW))
    later = [] if is_the_subject else later
    periods = (
        own(possessive)
        or own(trailing)
        or own(place.lead_in)[:2]
        or own(place.before)[-1:]
        or own([part for part in later if part not in claimed])[:1]
        or _afterthought(place)
    )
    return When(tuple(periods), bases[0].value if bases else None)


def _is_a_basis(place: Place, period: Part) -> bool:
    parts = place.clause.parts
    lead = [part for part in parts[: parts.index(period)] if part.word not in ("the", "its", "in", "it", "at")][-1:]
    is_compared = bool(lead) and (lead[0].word == "from" or has_cue(lead, Cue.ABOVE, Cue.BELOW))
    # Things happen on a day. "Up 3% on 2022" and "on the second quarter" can only compare.
    is_long = period.value.frame in (Frame.YEAR, Frame.QUARTER) and (period.value.year or period.value.quarters)
    is_compared = is_compared or bool(is_long and lead and lead[0].word == "on" and lead[0] in place.after[:1])
    return period.value.frame is Frame.EARLIER or (is_compared and period in place.after)


def _compared_with(place: Place) -> list[Part]:
    """As in "up 3% compared with March"."""
    for clause in place.sentence[place.number + 1 : place.number + 2]:
        if Cue.VERSUS in clause.joins and not clause.of(Tag.FIGURE, Tag.SUBJECT):
            return clause.of(Tag.PERIOD)
    return []


def _fronted_basis(place: Place) -> list[Part]:
    """As in "Sequentially, sales fell 3%"."""
    opening = place.sentence[0]
    is_alone = place.number and not opening.of(Tag.FIGURE, Tag.SUBJECT, Tag.METRIC)
    return [part for part in opening.of(Tag.PERIOD) if is_alone and part.value.frame is Frame.EARLIER]


def _afterthought(place: Place) -> list[Period]:
    """As in "its best close was $9, on 10 July"."""
    for clause in place.sentence[place.number + 1 : place.number + 2]:
        if clause.joins <= {Cue.COMMA, Cue.OPEN} and len(clause.of(Tag.PERIOD, Tag.SMALL)) == len(clause.parts):
            is_when = clause.parts[0].word in ("on", "in") and place.preposition != "from"
            return [part.value for part in clause.of(Tag.PERIOD) if is_when and part.value.frame is not Frame.EARLIER]
    return []
