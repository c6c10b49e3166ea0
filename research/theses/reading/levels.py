"""A quantity on one side of a level: “gross margin under 70%”."""

from research.facts import Metric, Timing, Unit
from research.theses.reading.changes import of_a_change
from research.theses.reading.clauses import UnreadError
from research.theses.reading.marks import Keyword
from research.theses.reading.quantities import basis_of, can_be
from research.theses.reading.said import Said
from research.theses.rules import Condition, Quantity


def of_a_level(said: Said, keys: tuple[str, ...]) -> Condition:
    clause, figure, metrics = said.clause, said.clause.figure, said.able(keys)
    if not figure:
        is_a_loss = clause.has(Keyword.NEGATIVE, Keyword.LOSS) or any("loss" in part.word for part in clause.metrics)
        if not (is_a_loss or clause.has(Keyword.POSITIVE)):
            said.quantity(metrics[0].key)
            raise UnreadError(f"It does not say what {metrics[0].label} would have to do.")
        return said.made(said.quantity(metrics[0].key), -1 if is_a_loss else 1)
    if basis_of(clause) and metrics[0].timing is Timing.FISCAL:
        return of_a_change(said, keys)
    quantity = _nearest(said, [each for each in metrics if _takes_the_figure(said, each)], metrics[0])
    is_a_fall = "drawdown" in quantity.metric or clause.has(Keyword.LOSS) or _names_a_loss(said)
    if is_a_fall and not figure.sign:  # "A drawdown over 15%" is a figure under -15%.
        is_deeper = clause.side >= 0 or "worse" in clause.small
        return said.made(quantity, -1 if is_deeper else 1, -1)
    side = clause.side or clause.direction or -clause.has(Keyword.SLOWS)
    unit = fact.unit if (fact := said.now(quantity)) else quantity.unit  # An index has no currency.
    condition = said.made(quantity, side, -clause.has(Keyword.NEGATIVE), unit=unit)
    instrument, level = said.facts.instrument(quantity.symbol), condition.level
    if instrument and unit is Unit.PRICE and not quantity.is_fiscal and level > 0:
        history = said.facts.history(instrument)
        condition.shares_at = history.shares_of(level, said.facts.now)
        level /= history.price_factor(condition.shares_at)
    condition.side = side or said.side_not_yet_reached(quantity, level)
    return condition


def _names_a_loss(said: Said) -> bool:
    return any("loss" in part.word for part in said.clause.metrics)


def _takes_the_figure(said: Said, metric: Metric) -> bool:
    assert said.clause.figure
    subject = said.subject
    fact = said.facts.get(metric.key, subject.value) if subject and metric.key == "close" else None
    # A yield's close is a percentage.
    return can_be(said.clause.figure, fact.unit if fact else metric.unit, is_fiscal=metric.timing is Timing.FISCAL)


def _nearest(said: Said, metrics: list[Metric], named: Metric) -> Quantity:
    """Of the three margins, "margin under 70%" means the one that is near 70%."""
    assert said.clause.figure
    if not metrics:
        said.quantity(named.key)
        if not said.clause.metrics:
            raise UnreadError(f"It does not say what would be {said.clause.figure.written}.")
        raise UnreadError(f"“{said.clause.figure.written}” is no level of {named.label}: give its unit.")
    quantities, level = [said.quantity(each.key) for each in metrics], said.clause.figure.value / 100
    if all(each.is_fiscal and each.unit is Unit.RATIO for each in quantities):
        known = [(abs(fact.value - level), each) for each in quantities if (fact := said.now(each))]
        return min(known, key=lambda pair: pair[0])[1] if known else quantities[0]
    return quantities[0]
