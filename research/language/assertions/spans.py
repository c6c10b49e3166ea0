"""Two figures that say one thing together: "between $10,000 and $12,000", "13 cents short of $190"."""

from dataclasses import replace
from itertools import pairwise

from research.language.assertions.assertion import Assertion, Role
from research.language.assertions.comparison import Comparison
from research.language.figures import Measure
from research.language.reading import Tag


def with_spans(made: list[Assertion]) -> list[Assertion]:
    """Either the value lies somewhere between them, or they are a price's low and its high."""
    found = list(made)
    for index, (first, second) in enumerate(pairwise(made)):
        if first.place.preposition.endswith("between") and first.figure.measure is second.figure.measure:
            low, high = sorted((first.figure.value, second.figure.value))
            for place, end in ((index, first), (index + 1, second)):
                inside = replace(first, figure=replace(end.figure, low=low, high=high), periods=second.periods)
                edge = ("day_low", "low") if end.figure.value == low else ("day_high", "high")
                as_an_edge = replace(inside, figure=end.figure, metrics=(edge,), roles=(Role.LEVEL,), or_unnamed=False)
                is_a_range = first.place.lead_in[0].word != "between" or first.direction is None
                found[place] = replace(end, others=(as_an_edge,) if is_a_range else (inside,), is_plain=False)
        elif ends := _short_of_a_price(first, second):
            found[index : index + 2] = ends
    return found


def _short_of_a_price(gap: Assertion, price: Assertion) -> list[Assertion]:
    """ "13 cents short of $190" says that the close was $189.87."""
    between = [part for part in gap.place.after if part.start < price.figure.start and part.tag is not Tag.FIGURE]
    side = Comparison(link=between[0]).direction if 0 < len(between) <= 2 and price.place.own in gap.place.after else 0
    if not side or not gap.figure.measure is price.figure.measure is Measure.MONEY:
        return []
    low, high = sorted(price.figure.value + side * each for each in (gap.figure.low, gap.figure.high))
    close = replace(gap, metrics=(("close",),), roles=(Role.LEVEL,), reference=(), basis=None)
    return [
        replace(each, others=(*each.others, replace(close, figure=replace(each.figure, low=low, high=high))))
        for each in (gap, price)
    ]
