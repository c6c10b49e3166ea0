"""Whether a figure is a level or a change, and which way it went."""

from dataclasses import dataclass

from research.language.assertions.assertion import Role
from research.language.assertions.clauses import has_cue
from research.language.assertions.comparison import Comparison
from research.language.assertions.place import Place, tagged
from research.language.cues import Cue
from research.language.directions import MOVE_NOUNS, direction_of
from research.language.precision import Hedge
from research.language.reading import Part, Tag
from research.language.tokens import words

_BOUNDS = (Hedge.UNDER, Hedge.OVER, Hedge.JUST_UNDER, Hedge.JUST_OVER)


@dataclass(frozen=True)
class Movement:
    roles: tuple[Role, ...]
    direction: int | None
    is_negative: bool
    went: int  # Which way it came to its level: "narrowed to 30%".
    is_said: bool  # Its own words say that it is a change.


def movement_at(place: Place, comparison: Comparison, metric: Part | None) -> Movement:
    figure, near = place.figure, [*place.lead_in, *place.after[:1]]
    # A "net loss" is negative, and no fall.
    of_the_metric = next(filter(None, map(direction_of, words(metric.text))), 0) if metric else 0
    of_the_metric = of_the_metric or int(bool(metric and metric.word in ("made", "making", "earned")))
    is_negative = figure.written[0] in "-−–" or of_the_metric < 0 or place.preposition in ("negative", "minus")
    word = _direction_word(place)
    if metric and word and of_the_metric and word.start < metric.start < figure.start:
        word = None  # "Its fall earned us $9"
    is_a_noun = bool(word and word.word in MOVE_NOUNS)
    own = (
        comparison.direction
        or -has_cue(place.lead_in, Cue.COST_US)
        or (word.value if word and is_a_noun and place.preposition == "to" else 0)
        or figure.sign
    )
    # A gain that "has shrunk to $9" is still a gain.
    direction = own or (of_the_metric if place.preposition == "to" else 0) or (word.value if word else of_the_metric)
    is_a_move = has_cue(near, Cue.MOVED)
    is_a_change = bool(own) or bool(word and word in place.after) or place.preposition == "by" or is_a_move or is_a_noun

    if comparison.role:
        roles = [comparison.role, *[Role.LEVEL] * (comparison.role is Role.MULTIPLE)]
    elif place.preposition == "from":
        roles = [Role.EARLIER]
    elif place.preposition in ("to", "at"):
        roles = (
            [Role.CHANGE] if is_a_noun and figure.percent and not metric else [Role.LEVEL, *[Role.CHANGE] * is_a_noun]
        )
    elif figure.hedge in _BOUNDS and not figure.percent and figure.sign:  # "Slipped under $9", "fell over $9"
        roles = [Role.LEVEL] if place.own.word.startswith(("above", "below", "beneath")) else [Role.CHANGE, Role.LEVEL]
    elif figure.written[0] in "+-−–" or is_negative or (of_the_metric == figure.sign != 0 and not word):
        roles = [Role.LEVEL, Role.CHANGE]
    elif is_a_noun and metric and word and word.start < metric.start < figure.start and not own:
        roles = [Role.LEVEL, Role.CHANGE]  # "The slide left it on its average of $9", "a rise in sales of $9"
    elif is_a_change:
        roles = [Role.CHANGE]
    else:
        roles = [Role.LEVEL, *[Role.CHANGE] * bool(word)]

    if not direction and place.preposition == "by":
        said = (part.value if part.tag is Tag.DIRECTION else Comparison(link=part).direction for part in place.earlier)
        direction = next(filter(None, reversed(list(said))), 0)
    is_either_way = not direction and (is_a_move or comparison.role is Role.DISTANCE)
    went = word.value if word and roles == [Role.LEVEL] and place.preposition == "to" else 0
    return Movement(tuple(roles), None if is_either_way else direction, is_negative, went, is_a_change or bool(word))


def _direction_word(place: Place) -> Part | None:
    """A noun that the figure sizes ("its gain is down to 5%") comes before the nearest verb."""
    leading = tagged(place.lead_in, Tag.DIRECTION)
    nouns = [part for part in leading if part.word in MOVE_NOUNS and not place.figure.sign]
    return next(iter([*_direction_after(place), *nouns, *leading]), None)


def _direction_after(place: Place) -> list[Part]:
    after = place.after
    if [part.word for part in after[:2]] in (["in", "the"], ["to", "the"]):  # "In the red"
        return [part for part in tagged(after[2:3], Tag.DIRECTION) if part.word not in MOVE_NOUNS]
    if has_cue(after[:1], Cue.WE, Cue.IT):  # "The $9 we lost"
        return tagged(after[1:2], Tag.DIRECTION)
    following = [part for part in after[:2] if part.tag not in (Tag.PERIOD, Tag.SUBJECT)][:1]
    return [part for part in tagged(following, Tag.DIRECTION) if place.figure.sign or part.word in MOVE_NOUNS]
