"""What else a doubted figure may measure."""

from collections.abc import Iterator

from research.language.assertions.assertion import Keys, Role
from research.language.assertions.doubt import Change, Doubt
from research.language.assertions.measured import qualifier_of
from research.language.assertions.place import tagged
from research.language.cues import Cue
from research.language.periods import LATEST
from research.language.precision import Hedge
from research.language.reading import Tag

_VAGUE = ("made", "worth", "traded", "changed hands", "cash")  # Each goes with more metrics than those that it names.
_IN_AN_IDIOM: Keys = ("close", "open", "day_low", "day_high", "value", "cost", "weight")
_BEFORE_THE_CLOSE: Keys = ("open", "day_low", "day_high", "cost", "cost_per_share")
_FOLLOWS_FROM = {"capex": "free_cash_flow", "dividend": "dividends_received"}
_ON_COST: Keys = ("gain_on_cost", "return_on_cost")
_UNNAMED: Change = {"metrics": (), "needs_a_metric": False, "or_unnamed": True}


def other_measures(doubt: Doubt) -> Iterator[Change]:
    first, place, own = doubt.first, doubt.first.place, doubt.own.assertion.metrics[:1]
    beside = [part for part in tagged([*place.lead_in, *place.after[:5]], Tag.METRIC) if part.value in own]
    if first.figure.hedge in (Hedge.OVER, Hedge.UNDER) and (first.reference or not doubt.is_empty):
        return  # Too much lies on one side of a bound.
    if len(place.clause.parts) == 1 and first.metrics and not first.or_unnamed and not doubt.others:
        return  # "Its high, $9, came in June" says what it is, whether or not the desk has that.
    yield from _gain_on_cost(doubt)
    if not doubt.is_astray and any(part.word not in _VAGUE for part in beside):
        return
    yield from _named_elsewhere(doubt)
    if not doubt.is_astray and any(part.word in ("made", "cash") for part in beside):
        return
    is_overrun = own and not beside  # Its clause names a metric, but for the figure before.
    if first.metrics and not first.qualifier and (is_overrun or (doubt.is_astray and not (beside and first.is_plain))):
        yield _UNNAMED
    if first.is_per_share and doubt.is_empty and not first.qualifier:
        yield _named(("eps",))
    if first.roles[0] is Role.SHARE and "revenue" in first.reference and doubt.metrics_named <= set(first.reference):
        yield _named(("net_income",))  # "Kept a quarter of its sales"
    is_on_a_subject = doubt.named(Tag.SUBJECT) or any(each.has(Cue.WE, Cue.IT, Cue.STOCK) for each in place.sentence)
    if first.figure.is_telling and first.roles[0] is not Role.CHANGE and is_on_a_subject and not doubt.named(Tag.NAME):
        yield from _in_an_idiom(doubt)
    if doubt.is_overtaken and not beside and first.roles[0] is Role.LEVEL:  # "Spiked to $9 but closed at $8"
        yield _named(_BEFORE_THE_CLOSE)
    if (
        doubt.own.says_nothing
        and not doubt.direction
        and not first.figure.percent
        and first.is_dated
        and first.figure.is_telling
    ):
        yield _named(("gain",)) | {"roles": (Role.CHANGE,)}  # "Supplied $9,000 on Monday"
    if doubt.own.says_nothing or doubt.is_astray or Role.CHANGE in first.roles:
        yield from _comparisons(doubt)


def _named(keys: Keys, qualifier: str = "") -> Change:
    return {"metrics": (keys,), "qualifier": qualifier, "or_unnamed": False, "needs_a_metric": False}


def _named_elsewhere(doubt: Doubt) -> Iterator[Change]:
    first = doubt.first
    alike = [
        each for each in doubt.others if (each.figure.measure, each.roles[0]) == (first.figure.measure, first.roles[0])
    ]
    taken = {first.reference, *(keys for each in alike for keys in each.metrics[:1])}
    for part in doubt.named(Tag.METRIC):
        if part.value not in taken:
            clause = next(each for each in first.place.sentence if part in each.parts)
            yield _named(part.value, qualifier_of(clause.parts, part))


def _in_an_idiom(doubt: Doubt) -> Iterator[Change]:
    """Words that were not read may name what people give without a name: "found buyers at $374", "laid out $700"."""
    first, place, as_a_level = doubt.first, doubt.first.place, {"roles": (Role.LEVEL,)}
    if following := tuple(key for before, key in _FOLLOWS_FROM.items() if before in doubt.metrics_named):
        yield _named(following) | as_a_level
    # "Gains total $9, and Apple supplies $3" is still about gains. A price that was carried over binds less.
    is_bound = not doubt.is_astray and not first.or_unnamed and not doubt.own.assertion.metrics
    if (doubt.is_spent or tagged([*place.lead_in, *place.after[:2]], Tag.UNREAD)) and not is_bound:
        yield _named(_IN_AN_IDIOM) | as_a_level


def _comparisons(doubt: Doubt) -> Iterator[Change]:
    """A figure whose words make no comparison may still be a move or a distance."""
    first, place = doubt.first, doubt.first.place
    is_arrived_at = place.preposition in ("to", "from") and tagged(place.before, Tag.DIRECTION)
    if doubt.direction and Role.CHANGE not in first.roles and not is_arrived_at:
        yield {"roles": (Role.CHANGE,), "direction": doubt.direction, "needs_a_metric": False}
    if not (first.is_dated and Role.CHANGE in first.roles):
        as_a_distance = _UNNAMED | {
            "roles": (Role.DISTANCE,),
            "periods": (LATEST,),
            "direction": doubt.own_direction or None,
        }
        yield from (as_a_distance | {"reference": part.value} for part in doubt.named(Tag.METRIC))


def _gain_on_cost(doubt: Doubt) -> Iterator[Change]:
    first, place = doubt.first, doubt.first.place
    is_ours = any(clause.has(Cue.WE, Cue.HOLDING) for clause in place.sentence) and not first.is_dated
    is_a_return = any({"return", "gain"} & set(keys) for keys in first.metrics[:1])
    if any(part.word.startswith("cushion") for part in [*place.earlier, *place.before]):
        yield _named(_ON_COST) | {"roles": (Role.CHANGE,), "periods": (LATEST,), "direction": 1}
    is_a_move = doubt.direction and (doubt.is_empty or not doubt.own.assertion.metrics) and place.preposition != "at"
    is_of_cost = any(
        {"cost", "cost_per_share"} & set(part.value) or part.value == _ON_COST for part in doubt.named(Tag.METRIC)
    )
    if (is_a_return or is_a_move) and (is_ours or is_of_cost):
        yield _named(_ON_COST) | {"roles": (Role.CHANGE,), "periods": (LATEST,), "direction": doubt.direction}
