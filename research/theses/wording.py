"""Say a test back as it was understood, and say what was found."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from research.core import words
from research.facts import Fact, Facts, Unit
from research.theses.measuring import Measurement, level_of
from research.theses.rules import Condition, Horizon, Quantity, Relation, Rule

_SIDES = {-1: ("under", "at or under"), 1: ("over", "at or over"), 0: ("beyond", "at or beyond")}
_SPANS = {
    Horizon.YEAR_TO_DATE: "this year",
    Horizon.TWELVE_MONTHS: "over twelve months",
    Horizon.FULL_YEAR: "for the full year",
}
_LABELS = {"change": "change in price", "value": "value in the book", "low": "lowest close", "high": "highest close"}


def meaning_of(rule: Rule, symbol: str, facts: Facts, written_at: datetime) -> str:
    """It follows "Breaks if"."""
    if rule.topic:
        return f"you, or a model with a quotation, find “{rule.topic}” in the news"
    said = (_condition(each, symbol, facts, written_at) for each in rule.conditions)
    return (" and " if rule.needs_all else " or ").join(said)


def _condition(condition: Condition, symbol: str, facts: Facts, written_at: datetime) -> str:
    own = _quantity(condition.quantity, symbol, written_at)
    other = _quantity(condition.other, symbol, written_at) if condition.other else ""
    instrument = facts.instrument(condition.quantity.symbol)
    currency = condition.currency or (instrument.currency if instrument and not condition.quantity.is_fiscal else "")
    is_signed = bool(condition.side) and (condition.quantity.declared.is_change or bool(condition.quantity.change_on))
    level = level_of(condition, facts, written_at)
    shown = _amount(level, condition.unit, currency, signed=is_signed or condition.relation is Relation.DISTANCE)
    if level != condition.level:
        shown += f" ({_amount(condition.level, condition.unit, currency)} when written, across a split)"
    side = _SIDES[condition.side][condition.or_equal]
    match condition.relation:
        case Relation.AGAINST:
            said = f"{own} is {side} {other}"
        case Relation.DISTANCE:
            said = f"{own}, measured from {other}, is {side} {shown}"
        case Relation.SHARE:
            said = f"{own} is {side} {shown} of {other}"
        case Relation.LEAD:
            said = f"{own}, less {other}, is {side} {shown}"
        case _:
            said = f"{own} is {side} {shown}" + " either way" * (not condition.side)
    return said + f" for {_run(condition, condition.in_a_row)} in a row" * (condition.in_a_row > 1)


def _run(condition: Condition, count: int) -> str:
    return words.count(count, "quarter" if condition.quantity.is_fiscal else "close")


def _quantity(quantity: Quantity, symbol: str, written_at: datetime) -> str:
    label = f"{quantity.part} {_LABELS.get(quantity.metric, quantity.declared.label)}".strip()
    if quantity.change_on:
        label += f" {'growth' if quantity.unit is Unit.RATIO else 'change'} on the {quantity.change_on}"
    if quantity.quarters_back:
        return "that of the quarter before"
    span = _SPANS.get(quantity.span, "")
    if quantity.span is Horizon.SESSIONS:
        span = "in one session" if quantity.sessions == 1 else f"over {quantity.sessions} sessions"
    elif quantity.span is Horizon.SINCE_WRITTEN:
        span = f"since {words.day(written_at, year=True)}"
    elif quantity.metric in ("high", "low") and not span:
        span = "of the past year"
    elif quantity.is_fiscal and not span and not quantity.declared.forecast_of:
        label = f"latest {label}"
    if quantity.group:
        return f"the {label} of “{quantity.group}” {span}".strip()
    whose = "its" if quantity.symbol == symbol else f"{quantity.symbol or 'the book'}'s"
    return f"{whose} {label} {span}".strip()


def _amount(value: Decimal, unit: Unit, currency: str, *, signed: bool = False) -> str:
    digits = words.quantity(round(abs(value) * (100 if unit in (Unit.RATIO, Unit.POINTS) else 1), 2))
    sign = "−" if value < 0 else "+" * (signed and value > 0)
    match unit:
        case _ if not value:
            return "zero"
        case Unit.PRICE:
            return sign + words.price(abs(value), currency)
        case Unit.MONEY:
            return sign + words.large(abs(value), currency)
    return (
        sign + digits + {Unit.RATIO: "%", Unit.POINTS: " points", Unit.TIMES: "x", Unit.SHARES: " shares"}.get(unit, "")
    )


def shown(measured: Measurement) -> str:
    """With a second decimal where one would hide which side of the level it is on."""
    fact = replace(measured.fact, value=measured.fact.value.copy_sign(measured.value))
    return fact.written(places=2 if abs(measured.value - measured.level) < Decimal("0.001") else 1)


def finding_of(measured: Measurement) -> str:
    """In the way that the claim check reads."""
    condition, own, other = measured.condition, measured.own, measured.other
    if other is None:
        said = _stated(own, shown(measured))
    elif condition.quantity.change_on:
        name = "the quarter before" if condition.other and condition.other.quarters_back else other.inputs[0].what
        said = f"{_stated(own, own.shown)}, against {other.shown} for {name}"
    else:
        whose = "its" if other.subject == own.subject else f"{_name(other)}'s"
        said = f"{_stated(own, own.shown)}, against {whose} {other.what} of {other.shown}"
        if condition.relation is not Relation.AGAINST:
            said += f" ({shown(measured)})"
    if condition.in_a_row > 1 and measured.run:
        said += f", which makes {_run(condition, measured.run)} in a row"
    return f"{said}."


def _name(fact: Fact) -> str:
    """The symbol, where the name is long."""
    return fact.subject.symbol if fact.subject.name.count(" ") > 1 and fact.subject.symbol else fact.subject.name


def _stated(fact: Fact, value: str) -> str:
    name, when = _name(fact), fact.when.partition(" (")[0]
    whose = words.whose(name)
    if (when[:1] in "QF" and "FY" in when) or "months" in when:
        when = f"{'for' if fact.metric.forecast_of else 'in'} {when}"
    elif not when.startswith(("from", "since")):
        when = f"{'over' if 'sessions' in when else 'on'} {when}"
    if not fact.metric.key and fact.inputs:
        verb = "rose" if fact.value > 0 else "fell"
        moved = f"{verb} {value.lstrip('+-')}" if value.strip("0.%").partition(" ")[0] else "was flat"
        return f"{whose} {fact.inputs[0].what} {moved} {fact.metric.label.rpartition('change ')[2]} {when}"
    if fact.metric.key in ("value", "quantity", "gain_on_cost", "return_on_cost") and fact.subject.symbol:
        return f"Our {name} position's {fact.what} was {value} {when}"
    if fact.metric.key == "close":
        return f"{name} closed at {value} {when}"
    return f"{whose} {_LABELS.get(fact.metric.key, fact.what)} was {value} {when}"
