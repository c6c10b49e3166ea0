"""Facts made from two others, for any metric: growth, distance, share and difference."""

from dataclasses import replace
from decimal import Decimal

from dateutil.relativedelta import relativedelta

from research.facts.fact import Fact, Metric, Timing, Unit
from research.facts.known import Facts
from research.language.periods import Period


def shifted(period: Period, unit: str, count: int) -> Period:
    """A company's quarter or year, that many quarters or years back."""
    back = relativedelta(months=count * (3 if unit == "quarter" else 12))
    return replace(period, start=None, end=None, ends_near=period.ends_near and period.ends_near - back)


def earlier(facts: Facts, fact: Fact, unit: str = "year", count: int = 1) -> Fact | None:
    """A company's figure for the period a year or a quarter before."""
    if not fact.period.ends_near:
        return None
    period = shifted(fact.period, unit, count)
    return next(
        (each for each in facts.readings(fact.metric.key, fact.subject, period) if each.part == fact.part), None
    )


def growth(facts: Facts, fact: Fact, unit: str = "year") -> Fact | None:
    """On the year or on the quarter: in per cent, or for a margin in points. None where the base was a loss."""
    before = earlier(facts, fact, unit)
    changes = change_between(before, fact, f"change on the {unit}") if before else []
    is_growth = changes and changes[0].unit in (Unit.RATIO, Unit.POINTS)
    return changes[0] if is_growth else None


def change_between(before: Fact, after: Fact, label: str) -> list[Fact]:
    """In per cent where that has a meaning, and then as an amount."""
    if before.currency != after.currency or before.unit != after.unit:
        return []
    label, inputs = f"{after.what}, {label}", (after, before)
    amount = derived(
        label, after.value - before.value, _DIFFERENCES.get(after.unit, after.unit), inputs, is_change=True
    )
    if after.unit is Unit.RATIO or before.value <= 0:
        return [amount]
    return [derived(label, after.value / before.value - 1, Unit.RATIO, inputs, is_change=True), amount]


def distance(fact: Fact, reference: Fact) -> list[Fact]:
    """How far a level stands from another, such as a close from its 50-day average."""
    whose = "its" if reference.subject == fact.subject else f"{reference.subject.name}'s"
    return change_between(reference, fact, f"against {whose} {reference.what} of {reference.shown}")


def share(part: Fact, whole: Fact) -> list[Fact]:
    if part.currency != whole.currency or part.unit != whole.unit or whole.value <= 0:
        return []
    return [derived(f"{part.what} as a share of {whole.what}", part.value / whole.value, Unit.RATIO, (part, whole))]


def multiple(fact: Fact, other: Fact) -> list[Fact]:
    if fact.currency != other.currency or fact.unit != other.unit or fact.value * other.value <= 0:
        return []
    label = f"{fact.what} over {other.subject.name}'s {other.what} of {other.shown}"
    return [derived(label, fact.value / other.value, Unit.TIMES, (fact, other))]


def lead_over(fact: Fact, other: Fact) -> list[Fact]:
    """By how many points one return beat another."""
    if fact.unit is not Unit.RATIO or other.unit is not Unit.RATIO:
        return []
    label = f"{fact.what} less that of {other.subject.name}"
    return [derived(label, fact.value - other.value, Unit.POINTS, (fact, other), is_change=True)]


def derived(label: str, value: Decimal, unit: Unit, inputs: tuple[Fact, ...], *, is_change: bool = False) -> Fact:
    """It has the subject and the period of its first input."""
    first = inputs[0]
    timing = Timing.FISCAL if first.metric.timing is Timing.FISCAL else Timing.AT
    metric = Metric("", label, unit, of=first.metric.of, timing=timing, is_change=is_change)
    currency = next((each.currency for each in inputs if each.currency), "") if unit in (Unit.PRICE, Unit.MONEY) else ""
    known_at = max(each.known_at for each in inputs)
    return Fact(first.subject, metric, first.when, value, unit, known_at, currency, first.period, inputs=inputs)


_DIFFERENCES = {Unit.RATIO: Unit.POINTS}
