"""A rise or a fall: “sales shrink”, “drops 10% in a day”, “growth under 20%”."""

from research.facts import Metric, Of, Timing, Unit
from research.facts.catalog import all_metrics
from research.language.cues import Cue
from research.language.figures import Measure
from research.theses.reading.clauses import UnreadError
from research.theses.reading.marks import Keyword
from research.theses.reading.quantities import basis_of, can_be
from research.theses.reading.said import Said
from research.theses.rules import Condition, Quantity, Relation

_OF_A_SIZE = ("more than", "at least", "over", "in excess of", "upwards of")


def is_a_change(said: Said) -> bool:
    """ "Falls 5%" and "falls more than 5%" give the size of a move, but "falls below 5%" and "to 5%" a level."""
    clause = said.clause
    if said.is_of_the_book:
        return False
    if clause.is_growth or clause.has(Cue.MOVED, Keyword.SLOWS):
        return clause.is_growth or not clause.sides or clause.hedge in _OF_A_SIZE
    if not clause.direction or not clause.figure:
        return bool(clause.direction) and not clause.has(Keyword.NEGATIVE, Keyword.POSITIVE, Keyword.LOSS)
    if "to" in clause.small or clause.has(Keyword.CROSSES):
        return False
    if clause.direction > 0 and clause.hedge == "over" and "by" not in clause.small:
        return clause.figure.percent and not _names_a_ratio(said)
    return (
        "by" in clause.small
        or not clause.sides
        or clause.hedge in (*_OF_A_SIZE, "less than")
        or (clause.has(Keyword.OVER) and clause.direction < 0)
        or (clause.figure.percent and clause.has(Keyword.OVER) and not _names_a_ratio(said))
    )


def _names_a_ratio(said: Said) -> bool:
    return any(all_metrics()[key].unit is Unit.RATIO for keys in said.named for key in keys)


def of_a_change(said: Said, keys: tuple[str, ...]) -> Condition:
    clause, figure = said.clause, said.clause.figure
    quantity = _changing(said, said.able(keys))
    if not figure:
        return _turn(said, quantity)
    if not can_be(figure, quantity.unit, is_fiscal=quantity.is_fiscal):
        raise UnreadError(f"“{figure.written}” is no change in {quantity.declared.label}: give its unit.")
    if quantity.is_fiscal and quantity.unit is Unit.POINTS and figure.measure is not Measure.POINTS:
        raise UnreadError(f"Give a change in {quantity.declared.label} in points, or a level with “below”.")
    if clause.is_growth or not (clause.direction or clause.has(Cue.MOVED)):
        if clause.direction and ("by" in clause.small or figure.measure is Measure.POINTS):
            raise UnreadError("Give the rate that growth would have to fall under.")
        side = clause.side or clause.direction or -clause.has(Keyword.SLOWS) or int("grows" in clause.small)
        condition = said.made(quantity, side, -clause.has(Keyword.NEGATIVE))
        condition.side = side or said.side_not_yet_reached(quantity, condition.level)
        return condition
    return said.made(quantity, clause.direction * (clause.side or 1), clause.direction)


def _changing(said: Said, metrics: list[Metric]) -> Quantity:
    """The quantity that says how a metric rose or fell."""
    clause, figure, declared = said.clause, said.clause.figure, all_metrics()
    is_amount = bool(figure and figure.measure is Measure.MONEY)
    for metric in metrics:
        if metric.timing is Timing.FISCAL:
            return said.quantity(metric.key, change_on=basis_of(clause) or "year", is_amount=is_amount)
        for each in [metric] if metric.is_change else [declared[key] for key in metric.changes]:
            if figure and can_be(figure, each.unit) and (Of.BOOK in each.of or not said.is_the_books):
                return said.quantity(each.key)
    raise UnreadError(f"Give the level that {metrics[0].label} would have to pass.")


def _turn(said: Said, quantity: Quantity) -> Condition:
    """With no figure: it shrinks, it grows, or its growth slows."""
    clause = said.clause
    if clause.has(Keyword.NEGATIVE, Keyword.POSITIVE):
        return said.made(quantity, -1 if clause.has(Keyword.NEGATIVE) else 1)
    if side := -clause.has(Keyword.SLOWS) or (clause.direction if "growth" in clause.small else 0):
        earlier = quantity.model_copy(update={"quarters_back": 1})
        return said.made(quantity, side, other=earlier, relation=Relation.AGAINST)
    if clause.sides or not (clause.direction or "grows" in clause.small or clause.has(Keyword.NOT)):
        raise UnreadError("It gives no level.")
    return said.made(quantity, clause.direction or 1)
