"""Whether a fact has the value that a figure gives it."""

from dataclasses import replace
from decimal import Decimal

from research.core.money import in_major_unit, major_unit
from research.facts import Fact, Facts, Unit
from research.facts.meant import Meant, each_fact_meant, facts_meant
from research.language.assertions import Assertion
from research.language.figures import Figure
from research.language.precision import Hedge
from research.language.reading import Tag
from research.language.subjects import Subject

_SUMMED = ("together", "combined", "collectively", "them")
_TRACKING_ERROR = Decimal("0.6")  # In points: how far a fund's move may be from that of the index that was named.


def all_meant(assertion: Assertion, facts: Facts) -> list[Meant]:
    return [each for subject in assertion.subjects for each in _meant(assertion, subject, facts)]


def first_agreeing(assertion: Assertion, facts: Facts) -> Fact | None:
    """Most figures are right, so the less likely facts are seldom worked out."""
    for subject in assertion.subjects:
        is_one = not (subject.is_group or subject.is_the_rest)
        for each in (each_fact_meant if is_one else _meant)(assertion, subject, facts):
            if agrees(assertion, each):
                return each.fact
    return None


def _meant(assertion: Assertion, subject: Subject, facts: Facts) -> list[Meant]:
    """What is said of several names is their sum, or else must hold for each of them."""
    if subject.is_the_rest:
        named = [part.value for clause in assertion.place.sentence for part in clause.of(Tag.SUBJECT)]
        left_out = {symbol for each in named if not each.is_the_rest for symbol in each.symbols}
        subject = replace(subject, symbols=tuple(each for each in subject.symbols if each not in left_out))
    if subject.is_group and assertion.side and not subject.listed:  # "Long in semiconductors"
        sided = (each for each in subject.symbols if facts.held[each].quantity * assertion.side > 0)
        subject = replace(subject, symbols=tuple(sided))
    whole = [] if subject.is_group and assertion.is_for_each else facts_meant(assertion, subject, facts)
    is_summed = any(part.word in _SUMMED for clause in assertion.place.sentence for part in clause.parts)
    if not subject.is_group or (is_summed and whole) or any(agrees(assertion, each) for each in whole):
        return whole
    members = [facts_meant(assertion, facts.subject(symbol), facts) for symbol in subject.symbols[:12]]
    agreed = [[each for each in own if agrees(assertion, each)] for own in members]
    if agreed and all(agreed):
        return agreed[0]
    return whole or next((own for own, fits in zip(members, agreed, strict=True) if not fits), [])


def _size(figure: Figure, fact: Fact) -> Decimal:
    """The fact's value as the figure would write it."""
    if fact.unit in (Unit.RATIO, Unit.POINTS):
        return fact.value * 100
    return in_major_unit(fact.value, fact.currency)[0] if figure.currency else fact.value


def _has_its_sign(assertion: Assertion, meant: Meant) -> bool:
    fact = meant.fact
    if fact.metric.is_change:
        return assertion.direction is None or fact.value * (assertion.direction or 1) >= 0
    if fact.metric.sign_is_side:
        return fact.value < 0 or not assertion.is_negative
    return (fact.value < 0) == assertion.is_negative or (fact.value < 0 and assertion.direction == -1)


def has_its_size(figure: Figure, fact: Fact) -> bool:
    return figure.is_in(major_unit(fact.currency)) and figure.admits(abs(_size(figure, fact)))


def agrees(assertion: Assertion, meant: Meant) -> bool:
    return has_its_size(assertion.figure, meant.fact) and _has_its_sign(assertion, meant)


def times_apart(figure: Figure, fact: Fact) -> Decimal:
    size = abs(_size(figure, fact))
    return max(size / figure.value, figure.value / size) if size and figure.value else Decimal(1)


def nearest_of(assertion: Assertion, meant: list[Meant]) -> Meant | None:
    """The likeliest fact, unless it is of another order of size: $3 is not a company's earnings, but its EPS."""
    figure = assertion.figure
    near = [
        each for each in meant if figure.percent or times_apart(figure, each.fact) < (2000 if each.is_named else 30)
    ]
    return next((each for each in near if each.is_named), near[0] if near else None)


def is_a_near_miss(assertion: Assertion, meant: Meant) -> bool:
    figure, fact = assertion.figure, meant.fact
    margin = min((figure.high - figure.low) / 2, figure.value / 12)
    if figure.hedge in (Hedge.OVER, Hedge.UNDER):
        margin = figure.value / 200
    if any(each.subject.stands_in for each in (fact, *fact.inputs)):
        margin += _TRACKING_ERROR + figure.value / 5
    is_close = figure.low - margin <= abs(_size(figure, fact)) <= figure.high + margin
    is_unsigned = fact.metric.is_change and assertion.direction == 0
    is_close = is_close and figure.is_in(major_unit(fact.currency))
    return is_close and (is_unsigned or _has_its_sign(assertion, meant))
