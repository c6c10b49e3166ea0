"""One quantity against another: its average, its high, a rival, or what was forecast."""

from research.facts import Timing, Unit
from research.facts.catalog import all_metrics
from research.language.cues import Cue
from research.language.reading import Part
from research.theses.reading.clauses import UnreadError
from research.theses.reading.levels import of_a_level
from research.theses.reading.marks import Keyword
from research.theses.reading.quantities import basis_of, forecast_of, owned, with_span
from research.theses.reading.said import NO_SIDE, Said
from research.theses.rules import Condition, Quantity, Relation

_HIGHS, _LOWS = {"high", "year_high", "record_high"}, {"low", "year_low"}


def is_a_reference(said: Said, keys: tuple[str, ...]) -> bool:
    """In "below its 200-day" and "20% off the high", the close is set against what is named."""
    figure, metrics = said.clause.figure, [all_metrics()[key] for key in keys]
    is_a_price = any(each.unit is Unit.PRICE and each.timing is not Timing.FISCAL for each in metrics)
    is_other = "close" not in keys and not any(each.timing is Timing.FISCAL for each in metrics)
    return is_a_price and is_other and (not figure or figure.percent)


def of_two(said: Said, first: tuple[str, ...], second: tuple[str, ...]) -> Condition:
    clause, figure = said.clause, said.clause.figure
    if said.is_the_books and figure and figure.percent and _HIGHS & set(second):
        return said.made(said.quantity("drawdown"), -1, -1)
    pairs = [(one, other) for one in said.able(first) for other in said.able(second) if one.unit is other.unit]
    if not pairs or (pairs[0][0].timing is Timing.FISCAL) != (pairs[0][1].timing is Timing.FISCAL):
        raise UnreadError(f"The desk cannot set {said.able(first)[0].label} against {said.able(second)[0].label}.")
    growth = {"change_on": basis_of(clause) or "year"} if clause.is_growth and not figure else {}
    other = with_span(owned(pairs[0][1].key, said.subject, said.symbol).model_copy(update=growth), clause)
    is_timed = other.declared.timing is Timing.OVER and not clause.unread
    own = owned(pairs[0][0].key, said.subject, said.symbol) if is_timed else said.quantity(pairs[0][0].key, **growth)
    toward = -1 if other.metric in _LOWS else 1 if other.metric in _HIGHS and not figure else 0
    if not figure:
        if not (side := clause.side or clause.direction or toward or _side_of(said, own, other)):
            raise UnreadError(NO_SIDE)
        condition = said.made(own, side, other=other, relation=Relation.AGAINST)
        # A close is never beyond a high or a low that it is part of.
        condition.or_equal |= side == toward
        return condition
    if not figure.percent:
        raise UnreadError("Give the gap between two figures in per cent.")
    if own.is_fiscal and "of" in clause.small:
        if not (side := clause.side or clause.direction):
            raise UnreadError(NO_SIDE)
        return said.made(own, side, unit=Unit.RATIO, other=other, relation=Relation.SHARE)
    return _distance(said, own, other)


def _side_of(said: Said, own: Quantity, other: Quantity) -> int:
    level = said.now(other)
    return said.side_not_yet_reached(own, level.value) if level else 0


def _distance(said: Said, own: Quantity, other: Quantity) -> Condition:
    """ "More than 20% below" has two sides: the last word says where, and the hedge how far."""
    clause = said.clause
    hedged = clause.sides[:1] if clause.hedge or clause.has(Keyword.OVER, Keyword.UNDER) else []
    where = next(iter(clause.sides[len(hedged) :]), clause.direction) or -(other.metric in _HIGHS)
    if not where:
        raise UnreadError(NO_SIDE)
    unit = Unit.POINTS if own.unit is Unit.RATIO else Unit.RATIO
    side = where * (hedged[0] if hedged else 1)
    condition = said.made(own, side, where, unit=unit, other=other, relation=Relation.DISTANCE)
    condition.or_equal |= not hedged
    return condition


def of_a_lead(said: Said, rival: Part | None) -> Condition:
    clause, book = said.clause, said.facts.book
    if clause.unread or (rival and not rival.value.symbol) or not book:
        raise UnreadError("A name can lag or beat one other listing, as in “lags SPY by 10% over 3 months”.")
    subject = clause.subjects[0] if len(clause.subjects) > bool(rival) else None
    own = with_span(owned("total_return", subject, said.symbol), clause)
    other = own.model_copy(update={"symbol": rival.value.symbol if rival else book.benchmark})
    side = -1 if clause.has(Cue.LAGGED) else 1 if clause.has(Cue.BEAT) else clause.direction
    if not side or not own.symbol or (clause.figure and (not clause.figure.percent or clause.hedge == "less than")):
        raise UnreadError("Say by how much it would lag, as in “lags SPY by 10% over 3 months”.")
    return said.made(own, side, side, unit=Unit.POINTS, other=other, relation=Relation.LEAD)


def of_a_forecast(said: Said, named: list[tuple[str, ...]]) -> Condition:
    """ "Guides under $30 billion" is a level of guidance; "misses guidance" sets the result against it."""
    clause, declared = said.clause, all_metrics()
    forecasts = [declared[keys[0]] for keys in named if declared[keys[0]].forecast_of]
    lines = [said.able(keys)[0].key for keys in named if not declared[keys[0]].forecast_of]
    kinds = {each.key.rpartition("_")[2] for each in forecasts} | (clause.small & {"guidance", "consensus"})
    if len(kinds) > 1 or (clause.direction and not clause.sides) or clause.is_growth:
        raise UnreadError("Guidance is tested against a level, or a result against it. Else begin with “news:”.")
    line = next(iter(lines), forecasts[0].forecast_of if forecasts else "revenue")
    forecast = forecast_of(line, kinds.pop())
    if clause.figure and not clause.has(Keyword.MISSES, Cue.BEAT):
        return of_a_level(said, (forecast,))
    line = declared[forecast].forecast_of
    # Analysts forecast the earnings that the company leads with.
    if forecast == "eps_consensus" and said.facts.get("adjusted_eps", said.symbol):
        line = "adjusted_eps"
    own, other = said.quantity(line), owned(forecast, said.subject, said.symbol)
    if not clause.sides or own.part or (clause.figure and not clause.figure.percent):
        raise UnreadError("Say whether a result would miss or beat it, and by how much in per cent.")
    side = clause.sides[0]
    if not clause.figure:
        return said.made(own, side, other=other, relation=Relation.AGAINST)
    unit = Unit.POINTS if own.unit is Unit.RATIO else Unit.RATIO
    return said.made(own, side, side, unit=unit, other=other, relation=Relation.DISTANCE)
