"""One clause of a test on one name, with what every kind of condition asks of it."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from research.facts import Fact, Facts, Metric, NoFactError, Unit
from research.facts.catalog import all_metrics
from research.language.figures import Measure
from research.language.reading import Part
from research.theses.measuring import fact_of
from research.theses.reading.clauses import ConditionClause, UnreadError
from research.theses.reading.marks import Keyword
from research.theses.reading.quantities import candidates, owned, with_segment, with_span
from research.theses.rules import Condition, Quantity

NO_SIDE = "It does not say which side of the level breaks it: write “under” or “over”."
_INCLUSIVE = ("at least", "at most", "no more than")


@dataclass
class Said:
    clause: ConditionClause
    symbol: str
    facts: Facts
    before: Quantity | None

    @property
    def named(self) -> list[tuple[str, ...]]:
        """ "The price closes" names one metric, and "worth 25% of the book" names only a weight."""
        named = list(dict.fromkeys(part.value for part in self.clause.metrics))
        return [keys for keys in named if not (self.is_of_the_book and "value" in keys)]

    @property
    def is_of_the_book(self) -> bool:
        clause = self.clause
        is_last = bool(clause.subjects and clause.figure and clause.subjects[-1].start > clause.figure.start)
        return is_last and clause.subjects[-1].value.is_book

    @property
    def subject(self) -> Part | None:
        return next(iter(self.clause.subjects[: -1 if self.is_of_the_book else None]), None)

    @property
    def is_the_books(self) -> bool:
        return bool(self.subject and self.subject.value.is_book)

    def quantity(self, key: str, **fields: Any) -> Quantity:
        quantity = owned(key, self.subject, self.symbol).model_copy(update=fields)
        return with_span(with_segment(quantity, self.clause.unread, self.facts), self.clause)

    def able(self, keys: tuple[str, ...]) -> list[Metric]:
        if not (metrics := candidates(keys, self.clause, self.subject)):
            raise UnreadError(f"The book has no {all_metrics()[keys[0]].label}.")
        return metrics

    def made(self, quantity: Quantity, side: int, sign: int = 0, **fields: Any) -> Condition:
        """`sign` is that of the level, where the words and not the figure give it."""
        clause, figure = self.clause, self.clause.figure
        unit = fields.pop("unit", quantity.unit)
        level = figure.value * (figure.sign or sign or 1) if figure else Decimal(0)
        is_in_hundredths = unit in (Unit.RATIO, Unit.POINTS) or bool(figure and figure.measure is Measure.PERCENT)
        is_inclusive = clause.hedge in _INCLUSIVE or clause.has(Keyword.AT_LEAST, Keyword.AT_MOST, Keyword.OR_FURTHER)
        return Condition(
            quantity=quantity,
            side=side,
            or_equal=is_inclusive or (not clause.sides and bool(figure or clause.has(Keyword.REACHES))),
            level=level / 100 if is_in_hundredths else level,
            unit=unit,
            currency=figure.currency if figure else "",
            **fields,
        )

    def now(self, quantity: Quantity) -> Fact | None:
        try:
            return fact_of(quantity, self.facts, self.facts.now)
        except NoFactError:
            return None

    def side_not_yet_reached(self, quantity: Quantity, level: Decimal) -> int:
        """ "Hits 150" is met from whichever side the figure is on now."""
        if not self.clause.has(Keyword.REACHES, Keyword.CROSSES) or not (fact := self.now(quantity)):
            raise UnreadError(NO_SIDE)
        return -1 if (abs(fact.value) if fact.metric.sign_is_side else fact.value) > level else 1
