"""Which true values a writer could mean by a number, given its digits and the words that hedge it."""

from collections.abc import Sequence
from decimal import Decimal
from enum import Enum, auto


class Hedge(Enum):
    NONE = auto()
    ABOUT = auto()
    JUST_UNDER = auto()
    JUST_OVER = auto()
    UNDER = auto()
    OVER = auto()


_HEDGES = {
    Hedge.ABOUT: "about, around, roughly, approximately, approx, approx ., some, circa, c ., near, close to, ~, ≈, "
    "something like, order of, as much as, an estimated, broadly, just about, right around, "
    "within a whisker of, the order of, a ballpark",
    Hedge.JUST_UNDER: "nearly, almost, approaching, just under, just below, just shy of, shy of, just short of, "
    "a shade under, a touch under, a little under, slightly under, slightly below, a hair under, a whisker under, "
    "a bit under, not quite, best part of, slightly less than, a little less than, pushing, fractionally under, "
    "a touch below, a shade below, a tad under",
    Hedge.JUST_OVER: "just over, just above, a shade over, a touch over, a little over, slightly over, slightly above, "
    "a hair over, a whisker over, a bit over, barely over, barely above, a little more than, slightly more than, "
    "a bit more than, just north of, a touch above, a shade above, a hair above, a tad over, a good",
    Hedge.UNDER: "less than, under, below, south of, no more than, at most, within, sub, beneath, <",
    Hedge.OVER: "more than, over, above, at least, north of, in excess of, upwards of, beyond, better than, well over, "
    "top, topped, topping, tops, cleared, clearing, exceeded, exceeding, exceeds, surpassed, surpassing, >",
}
_BY_WORDS = {tuple(phrase.split()): hedge for hedge, phrases in _HEDGES.items() for phrase in phrases.split(", ")}
_LOOSEST, _TIGHTEST = Decimal("0.085"), Decimal("0.01")
_ROUNDED_FROM = 10_000  # "$316,000" is rounded, and "$210" is a price.


def hedge_before(words: Sequence[str], index: int) -> tuple[Hedge, int]:
    """The hedge that ends just before `index`, and the index where it starts."""
    for length in range(min(4, index), 0, -1):
        if hedge := _BY_WORDS.get(tuple(words[index - length : index])):
            return hedge, index - length
    return Hedge.NONE, index


def bounds(number: Decimal, scale: Decimal, hedge: Hedge) -> tuple[Decimal, Decimal]:
    """`number` has the digits that were written, and `scale` is what "billion" or "cents" multiplies them by."""
    value, exponent = number * scale, int(number.as_tuple().exponent)
    last = Decimal(1).scaleb(exponent) * scale
    rounded = Decimal(1).scaleb(int(number.normalize().as_tuple().exponent)) * scale if exponent >= 0 else last
    if value >= _ROUNDED_FROM:
        last = max(last, min(rounded, Decimal(1).scaleb(value.adjusted() - 1)))
    loose = max(min(last / 2, value / 6), min(rounded / 2, value * _LOOSEST), value * _TIGHTEST)
    return _hedged(value, hedge, last / 2, loose)


def rough_bounds(value: Decimal, hedge: Hedge, parts: int = 10) -> tuple[Decimal, Decimal]:
    """For "a third" and "doubled", which have no digits. They are good to one in `parts`."""
    return _hedged(value, hedge, value / parts, value / (parts - 1))


def _hedged(value: Decimal, hedge: Hedge, exact: Decimal, loose: Decimal) -> tuple[Decimal, Decimal]:
    slack = min(exact / 5, value / 200)
    return {
        Hedge.NONE: (value - exact, value + exact),
        Hedge.ABOUT: (value - loose, value + loose),
        Hedge.JUST_UNDER: (value - loose * Decimal("1.6"), value + slack),
        Hedge.JUST_OVER: (value - slack, value + loose * Decimal("1.6")),
        # A bound far from the truth is still true, but it is more likely to be about something else.
        Hedge.UNDER: (value / 10, value + slack),
        Hedge.OVER: (value - slack, value * 3),
    }[hedge]
