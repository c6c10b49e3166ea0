"""Tell a split from a price factor. Vendors list both as splits."""

from decimal import Decimal
from fractions import Fraction

_MOST_SHARES = 25
# Companies declare 3-for-2, 5-for-4, 13-for-10, 2-for-15 and, for a 5% stock dividend, 21-for-20.
_FEWER_SHARES = (2, 3, 4, 5, 10, 20)


def declared_terms(ratio: Decimal) -> Fraction | None:
    """New shares for old, if a company would declare this ratio. A spin-off's 1.253 is not such a one."""
    larger = max(ratio, 1 / ratio)
    candidates = [Fraction(round(larger))]
    candidates += [Fraction(round(larger * fewer), fewer) for fewer in _FEWER_SHARES]
    # A third may be written 0.333 or 0.33333333.
    places = min(max(3, -int(ratio.normalize().as_tuple().exponent)), 6)
    for terms in candidates:
        if terms.denominator == 1 or terms.numerator <= _MOST_SHARES:
            terms = terms if ratio > 1 else 1 / terms
            if terms != 1 and round(Decimal(terms.numerator) / terms.denominator, places) == round(ratio, places):
                return terms
    return None


def apart(one: Decimal, other: Decimal) -> Decimal:
    """How many times the smaller the larger is."""
    return max(one / other, other / one)
