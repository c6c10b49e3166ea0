"""A round price that is named as a line to reach or to cross: "lost its $400 handle"."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from research.language.assertions.assertion import Assertion, Role
from research.language.assertions.clauses import has_cue
from research.language.assertions.comparison import Comparison
from research.language.assertions.place import Place
from research.language.cues import Cue
from research.language.figures import Figure
from research.language.precision import Hedge

_PAST, _NEARBY = Decimal("0.05"), Decimal("0.015")
_STAYING_ABOVE = ("held", "holds", "holding", "kept", "defended", "reclaimed", "regained", "retook")


def is_a_mark(place: Place) -> bool:
    leading = [part for part in place.lead_in if part.word not in ("the", "its")][:1]
    return _is_round(place.figure) and has_cue([*place.after[:1], *leading], Cue.MARK)


def as_a_mark(place: Place, direction: int | None) -> Figure:
    """The price is near it, on the side that the words give."""
    side = direction or Comparison(link=next(iter(place.lead_in), None)).direction
    side = side or any(part.word in _STAYING_ABOVE for part in place.lead_in)
    return _between(place.figure, _PAST * (side <= 0), _PAST * (side >= 0))


def as_a_price_nearby(first: Assertion) -> Iterator[Assertion]:
    """In an idiom that was not read: "knocking on the door of $1,000"."""
    place = first.place
    has_a_side = place.figure.sign or is_a_mark(place) or place.preposition in ("at", "through", "past", "hold")
    is_vague = not first.is_plain or any(part.word == "within" for part in place.before)
    is_vague = is_vague and (first.or_unnamed or not first.metrics or "close" in first.metrics[0])
    if _is_round(place.figure) and place.figure.value % 10 == 0 and not has_a_side and is_vague:
        nearby = _between(place.figure, _NEARBY, _NEARBY)
        yield replace(first, figure=nearby, metrics=(("close",),), roles=(Role.LEVEL,), or_unnamed=False, basis=None)


def _is_round(figure: Figure) -> bool:
    digits = len(figure.value.normalize().as_tuple().digits)
    is_exact = "." in figure.written or figure.percent
    return digits <= 2 + (figure.value % 25 == 0) and figure.hedge is Hedge.NONE and not is_exact


def _between(figure: Figure, below: Decimal, above: Decimal) -> Figure:
    return replace(figure, low=figure.value * (1 - below), high=figure.value * (1 + above), hedge=Hedge.ABOUT)
