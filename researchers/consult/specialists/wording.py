"""A fact as a sentence."""

from decimal import Decimal

from research.core import words
from research.facts import Fact, Facts, Of, Timing, Unit
from research.facts.changes import derived, earlier, growth
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, whose


def period_of(fact: Fact) -> str:
    """Without the days that a company's period runs to."""
    return fact.when.partition(" (to ")[0].removeprefix("from the close of ")


def during(fact: Fact) -> str:
    if fact.when.startswith(("from ", "since ", "to ", "quoted ")):
        return fact.when
    is_a_day = fact.metric.timing is not Timing.FISCAL and not fact.when.startswith(("the ", "ex-"))
    return f"{'over' if 'sessions' in fact.when else 'on' if is_a_day else 'for'} {fact.when}"


def tell_fact(found: Findings, facts: Facts, fact: Fact, basis: str = "year") -> None:
    """`basis` is the year or the quarter that a company's figure is compared with."""
    note = f" ({fact.note})" if fact.note else ""
    if fact.metric.key == "close" and not fact.when.startswith("quoted"):
        change = facts.get("change", fact.subject, fact.period) if fact.period.start == fact.period.end else None
        on_the_day = f", {change.shown} on the day" if change else ""
        text = f"{fact.subject.name} closed at {fact.shown} {during(fact)}{note}{on_the_day}"
    elif fact.metric.key == "quantity":
        side = "is short" if fact.value < 0 else "holds"
        text = f"The book {side} {words.quantity(abs(fact.value))} shares of {fact.subject.name}"
    elif fact.metric.key == "dividend_paid" and fact.when.startswith("ex-"):
        text = f"{whose(fact.subject)} dividend with the {fact.when} is {fact.shown} a share{note}"
    elif fact.metric.key == "change":
        text = _change(facts, fact) + note
    else:
        text = f"{_owner(facts, fact)} {fact.what} {during(fact)} was {_value(fact)}{note}"
    before = earlier(facts, fact, basis) if fact.metric.timing is Timing.FISCAL else None
    if before and not fact.metric.forecast_of:
        change = growth(facts, fact, basis)
        text += f", {change.shown} from" if change else ", against"
        text += f" {before.shown} a {basis} earlier"
    found.tell(f"{text}.", fact)
    for other in facts.readings(fact.metric.key, fact.subject, fact.period) if fact.unit is Unit.PRICE else ():
        if other.when == fact.when and "before a later split" in other.note:
            found.lack(f"That is in today's shares. It was {other.shown} {other.note}.")


def _owner(facts: Facts, fact: Fact) -> str:
    subject = fact.subject
    if subject.is_book or subject.is_group or Of.COMPANY in fact.metric.of:
        return whose(subject)
    is_short = subject.symbol in facts.held and facts.held[subject.symbol].quantity < 0
    return f"The {subject.name} {'short' if is_short else 'position'}'s"


def _value(fact: Fact) -> str:
    is_small = fact.unit in (Unit.RATIO, Unit.POINTS) and fact.metric.is_change and abs(fact.value) < Decimal("0.01")
    return fact.written() if is_small else fact.shown


def _change(facts: Facts, fact: Fact) -> str:
    size = words.percent(abs(fact.value), places=2 if abs(fact.value) < Decimal("0.001") else 1)
    moved = f"{'rose' if fact.value > 0 else 'fell'} {size}" if fact.value else "was unchanged"
    start, end = (facts.get(key, fact.subject, fact.period) for key in ("start_close", "close"))
    prices = f", from {start.shown} to {end.shown}" if start and end else ""
    return f"{fact.subject.name} {moved} {during(fact)}{prices}"


def tell_needed(found: Findings, facts: Facts, level: Fact) -> None:
    """The move that would take the last close to a cost, a high or an average."""
    close = facts.get("close", level.subject)
    if close and close.currency == level.currency and close.unit is level.unit:
        move = derived("move needed", level.value / close.value - 1, Unit.RATIO, (close, level))
        must = f"must {'rise' if move.value > 0 else 'fall'} {words.percent(abs(move.value))}"
        text = f"From {close.shown}, {close.subject.name} {must} to reach its {level.what} of {level.shown}."
        found.tell(text, move, close, level)
        found.uses(Ask.NEEDED, Ask.BREAKEVEN)


def tell_distance(found: Findings, facts: Facts, level: Fact) -> None:
    """Where the last close stands against a high, an average, a target or a cost."""
    close = facts.get("close", level.subject)
    if close and close.currency == level.currency and close.unit is level.unit and level.value > 0:
        gap = close.value / level.value - 1
        where = f"{words.percent(abs(gap))} {'above' if gap > 0 else 'below'}" if gap else "at"
        text = f"{whose(close.subject)} last close, {close.shown}, is {where} its {level.what} of {level.shown}."
        found.tell(text, close, level)
