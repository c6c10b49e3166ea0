"""Make a condition of one clause: a level, a change, or one quantity against another."""

from research.facts import Facts
from research.facts.catalog import all_metrics
from research.language.cues import Cue
from research.theses.reading.changes import is_a_change, of_a_change
from research.theses.reading.clauses import ConditionClause, UnreadError
from research.theses.reading.comparisons import is_a_reference, of_a_forecast, of_a_lead, of_two
from research.theses.reading.levels import of_a_level
from research.theses.reading.marks import Keyword
from research.theses.reading.said import NO_SIDE, Said
from research.theses.rules import Condition, Quantity

MOST_IN_A_ROW = 20


def condition_of(clause: ConditionClause, symbol: str, facts: Facts, before: Quantity | None) -> Condition:
    """`before` is the quantity of the clause before, as in "close under 90 or over 150"."""
    if len(clause.metrics) > 2 or len(clause.subjects) > 2 or len(set(clause.directions)) > 1:
        raise UnreadError("It says more than one thing. Join conditions by “or” or “and”.")
    if clause.has(Keyword.STAYS) and not (clause.run or clause.has(Keyword.NOT, Cue.NOT)):
        raise UnreadError("Write what would break the thesis, not what should stay true.")
    condition = _condition(Said(clause, symbol, facts, before))
    if clause.has(Keyword.NOT, Cue.NOT):
        if not condition.side:
            raise UnreadError(NO_SIDE)
        condition.side, condition.or_equal = -condition.side, not condition.or_equal
    if run := clause.run:
        is_quarters = any(word in run.text.casefold() for word in ("q", "report", "print"))
        if is_quarters != condition.quantity.is_fiscal and "twice" not in run.text.casefold():
            raise UnreadError(f"The {condition.quantity.declared.label} is not measured by “{run.text}”.")
        if run.in_a_row > MOST_IN_A_ROW:
            raise UnreadError(f"A run is of {MOST_IN_A_ROW} at most.")
        condition.in_a_row = run.in_a_row
    return condition


def _condition(said: Said) -> Condition:
    clause, named = said.clause, said.named
    if clause.subjects and clause.has(Cue.BEAT, Cue.LAGGED, Cue.VERSUS) and not named:
        return of_a_lead(said, clause.subjects[-1])
    if clause.has(Cue.BEAT, Cue.LAGGED) and named and "benchmark_return" in named[0]:
        return of_a_lead(said, None)
    if len(clause.subjects) > 1 and not said.is_of_the_book:
        raise UnreadError("It names two subjects. One can lag or beat another, as in “lags SPY by 10% in a year”.")
    if clause.has(Cue.FORECAST) or (named and all_metrics()[named[-1][0]].forecast_of):
        return of_a_forecast(said, named)
    if named and "drawdown" in named[0] and not said.is_the_books:
        clause.directions.append(-1)
        return of_two(said, ("close",), named[1] if len(named) > 1 else ("high",))
    if len(named) == 2:
        return of_two(said, named[0], named[1])
    if named and is_a_reference(said, named[0]):
        return of_two(said, ("close",), named[0])
    keys = named[0] if named else _unnamed(said)
    return of_a_change(said, keys) if is_a_change(said) else of_a_level(said, keys)


def _unnamed(said: Said) -> tuple[str, ...]:
    """What goes without saying."""
    clause, subject = said.clause, said.subject
    is_held = clause.has(Cue.HOLDING) or bool(subject and subject.value.is_group)
    if said.is_of_the_book or (is_held and not is_a_change(said)):
        return ("weight", "value")
    if clause.has(Keyword.LOSS) and not clause.figure:
        return ("net_income",)
    if clause.has(Keyword.LOSS) or (clause.has(Cue.HOLDING) and not clause.periods):
        return ("return_on_cost", "gain_on_cost")
    if clause.is_growth or clause.unread:
        return ("revenue",)
    if subject and subject.value.is_book:
        return ("value",)
    if not (clause.figure or subject):
        raise UnreadError("It names nothing that the desk measures. To look for an event, begin with “news:”.")
    return (said.before.metric,) if said.before and not subject else ("close",)
