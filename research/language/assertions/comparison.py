"""What a figure is set against: "3% below its July high", "3% of the book", "beat the market by 3 points"."""

from dataclasses import dataclass, field, replace

from research.language.assertions.assertion import Keys, Role
from research.language.assertions.clauses import has_cue
from research.language.assertions.place import AUXILIARIES, Place, run_of, tagged
from research.language.cues import Cue
from research.language.figures import Measure
from research.language.periods import Period
from research.language.reading import Part, Tag
from research.language.subjects import BOOK, Subject

_SOURCES = ("from", "since")
_GAINS = ("loss", "losses", "gain", "gains", "damage", "p&l", "decline", "drop")


@dataclass(frozen=True)
class Comparison:
    role: Role | None = None
    link: Part | None = None  # The word that compares. With no role, it may still give a direction.
    parts: list[Part] = field(default_factory=list)  # They name the other side, and say nothing of the figure itself.

    @property
    def rival(self) -> Subject | None:
        return next((part.value for part in tagged(self.parts, Tag.SUBJECT)), None)

    @property
    def reference(self) -> Keys:
        if self.role is Role.SHARE and self.rival and self.rival.is_book:
            return ("value",)
        return next((part.value for part in tagged(self.parts, Tag.METRIC)), ())

    @property
    def period(self) -> Period | None:
        return next(
            (part.value for part in tagged(self.parts, Tag.PERIOD) if self.role in (Role.DISTANCE, Role.MULTIPLE)), None
        )

    @property
    def direction(self) -> int:
        link = [self.link] if self.link else []
        is_over = any(part.word == "over" for part in link)
        return is_over + has_cue(link, Cue.ABOVE, Cue.BEAT) - has_cue(link, Cue.BELOW, Cue.LAGGED)


def comparison_at(place: Place) -> Comparison:
    if place.figure.measure is Measure.TIMES and _is_a_multiple_of(place.after):
        return Comparison(Role.MULTIPLE, None, _other_side(place.after))
    after = _after(place)
    return after if after.role or after.direction else _before(place)


def _is_a_multiple_of(after: list[Part]) -> bool:
    """ "Three times its average", and not "three times this year" or "30 times earnings"."""
    return any(
        part.word in ("its", "their", "our", "the", "what", "as") or part.tag is Tag.SUBJECT for part in after[:1]
    )


def _after(place: Place) -> Comparison:
    rest = place.after[len(run_of(place.after, lambda part: part.tag is Tag.DIRECTION or part.word == "away")) :]
    if [part.word for part in rest[:1]] == ["of"] and has_cue(rest[2:3], Cue.ABOVE, Cue.BELOW):
        rest = rest[2:]  # "4% of daylight above its average"
    if not rest or not (has_cue(rest[:1], Cue.ABOVE, Cue.BELOW) or rest[0].word in (*_SOURCES, "of", "over")):
        return Comparison()
    if [part.word for part in place.after[:2]] in (["better", "off"], ["worse", "off"]):
        return Comparison()
    link, other, figure = rest[0], _other_side(rest[1:]), place.figure
    if link.tag is Tag.CUE and [part.word for part in rest[1:2]] == ["it"]:  # "Near its average, 1% above it"
        other = tagged([*place.earlier, *place.before], Tag.METRIC)[-1:]
    subjects, metrics = tagged(other, Tag.SUBJECT), tagged(other, Tag.METRIC)
    is_the_book = any(part.value.is_book for part in subjects)
    role = None
    if link.word == "of" and figure.percent and (move := _a_share_of_a_move(rest[1:])):
        return Comparison(Role.SHARE, link, [replace(move, tag=Tag.METRIC, value=("gain", "gain_on_cost")), move])
    if link.word == "over":  # Mostly that is of time, as in "over the month".
        return Comparison(Role.DISTANCE, link, other) if metrics and not tagged(other, Tag.PERIOD) else Comparison()
    if link.word == "of" and not place.own.word.startswith("within"):
        role = Role.SHARE if figure.percent and (is_the_book or (metrics and not figure.sign)) else None
    elif link.word == "off" and (is_the_book or (figure.sign and not metrics)):
        role = None  # "Took $9 off the book"
    elif metrics and (figure.percent or figure.sign or link.word not in _SOURCES):
        role = Role.DISTANCE
    elif subjects and figure.percent and link.word not in _SOURCES:
        role = Role.LEAD
    return Comparison(role, link, other if role else [])


def _a_share_of_a_move(parts: list[Part]) -> Part | None:
    """As in "half of Monday's loss"."""
    lead = run_of(parts, lambda part: part.tag in (Tag.SMALL, Tag.PERIOD, Tag.CUE) or part.value == BOOK)
    return next((part for part in parts[len(lead) :][:1] if part.word.split()[-1] in _GAINS), None)


def _other_side(parts: list[Part]) -> list[Part]:
    """Up to the metric or the name that ends it. In "from $5" there is none."""
    named: list[Part] = []
    for part in parts[:8]:
        is_named = bool(named) and named[-1].tag is Tag.SUBJECT and not named[-1].is_possessive
        if part.tag is Tag.DIRECTION or part.word in (*AUXILIARIES, "to") or (part.tag is Tag.FIGURE and not named):
            break
        if is_named and part.tag is not Tag.METRIC:
            break
        named.append(part)
        if part.tag is Tag.METRIC:
            break
    return named


def _before(place: Place) -> Comparison:
    """As in "below its average by 3%" and "from its high, it is down 3%"."""
    figure, is_a_gap = place.figure, place.preposition == "by"
    if not is_a_gap and not (figure.percent and figure.sign):
        return Comparison()
    is_fronted = place.number and place.sentence[place.number - 1].parts[0].word in _SOURCES
    parts = [*place.sentence[place.number - 1].parts, *place.before] if is_fronted else place.lead_in[::-1]
    for index, link in enumerate(parts):
        other = _other_side(parts[index + 1 :])
        if not (has_cue([link], Cue.ABOVE, Cue.BELOW, Cue.BEAT, Cue.LAGGED) or link.word in _SOURCES) or not other:
            continue
        if other[-1].tag is Tag.METRIC:
            return Comparison(Role.DISTANCE, link, other)
        if other[-1].tag is Tag.SUBJECT and is_a_gap and figure.percent:
            return Comparison(Role.LEAD, link, other)
    return Comparison()
