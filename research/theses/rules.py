"""What a test was understood to mean, and what was found on testing it. Both are stored as JSON."""

from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from research.core.citation import Citation
from research.core.shapes import Shape
from research.facts import Metric, Timing, Unit
from research.facts.catalog import all_metrics


class Horizon(StrEnum):
    LATEST = "latest"
    SESSIONS = "sessions"
    YEAR_TO_DATE = "year to date"
    SINCE_WRITTEN = "since written"
    TWELVE_MONTHS = "twelve months"
    FULL_YEAR = "full year"


class Relation(StrEnum):
    """How a second quantity comes into it."""

    AGAINST = "against"  # It is the level: a close under its 200-day average.
    DISTANCE = "distance"  # 20% under its high.
    SHARE = "share"  # Capex as a share of revenue.
    LEAD = "lead"  # One return less another.


class Quantity(Shape):
    metric: str
    symbol: str = ""  # With no symbol and no group it is the book's.
    group: str = ""  # As it was typed, since the members change: "chips".
    part: str = ""
    span: Horizon = Horizon.LATEST
    sessions: int = 0
    change_on: str = ""  # "year" or "quarter": its growth is meant.
    is_amount: bool = False  # The growth is in money, not per cent.
    quarters_back: int = 0

    @property
    def declared(self) -> Metric:
        return all_metrics()[self.metric]

    @property
    def is_fiscal(self) -> bool:
        return self.declared.timing is Timing.FISCAL

    @property
    def unit(self) -> Unit:
        unit = self.declared.unit
        if not self.change_on or self.is_amount:
            return unit
        return Unit.POINTS if unit is Unit.RATIO else Unit.RATIO


class Condition(Shape):
    quantity: Quantity
    side: int  # It is met below the level (-1), above it (1), or beyond it either way (0).
    or_equal: bool = False
    level: Decimal = Decimal(0)
    unit: Unit
    currency: str = ""
    other: Quantity | None = None
    relation: Relation | None = None
    in_a_row: int = 1
    shares_at: datetime | None = None  # On the eve of a split, a level may be given in the new shares.

    def is_met(self, value: Decimal, level: Decimal) -> bool:
        beyond = (value - level) * self.side if self.side else abs(value) - level
        return beyond > 0 or (self.or_equal and beyond == 0)


class Rule(Shape):
    version: int = 1
    symbol: str = ""  # That of the thesis's own name, which may later change.
    conditions: list[Condition] = []
    needs_all: bool = False
    topic: str = ""  # Of a `news:` test, which has no conditions.

    @property
    def quantities(self) -> list[Quantity]:
        return [each for condition in self.conditions for each in (condition.quantity, condition.other) if each]

    def follow(self, symbol: str) -> None:
        """To the symbol that its name has now."""
        for quantity in self.quantities:
            if self.symbol and quantity.symbol == self.symbol:
                quantity.symbol = symbol
        self.symbol = symbol


class RulingQuotation(Shape):
    version: int = 1
    text: str = ""
    source: Citation | None = None


class Observation(Shape):
    version: int = 1
    meaning: str  # The test as understood, with its levels in the shares of that instant.
    sentence: str  # What was found, or why nothing could be.
    value: Decimal | None = None
    shown: str = ""
    figures_at: datetime | None = None  # When the figures came out.
    room: float | None = None  # How far it is from breaking, as a share of the level or in points.
    price: Decimal | None = None  # The close that would break it, where one alone would.
    side: int = 0
    sources: list[Citation] = []
    evidence: list[RulingQuotation] = []
