"""Try a condition on the facts of one instant."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import islice

from research.core.calendar import Calendar, calendar_for
from research.core.money import in_major_unit
from research.facts import Fact, Facts, NoFactError, Unit, changes
from research.facts.vocabulary import reading_of
from research.language.periods import LATEST, Frame, Period
from research.language.subjects import BOOK, Subject
from research.theses.rules import Condition, Horizon, Quantity, Relation

MOMENT = timedelta(seconds=1)
_MOST_STEPS_BACK = 80
_RELATIONS: dict[Relation, Callable[[Fact, Fact], list[Fact]]] = {
    Relation.DISTANCE: changes.distance,
    Relation.SHARE: changes.share,
    Relation.LEAD: changes.lead_over,
}


@dataclass(frozen=True)
class Measurement:
    condition: Condition
    own: Fact
    other: Fact | None
    fact: Fact  # What is set against the level: `own`, or what the two make.
    value: Decimal
    level: Decimal
    arrived_at: datetime  # Of the close or the report that it rests on.
    run: int = 0  # How many in a row have met it, as far as that matters.

    @property
    def is_broken(self) -> bool:
        return self.run >= self.condition.in_a_row


def facts_at(facts: Facts, instant: datetime) -> Facts:
    return facts.kept(("facts at", instant), lambda: Facts(instant, facts.book))


def measure(condition: Condition, facts: Facts, written_at: datetime) -> Measurement:
    """Raises NoFactError, which says why it cannot be told."""
    latest, run = _once(condition, facts, written_at), 0
    for each in islice(_back_from(latest, facts, written_at), condition.in_a_row):
        if not condition.is_met(each.value, each.level):
            break
        run += 1
    return replace(latest, run=run)


def _back_from(measured: Measurement, facts: Facts, written_at: datetime) -> Iterator[Measurement]:
    """One for each close or quarter. A quarter arrives twice, in a release and then in a filing."""
    yield measured
    for _ in range(_MOST_STEPS_BACK):
        before = _once(measured.condition, facts_at(facts, measured.arrived_at - MOMENT), written_at)
        if not measured.condition.quantity.is_fiscal or _quarter(before.own) != _quarter(measured.own):
            yield before
        measured = before


def _quarter(fact: Fact) -> str:
    return fact.when.partition(" (")[0]


def _once(condition: Condition, facts: Facts, written_at: datetime) -> Measurement:
    quantity, other = condition.quantity, None
    fact = own = fact_of(quantity, facts, written_at)
    level = level_of(condition, facts, written_at)
    if condition.other and condition.relation:
        other = fact_of(condition.other, facts, written_at, own.period if quantity.is_fiscal else None)
        if condition.relation is Relation.AGAINST:
            level = _in_currency(other, own.currency)
        else:
            comparable = replace(other, value=_in_currency(other, own.currency), currency=own.currency)
            made = [each for each in _RELATIONS[condition.relation](own, comparable) if each.unit is condition.unit]
            if not made:
                raise NoFactError(f"Its {other.what} is {other.shown}, so no percentage of it has a meaning.")
            fact = made[0]
    value = _in_currency(fact, condition.currency)
    value = abs(value) if fact.metric.sign_is_side and level >= 0 else value
    if quantity.is_fiscal:
        return Measurement(condition, own, other, fact, value, level, min(fact.known_at, facts.now))
    closed = min(own.known_at, _calendar(quantity, facts).close_at(_last_session(quantity, facts, facts.now)))
    return Measurement(condition, own, other, fact, value, level, closed)


def _calendar(quantity: Quantity, facts: Facts) -> Calendar:
    instrument = facts.instrument(quantity.symbol)
    return instrument.calendar if instrument else calendar_for()


def _last_session(quantity: Quantity, facts: Facts, at: datetime) -> date:
    return _calendar(quantity, facts).last_completed(at)


def _in_currency(fact: Fact, currency: str) -> Decimal:
    """Pence are set against pounds, but one currency never against another."""
    if not currency or not fact.currency or currency == fact.currency:
        return fact.value
    (value, own), (unit, wanted) = in_major_unit(fact.value, fact.currency), in_major_unit(Decimal(1), currency)
    if own != wanted and (wanted != "¥" or own not in ("JPY", "CNY")):
        raise NoFactError(f"Its {fact.what} is in {fact.currency}, and the level is in {currency}.")
    return value / unit


def level_of(condition: Condition, facts: Facts, written_at: datetime) -> Decimal:
    """In the shares of now."""
    instrument = facts.instrument(condition.quantity.symbol)
    if not instrument or condition.unit not in (Unit.PRICE, Unit.SHARES):
        return condition.level
    history = facts.history(instrument)
    if condition.unit is Unit.SHARES:
        return condition.level * history.shares_factor(written_at)
    factor = history.shares_factor if condition.quantity.is_fiscal else history.price_factor
    return condition.level / factor(condition.shares_at or written_at)


def subject_of(quantity: Quantity, facts: Facts) -> Subject:
    if not quantity.group:
        return facts.subject(quantity.symbol) if quantity.symbol else BOOK
    groups = [each for each in reading_of(quantity.group, facts, typed=True).subjects if each.symbols]
    if not groups:
        raise NoFactError(f"The book holds no “{quantity.group}”.")
    return groups[0]


def fact_of(quantity: Quantity, facts: Facts, written_at: datetime, period: Period | None = None) -> Fact:
    subject, period = subject_of(quantity, facts), period or _period(quantity, facts, written_at)
    if (
        quantity.span is Horizon.SINCE_WRITTEN
        and period.start
        and _last_session(quantity, facts, facts.now) < period.start
    ):
        last = facts.require(quantity.metric, subject)  # No close has come since, so nothing has changed.
        return replace(last, value=Decimal(0), when="since the test was written") if last.metric.is_change else last
    fact = facts.require(quantity.metric, subject, period)
    if quantity.part:
        parts = [each for each in facts.readings(quantity.metric, subject, period) if each.part == quantity.part]
        if not parts:
            raise NoFactError(f"The latest release of {subject.name} gives no revenue for {quantity.part}.")
        fact = parts[0]
    if "newer results" in fact.note:
        raise NoFactError(f"The desk has its {fact.what} only for {fact.when}; {fact.note.rpartition('; ')[2]}.")
    if "already reported" in fact.note and not period.ends_near:
        raise NoFactError(f"The latest release of {subject.name} gives no {fact.what} that the desk can read.")
    if quantity.quarters_back:
        fact = _earlier(facts, fact, "quarter")
    return _change(quantity, facts, fact) if quantity.change_on else fact


def _earlier(facts: Facts, fact: Fact, unit: str) -> Fact:
    if not (before := changes.earlier(facts, fact, unit)):
        raise NoFactError(f"The desk has no {fact.what} of {fact.subject.name} for the {unit} before {fact.when}.")
    return before


def _change(quantity: Quantity, facts: Facts, fact: Fact) -> Fact:
    before = _earlier(facts, fact, quantity.change_on)
    made = changes.change_between(before, fact, f"change on the {quantity.change_on}")
    if not (found := [each for each in made if each.unit is quantity.unit]):
        raise NoFactError(f"Its {fact.what} was {before.shown} in {before.when}, so growth has no meaning.")
    return found[0]


def _period(quantity: Quantity, facts: Facts, written_at: datetime) -> Period:
    match quantity.span:
        case Horizon.SESSIONS:
            return Period.sessions(quantity.sessions)
        case Horizon.YEAR_TO_DATE:
            return Period(Frame.TO_DATE, date(facts.today.year, 1, 1), facts.today, unit="year")
        case Horizon.SINCE_WRITTEN:
            start = _last_session(quantity, facts, written_at)
            return Period(Frame.TO_DATE, start + timedelta(days=1), max(facts.today, start + timedelta(days=2)))
        case Horizon.TWELVE_MONTHS:
            return Period(Frame.TRAILING, count=4, unit="quarter")
        case Horizon.FULL_YEAR:
            return Period(Frame.YEAR)
    return LATEST
