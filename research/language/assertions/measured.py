"""What a figure measures, as far as its own clause says."""

from dataclasses import dataclass
from itertools import zip_longest

from research.language.assertions.assertion import Keys, Role
from research.language.assertions.clauses import has_cue, list_ending_at
from research.language.assertions.comparison import Comparison
from research.language.assertions.owner import Owner
from research.language.assertions.place import AUXILIARIES, LINKS, Place, is_an_adjective, is_inflected, run_of, tagged
from research.language.cues import Cue
from research.language.directions import MOVE_NOUNS
from research.language.figures import Measure
from research.language.reading import Part, Tag

_PRESENT_VERBS = ("trades", "makes", "accounts", "represents")


@dataclass(frozen=True)
class Measured:
    parts: list[Part]  # The metrics named, nearest first.
    qualifier: str
    is_something_else: bool  # As in "Apple's suppliers fell 3%", where no share price is meant.

    @property
    def metrics(self) -> tuple[Keys, ...]:
        return tuple(part.value for part in self.parts)


def measured_at(place: Place, comparison: Comparison, owner: Owner) -> Measured:
    parts = [*_trailing(place, comparison), *_leading(place, comparison, owner)]
    narrowing = [part for part in [*place.lead_in, *place.after[:1]] if has_cue([part], Cue.ADJUSTED)]
    narrowing += [each for part in parts[:1] for each in _narrowing(place.clause.parts, part)]
    if not parts and not owner.parts:
        narrowing += filter(_may_narrow, reversed(place.lead_in))
    qualifier = " ".join(dict.fromkeys(part.text for part in narrowing))
    return Measured(parts, qualifier, _is_something_else(place, owner))


def qualifier_of(parts: list[Part], metric: Part) -> str:
    return " ".join(part.text for part in _narrowing(parts, metric))


def _leading(place: Place, comparison: Comparison, owner: Owner) -> list[Part]:
    """One that comes before the name counts only if it leads to it: "revenue at Apple", "we bought Apple"."""
    own = owner.between
    if owner.parts and owner.parts[0] in place.before:
        earlier = [part for part in place.before[: place.before.index(owner.parts[0])] if part.word != "the"]
        leads_to_it = earlier and (earlier[-1].word in LINKS or has_cue(earlier, Cue.WE))
        own = [*earlier, *own] if leads_to_it else own
    places = [n for n, part in enumerate(own) if part.tag is Tag.METRIC and part not in comparison.parts]
    places = [n for n in places if own[n].word != "price" or n - 1 not in places]  # "50-day average price"
    if places and len(place.listed) > 1:
        return place.in_turn(list_ending_at(own, places[-1]))[::-1]
    return [own[n] for n in reversed(places)]


def _trailing(place: Place, comparison: Comparison) -> list[Part]:
    """As in "$5bn of cloud revenue", "a 3% rise in sales" and "3% of the book is in cash"."""
    if comparison.role:
        rest = [part for part in place.after[1:] if part not in comparison.parts]
        return tagged(rest[:3], Tag.METRIC)[:1] if comparison.role is Role.SHARE else []
    figure = place.figure
    # Money is spent "on" research, but a share falls "on" revenue.
    links = ["in", "of", "their", *["on"] * (figure.measure is Measure.MONEY and not figure.sign)]

    def may_stand_between(part: Part) -> bool:
        if part.tag is Tag.UNREAD:
            return not is_inflected(part) and not (figure.sign and part is place.after[0])
        is_a_modifier = part.tag in (Tag.PERIOD, Tag.DIRECTION, Tag.NAME, Tag.SUBJECT) or is_an_adjective(part)
        return is_a_modifier or part.word in links or has_cue([part], Cue.ADJUSTED, Cue.IT, Cue.PER_SHARE, Cue.FORECAST)

    gap = run_of(place.after[:5], may_stand_between)
    metric, rest = next(iter(place.after[len(gap) :]), None), place.after[len(gap) + 1 :]
    if not metric or metric.tag is not Tag.METRIC or len(tagged(gap, Tag.UNREAD)) > 2:
        return []
    is_a_verb = (is_inflected(metric) and metric.word != "weighting") or metric.word.split()[0] in _PRESENT_VERBS
    has_its_own_figure = [part.word for part in rest[:1]] == ["of"] and bool(tagged(rest[1:2], Tag.FIGURE))
    return [] if is_a_verb or has_its_own_figure else [metric]


def _narrowing(parts: list[Part], metric: Part) -> list[Part]:
    """The words beside a metric that make it another: "cloud revenue", "sales in China"."""
    index = parts.index(metric)
    ahead = [part for part in reversed(parts[:index]) if part.tag is not Tag.PERIOD]
    nouns = run_of(ahead, _may_narrow)[::-1]
    is_described = [part.word for part in ahead[len(nouns) :][:1]] in (["a"], ["an"])
    is_described = is_described or [part.word for part in ahead[len(nouns) :][:1]] in (["we"], ["i"])  # Its verb.
    found = [] if is_described and all(part.text.islower() for part in nouns) else nouns
    rest = [part for part in parts[index + 1 :] if part.tag not in (Tag.PERIOD, Tag.DIRECTION)]
    # "Sales rose 3% in China", but not "sales of $9 dwarf…"
    rest = rest[len(run_of(rest, lambda part: part.tag is Tag.FIGURE)) :]
    rest = rest[2:] if [part.tag for part in rest[1:2]] == [Tag.FIGURE] else rest
    if rest and rest[0].word in LINKS:
        found += run_of((part for part in rest[1:] if part.word not in ("the", "its")), _may_narrow)
    return found


def _may_narrow(part: Part) -> bool:
    if part.tag is Tag.UNREAD:
        return not part.word.endswith(("ed", "ly"))
    return part.tag is Tag.NAME or has_cue([part], Cue.ADJUSTED) or (part.tag is Tag.SUBJECT and part.value.is_group)


def _is_something_else(place: Place, owner: Owner) -> bool:
    if tagged(owner.between, Tag.NAME):
        return True
    if place.figure.sign and (tagged(place.after[:1], Tag.DIRECTION) or has_cue(place.after[:1], Cue.MOVED)):
        # "A 3% rise in orders"
        rest = [part for part in place.after[1:] if part.tag is not Tag.PERIOD and part.word not in ("the", "its")]
        return len(rest) > 1 and rest[0].word in ("in", "of") and rest[1].tag is Tag.UNREAD
    for part, following in zip_longest(owner.between, owner.between[1:]):
        if part.tag is not Tag.UNREAD or is_inflected(part) or (following and following.word in MOVE_NOUNS):
            continue
        if following is None:
            return owner.is_possessive  # Otherwise it is the verb, or an adjective.
        if following.tag is Tag.DIRECTION or following.word in (*AUXILIARIES, "of", "by"):
            return True
    return False
